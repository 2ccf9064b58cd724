/* Seeded maps of every orientation, and seeded changes to them, for the tests of flattening. */
#ifndef TESTS_RANDOM_SCENES_H
#define TESTS_RANDOM_SCENES_H

#include "support/picture.h"
#include "support/scenery.h"

#include "tiledc/edit.h"

#include <math.h>

enum { CELLS = 48, TILE = 8, TILES = 64, TALL_TILES = 16, ORIENTATIONS = 5, TILE_LAYERS = 5 };

enum { HEXAGONAL = 3 }; /* among these */
static const char *const orientations[ORIENTATIONS] = {
    ORTHOGONAL, "orientation='isometric'",
    "orientation='staggered' staggeraxis='y' staggerindex='odd'",
    "orientation='hexagonal' staggeraxis='x' staggerindex='even' hexsidelength='4'",
    "orientation='oblique' skewx='3' skewy='-2'"};

/* Square tiles, of which some are animated, and then tall ones that stick out of their cells. */
static inline const char *scene_tilesets(bool translucent) {
    const char *animations = "";
    for (int id = 0; id < TILES; id += 13)
        animations = text("%s<tile id='%d'><animation><frame tileid='%d' duration='%d'/>"
                          "<frame tileid='%d' duration='70'/></animation></tile>",
                          animations, id, id, 30 + id, TILES - 1 - id);
    return text(
        "%s%s",
        noise_tileset(&(noise_sheet){"tiles", 1, TILE, TILE, 8, 8, translucent, animations, 1}),
        noise_tileset(&(noise_sheet){"tall", TILES + 1, 12, 21, 4, 4, translucent,
                                     "<tileoffset x='-3' y='2'/>", 2}));
}

/* With an odd seed, its tiles are flipped. */
static inline const char *scene_layer(double density, uint32_t gids, const char *attributes,
                                      uint64_t seed) {
    return scatter_layer(
        &(scatter){{0, 0, CELLS, CELLS}, density, 1, gids, seed % 2, false, attributes, seed});
}

/* Layers 1 to TILE_LAYERS have tiles, in any of the ways that layers can differ. */
static inline tl_level *compile_random_scene(int orientation, uint64_t *seed) {
    static const char *const attributes[] = {"",
                                             "",
                                             "",
                                             "",
                                             "opacity='0.6'",
                                             "tintcolor='#80c0ff'",
                                             "offsetx='5' offsety='-19'",
                                             "parallaxx='0.5'",
                                             "mode='multiply'",
                                             "mode='add' opacity='0.5'"};
    const char *body = text("%s%s", scene_tilesets(true), scene_layer(1, TILES / 2, NULL, 2));
    for (int i = 1; i < TILE_LAYERS; i++) {
        const double density = random_between(seed, 0.02, 0.6);
        const uint32_t gids = random_below(seed, 2) ? TILES : TILES + TALL_TILES;
        const char *chosen = attributes[random_below(seed, sizeof attributes / sizeof *attributes)];
        /* On a hexagonal grid, flips turn tiles by sixths, and such layers stay quads. */
        const uint32_t layer_seed = random_below(seed, 1000) * (orientation == HEXAGONAL ? 2 : 1);
        body = text("%s%s", body, scene_layer(density, gids, chosen, layer_seed));
    }
    body = text("%s<objectgroup><object gid='70' x='150' y='150'/></objectgroup>"
                "<imagelayer offsetx='100' offsety='230'><image source='tall.png'/></imagelayer>",
                body);
    return compile_text(map_around(text("%s %s", orientations[orientation],
                                        orientation % 2 ? "" : "backgroundcolor='#204060'"),
                                   CELLS, CELLS, TILE, body));
}

/* Does one thing that a game might between two frames. */
static inline void change_scene(tl_level *level, tl_snapshot *snapshot, uint64_t *seed) {
    const tl_layer layer = 1 + random_below(seed, TILE_LAYERS);
    tl_rect cells = {0, 0, 3, 2};
    cells.x = (int32_t)random_below(seed, CELLS + 8) - 4;
    cells.y = (int32_t)random_below(seed, CELLS + 8) - 4;
    const uint32_t gid = 1 + random_below(seed, TILES + TALL_TILES);
    switch (random_below(seed, 10)) {
    case 0:
        assert_true(tl_set_layer_visible(level, layer, gid % 3));
        break;
    case 1:
        assert_true(tl_set_layer_offset(level, layer, (tl_point){cells.x, cells.y}));
        break;
    case 2:
        *snapshot = tl_take_snapshot(level);
        break;
    case 3:
        assert_true(tl_restore_snapshot(level, *snapshot));
        break;
    case 4:
        assert_true(tl_fill(level, tl_add_layer(level, "", false), cells, gid));
        break;
    case 5:
    case 6:
        tl_advance(level, random_between(seed, 0, 0.1));
        break;
    default:
        assert_true(tl_fill(level, layer, cells, gid % 4 ? gid : 0));
    }
}

/* Any of the fields, of one layer. Its offset is in whole pixels. */
static inline tl_override random_override(uint64_t *seed) {
    tl_override made = {.layer = 1 + random_below(seed, TILE_LAYERS), .parallax = {1, 1}};
    made.fields = random_below(seed, 2) ? random_below(seed, 2 * TL_OVERRIDE_TINT) : 0;
    made.visible = random_below(seed, 4);
    made.opacity = (float)random_between(seed, 0.2, 1.2);
    made.offset.x = random_below(seed, 9);
    made.tint = (tl_color){255, (uint8_t)random_below(seed, 256), 90, 255};
    return made;
}

#endif
