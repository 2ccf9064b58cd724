/* What the runtime shares with the compiler, beyond its public headers.
 *
 * The compiler links the runtime, so that logic which both need exists once: where a cell lies in
 * its chunk, how a chunk is hashed, and how large a tile's picture is. This is the only private
 * header of the runtime that the compiler includes. Games never see it, and it may change freely.
 */
#ifndef TL_SHARED_H
#define TL_SHARED_H

#include "../format/records.h"
#include "tiledc/level.h"

/* ---- Sections ---- */

/* tl_i_section_layers and so on: an id for each row of TL_SECTIONS. */
#define TL_I_SECTION_ID(name, tag, record) tl_i_section_##name,
typedef enum tl_i_section_id { TL_SECTIONS(TL_I_SECTION_ID) TL_I_SECTION_COUNT } tl_i_section_id;

/* tl_i_record_layers and so on: the type of each section's records. */
#define TL_I_SECTION_TYPE(name, tag, record) typedef record tl_i_record_##name;
TL_SECTIONS(TL_I_SECTION_TYPE)

/* The stride is at least the record's size; for STRS, LIST, CELL and PIXL it is exactly that. */
typedef struct tl_i_section {
    const uint8_t *bytes;
    uint32_t count, stride;
} tl_i_section;

/* A record, never NULL: an index out of range gives zeros. TL_RECORD(file, layers, i)->opacity. */
const void *tl_i_record(const tl_file *file, tl_i_section_id id, uint32_t index);
#define TL_RECORD(file, name, index)                                                               \
    ((const tl_i_record_##name *)tl_i_record(file, tl_i_section_##name, index))

/* ---- Drafts: a level that the compiler has not finished, read as a game would read it ---- */

/* Makes a file of sections that lie anywhere in memory. NULL if `allocator` fails. */
tl_file *tl_i_open_draft(const tl_i_section sections[TL_I_SECTION_COUNT],
                         const tl_allocator *allocator);

/* As tl_level_open(), by a map's index. */
tl_level *tl_i_open_map(const tl_file *file, uint32_t index, tl_error *error);

/* ---- Chunks ---- */

uint32_t tl_i_chunk_hash(int32_t x, int32_t y, uint32_t seed); /* as format/README.md gives it */
tl_rect tl_i_chunks_of(tl_rect cells);        /* the chunks that hold any of them */
tl_rect tl_i_intersect(tl_rect a, tl_rect b); /* an empty result has no width and no height */

/* Where a cell lies within its chunk. */
static inline uint32_t tl_i_cell_index(int32_t x, int32_t y) {
    return ((uint32_t)y % TL_CHUNK_SIZE) * TL_CHUNK_SIZE + (uint32_t)x % TL_CHUNK_SIZE;
}

/* ---- Geometry, which the compiler measures once so that no game has to ---- */

/* Widens a tile layer's `reach` and flags to allow for a gid. */
void tl_i_admit_gid(const tl_level *level, tl_layer_record *layer, uint32_t gid);

/* An object's position in its layer's pixels. */
tl_point tl_i_project_object(const tl_level *level, const tl_object_record *object);

/* The box around every frame of a tile object, in its layer's pixels. False if it shows nothing. */
bool tl_i_tile_object_bounds(const tl_level *level, const tl_object_record *object, tl_box *bounds);

void tl_i_enclose(tl_box *box, tl_point point); /* grows the box to hold the point */

#endif
