/* Watches by polling: it looks at each file's size, dates and identity about 20 times a second.
 * That works the same on every system and on network drives, and sees a file that an editor
 * replaces by renaming. It returns only after one look with no change, so that a save is over
 * (debouncing). */
#include "command/watch.h"

#include "read/files.h"
#include "support/memory.h"
#include "support/system.h"

/* Files are stamped by a coarser clock than system_clock(), which may lag by this much. */
#define STAMP_LAG_NANOSECONDS 20000000
#define PAUSE_SECONDS 0.05
/* Keeps a large world's polling to a few percent of a core. */
#define PAUSE_SECONDS_PER_FILE 0.00004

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

/* A folder is listed only if it has changed since the last look, or so shortly before it that its
 * stamp might not show a further change. */
static bool refresh_folders(const project_folder_array *folders, file_status *known,
                            int64_t last_look) {
    bool altered = false;
    for (size_t i = 0; i < folders->count; i++) {
        project_folder *folder = &folders->items[i];
        const file_status now = system_status(folder->path);
        if (!differs(known[i], now) && !changed_since(&now, 1, last_look))
            continue;
        known[i] = now;
        const size_t count = system_count_names(folder->path, names_project);
        altered |= count != folder->count;
        folder->count = count;
    }
    return altered;
}

void wait_for_change(const text_array *files, const project_folder_array *folders, int64_t since) {
    const double pause = PAUSE_SECONDS + PAUSE_SECONDS_PER_FILE * (double)files->count;
    file_status *known = allocate(files->count, sizeof *known);
    file_status *known_folders = allocate(folders->count, sizeof *known_folders);
    refresh(files, known);
    bool changed = changed_since(known, files->count, since);
    for (int64_t last_look = since;;) {
        system_sleep(pause);
        const int64_t now = system_clock();
        const bool gained = refresh_folders(folders, known_folders, last_look);
        last_look = now;
        if (refresh(files, known) || gained)
            changed = true;
        else if (changed)
            return;
    }
}
