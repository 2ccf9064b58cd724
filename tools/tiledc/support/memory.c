/* The pool is an arena allocator. A large allocation is a block from malloc(), kept on a circular,
 * doubly linked list so that it can be resized or discarded early. Small ones are cut in order from
 * a slab, which is itself such a block; each thread has its own slab, and so needs no lock for
 * them. release_memory() frees the whole list. */
#include "support/memory.h"

#include "support/diagnostics.h"
#include "support/system.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_LIMIT = 4096, SLAB_SIZE = 64 * 1024, ALIGNMENT = 16 };

/* The caller's bytes follow this header. */
typedef struct block {
    _Alignas(ALIGNMENT) struct block *previous;
    struct block *next;
} block;

struct cleanup {
    cleanup *next;
    void (*release)(void *);
    void *object;
};

static system_mutex lock = SYSTEM_MUTEX_INIT; /* guards the two lists */
static block blocks = {&blocks, &blocks};
static cleanup *cleanups; /* the newest first */

/* Threads outlive a run but their slabs do not, so a slab is valid only while `slab_run` equals
 * `run_number`. `slab` points at its first free byte. */
static unsigned run_number;
static THREAD_LOCAL uint8_t *slab;
static THREAD_LOCAL size_t slab_left;
static THREAD_LOCAL unsigned slab_run;

/* AddressSanitizer sees only overruns of whole blocks, so under it every allocation is one. */
static bool is_large(size_t size) {
    return HAS_ADDRESS_SANITIZER || size >= SMALL_LIMIT;
}

static void *link_block(block *entry) {
    system_lock(&lock);
    *entry = (block){&blocks, blocks.next};
    blocks.next->previous = entry;
    blocks.next = entry;
    system_unlock(&lock);
    return entry + 1;
}

static block *unlink_block(void *memory) {
    block *entry = (block *)memory - 1;
    system_lock(&lock);
    entry->previous->next = entry->next;
    entry->next->previous = entry->previous;
    system_unlock(&lock);
    return entry;
}

static void start_slab(void) {
    slab = allocate_dirty(1, SLAB_SIZE);
    slab_left = SLAB_SIZE;
    slab_run = run_number;
}

static void *take(size_t count, size_t item_size, bool zeroed) {
    if (item_size && count > (PTRDIFF_MAX - sizeof(block)) / item_size)
        fail_for_memory();
    size_t size = count * item_size;
    if (is_large(size)) {
        block *entry = zeroed ? calloc(1, sizeof(block) + size) : malloc(sizeof(block) + size);
        if (!entry)
            fail_for_memory();
        return link_block(entry);
    }
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size >= slab_left || slab_run != run_number)
        start_slab();
    uint8_t *memory = slab;
    slab += size;
    slab_left -= size;
    return zeroed ? memset(memory, 0, size) : memory;
}

void *allocate(size_t count, size_t size) {
    return take(count, size, true);
}

void *allocate_dirty(size_t count, size_t size) {
    return take(count, size, false);
}

void *reallocate(void *memory, size_t old_size, size_t size) {
    if (memory && is_large(old_size) && is_large(size) && size < PTRDIFF_MAX - sizeof(block)) {
        block *entry = unlink_block(memory);
        block *moved = realloc(entry, sizeof(block) + size);
        memory = link_block(moved ? moved : entry);
        if (!moved)
            fail_for_memory();
        return memory;
    }
    void *moved = allocate_dirty(1, size);
    if (memory)
        memcpy(moved, memory, old_size < size ? old_size : size);
    discard(memory, old_size);
    return moved;
}

void discard(void *memory, size_t size) {
    if (memory && is_large(size))
        free(unlink_block(memory));
}

void *copy_bytes(const void *bytes, size_t size) {
    void *copy = allocate_dirty(1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *copy_text(const char *text, size_t length) {
    char *copy = allocate_dirty(1, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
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

cleanup *add_cleanup(void (*release)(void *), void *object) {
    cleanup *entry = NEW(cleanup);
    system_lock(&lock);
    *entry = (cleanup){cleanups, release, object};
    cleanups = entry;
    system_unlock(&lock);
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
    for (block *entry = blocks.next, *next; entry != &blocks; entry = next) {
        next = entry->next;
        free(entry);
    }
    blocks = (block){&blocks, &blocks};
    run_number++;
}
