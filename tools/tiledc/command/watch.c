#include "command/watch.h"

#include "support/memory.h"
#include "support/system.h"

/* Files are stamped by a coarser clock than system_clock(), which may lag by this much. */
#define STAMP_LAG_NANOSECONDS 20000000
#define PAUSE_SECONDS 0.05
#define PAUSE_SECONDS_PER_FILE                                                                     \
    0.00004 /* keeps a large world's polling to a few percent of a core */

static bool differs(file_status a, file_status b) {
    return a.exists != b.exists || a.device != b.device || a.inode != b.inode || a.size != b.size ||
           a.modified != b.modified || a.changed != b.changed;
}

/* Brings `known` up to date, and gives whether that altered it. */
static bool refresh(const text_array *files, file_status *known) {
    bool altered = false;
    for (size_t i = 0; i < files->count; i++) {
        const file_status now = system_status(files->items[i]);
        altered |= differs(known[i], now);
        known[i] = now;
    }
    return altered;
}

static bool changed_since(const file_status *known, size_t count, int64_t since) {
    const int64_t now = system_clock();
    for (size_t i = 0; i < count; i++)
        if (known[i].changed >= since - STAMP_LAG_NANOSECONDS && known[i].changed <= now)
            return true;
    return false;
}

void wait_for_change(const text_array *files, int64_t since) {
    const double pause = PAUSE_SECONDS + PAUSE_SECONDS_PER_FILE * (double)files->count;
    file_status *known = allocate(files->count, sizeof *known);
    refresh(files, known);
    bool changed = changed_since(known, files->count, since);
    for (;;) {
        system_sleep(pause);
        if (refresh(files, known))
            changed = true;
        else if (changed)
            return;
    }
}
