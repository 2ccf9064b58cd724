/* The change feed, from which each reader learns what was edited since it last looked. */
#include "internal.h"

#include <string.h>

uint64_t tl_revision(const tl_level *level) {
    return level->revision;
}

bool tl_next_change(const tl_level *level, uint64_t *revision, tl_change *change) {
    if (*revision == level->revision)
        return false;
    if (level->overlay && *revision >= level->feed_start &&
        level->revision - *revision <= TL_I_FEED_LENGTH) {
        *change = level->overlay->feed[(*revision)++ % TL_I_FEED_LENGTH];
    } else {
        memset(change, 0, sizeof *change);
        *revision = level->revision;
    }
    return true;
}
