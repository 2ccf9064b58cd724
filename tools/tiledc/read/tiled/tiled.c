/* Hands a Tiled file to the reader of its kind, after the checks that all kinds share. */
#include "read/tiled/tiled.h"

#include "read/tiled/parts.h"

#include <stdlib.h>
#include <string.h>

enum { NEWEST_MAJOR = 1, NEWEST_MINOR = 12 };

static void check_version(const node *root) {
    const char *version = node_peek(root, "version");
    char *end;
    long major = strtol(version, &end, 10), minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    if (end == version)
        warn(WARN_FORMAT_VERSION, node_place(root, NULL), "the file declares no format version");
    else if (major > NEWEST_MAJOR || (major == NEWEST_MAJOR && minor > NEWEST_MINOR))
        warn(WARN_FORMAT_VERSION, node_place(root, "version"),
             "format version %.20s is newer than %d.%d", version, NEWEST_MAJOR, NEWEST_MINOR);
}

/* A tileset given as an input stands in an empty map, and is read as any map's tileset is. */
static void make_map_for_tileset(reader *in, const node *root) {
    const int32_t width = node_int(root, "tilewidth", 0), height = node_int(root, "tileheight", 0);
    map *result = NEW(map);
    *result = (map){.path = in->path, .project = in->project, .place = node_place(root, NULL)};
    result->tile_width = width > 0 ? width : 1;
    result->tile_height = height > 0 ? height : 1;
    ARRAY_ADD(result->tilesets, (tileset_use){.first_gid = 1});
    ARRAY_ADD(in->references, (reference){.kind = FILE_TILESET, .path = in->path});
    ARRAY_ADD(in->maps, result);
}

static void read_template(reader *in, const node *root) {
    node set = node_child(root, "tileset"), element = node_child(root, "object");
    if (!element.handle)
        node_fail(root, NULL, "the template holds no object");
    in->scope.place = node_place(root, NULL);
    if (set.handle)
        read_tileset_use(in, &set, &in->scope);
    in->prototype = NEW(object);
    *in->prototype = read_object(in, &element);
}

void read_embedded_tileset(reader *in) {
    const source origin = source_at(in->path, in->named_at, in->work_tree);
    const node root = open_excerpt(in->doc->settings, origin, in->embedded);
    in->source = node_source(&root);
    warn_of_unknown_elements(&root);
    in->tileset = read_tileset(in, &root);
    in->kind = FILE_TILESET;
    close_tree(&root);
}

void read_tiled_file(reader *in, const node *root, file_kind kind) {
    if (kind == FILE_TILESET && in->wanted == FILE_UNKNOWN) {
        make_map_for_tileset(in, root);
        return;
    }
    const node editor = node_child(root, "editorsettings");
    in->is_dump = !strcmp(node_peek(&editor, "resolvedby"), "tiledc");
    if (kind == FILE_MAP || kind == FILE_TILESET)
        check_version(root);
    warn_of_unknown_elements(root);
    if (kind == FILE_MAP) {
        read_map(in, root);
    } else if (kind == FILE_TILESET) {
        in->tileset = read_tileset(in, root);
        in->tileset->path = in->path;
    } else if (kind == FILE_TEMPLATE) {
        read_template(in, root);
    } else {
        read_world(in, root);
    }
}
