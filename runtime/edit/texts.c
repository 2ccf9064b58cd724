/* Interns the names and strings that a game gives: each different one is copied once, and lasts as
 * long as the edits, since the game may hold it that long. The table uses linear probing. */
#include "internal.h"

#include <string.h>

/* The slot that holds a text, or the empty one where it would go. */
static char **text_slot(char **slots, uint32_t capacity, const char *text) {
    for (uint64_t at = tl_i_scramble(tl_i_hash(TL_I_HASH_START, text, strlen(text)));; at++) {
        char **slot = &slots[at & (capacity - 1)];
        if (!*slot || strcmp(*slot, text) == 0)
            return slot;
    }
}

static bool grow_texts(const tl_level *level, tl_i_texts *texts) {
    const uint32_t capacity = texts->capacity ? texts->capacity * 2 : 16;
    if (capacity > INT32_MAX / sizeof(char *))
        return false;
    char **slots = (char **)tl_i_allocate(&level->file->allocator, capacity * sizeof *slots, NULL);
    if (!slots)
        return false;
    for (uint32_t i = 0; i < texts->capacity; i++)
        if (texts->slots[i])
            *text_slot(slots, capacity, texts->slots[i]) = texts->slots[i];
    tl_i_discard(level, (void *)texts->slots);
    texts->slots = slots;
    texts->capacity = capacity;
    return true;
}

const char *tl_i_keep_text(tl_level *level, const char *text) {
    tl_i_texts *texts = &tl_i_edits_of(level)->texts;
    const char *kept = texts->count ? *text_slot(texts->slots, texts->capacity, text) : NULL;
    if (kept)
        return kept;
    if (texts->count >= texts->capacity / 2 && !grow_texts(level, texts))
        return NULL;
    const size_t size = strlen(text) + 1;
    char *copy = (char *)tl_i_resize(&level->file->allocator, NULL, size);
    if (!copy)
        return NULL;
    *text_slot(texts->slots, texts->capacity, text) = (char *)memcpy(copy, text, size);
    texts->count++;
    return copy;
}
