/* The copies that tl_reload() has read, for other levels of the same file to share. The caller
 * closes the file that either call gives. */
#ifndef TILEDC_SUCCESSOR_H
#define TILEDC_SUCCESSOR_H

#include "internal.h"

/* The copy with this checksum in its header, or NULL if none is open. */
tl_file *tl_i_find_successor(const tl_file *old, uint64_t checksum);

/* Takes over `opened`, a verified copy with the allocator and base of `old`, and lets others find
 * it. Gives it back, or else an equal one that another thread has read meanwhile. NULL if memory
 * runs out. */
tl_file *tl_i_share_successor(const tl_file *old, tl_file *opened, tl_error *error);

#endif
