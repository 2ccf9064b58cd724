/* Tells what kind of file a tree is from its content, since any kind may have any extension. */
#include "read/reader.h"

/* Those of Tiled's kinds are also the names of XML's root elements, and JSON's types. */
static const char *const kind_names[] = {
    [FILE_UNKNOWN] = "file",          [FILE_MAP] = "map",     [FILE_TILESET] = "tileset",
    [FILE_TEMPLATE] = "template",     [FILE_WORLD] = "world", [FILE_LDTK] = "LDtk project",
    [FILE_LDTK_LEVEL] = "LDtk level", [FILE_IMAGE] = "image", NULL};

const char *kind_name(file_kind kind) {
    return kind_names[kind];
}

static file_kind kind_named(const char *name) {
    const int index = find_name(kind_names, name);
    return index < 0 || index == FILE_IMAGE ? FILE_UNKNOWN : (file_kind)index;
}

file_kind kind_of_file(const node *root) {
    /* Old JSON has no type, but each kind has a member that those before it here lack. */
    static const struct {
        const char *member;
        file_kind kind;
    } signs[] = {{"jsonVersion", FILE_LDTK}, {"layerInstances", FILE_LDTK_LEVEL},
                 {"layers", FILE_MAP},       {"orientation", FILE_MAP},
                 {"object", FILE_TEMPLATE},  {"tilewidth", FILE_TILESET},
                 {"maps", FILE_WORLD},       {"patterns", FILE_WORLD}};
    const file_kind named = kind_named(is_xml(root) ? node_name(root) : node_peek(root, "type"));
    if (is_xml(root))
        return named == FILE_WORLD ? FILE_UNKNOWN : named; /* worlds are only JSON */
    if (named != FILE_UNKNOWN)
        return named;
    for (size_t i = 0; i < LENGTH(signs); i++)
        if (node_has(root, signs[i].member))
            return signs[i].kind;
    return FILE_UNKNOWN;
}

void warn_of_non_map_in_world(place entry, const char *path, file_kind kind) {
    warn(WARN_BAD_WORLD, entry, "%s is %snot a map, and is left out of the world", brief_path(path),
         kind ? format_text("a %s, ", kind_name(kind)) : "");
}
