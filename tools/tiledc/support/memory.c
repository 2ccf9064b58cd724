/* A pool is an arena allocator. A large allocation is a block from malloc(), kept on the pool's
 * doubly linked list so that it can be resized or discarded early. Small ones are cut in order from
 * a slab, which is itself such a block; each thread has its own slab, and so needs no lock for
 * them. Emptying a pool frees its whole list. */
#include "support/memory.h"

#include "support/diagnostics.h"
#include "support/pools.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The pools of the cache are many and small, so their slabs are small too. */
enum { SMALL_LIMIT = 1024, RUN_SLAB_SIZE = 64 * 1024, OTHER_SLAB_SIZE = 4096, ALIGNMENT = 16 };

/* The caller's bytes follow this header. */
typedef struct block {
    _Alignas(ALIGNMENT) struct block *next;
    struct block **link; /* the pointer that points here */
    pool *owner;
    size_t saved_size; /* how many of those bytes a snapshot takes: all, or none if constant */
} block;

/* Threads outlive the contents of pools, so a slab counts only while its pool has this number. */
typedef struct slab {
    uint64_t pool_number;
    uint8_t *first_free;
    size_t left;
} slab;

struct cleanup {
    cleanup *next;
    void (*release)(void *);
    void *object;
};

static pool run_pool = {.lock = SYSTEM_MUTEX_INIT};
static cleanup *cleanups; /* the newest first; under the run pool's lock */

static THREAD_LOCAL pool *other_pool; /* in use in place of the run's, or NULL */
static THREAD_LOCAL slab run_slab, other_slab, constant_slab;

typedef enum contents { ZEROED, DIRTY, CONSTANT } contents;

/* ---- Blocks ---- */

/* AddressSanitizer sees only overruns of whole blocks, so under it every allocation is one. */
static bool is_large(size_t size) {
    return HAS_ADDRESS_SANITIZER || size >= SMALL_LIMIT;
}

static block *block_of(void *memory) {
    return (block *)memory - 1;
}

static void *link_block(block *entry, pool *owner, size_t saved_size) {
    system_lock(&owner->lock);
    *entry = (block){owner->blocks, &owner->blocks, owner, saved_size};
    if (entry->next)
        entry->next->link = &entry->next;
    owner->blocks = entry;
    system_unlock(&owner->lock);
    return entry + 1;
}

static block *unlink_block(block *entry) {
    system_lock(&entry->owner->lock);
    *entry->link = entry->next;
    if (entry->next)
        entry->next->link = entry->link;
    system_unlock(&entry->owner->lock);
    return entry;
}

static void *take_block(pool *owner, size_t size, contents kind) {
    block *entry = kind == ZEROED ? calloc(1, sizeof(block) + size) : malloc(sizeof(block) + size);
    if (!entry)
        fail_for_memory();
    return link_block(entry, owner, kind == CONSTANT ? 0 : size);
}

/* ---- Allocating ---- */

static void *take(size_t count, size_t item_size, contents kind) {
    if (item_size && count > (PTRDIFF_MAX - sizeof(block)) / item_size)
        fail_for_memory();
    pool *owner = other_pool ? other_pool : &run_pool;
    size_t size = count * item_size;
    if (is_large(size))
        return take_block(owner, size, kind);

    slab *from = !other_pool ? &run_slab : kind == CONSTANT ? &constant_slab : &other_slab;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size >= from->left || from->pool_number != owner->number) {
        const size_t slab_size = other_pool ? OTHER_SLAB_SIZE : RUN_SLAB_SIZE;
        uint8_t *bytes = take_block(owner, slab_size, kind == CONSTANT ? CONSTANT : DIRTY);
        *from = (slab){owner->number, bytes, slab_size};
    }
    uint8_t *memory = from->first_free;
    from->first_free += size;
    from->left -= size;
    return kind == ZEROED ? memset(memory, 0, size) : memory;
}

