/* What the two parts of loading a save share: load.c, which explains the method, and
 * load_objects.c. */
#ifndef TL_EDIT_LOADER_H
#define TL_EDIT_LOADER_H

#include "save_reader.h"

typedef struct tl_i_match_table {
    tl_i_match *matches;
    uint32_t count;
} tl_i_match_table;

typedef struct tl_i_sheet_pair {
    tl_i_sheet then, now;
    bool differ;
} tl_i_sheet_pair;

typedef struct tl_i_loader {
    tl_level *level;
    tl_i_save_reader in;
    tl_load_options options;
    const char *saved_map;
    bool map_is_ambiguous;
    tl_i_match_table tilesets, layers;
    tl_i_sheet_pair *sheets;  /* for each saved tileset; NULL if the save does not describe them */
    tl_misfit first_misfit;   /* its name is NULL if there is none */
    uint32_t kept_layers;     /* how many of the first added layers the level has already */
    bool writing;             /* this is the second reading */
    uint32_t added_count;     /* so far in this reading */
    uint32_t last_with_cells; /* likewise: the saved number of that layer */
    bool holds_objects[TL_ADDED_LAYER_LIMIT]; /* for each added layer */

    /* For load_objects.c */
    struct tl_i_pending *pending;
    uint32_t pending_count, pending_capacity;
    uint32_t spawned_count;
} tl_i_loader;

/* ---- load.c ---- */

void tl_i_note_misfit(tl_i_loader *load, const tl_misfit *misfit);
tl_layer tl_i_loaded_layer(tl_i_loader *load, uint32_t saved); /* this level's number, or 0 */
tl_layer_kind tl_i_loaded_kind(const tl_i_loader *load, tl_layer layer); /* once it is loaded */

/* Reads a tile after its source. Gives the gid that it has now, or 0 with `misfit` naming it. */
uint32_t tl_i_load_tile(tl_i_loader *load, uint32_t source, tl_misfit *misfit);

/* ---- load_objects.c ---- */

/* Reads a section of objects or settings, and prepares the level for what it holds. */
void tl_i_read_pending(tl_i_loader *load, uint32_t tag);
void tl_i_write_pending(tl_i_loader *load); /* to the reverted level, with its added layers */
void tl_i_free_pending(tl_i_loader *load);

#endif
