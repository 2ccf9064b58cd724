/* Tilesets, in a file of their own or within a map or template. Sheets are cut into tiles later, by
 * the resolve stage, once their images' real sizes are known. */
#include "read/tiled/parts.h"
#include "support/paths.h"
#include "tiled_names.h"

static const char *const grid_orientations[] = {"orthogonal", "isometric", NULL};

static void read_geometry(const node *element, tileset *set) {
    set->tile_width = node_size(element, "tilewidth");
    set->tile_height = node_size(element, "tileheight");
    set->margin = node_size(element, "margin");
    set->spacing = node_size(element, "spacing");
    set->columns = (int32_t)node_hint(element, "columns");
    node offset = node_child(element, "tileoffset"), grid = node_child(element, "grid");
    set->offset_x = node_int(&offset, "x", 0);
    set->offset_y = node_int(&offset, "y", 0);
    set->grid_width = node_int(&grid, "width", 0);
    set->grid_height = node_int(&grid, "height", 0);
    if (set->grid_width <= 0 || set->grid_height <= 0) {
        set->grid_width = set->tile_width;
        set->grid_height = set->tile_height;
    }
    if (node_choice(&grid, "orientation", grid_orientations))
        set->flags |= TL_TILESET_ISOMETRIC_GRID;
}

static void read_appearance(const node *element, tileset *set) {
    static const struct {
        const char *key;
        tl_transformation bit;
    } transformations[] = {{"hflip", TL_MAY_FLIP_HORIZONTALLY},
                           {"vflip", TL_MAY_FLIP_VERTICALLY},
                           {"rotate", TL_MAY_ROTATE},
                           {"preferuntransformed", TL_PREFER_UNTRANSFORMED}};
    node allowed = node_child(element, "transformations");
    for (unsigned i = 0; i < LENGTH(transformations); i++)
        if (node_flag(&allowed, transformations[i].key, false))
            set->transformations |= (uint8_t)transformations[i].bit;
    set->alignment = node_choice(element, "objectalignment", alignment_names);
    if (node_choice(element, "tilerendersize", render_size_names))
        set->flags |= TL_TILESET_GRID_SIZED;
    if (node_choice(element, "fillmode", fill_mode_names))
        set->flags |= TL_TILESET_KEEP_ASPECT;
    if (node_color(element, "backgroundcolor", &set->background))
        set->flags |= TL_TILESET_HAS_BACKGROUND;
}

tileset *read_tileset(reader *in, const node *element) {
    tileset *set = NEW(tileset);
    node named = *element;
    set->name = node_text(element, "name");
    named.subject = (subject){"tileset", set->name, -1};
    set->class_name = node_text(&named, "class");
    set->project = in->project;
    set->place = node_place(element, NULL);
    read_geometry(&named, set);
    read_appearance(&named, set);
    set->image = read_image(in, &named);
    if (!set->image)
        set->flags |= TL_TILESET_COLLECTION;
    else if (set->tile_width && set->tile_height)
        set->sheet_count = node_hint(&named, "tilecount");
    else
        node_fail(&named, NULL, "its tilewidth or tileheight is missing or 0");
    set->properties = read_properties(in, &named);

    read_terrain_types(in, &named, set);
    read_tiles(in, &named, set);
    read_wang_sets(in, &named, set);
    for (size_t i = 0; i < set->wang_sets.count; i++)
        sort_wang_tiles(&set->wang_sets.items[i]);
    return set;
}

/* Its paths are relative to the map's folder, and may reach only the map's work tree. */
static void refer_to_excerpt(reader *in, const excerpt *text, map *owner) {
    if (digests_equal(in->surroundings, (digest){0})) {
        digest_add(&in->surroundings, in->path, (size_t)(path_name(in->path) - in->path));
        digest_add_text(&in->surroundings, in->work_tree);
        digest_add_number(&in->surroundings, in->is_dump);
    }
    excerpt kept = *text;
    kept.text = copy_constant(text->text, text->length);
    reference name = {.kind = FILE_TILESET,
                      .path = in->path,
                      .place = owner->place,
                      .embedded = copy_constant(&kept, sizeof kept),
                      .meaning = in->surroundings,
                      .tileset = owner->tilesets.count};
    digest_add(&name.meaning, text->text + text->shared_from, text->length - text->shared_from);
    ARRAY_ADD(in->references, name);
    ARRAY_ADD(owner->tilesets, (tileset_use){.first_gid = text->first_gid});
}

void read_tileset_use(reader *in, const node *element, map *owner) {
    const excerpt *text = node_excerpt(element);
    if (text) {
        refer_to_excerpt(in, text, owner);
        return;
    }
    tileset_use use = {.first_gid = (uint32_t)node_whole(element, "firstgid", 1, TL_GID_MASK, 0)};
    if (!use.first_gid)
        node_fail(element, NULL, "the tileset has no firstgid");
    const char *authored = node_text(element, "source");
    if (authored) {
        place where = node_place(element, "source");
        ARRAY_ADD(in->references,
                  (reference){.kind = FILE_TILESET,
                              .path = resolve_reference(in->doc, in->path, authored, where).path,
                              .place = where,
                              .tileset = owner->tilesets.count});
    } else {
        use.tileset = read_tileset(in, element);
    }
    ARRAY_ADD(owner->tilesets, use);
}
