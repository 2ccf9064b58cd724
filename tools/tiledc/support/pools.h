/* Pools other than the run's, for memory that must outlast a run: the cache's entries, and what
 * --watch knows of the files. All else needs only memory.h. */
#ifndef TILEDC_POOLS_H
#define TILEDC_POOLS_H

#include "support/system.h"

/* It must not move while it holds anything. */
typedef struct pool {
    system_mutex lock; /* guards `blocks` */
    struct block *blocks;
    uint64_t number; /* changes when it is emptied, and is no other pool's */
    bool is_frozen;
    uint8_t *snapshot; /* the bytes of all its blocks, in the list's order; may be NULL */
} pool;

void open_pool(pool *fresh);
void empty_pool(pool *owner); /* no thread may be using it */

/* Makes the calls of memory.h on this thread, and in the tasks that it starts, take from `next`.
 * Gives the pool that they took from before. In both, NULL is the run's pool. */
pool *use_pool(pool *next);
pool *current_pool(void);

/* From here on its allocations stay where they are: discard() passes over them, and reallocate()
 * gives a copy. With `takes_snapshot`, restore_pool() can then undo all that is written to them. */
void freeze_pool(pool *owner, bool takes_snapshot);
void restore_pool(const pool *owner);

#endif
