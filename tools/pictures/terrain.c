/* The figures of docs/terrain.md. */
#include "figure.h"

#include "tiledc/terrain.h"

typedef struct cell_shape {
    const char *name;
    tl_layout layout;
    tl_level_desc grid;
} cell_shape;

/* A slot lies halfway between the cell's centre and that of the neighbour beyond the slot. */
static void draw_slots_of(figure *self, const cell_shape *shape) {
    tl_level *level = create_level(self, "level.bin", shape->grid);
    const tl_cell cell = {2, 2};
    const tl_point center = tl_cell_center(level, 0, cell.x, cell.y);
    const tl_point corner = {center.x - self->panel.width / 2.0,
                             center.y - self->panel.height / 2.0};
    aim_panel(self, level, corner, 1);
    const tl_debug_pen pen = tl_debug_pen_for(&self->overlay, 0, ink);
    tl_debug_draw_cell(&pen, cell);

    for (uint32_t slot = 0; slot < 8; slot++) {
        const tl_cell beyond = tl_layout_neighbor(shape->layout, cell.x, cell.y, slot);
        if (beyond.x == cell.x && beyond.y == cell.y)
            continue;
        const tl_point far = tl_cell_center(level, 0, beyond.x, beyond.y);
        const tl_point at =
            on_panel(self, (tl_point){(center.x + far.x) / 2, (center.y + far.y) / 2});
        draw_dot(self, at, 13, slot % 2 ? red : blue);
        draw_label(self, at, (char[]){(char)('0' + slot), 0}, white);
    }
    tl_close(level);
}

void draw_slots(figure *self) {
    static const cell_shape shapes[] = {
        {"square", TL_LAYOUT_SQUARE, {.tile_width = 104, .tile_height = 104}},
        {"isometric",
         TL_LAYOUT_ISOMETRIC,
         {.orientation = TL_ISOMETRIC, .tile_width = 136, .tile_height = 104}},
        {"compass",
         TL_LAYOUT_COMPASS,
         {.orientation = TL_ISOMETRIC, .tile_width = 136, .tile_height = 104}},
        {"hex rows",
         TL_LAYOUT_HEX_ROWS_ODD,
         {.orientation = TL_HEXAGONAL, .tile_width = 104, .tile_height = 120, .hex_side = 60}},
        {"hex columns",
         TL_LAYOUT_HEX_COLUMNS_ODD,
         {.orientation = TL_HEXAGONAL,
          .tile_width = 120,
          .tile_height = 104,
          .hex_side = 60,
          .stagger_x = true}},
    };
    begin_figure(self, 880, 200);
    for (int i = 0; i < (int)SDL_arraysize(shapes); i++) {
        begin_panel(self, (tl_rect){176 * i, 4, 176, 156}, paper);
        draw_slots_of(self, &shapes[i]);
        end_panel(self);
        add_caption(self, shapes[i].name, NULL);
    }
}

static const char *const pond[] = {".......", "..ww...", ".wwww..", "..w..w.", ".......", NULL};

/* Outlines a layer's cells, and marks the centre of each cell of the pond with its terrain. */
static void mark_pond(figure *self, tl_layer grid) {
    const tl_debug_pen pen = tl_debug_pen_for(&self->overlay, 0, ink);
    for (int y = 0; y <= 5; y++)
        for (int x = 0; x <= 7; x++) {
            tl_point corners[6];
            tl_cell_outline(self->overlay.level, grid, x, y, corners);
            tl_debug_draw_line(&pen, corners[0], corners[1]);
            tl_debug_draw_line(&pen, corners[0], corners[3]);
        }
    for (int y = 0; pond[y]; y++)
        for (int x = 0; pond[y][x]; x++) {
            const tl_point at = on_panel(self, tl_cell_center(self->overlay.level, 0, x, y));
            draw_dot(self, at, 8, ink);
            draw_dot(self, at, 6, pond[y][x] == 'w' ? white : yellow);
        }
}

void draw_dual_grid(figure *self) {
    enum { GRASS_TILE = 0, WATER_TILE = 80 };
    tl_level *level = create_level(self, "level.bin", (tl_level_desc){.width = 7, .height = 5});
    const uint32_t gids[] = {gid_of(level, "terrain", GRASS_TILE),
                             gid_of(level, "terrain", WATER_TILE)};
    tl_autolayer autolayer = {.cells = add_text_layer(level, pond, ".w", gids),
                              .rules = {.set = tl_wang_set_named(level, "land"), .dual = true}};
    begin_figure(self, 944, 400);

    begin_panel(self, (tl_rect){16, 16, 448, 320}, paper);
    aim_panel(self, level, (tl_point){0, 0}, 4);
    draw_level(self);
    mark_pond(self, autolayer.cells);
    end_panel(self);
    add_caption(self, "The layer that the game edits:", "one terrain value in each cell");

    require(tl_update_autolayer(level, &autolayer), "the autolayer failed");
    begin_panel(self, (tl_rect){480, 16, 448, 320}, paper);
    draw_level(self);
    mark_pond(self, autolayer.picture);
    end_panel(self);
    add_caption(self, "The layer that is drawn, half a cell off:",
                "the same values are its tiles' corners");
    tl_close(level);
}
