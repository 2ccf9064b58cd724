/* A small map, a plain copy of its state, and random edits to both. */
#ifndef TESTS_EDITING_H
#define TESTS_EDITING_H

#include "support/ledger.h"
#include "support/testing.h"
#include "tiledc/edit.h"

/* Compiles a map's text, and opens it with an allocator that reports to `*account`. */
tl_file *open_with_ledger(const char *map, ledger *account);

/* 24 by 20 cells. Tileset "a" has gids 1 to 8, and "b" 9 to 12, with tiles larger than a cell. */
const char *editing_map(void);
enum { GROUND = 1, GROUP, DETAILS, THINGS, EDITING_LAYERS = THINGS, EDITING_GIDS = 12 };
enum { FIRST_OBJECT = 11, EDITING_OBJECTS = 3 };

/* Edits stay within a square of this side, whose top left is at MODEL_EDGE each way. */
enum { MODEL_EDGE = -20, MODEL_SIDE = 56, MODEL_LAYERS = EDITING_LAYERS + 2 };

typedef struct model_layer {
    char name[12];
    uint32_t visible, y_sort;
    tl_color tint;
    float opacity, offset_x, offset_y;
    uint32_t gids[MODEL_SIDE][MODEL_SIDE];
} model_layer;

typedef struct level_model {
    uint32_t layer_count, objects_visible[EDITING_OBJECTS];
    model_layer layers[MODEL_LAYERS];
} level_model;

void read_model(const tl_level *level, level_model *model);
void assert_level_is(const tl_level *level, const level_model *model);

/* Makes one edit of any kind, and if that succeeds makes it in the model too. */
bool edit_at_random(tl_level *level, level_model *model, uint64_t *seed);

typedef struct saved_edits {
    uint8_t *bytes; /* exactly `size` of them, for the caller to free */
    size_t size;
} saved_edits;

saved_edits save_edits(const tl_level *level);
saved_edits save_and_close(tl_level *level);
tl_status load_status(tl_level *level, const void *bytes, size_t size); /* with no options */

/* Gives altered bytes the size and checksum that let them past the first check. */
void seal_save(uint8_t *bytes, size_t size);

#endif
