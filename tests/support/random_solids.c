#include "support/random_solids.h"

#include <math.h>
#include <stdlib.h>

const char *const grids[GRIDS] = {
    SQUARE_GRID,
    "orientation='orthogonal' tilewidth='12' tileheight='20'",
    "orientation='isometric' tilewidth='32' tileheight='16'",
    "orientation='isometric' tilewidth='21' tileheight='11'",
    "orientation='staggered' tilewidth='32' tileheight='16' staggeraxis='y' staggerindex='odd'",
    "orientation='staggered' tilewidth='17' tileheight='23' staggeraxis='x' staggerindex='even'",
    "orientation='hexagonal' tilewidth='16' tileheight='16' hexsidelength='8' staggeraxis='y' "
    "staggerindex='even'",
    "orientation='hexagonal' tilewidth='19' tileheight='15' hexsidelength='6' staggeraxis='x' "
    "staggerindex='odd'",
    "orientation='oblique' tilewidth='16' tileheight='16' skewx='5' skewy='-3'"};

enum { WIDTH = 44, HEIGHT = 18 };

/* It spans six regions. */
static const tl_rect field = {-6, -9, WIDTH, HEIGHT};

uint32_t random_gid(uint64_t *seed, int variety) {
    static const uint32_t gids[] = {GID_ICE,   GID_LEDGE, GID_GRASS,  GID_GLASS,
                                    GID_SLOPE, GID_PLANK, GID_CORNER, GID_RUBBLE,
                                    GID_BLOCK, GID_BALL,  GID_BEAM,   GID_TREE};
    static const uint32_t choices[] = {4, 10, 12};
    const uint32_t roll = random_below(seed, 10);
    if (roll < 7)
        return roll < 4 ? 0 : GID_ROCK;
    return gids[random_below(seed, choices[variety])] | random_below(seed, 16) << 28;
}

const char *random_map(uint64_t *seed, const char *grid, int variety, const char *properties) {
    uint32_t gids[WIDTH * HEIGHT];
    for (size_t i = 0; i < sizeof gids / sizeof gids[0]; i++)
        gids[i] = random_gid(seed, variety);
    return solid_map(grid, solid_layer(properties, field, gids));
}

tl_point random_point(uint64_t *seed, const tl_level *level) {
    const tl_point middle =
        tl_cell_center(level, 1, field.x - 2 + (int32_t)random_below(seed, WIDTH + 4),
                       field.y - 2 + (int32_t)random_below(seed, HEIGHT + 4));
    const double x = random_between(seed, -16, 16);
    return (tl_point){middle.x + x, middle.y + random_between(seed, -16, 16)};
}

uint64_t first_seed(void) {
    const char *given = getenv("TILEDC_SEED");
    return given ? strtoull(given, NULL, 10) : 1;
}

const char *random_object(uint64_t *seed, int id) {
    const uint32_t kind = random_below(seed, 5), corners = 3 + random_below(seed, 14);
    const uint32_t x = random_below(seed, 300), y = random_below(seed, 300);
    const uint32_t turn = random_below(seed, 2) ? random_below(seed, 360) : 0;
    const char *detail = kind == 0 ? "<ellipse/>" : "", *points = "";
    for (uint32_t i = 0; kind > 2 && i < corners; i++) {
        /* One kind is a star; the other is a scribble that crosses itself. */
        const double angle = kind == 3 ? 2 * M_PI * i / corners : random_between(seed, 0, 2 * M_PI);
        const double radius = random_between(seed, 8, 50);
        points = text("%s %.0f,%.0f", points, radius * cos(angle), radius * sin(angle));
    }
    const uint32_t width = 8 + random_below(seed, 20), height = 8 + random_below(seed, 60);
    return text("<object id='%d' x='%u' y='%u' width='%u' height='%u' rotation='%u'>%s</object>",
                id, x, y, width, height, turn,
                *points ? text("<polygon points='%s'/>", points + 1) : detail);
}

tl_box grown(tl_box box, double by) {
    return (tl_box){box.left - by, box.top - by, box.right + by, box.bottom + by};
}
