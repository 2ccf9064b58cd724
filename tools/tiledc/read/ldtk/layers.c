/* An LDtk level's layers: their common fields, IntGrid values and entities. */
#include "read/ldtk/parts.h"
#include "read/syntax/decode.h"

#include <inttypes.h>
#include <string.h>

typedef enum layer_type { TYPE_TILES, TYPE_AUTO, TYPE_INT_GRID, TYPE_ENTITIES } layer_type;
static const char *const layer_types[] = {[TYPE_TILES] = "Tiles",
                                          [TYPE_AUTO] = "AutoLayer",
                                          [TYPE_INT_GRID] = "IntGrid",
                                          [TYPE_ENTITIES] = "Entities",
                                          NULL};

/* ---- IntGrid ---- */

static void values_to_gids(const ldtk_layer *from, uint32_t *cells, size_t count) {
    tileset_use values = from->kind->values;
    uint32_t known = 0, stray = 0;
    for (uint32_t *cell = cells; cell < cells + count; cell++) {
        if (*cell && (*cell == known || (values.tileset && find_tile(values.tileset, *cell)))) {
            known = *cell;
            *cell += values.first_gid;
        } else if (*cell) {
            stray = *cell;
            *cell = 0;
        }
    }
    if (stray)
        node_warn(WARN_MISSING_TILE, from->element, "intGridCsv",
                  "value %" PRIu32 " is not defined, and is left out", stray);
}

static void read_int_grid(ldtk_layer *from) {
    const node *element = from->element;
    layer *result = add_layer(from, TL_TILE_LAYER);
    /* Where there are rules, the editor shows their tiles and not the values' colours. */
    if (node_has(element, "__tilesetDefUid"))
        add_property(&result->properties, "draw", number_value(TL_TYPE_BOOL, 0));
    bulk numbers = node_bulk(element, "intGridCsv");
    uint64_t wanted = (uint64_t)from->columns * (uint64_t)from->rows;
    size_t room = wanted < numbers.length ? (size_t)wanted : numbers.length;
    claim_cell_bytes(from->level->project->in, element, room * sizeof(uint32_t));
    uint32_t *cells = allocate_dirty(room, sizeof *cells);
    decoded found = numbers.length ? decode_numbers(numbers, cells, room) : (decoded){0};
    if (found.bad)
        fail(bulk_place(element, found.bad), "%sthis is not an IntGrid value",
             describe(&element->subject));
    if (found.count != wanted)
        node_fail(element, "intGridCsv", "there are %zu values for %" PRIu64 " cells", found.count,
                  wanted);
    values_to_gids(from, cells, room);
    if (room)
        ARRAY_ADD(result->patches,
                  (cell_patch){{0, 0, from->columns, from->rows}, cells, result->place});
}

/* ---- Entities ---- */

static object read_entity(ldtk_level *level, const node *element) {
    const ldtk_entity_kind *kind = find_definition(level->project, LDTK_ENTITY, element, "defUid");
    double at[2] = {0}, pivot[2] = {0};
    read_numbers(element, "px", at, 2);
    read_numbers(element, "__pivot", pivot, 2);
    object result = {.id = ++level->last_object_id,
                     .name = element->subject.name,
                     .class_name = element->subject.name,
                     .properties = read_fields(level->project, element),
                     .place = node_place(element, NULL),
                     .shape = kind && kind->is_ellipse ? TL_ELLIPSE : TL_RECTANGLE,
                     .width = (double)node_whole(element, "width", 0, LDTK_SIZE_LIMIT, 0),
                     .height = (double)node_whole(element, "height", 0, LDTK_SIZE_LIMIT, 0),
                     .opacity = 1};
    result.x = at[0] - pivot[0] * result.width;
    result.y = at[1] - pivot[1] * result.height;
    add_property(&result.properties, "ldtk.x", number_value(TL_TYPE_FLOAT, at[0]));
    add_property(&result.properties, "ldtk.y", number_value(TL_TYPE_FLOAT, at[1]));
    property tags = text_list(element, "__tags");
    if (tags.members.count)
        add_property(&result.properties, "ldtk.tags", tags);
    sort_properties(&result.properties);
    return result;
}

/* The pictures get a layer of their own, so that a game finds only entities among the entities. */
static void read_entities(ldtk_layer *from) {
    layer *entities = add_layer(from, TL_OBJECT_LAYER), pictures = from->base;
    for (cursor at = node_list(from->element, LIST("entityInstances")); next_item(&at);) {
        at.item.subject = (subject){"entity", node_text(&at.item, "__identifier"), -1};
        object entity = read_entity(from->level, &at.item);
        ARRAY_ADD(entities->objects, entity);
        add_entity_picture(from->level, &at.item, &entity, &pictures);
    }
    if (pictures.objects.count)
        add_layer(from, TL_OBJECT_LAYER)->objects = pictures.objects;
}

/* ---- Layers ---- */

static layer plain_layer(const char *name, place where) {
    return (layer){.name = name, .place = where, .opacity = 1, .parallax_x = 1, .parallax_y = 1};
}

static void read_layer(ldtk_level *level, node element) {
    const char *name = node_text(&element, "__identifier");
    element.subject = (subject){"layer", name ? name : "", -1};
    ldtk_layer from = {.level = level,
                       .element = &element,
                       .kind = find_definition(level->project, LDTK_LAYER, &element, "layerDefUid"),
                       .base = plain_layer(element.subject.name, node_place(&element, NULL)),
                       .columns = (int32_t)node_whole(&element, "__cWid", 0, LDTK_SIZE_LIMIT, 0),
                       .rows = (int32_t)node_whole(&element, "__cHei", 0, LDTK_SIZE_LIMIT, 0),
                       .grid = (int32_t)node_whole(&element, "__gridSize", 1, UINT16_MAX, 1)};
    if (!from.kind)
        node_fail(&element, "layerDefUid", "the project does not define it");
    from.base.flags = node_flag(&element, "visible", true) ? 0 : TL_LAYER_HIDDEN;
    from.base.opacity = node_real(&element, "__opacity", 1);
    from.base.offset_x = node_int(&element, "__pxTotalOffsetX", 0);
    from.base.offset_y = node_int(&element, "__pxTotalOffsetY", 0);
    from.base.parallax_x = from.kind->parallax.x;
    from.base.parallax_y = from.kind->parallax.y;
    layer_type type = node_strict_choice(&element, "__type", layer_types);
    if (type == TYPE_INT_GRID)
        read_int_grid(&from);
    if (type == TYPE_ENTITIES)
        read_entities(&from);
    else
        read_ldtk_tiles(&from);
}

void read_ldtk_layers(ldtk_level *level, const node *element) {
    layer background = plain_layer("ldtk.background", node_place(element, "bgRelPath"));
    background.kind = TL_OBJECT_LAYER;
    background.id = 1;
    background.flags = TL_LAYER_INDEX_ORDER;
    add_background(level, element, &background);
    if (background.objects.count)
        ARRAY_ADD(level->map->layers, background);

    ARRAY(node) top_first = {0};
    for (cursor at = node_list(element, LIST("layerInstances")); next_item(&at);)
        ARRAY_ADD(top_first, at.item);
    for (size_t i = top_first.count; i-- > 0;)
        read_layer(level, top_first.items[i]);
}
