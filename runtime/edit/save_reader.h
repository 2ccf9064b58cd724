/* Reads the numbers, texts and sections of a save, whatever its bytes are.
 *
 * The first failure sticks, and every read after it gives zero or "". So a caller checks the status
 * once, after its reads, and its loops end by themselves. */
#ifndef TL_EDIT_SAVE_READER_H
#define TL_EDIT_SAVE_READER_H

#include "saves.h"

typedef struct tl_i_save_reader {
    const uint8_t *first, *last; /* the save's sections lie from the one up to the other */
    const uint8_t *at, *end;     /* what is left of the current section */
    tl_status status;
} tl_i_save_reader;

/* Checks the header, the checksum and the version. */
tl_i_save_reader tl_i_open_save(const void *bytes, size_t size);

/* These fail the reader unless the condition holds, and give whether it is still sound. */
static inline bool tl_i_save_needs(tl_i_save_reader *in, bool condition, tl_status status) {
    if (!condition && !in->status)
        in->status = status;
    if (in->status)
        in->at = in->end;
    return !in->status;
}

static inline bool tl_i_save_expects(tl_i_save_reader *in, bool condition) {
    return tl_i_save_needs(in, condition, TL_ERROR_DAMAGED);
}

void tl_i_rewind_save(tl_i_save_reader *in);
bool tl_i_next_save_section(tl_i_save_reader *in, uint32_t *tag); /* false after the last */
bool tl_i_seek_save_section(tl_i_save_reader *in, uint32_t tag);  /* the first, which must exist */

static inline size_t tl_i_left_in_section(const tl_i_save_reader *in) {
    return (size_t)(in->end - in->at);
}

uint32_t tl_i_read_number(tl_i_save_reader *in);
int64_t tl_i_read_signed(tl_i_save_reader *in);
const char *tl_i_read_text(tl_i_save_reader *in); /* it points into the save */

/* Which map the save is of. The names point into the save. */
tl_i_map_identity tl_i_read_saved_map(tl_i_save_reader *in);

/* Fills `error` with what a reader's status means, and returns false. */
bool tl_i_explain_save(tl_status status, tl_error *error);

#endif
