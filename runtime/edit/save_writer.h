/* Writes the numbers, texts and sections of a save. One pass both counts the bytes and stores those
 * that fit, so the same code tells a game how much room a save needs. */
#ifndef TL_EDIT_SAVE_WRITER_H
#define TL_EDIT_SAVE_WRITER_H

#include "saves.h"

typedef struct tl_i_save_writer {
    const tl_level *level;
    uint8_t *bytes;
    size_t capacity;
    uint64_t size;
    uint64_t section; /* where the open section's contents start; 0 before the first */
} tl_i_save_writer;

void tl_i_write_bytes_at(tl_i_save_writer *out, uint64_t at, const void *bytes, size_t size);
void tl_i_write_number(tl_i_save_writer *out, uint32_t number);
void tl_i_write_signed(tl_i_save_writer *out, int32_t number);
void tl_i_write_text(tl_i_save_writer *out, const char *text);
void tl_i_write_sheet(tl_i_save_writer *out, tl_i_sheet sheet);

void tl_i_begin_save_section(tl_i_save_writer *out, int tag); /* it ends the one before */

/* Ends the last section and writes the header. Gives the save's size, or 0 if that is too large. */
size_t tl_i_finish_save(tl_i_save_writer *out);

/* A tile is saved as its source, which a run of cells may leave out, and then the rest. */
uint32_t tl_i_tile_source(const tl_i_tile *tile, uint32_t gid);
void tl_i_write_tile(tl_i_save_writer *out, const tl_i_tile *tile);

/* ---- save_objects.c ---- */

void tl_i_save_settings(tl_i_save_writer *out, tl_layer layer); /* with 0, the map's */
void tl_i_save_objects(tl_i_save_writer *out);

#endif
