/* Draws the figures of the manual: `pictures LEVELS OUTPUT`, where both are folders. It needs no
 * display. `make pictures` compiles the levels and runs it. */
#include "figure.h"

#include "tools/tiledview/png_file.h"
#include "tools/tiledview/text.h"

static const struct {
    const char *name;
    void (*draw)(figure *self);
} figures[] = {
    {"slots", draw_slots},
    {"dual-grid", draw_dual_grid},
    {"ghost-vertices", draw_ghost_vertices},
    {"one-way", draw_one_way},
    {"paths", draw_paths},
    {"depth", draw_depth},
    {"viewer", draw_viewer},
    {"base", draw_base},
};

static const uint8_t *row_of(void *context, int y) {
    const figure *self = context;
    return self->pixels + 4 * (size_t)self->width * (size_t)(self->height - 1 - y);
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: pictures LEVELS OUTPUT");
    figure self = {.levels = argv[1]};
    if (!open_graphics(&self.gl, NULL, false) || !open_canvas(&self.canvas, &self.gl))
        return EXIT_FAILURE;
    bind_new_framebuffer(&self.gl, LARGEST_FIGURE, LARGEST_FIGURE);
    self.canvas.scale = 2;

    bool written = true;
    for (size_t i = 0; written && i < SDL_arraysize(figures); i++) {
        figures[i].draw(&self);
        text path = {0};
        add_text(&path, "%s/%s.png", argv[2], figures[i].name);
        written = write_png(path.letters, &(row_source){self.width, self.height, row_of, &self});
        free_text(&path);
    }
    free(self.pixels);
    close_canvas(&self.canvas);
    close_graphics(&self.gl);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
