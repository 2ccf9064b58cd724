/* The figures of depth sorting, of tiledview's window, and of a base with its mods. */
#include "figure.h"

#include "tiledc/draw.h"
#include "tools/tiledview/panels.h"

/* ---- Depth ---- */

static void mark_depth(figure *self, double y, const char *what, tl_color color) {
    const tl_point left = {0, on_panel(self, (tl_point){0, y}).y};
    canvas_line(left, (tl_point){self->panel.width, left.y}, color, &self->canvas);
    text words = {0};
    add_text(&words, "%s: depth %.0f", what, tl_depth(self->overlay.level, (tl_point){0, y}));
    draw_tag(self, (tl_point){self->panel.width - 96, left.y}, words.letters, color);
    free_text(&words);
}

void draw_depth(figure *self) {
    enum { GRASS_TILE = 0, TREE_TILE = 2, HERO_TILE = 0 };
    const tl_cell tree = {2, 3};
    tl_level *level = create_level(self, "level.bin", (tl_level_desc){0});
    const tl_layer grass = tl_add_layer(level, "grass", false);
    const tl_layer trees = tl_add_layer(level, "trees", true);
    require(tl_fill(level, grass, (tl_rect){0, 0, 8, 6}, gid_of(level, "terrain", GRASS_TILE)) &&
                tl_set_gid(level, trees, tree.x, tree.y, gid_of(level, "trees", TREE_TILE)),
            "out of memory");

    begin_figure(self, 944, 384);
    for (int i = 0; i < 2; i++) {
        const tl_sprite hero = {
            .gid = gid_of(level, "actors", HERO_TILE), .x = i ? 46 : 52, .y = i ? 71 : 56};
        begin_panel(self, (tl_rect){16 + 464 * i, 16, 448, 304}, paper);
        aim_panel(self, level, (tl_point){4, 8}, 4);
        self->view.pass = TL_PASS_BEHIND;
        draw_level(self);
        const tl_debug_pen pen = tl_debug_pen_for(&self->overlay, 0, white);
        tl_debug_draw_cell(&pen, tree);
        flush_canvas(&self->canvas);

        self->view.pass = TL_PASS_SORTED;
        tl_gl_begin_bands(self->gl.renderer, level, &self->view);
        tl_gl_draw_band(self->gl.renderer, tl_depth(level, (tl_point){hero.x, hero.y}));
        draw_sprite(self, hero);
        tl_gl_draw_band(self->gl.renderer, HUGE_VAL);

        mark_depth(self, (tree.y + 1) * 16, "tree", white);
        mark_depth(self, hero.y, "hero", yellow);
        end_panel(self);
        add_caption(self,
                    i ? "Feet below the bottom of the tree's cell:"
                      : "Feet above the bottom of the tree's cell:",
                    i ? "the hero is drawn after the tree" : "the hero is drawn before the tree");
    }
    tl_close(level);
}

/* ---- The viewer: one frame of its window, with the pointer on the boss ---- */

void draw_viewer(figure *self) {
    begin_figure(self, 1024, 576);
    begin_panel(self, (tl_rect){0, 0, self->width, self->height}, ink);
    viewer view = {
        .gl = self->gl,
        .canvas = self->canvas,
        .center = {384, 176},
        .zoom = 2,
        .settings = {[SHOW_OBJECTS] = true, [SHOW_COLLIDERS] = true, [SHOW_PANELS] = true},
        .pointer = {784, 150},
        .has_pointer = true};
    tl_error error;
    require(open_scene(&view.shown, open_file(self, "level.bin", NULL), NULL, 0, &error),
            error.message);
    apply_choices(&view);
    draw_maps(&view);
    draw_panels(&view);
    flush_canvas(&view.canvas);
    end_panel(self);
    close_scene(&view.shown, view.gl.renderer);
}

/* ---- A base and its mods ---- */

/* Each tileset that was an input has a map of its own. This stacks their images. */
static void draw_tilesets(figure *self, const tl_file *file) {
    double top = 0;
    for (uint32_t map = 0; map < tl_map_count(file); map++) {
        tl_level *level = tl_level_open(file, tl_map_at(file, map).name, NULL);
        require(level, "out of memory");
        aim_panel(self, level, (tl_point){0, -top}, 1);
        const tl_tileset tileset = tl_tileset_get(level, 1);
        for (uint32_t i = 0; i < tileset.tile_count; i++) {
            const tl_tile tile = tl_tile_at(level, tileset.number, i);
            draw_sprite(self, (tl_sprite){.gid = tile.gid,
                                          .x = tile.source.x - tileset.offset_x,
                                          .y = tile.source.y,
                                          .anchor = TL_ALIGN_TOP_LEFT});
        }
        top += tileset.image.height;
        tl_close(level);
    }
}

/* A file's own pages come after those of its base. */
static void frame_own_art(const tl_quad *quad, void *user) {
    figure *self = user;
    const tl_vertex first = quad->corners[0], last = quad->corners[2];
    if (quad->page >= tl_page_count(tl_base_of(tl_file_of(self->overlay.level))))
        draw_frame(self, (tl_box){first.x, first.y, last.x, last.y}, yellow);
}

static void draw_mod(figure *self, const tl_file *base, const char *name, int left) {
    tl_error error;
    tl_file *file = open_file(self, name, base);
    tl_level *level = tl_level_open(file, NULL, &error);
    require(level, error.message);
    tl_file_close(file);
    begin_panel(self, (tl_rect){left, 16, 256, 320}, paper);
    aim_panel(self, level, (tl_point){32, 16}, 1);
    draw_level(self);
    tl_draw(level, &self->view, frame_own_art, self);
    end_panel(self);
    add_caption(self, "A mod holds its map,", "and only the framed art");
    tl_close(level);
}

void draw_base(figure *self) {
    begin_figure(self, 944, 400);
    begin_panel(self, (tl_rect){0, 0, self->width, self->height}, paper);
    draw_arrow(self, (tl_point){368, 176}, (tl_point){280, 176}, ink);
    draw_arrow(self, (tl_point){576, 176}, (tl_point){664, 176}, ink);
    draw_label(self, (tl_point){324, 152}, "pixels", ink);
    draw_label(self, (tl_point){620, 152}, "pixels", ink);
    end_panel(self);

    tl_file *base = open_file(self, "base.bin", NULL);
    begin_panel(self, (tl_rect){376, 16, 192, 320}, white);
    draw_tilesets(self, base);
    end_panel(self);
    add_caption(self, "The base holds", "the game's art");

    draw_mod(self, base, "shore.bin", 16);
    draw_mod(self, base, "village.bin", 672);
    tl_file_close(base);
}
