/* The picture: the level around the hero, the same level again as a minimap, and some text. */
#include "play.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* In pixels of the art. The minimap's frame has a border around the map. */
enum { VIEW_HEIGHT = 240, MARGIN = 6, LETTER = 6, FRAME_WIDTH = 72, FRAME_HEIGHT = 50, BORDER = 4 };

/* Draws over the level, in pixels of the art from the window's top left. */
typedef struct hud {
    tl_gl *gl;
    const tl_level *level;
    tl_view view;
} hud;

static void draw_image(const hud *h, const char *image, uint32_t tile, double x, double y) {
    const tl_sprite sprite = {
        .gid = tl_image_gid(h->level, image, tile), .x = x, .y = y, .anchor = TL_ALIGN_TOP_LEFT};
    tl_gl_draw_sprites(h->gl, h->level, &h->view, &sprite, 1);
}

static void draw_text(const hud *h, const char *text, double x, double y) {
    for (int i = 0; text[i]; i++)
        draw_image(h, "font", (uint32_t)(text[i] - ' '), x + i * LETTER, y);
}

static void draw_minimap(const hud *h, tl_point hero, int left, int top) {
    const int zoom = (int)h->view.zoom;
    const tl_box map = tl_bounds(h->level);
    tl_view view = {.x = (map.left + map.right) / 2,
                    .y = (map.top + map.bottom) / 2,
                    .width = (FRAME_WIDTH - 2 * BORDER) * zoom,
                    .height = (FRAME_HEIGHT - 2 * BORDER) * zoom,
                    .viewport_x = (left + BORDER) * zoom,
                    .viewport_y = h->view.height - (top + FRAME_HEIGHT - BORDER) * zoom};
    view.zoom = fmin(view.width / (map.right - map.left), view.height / (map.bottom - map.top));
    draw_image(h, "frame", 0, left, top);
    tl_gl_draw(h->gl, h->level, &view);
    const tl_point pin = tl_world_to_screen(h->level, &view, 0, hero);
    draw_image(h, "pin", 0, left + BORDER + pin.x / zoom - 3, top + BORDER + pin.y / zoom - 3);
}

/* Along one axis, keeps a view of some size inside the map, or centres a map that is smaller. */
static double follow(double target, double size, double low, double high) {
    return high - low < size ? (low + high) / 2
                             : fmin(fmax(target, low + size / 2), high - size / 2);
}

void draw_play(const play *p, tl_gl *gl, int width, int height) {
    const tl_level *level = tl_game_current(p->game);
    const tl_object hero = tl_object_named(level, "hero");
    const tl_box map = tl_bounds(level);
    const double zoom = fmax(1, round((double)height / VIEW_HEIGHT));
    const double right = width / zoom, bottom = height / zoom;
    tl_view view = tl_make_view(follow(hero.position.x, right, map.left, map.right),
                                follow(hero.position.y - 16, bottom, map.top, map.bottom), width,
                                height, zoom);
    if (p->rewinding)
        view.tint = (tl_color){170, 190, 255, 255};
    tl_gl_draw(gl, level, &view);

    const hud h = {gl, level, tl_make_view(right / 2, bottom / 2, width, height, zoom)};
    char coins[16];
    (void)snprintf(coins, sizeof coins, "%d", tl_prop_int(hero.props, "coins", 0));
    draw_image(&h, "purse", 0, MARGIN, MARGIN);
    draw_text(&h, coins, MARGIN + 13, MARGIN + 2);
    draw_minimap(&h, hero.position, (int)right - FRAME_WIDTH - MARGIN, MARGIN);
    if (p->message_steps > 0)
        draw_text(&h, p->message, floor(right - (double)strlen(p->message) * LETTER) / 2,
                  bottom - 16);
}