void *allocate(size_t count, size_t size) {
    return take(count, size, ZEROED);
}

void *allocate_dirty(size_t count, size_t size) {
    return take(count, size, DIRTY);
}

static bool is_movable_block(void *memory, size_t size) {
    return memory && is_large(size) && !block_of(memory)->owner->is_frozen;
}

void *reallocate(void *memory, size_t old_size, size_t size) {
    if (is_movable_block(memory, old_size) && is_large(size) &&
        size < PTRDIFF_MAX - sizeof(block)) {
        const block old = *unlink_block(block_of(memory));
        block *moved = realloc(block_of(memory), sizeof(block) + size);
        if (moved)
            return link_block(moved, old.owner, size);
        link_block(block_of(memory), old.owner, old.saved_size);
        fail_for_memory();
    }
    void *moved = allocate_dirty(1, size);
    if (memory)
        memcpy(moved, memory, old_size < size ? old_size : size);
    discard(memory, old_size);
    return moved;
}

void discard(void *memory, size_t size) {
    if (is_movable_block(memory, size))
        free(unlink_block(block_of(memory)));
}

void *copy_bytes(const void *bytes, size_t size) {
    void *copy = allocate_dirty(1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

const void *copy_constant(const void *bytes, size_t size) {
    void *copy = take(1, size, CONSTANT);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *copy_text(const char *text, size_t length) {
    char *copy = allocate_dirty(1, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *duplicate_text(const char *text) {
    return text ? copy_text(text, strlen(text)) : NULL;
}

char *format_text_v(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        fail_for_memory();
    char *text = allocate_dirty(1, (size_t)length + 1);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_v(format, arguments);
    va_end(arguments);
    return text;
}

/* ---- Cleanups ---- */

cleanup *add_cleanup(void (*release)(void *), void *object) {
    pool *outer = use_pool(NULL); /* the list is the run's */
    cleanup *entry = NEW(cleanup);
    use_pool(outer);
    system_lock(&run_pool.lock);
    *entry = (cleanup){cleanups, release, object};
    cleanups = entry;
    system_unlock(&run_pool.lock);
    return entry;
}

void run_cleanup(cleanup *entry) {
    if (entry->release)
        entry->release(entry->object);
    entry->release = NULL;
}

void release_memory(void) {
    for (; cleanups; cleanups = cleanups->next)
        run_cleanup(cleanups);
    empty_pool(&run_pool);
}

/* ---- Pools ---- */

void open_pool(pool *fresh) {
    static system_counter pools_opened;
    *fresh = (pool){.lock = SYSTEM_MUTEX_INIT, .number = system_count_up(&pools_opened, 1) + 1};
}

void empty_pool(pool *owner) {
    for (block *entry = owner->blocks, *next; entry; entry = next) {
        next = entry->next;
        free(entry);
    }
    free(owner->snapshot);
    open_pool(owner);
}

pool *use_pool(pool *next) {
    pool *before = other_pool;
    other_pool = next;
    return before;
}

pool *current_pool(void) {
    return other_pool;
}

void freeze_pool(pool *owner, bool takes_snapshot) {
    size_t size = 0;
    for (const block *entry = owner->blocks; takes_snapshot && entry; entry = entry->next)
        size += entry->saved_size;
    if (size && !(owner->snapshot = malloc(size)))
        fail_for_memory();
    uint8_t *to = owner->snapshot;
    for (const block *entry = owner->blocks; to && entry; entry = entry->next) {
        memcpy(to, entry + 1, entry->saved_size);
        to += entry->saved_size;
    }
    owner->is_frozen = true;
}

void restore_pool(const pool *owner) {
    const uint8_t *from = owner->snapshot;
    for (block *entry = owner->blocks; from && entry; entry = entry->next) {
        memcpy(entry + 1, from, entry->saved_size);
        from += entry->saved_size;
    }
}
