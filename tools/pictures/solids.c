/* The figures of docs/collision.md and docs/paths.md. The outlines, stops and routes in them are
 * the runtime's own results. */
#include "figure.h"

#include "tiledc/path.h"

static const tl_color sky = {190, 222, 242, 255};

/* Tiles of samples/dig, as the maps below spell them. */
static tl_layer add_ground(tl_level *level, const char *const *rows) {
    enum { EARTH = 0, GRASS = 1, SLOPE = 2, PLANK = 6 };
    const uint32_t first = gid_of(level, "tiles", 0);
    const uint32_t gids[] = {first + EARTH, first + GRASS, first + SLOPE,
                             (first + SLOPE) | TL_FLIP_HORIZONTAL, first + PLANK};
    return add_text_layer(level, rows, "#=/>-", gids);
}

static tl_colliders *make_solid(const tl_level *level, tl_layer layer) {
    tl_error error;
    tl_colliders *colliders = tl_colliders_create(level, &error);
    require(colliders && tl_set_collision(colliders, layer, TL_COLLIDE, &error) &&
                tl_colliders_update(colliders, NULL, &error),
            error.message);
    return colliders;
}

/* ---- Ghost vertices ---- */

static void draw_open_outline(figure *self, const tl_collider *outline) {
    const uint32_t last = outline->count - 1;
    for (uint32_t i = 0; i < last; i++)
        canvas_line(on_panel(self, tl_collider_point(outline, i)),
                    on_panel(self, tl_collider_point(outline, i + 1)),
                    i == 0 || i + 1 == last ? yellow : blue, &self->canvas);
    for (uint32_t i = 0; i <= last; i++) {
        const tl_point at = on_panel(self, tl_collider_point(outline, i));
        const bool ghost = i == 0 || i == last;
        draw_dot(self, at, 8, ink);
        draw_dot(self, at, 6, ghost ? yellow : white);
        if (ghost)
            draw_tag(self, (tl_point){at.x, at.y + (at.y < 160 ? -28 : 28)}, "ghost", yellow);
    }
}

void draw_ghost_vertices(figure *self) {
    enum { BORDER = TL_REGION_SIZE * 16 }; /* between two regions, in map pixels */
    static const char *const rows[] = {
        "", "                              /===>",
        "                            ==#####=", "                            ########", NULL};
    tl_level *level = create_level(self, "cave.bin", (tl_level_desc){0});
    const tl_layer ground = add_ground(level, rows);
    tl_colliders *colliders = make_solid(level, ground);
    begin_figure(self, 944, 352);
    for (int x = 0; x < 2; x++) {
        begin_panel(self, (tl_rect){16 + 464 * x, 16, 448, 272}, sky);
        aim_panel(self, level, (tl_point){BORDER - 224 / 3.0, -12}, 3);
        draw_level(self);
        canvas_line((tl_point){224, 0}, (tl_point){224, 272}, ink, &self->canvas);
        draw_label(self, (tl_point){112, 18}, "region 0", ink);
        draw_label(self, (tl_point){336, 18}, "region 1", ink);
        tl_collider_walk walk =
            tl_walk_region(colliders, (tl_region){ground, x, 0}, TL_COLLIDER_OUTLINE);
        while (tl_next_collider(&walk))
            draw_open_outline(self, &walk.collider);
        end_panel(self);
        add_caption(self, x ? "The open outline of region 1" : "The open outline of region 0",
                    x ? "has its ghosts in region 0" : "has its ghosts in region 1");
    }
    tl_colliders_destroy(colliders);
    tl_close(level);
}

/* ---- One-way tiles ---- */

typedef struct move {
    const char *caption, *result;
    tl_point from, motion; /* of the middle of a box */
    bool skip_one_way;
} move;

static void draw_move(figure *self, const tl_colliders *colliders, const move *wanted) {
    enum { MINER_TILE = 9 };
    const tl_point from = wanted->from;
    const tl_box box = {from.x - 6, from.y - 8, from.x + 6, from.y + 8};
    const tl_filter filter = {.skip_one_way = wanted->skip_one_way};
    const double time = tl_sweep_box(colliders, box, wanted->motion, &filter).time;
    const tl_point step = {wanted->motion.x * time, wanted->motion.y * time};

    tl_sprite miner = {.gid = gid_of(self->overlay.level, "tiles", MINER_TILE),
                       .x = from.x + step.x,
                       .y = from.y + step.y,
                       .anchor = TL_ALIGN_CENTER};
    draw_sprite(self, miner);
    miner.x = from.x;
    miner.y = from.y;
    miner.tint = (tl_color){255, 255, 255, 90};
    draw_sprite(self, miner);

    const double clear = 10 / hypot(step.x, step.y); /* the arrow's part that each sprite covers */
    const tl_point tail = {from.x + step.x * clear, from.y + step.y * clear};
    const tl_point tip = {from.x + step.x * (1 - clear), from.y + step.y * (1 - clear)};
    draw_arrow(self, on_panel(self, tail), on_panel(self, tip), red);
}

