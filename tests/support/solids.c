#include "support/solids.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHAPED(id, objects) "<tile id='" #id "'><objectgroup>" objects "</objectgroup></tile>"
#define FLAGGED(id, name, value)                                                                   \
    "<tile id='" #id "'><properties><property name='" name "' type='bool' value='" value           \
    "'/></properties></tile>"

static void put_tilesets(void) {
    static const char *const tiles[] = {
        "<tile id='1' type='ice'/>",
        SHAPED(2, "<object x='0' y='0'><polygon points='0,16 16,16 16,0'/></object>"),
        SHAPED(3, "<object x='0' y='0' width='16' height='4'/>"),
        SHAPED(4, "<object x='0' y='0'><polygon points='0,0 5,0 5,10 16,7 16,16 0,16'/></object>"),
        FLAGGED(5, "One_Way", "true"),
        FLAGGED(6, "SOLID", "false"),
        SHAPED(7, "<object x='0' y='8' width='11' height='8'/><object x='6' y='4' width='10' "
                  "height='12'/>"
                  "<object x='0' y='0'><polygon points='1,1 14,9 3,13'/></object>"),
        SHAPED(8, "<object x='0' y='0' width='16' height='16'/>"),
        SHAPED(9, "<object x='-5' y='3' width='26' height='6'/>"),
        SHAPED(10, "<object x='1' y='2' width='14' height='12'><ellipse/></object>"),
        FLAGGED(11, "occluder", "false")};
    const char *all = "";
    for (size_t i = 0; i < sizeof tiles / sizeof tiles[0]; i++)
        all = text("%s%s", all, tiles[i]);
    put_sheet("solids.png", 16, 16, 4, 4);
    put_sheet("tree.png", 48, 40, 1, 1);
    put_text("solids.tsx", text("<tileset name='solids' tilewidth='16' tileheight='16'>"
                                "<image source='solids.png'/>%s</tileset>",
                                all));
    put_text(
        "tree.tsx",
        "<tileset name='tree' tilewidth='48' tileheight='40'><image source='tree.png'/>" SHAPED(
            0, "<object x='20' y='22' width='8' height='18'/>"
               "<object x='0' y='0'><polygon points='24,0 48,25 0,25'/></object>") "</tileset>");
}

const char *solid_map(const char *grid, const char *layers) {
    if (!get_bytes("solids.tsx", NULL))
        put_tilesets();
    return text(
        "<map %s width='30' height='21' infinite='1'><tileset firstgid='1' source='solids.tsx'/>"
        "<tileset firstgid='17' source='tree.tsx'/>%s</map>",
        grid, layers);
}

const char *solid_layer(const char *properties, tl_rect cells, const uint32_t *gids) {
    const size_t count = (size_t)cells.width * (size_t)cells.height;
    char *numbers = malloc(count * 11 + 1), *end = numbers;
    assert_non_null(numbers);
    for (size_t i = 0; i < count; i++)
        end += sprintf(end, i ? ",%u" : "%u", gids[i]);
    const char *layer =
        text("<layer id='1' name='ground' width='30' height='21'><properties>%s</properties>"
             "<data encoding='csv'><chunk x='%d' y='%d' width='%d' "
             "height='%d'>%s</chunk></data></layer>",
             properties, cells.x, cells.y, cells.width, cells.height, numbers);
    free(numbers);
    return layer;
}

tl_level *compile_rows(const char *properties, const char *rows) {
    static const uint32_t legend[128] = {['#'] = GID_ROCK,  ['i'] = GID_ICE,
                                         ['/'] = GID_SLOPE, ['\\'] = GID_SLOPE | TL_FLIP_HORIZONTAL,
                                         ['-'] = GID_PLANK, ['='] = GID_LEDGE,
                                         ['"'] = GID_GRASS, ['g'] = GID_GLASS,
                                         ['T'] = GID_TREE};
    tl_rect cells = {0, 0, (int32_t)strcspn(rows, "\n"), 0};
    uint32_t *gids = calloc(strlen(rows), sizeof *gids), count = 0;
    assert_non_null(gids);
    for (const char *next = rows; *next; next++) {
        if (*next == '\n')
            cells.height++;
        else
            gids[count++] = legend[*next & 127];
    }
    assert_int_equal(count, cells.width * cells.height);
    const char *layer = solid_layer(properties, cells, gids);
    free(gids);
    return compile_text(solid_map(SQUARE_GRID, layer));
}

