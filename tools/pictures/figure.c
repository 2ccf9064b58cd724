/* What the figures share: levels to draw, panels, marks and labels. */
#include "figure.h"

#include "tools/tiledview/font.h"
#include "tools/tiledview/text.h"

#include <string.h>

const tl_color paper = {246, 244, 238, 255}, ink = {36, 38, 46, 255}, white = {255, 255, 255, 255},
               faint = {36, 38, 46, 110}, yellow = {255, 222, 60, 255}, blue = {30, 90, 200, 255},
               red = {205, 45, 45, 255};

void require(bool condition, const char *what) {
    if (!condition) {
        complain("%s", what);
        exit(EXIT_FAILURE);
    }
}

/* ---- Levels ---- */

tl_file *open_file(const figure *self, const char *name, const tl_file *base) {
    text path = {0};
    add_text(&path, "%s/%s", self->levels, name);
    const tl_file_desc desc = {.path = path.letters};
    tl_error error;
    tl_file *file = base ? tl_file_open_over(&desc, base, &error) : tl_file_open(&desc, &error);
    require(file, error.message);
    free_text(&path);
    return file;
}

tl_level *create_level(const figure *self, const char *name, tl_level_desc desc) {
    tl_error error;
    tl_file *file = open_file(self, name, NULL);
    tl_level *level = tl_level_create(file, &desc, &error);
    require(level, error.message);
    tl_file_close(file);
    return level;
}

uint32_t gid_of(const tl_level *level, const char *tileset, uint32_t id) {
    const tl_tileset found = tl_tileset_named(level, tileset);
    require(found.number, "a sample tileset is missing");
    return found.first_gid + id;
}

tl_layer add_text_layer(tl_level *level, const char *const *rows, const char *letters,
                        const uint32_t *gids) {
    const tl_layer layer = tl_add_layer(level, letters, false);
    for (int y = 0; rows[y]; y++)
        for (int x = 0; rows[y][x]; x++) {
            const char *letter = strchr(letters, rows[y][x]);
            if (letter)
                require(tl_set_gid(level, layer, x, y, gids[letter - letters]), "no such tile");
        }
    return layer;
}

/* ---- Panels ---- */

void begin_figure(figure *self, int width, int height) {
    require(width <= LARGEST_FIGURE && height <= LARGEST_FIGURE, "the figure is too large");
    self->width = width;
    self->height = height;
    self->pixels = checked_realloc(self->pixels, (size_t)width * (size_t)height, 4);
    begin_panel(self, (tl_rect){0, 0, width, height}, paper);
    end_panel(self);
}

void begin_panel(figure *self, tl_rect place, tl_color background) {
    require(place.x >= 0 && place.y >= 0 && place.x + place.width <= self->width &&
                place.y + place.height <= self->height,
            "a panel lies outside its figure");
    self->panel = place;
    self->canvas.width = place.width;
    self->canvas.height = place.height;
    clear_framebuffer(&self->gl, background);
}

void end_panel(figure *self) {
    const tl_rect place = self->panel;
    const int from_bottom = self->height - place.y - place.height;
    flush_canvas(&self->canvas);
    self->gl.PixelStorei(GL_PACK_ROW_LENGTH, self->width);
    self->gl.ReadPixels(0, 0, place.width, place.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        self->pixels + 4 * (size_t)(from_bottom * self->width + place.x));
}

void aim_panel(figure *self, const tl_level *level, tl_point corner, double zoom) {
    const int width = self->panel.width, height = self->panel.height;
    self->view = tl_make_view(corner.x + width / (2 * zoom), corner.y + height / (2 * zoom), width,
                              height, zoom);
    self->overlay = (tl_debug_overlay){level, &self->view, canvas_line, &self->canvas};
}

void draw_level(figure *self) {
    require(tl_gl_draw(self->gl.renderer, self->overlay.level, &self->view), "drawing failed");
}

void draw_sprite(figure *self, tl_sprite sprite) {
    require(tl_gl_draw_sprites(self->gl.renderer, self->overlay.level, &self->view, &sprite, 1),
            "drawing failed");
}

tl_point on_panel(const figure *self, tl_point world) {
    return tl_world_to_screen(self->overlay.level, &self->view, 0, world);
}

/* ---- Marks and labels ---- */

void draw_dot(figure *self, tl_point at, double radius, tl_color color) {
    for (int row = 0; row < 2 * radius; row++) {
        const double y = row + 0.5 - radius, half = sqrt(radius * radius - y * y);
        const tl_box strip = {at.x - half, at.y + y - 0.5, at.x + half, at.y + y + 0.5};
        canvas_box(&self->canvas, strip, color);
    }
}

void draw_frame(figure *self, tl_box box, tl_color color) {
    const tl_point corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    for (int i = 0; i < 4; i++)
        canvas_line(corners[i], corners[(i + 1) % 4], color, &self->canvas);
}

void draw_arrow(figure *self, tl_point from, tl_point to, tl_color color) {
    const double back = atan2(from.y - to.y, from.x - to.x), spread = 0.5, length = 12;
    canvas_line(from, to, color, &self->canvas);
    for (int side = -1; side <= 1; side += 2) {
        const double angle = back + side * spread;
        const tl_point barb = {to.x + length * cos(angle), to.y + length * sin(angle)};
        canvas_line(to, barb, color, &self->canvas);
    }
}

static double half_width(const figure *self, const char *words) {
    return (text_width(words) - 1) * self->canvas.scale / 2.0; /* less the last letter's gap */
}

void draw_label(figure *self, tl_point at, const char *words, tl_color color) {
    const double capital_height = 7.0 * self->canvas.scale;
    const tl_point corner = {at.x - half_width(self, words), at.y - capital_height / 2};
    canvas_text(&self->canvas, corner, HUGE_VAL, words, strlen(words), color);
}

void draw_tag(figure *self, tl_point at, const char *words, tl_color color) {
    const double half = half_width(self, words) + 6;
    canvas_box(&self->canvas, (tl_box){at.x - half, at.y - 12, at.x + half, at.y + 14}, ink);
    draw_label(self, at, words, color);
}

void add_caption(figure *self, const char *first, const char *second) {
    const tl_rect above = self->panel;
    const int height = (second ? 2 : 1) * LINE_HEIGHT + 8;
    begin_panel(self, (tl_rect){above.x, above.y + above.height, above.width, height}, paper);
    draw_label(self, (tl_point){above.width / 2.0, 18}, first, ink);
    if (second)
        draw_label(self, (tl_point){above.width / 2.0, 18 + LINE_HEIGHT}, second, ink);
    end_panel(self);
}
