/* Lets levels that shared a file before tl_reload() share one copy of the new file after it.
 *
 * A file and all that are reloaded from it, at any remove, form a lineage, which points at the one
 * that was read last. So the first level to reload reads the file, and the others find it there:
 *
 *     level a ------------------> new file <- - - newest
 *                                    |              :
 *     level b --> old file ----------+---------> lineage
 *
 * `newest` is a weak reference: it keeps nothing open, and its file clears it on closing. So a
 * level that never reloads holds no later build in memory. Levels may be on any thread. C99 has no
 * mutexes, and a lock here is held for a few instructions, so the locks are spin locks. */
#include "successor.h"

#ifdef _MSC_VER
#include <intrin.h>
#endif

struct tl_i_lineage {
    long references; /* one for each of its files that is open */
    long lock;       /* guards `newest` */
    tl_file *newest; /* may be NULL */
};

/* Gives whether the lock was held before. */
static bool lineage_set_lock(long *lock, bool held) { /* NOLINT(readability-non-const-parameter) */
#ifdef _MSC_VER
    return _InterlockedExchange(lock, held) != 0;
#else
    return __atomic_exchange_n(lock, held, __ATOMIC_ACQ_REL) != 0;
#endif
}

static void lineage_lock(long *lock) {
    while (lineage_set_lock(lock, true))
        continue;
}

static void lineage_unlock(long *lock) {
    lineage_set_lock(lock, false);
}

static void lineage_leave(tl_file *closing) {
    tl_i_lineage *lineage = closing->lineage;
    lineage_lock(&lineage->lock);
    if (lineage->newest == closing)
        lineage->newest = NULL;
    lineage_unlock(&lineage->lock);
    if (tl_i_add_atomically(&lineage->references, -1) == 0)
        tl_i_resize(&closing->allocator, lineage, 0);
}

/* Gives the file's lineage. If it has none it joins `offered`, unless that is NULL too. */
static tl_i_lineage *lineage_of(const tl_file *member, tl_i_lineage *offered) {
    tl_file *file = (tl_file *)member;
    lineage_lock(&file->lineage_lock);
    if (!file->lineage && offered) {
        tl_i_add_atomically(&offered->references, 1);
        file->lineage = offered;
        file->leave_lineage = lineage_leave;
    }
    tl_i_lineage *lineage = file->lineage;
    lineage_unlock(&file->lineage_lock);
    return lineage;
}

/* Call it under the lock. A file whose count had reached 0 is closing on another thread, which
 * waits for that lock before it frees anything. */
static tl_file *lineage_take_newest(const tl_i_lineage *lineage, uint64_t checksum) {
    tl_file *newest = lineage->newest;
    if (!newest || newest->own_checksum != checksum)
        return NULL;
    if (tl_i_add_atomically(&newest->references, 1) > 1)
        return newest;
    tl_i_add_atomically(&newest->references, -1);
    return NULL;
}

tl_file *tl_i_find_successor(const tl_file *old, uint64_t checksum) {
    tl_i_lineage *lineage = lineage_of(old, NULL);
    if (!lineage)
        return NULL;
    lineage_lock(&lineage->lock);
    tl_file *found = lineage_take_newest(lineage, checksum);
    lineage_unlock(&lineage->lock);
    return found;
}

static tl_i_lineage *lineage_begin(const tl_file *file, tl_error *error) {
    tl_i_lineage *fresh = (tl_i_lineage *)tl_i_allocate(&file->allocator, sizeof *fresh, error);
    tl_i_lineage *lineage = fresh ? lineage_of(file, fresh) : NULL;
    if (lineage != fresh) /* another thread was first */
        tl_i_resize(&file->allocator, fresh, 0);
    return lineage;
}

tl_file *tl_i_share_successor(const tl_file *old, tl_file *opened, tl_error *error) {
    tl_i_lineage *lineage = lineage_of(old, NULL);
    if (!lineage)
        lineage = lineage_begin(old, error);
    if (!lineage) {
        tl_file_close(opened);
        return NULL;
    }
    lineage_of(opened, lineage);
    lineage_lock(&lineage->lock);
    tl_file *earlier = lineage_take_newest(lineage, opened->own_checksum);
    if (!earlier)
        lineage->newest = opened;
    lineage_unlock(&lineage->lock);
    if (!earlier)
        return opened;
    tl_file_close(opened);
    return earlier;
}