void add_solid(solids *list, const tl_point *points, uint32_t count, uint32_t stuff, tl_cell cell) {
    if (!(list->count & (list->count - 1))) {
        solid *items = realloc(list->items, (list->count * 2 + 1) * sizeof *items);
        if (!items)
            abort();
        list->items = items;
    }
    solid shape = {malloc(count * sizeof *points),
                   count,
                   stuff,
                   {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
                   cell,
                   true};
    for (uint32_t i = 0; i < count; i++) {
        const tl_point point = shape.points[i] = points[i];
        shape.bounds =
            (tl_box){fmin(shape.bounds.left, point.x), fmin(shape.bounds.top, point.y),
                     fmax(shape.bounds.right, point.x), fmax(shape.bounds.bottom, point.y)};
    }
    list->items[list->count++] = shape;
}

solids solids_of_tiles(const tl_level *level) {
    solids list = {0};
    tl_walk walk = tl_walk_cells(level, 1, tl_layer_get(level, 1).cells);
    while (tl_next_cell(&walk)) {
        const uint32_t gid = walk.gid & TL_GID_MASK;
        const uint32_t stuff = gid == GID_ICE     ? SOLID_ICE
                               : gid == GID_LEDGE ? SOLID_LEDGE
                                                  : SOLID_ROCK;
        const tl_objects shapes = tl_cell_shapes(level, 1, walk.x, walk.y);
        const tl_cell cell = {walk.x, walk.y};
        tl_point points[16];
        if (!shapes.count && gid != GID_GRASS)
            add_solid(&list, points, tl_cell_outline(level, 1, walk.x, walk.y, points), stuff,
                      cell);
        for (uint32_t i = 0; i < shapes.count; i++) {
            const tl_object shape = tl_object_at(&shapes, i);
            add_solid(&list, points, tl_object_outline(&shape, TL_WORLD, 16, points, 16), stuff,
                      cell);
        }
    }
    return list;
}

solids solids_of_walk(tl_collider_walk walk) {
    solids list = {0};
    while (tl_next_collider(&walk)) {
        const tl_collider *collider = &walk.collider;
        tl_point *points = malloc(collider->count * sizeof *points);
        for (uint32_t i = 0; i < collider->count; i++)
            points[i] = tl_collider_point(collider, i);
        add_solid(&list, points, collider->count,
                  collider->one_way                          ? SOLID_LEDGE
                  : strcmp(collider->class_name, "ice") == 0 ? SOLID_ICE
                                                             : SOLID_ROCK,
                  (tl_cell){collider->region.x, collider->region.y});
        list.items[list.count - 1].closed = collider->closed;
        free(points);
    }
    return list;
}

void free_solids(solids *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].points);
    free(list->items);
    *list = (solids){0};
}

static double side_of(tl_point a, tl_point b, tl_point point) {
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

double signed_area(const solid *shape) {
    double area = 0;
    for (uint32_t i = 2; i < shape->count; i++)
        area += side_of(shape->points[0], shape->points[i - 1], shape->points[i]) / 2;
    return area;
}

static bool is_beside(const solid *shape, tl_point point, double distance) {
    return point.x < shape->bounds.left - distance || point.x > shape->bounds.right + distance ||
           point.y < shape->bounds.top - distance || point.y > shape->bounds.bottom + distance;
}

int winding_at(const solid *shape, tl_point point) {
    int winding = 0;
    if (is_beside(shape, point, 0))
        return 0;
    for (uint32_t i = 0, j = shape->count - 1; i < shape->count; j = i++) {
        const tl_point a = shape->points[j], b = shape->points[i];
        winding += a.y <= point.y && point.y < b.y && side_of(a, b, point) > 0;
        winding -= b.y <= point.y && point.y < a.y && side_of(a, b, point) < 0;
    }
    return winding;
}

uint32_t stuff_at(const solids *list, tl_point point) {
    uint32_t stuff = 0;
    for (size_t i = 0; i < list->count; i++)
        stuff |= winding_at(&list->items[i], point) ? list->items[i].stuff : 0;
    return stuff;
}

bool is_near_an_edge(const solids *list, tl_point point, double distance) {
    for (const solid *shape = list->items; shape < list->items + list->count; shape++) {
        if (is_beside(shape, point, distance))
            continue;
        for (uint32_t i = 0, j = shape->count - 1; i < shape->count; j = i++) {
            const tl_point a = shape->points[j], b = shape->points[i];
            if (fabs(side_of(a, b, point)) <= distance * hypot(b.x - a.x, b.y - a.y))
                return true;
        }
    }
    return false;
}

uint64_t hash_of_walk(tl_collider_walk walk) {
    uint64_t sum = 0;
    while (tl_next_collider(&walk)) {
        const tl_collider *collider = &walk.collider;
        uint64_t hash = collider->kind + collider->one_way * 16u + collider->closed * 32u +
                        strlen(collider->class_name) * 64;
        for (uint32_t i = 0; i < collider->count; i++) {
            const tl_point point = tl_collider_point(collider, i);
            hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u + (uint64_t)(int64_t)(point.x * 128);
            hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u + (uint64_t)(int64_t)(point.y * 128);
        }
        sum += (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u;
    }
    return sum;
}

solids joined_outlines(tl_colliders *colliders, tl_layer layer, uint32_t kind) {
    tl_collider_walk walk;
    assert_true(tl_join_colliders(colliders, layer, kind, NULL, &walk, NULL));
    const solids outlines = solids_of_walk(walk);
    for (size_t i = 0; i < outlines.count; i++)
        assert_true(outlines.items[i].closed);
    return outlines;
}