void draw_one_way(figure *self) {
    static const char *const rows[] = {"", "", "", " ---", "", "", "=====", NULL};
    static const move moves[] = {
        {"From above:", "it lands", {40, 10}, {0, 90}, false},
        {"From below:", "it passes", {40, 88}, {0, -66}, false},
        {"From the side:", "it passes", {13, 46}, {54, 0}, false},
        {"With skip_one_way:", "it drops through", {40, 40}, {0, 60}, true},
    };
    tl_level *level = create_level(self, "cave.bin", (tl_level_desc){0});
    tl_colliders *colliders = make_solid(level, add_ground(level, rows));
    begin_figure(self, 944, 392);
    for (int i = 0; i < (int)SDL_arraysize(moves); i++) {
        begin_panel(self, (tl_rect){16 + 232 * i, 16, 216, 312}, sky);
        aim_panel(self, level, (tl_point){4, 0}, 3);
        draw_level(self);
        draw_move(self, colliders, &moves[i]);
        end_panel(self);
        add_caption(self, moves[i].caption, moves[i].result);
    }
    tl_colliders_destroy(colliders);
    tl_close(level);
}

/* ---- Paths ---- */

static void draw_box_at(figure *self, tl_cell cell, double size, tl_color fill, tl_color edge) {
    const tl_point at = on_panel(self, tl_cell_center(self->overlay.level, 0, cell.x, cell.y));
    const double half = size * self->view.zoom / 2;
    const tl_box box = {at.x - half, at.y - half, at.x + half, at.y + half};
    canvas_box(&self->canvas, box, fill);
    draw_frame(self, box, edge);
}

static void draw_route(figure *self, const tl_path_rules *rules) {
    const tl_level *level = self->overlay.level;
    const size_t size = tl_pathfinder_size(level, rules);
    void *memory = malloc(size);
    tl_pathfinder *finder = tl_pathfinder_init(level, rules, memory, size);
    require(finder, "out of memory");

    const tl_color closed = {150, 0, 0, 110}, clear = {0}, walker = {255, 255, 255, 110};
    const tl_map map = tl_map_of(level);
    for (tl_cell cell = {0, 0}; cell.y < map.height; cell.y++)
        for (cell.x = 0; cell.x < map.width; cell.x++)
            draw_box_at(self, cell, 16, tl_is_walkable(finder, cell) ? clear : closed, faint);

    const tl_path_query query = {.from = {1, 1}, .to = {12, 2}};
    tl_cell cells[64];
    const tl_path path = tl_find_path(finder, &query, cells, SDL_arraysize(cells));
    require(path.status == TL_PATH_FOUND && path.count <= SDL_arraysize(cells), "no short path");
    draw_box_at(self, query.from, rules->walker_width, walker, white);
    tl_point before = on_panel(self, tl_cell_center(level, 0, query.from.x, query.from.y));
    for (uint32_t i = 1; i < path.count; i++) {
        const tl_point at = on_panel(self, tl_cell_center(level, 0, cells[i].x, cells[i].y));
        draw_arrow(self, before, at, white);
        before = at;
    }
    free(memory);
}

void draw_paths(figure *self) {
    enum { GRASS_TILE = 0, BARREL_TILE = 23, WIDTH = 14, HEIGHT = 10 };
    static const char *const rows[] = {"      o", "      o", "", "      o", "      o", "      o",
                                       "",        "",        "", "      o", NULL};
    tl_level *level =
        create_level(self, "level.bin", (tl_level_desc){.width = WIDTH, .height = HEIGHT});
    require(tl_fill(level, tl_add_layer(level, "grass", false), (tl_rect){0, 0, WIDTH, HEIGHT},
                    gid_of(level, "terrain", GRASS_TILE)),
            "out of memory");
    const uint32_t barrel = gid_of(level, "props", BARREL_TILE);
    tl_colliders *colliders = make_solid(level, add_text_layer(level, rows, "o", &barrel));
    const tl_path_rules rules[] = {
        {.moves = TL_FOUR_WAY, .colliders = colliders, .walker_width = 12, .walker_height = 12},
        {.moves = TL_EIGHT_WAY, .colliders = colliders, .walker_width = 32, .walker_height = 32}};

    begin_figure(self, 944, 400);
    for (int i = 0; i < 2; i++) {
        begin_panel(self, (tl_rect){16 + 464 * i, 16, 448, 320}, paper);
        aim_panel(self, level, (tl_point){0, 0}, 2);
        draw_level(self);
        draw_route(self, &rules[i]);
        end_panel(self);
        add_caption(
            self, i ? "TL_EIGHT_WAY, a walker of 32 pixels" : "TL_FOUR_WAY, a walker of 12 pixels",
            i ? "It does not fit through the narrow gap" : "Shaded cells are closed to the walker");
    }
    tl_colliders_destroy(colliders);
    tl_close(level);
}
