/* Watches by polling: it looks at each file's size, dates and identity about 20 times a second.
 * That works the same on every system and on network drives, and sees a file that an editor
 * replaces by renaming. Where the system gives notice of a finished save, it looks at once.
 *
 * A change is acted on only when the files are still again, so that a save is over (debouncing):
 * for one more look, or after a notice just for a moment. */
#include "command/watch.h"

#include "read/files.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/pools.h"
#include "support/table.h"
#include "support/versions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PAUSE_SECONDS 0.05
/* Keeps a large world's polling to a few percent of a core. */
#define PAUSE_SECONDS_PER_FILE 0.00004
#define MOMENT_SECONDS 0.001

/* What the last look saw. While it `is_racy`, the status could hide a further change, so the
 * contents count too. */
typedef struct watched_file {
    const char *path;
    digest status, contents;
    bool is_racy, is_folder;
} watched_file;

typedef struct watched_folder {
    project_folder projects;
    digest status;
    bool must_list; /* at the next look, whatever its status */
} watched_folder;

struct watcher {
    pool memory;
    ARRAY(watched_file) files;
    table by_path; /* positions in `files` */
    ARRAY(watched_folder) folders;
    bool missed_change; /* something changed while the run was reading, and no look could tell */
};

/* ---- Looking ---- */

/* Of a file's bytes, or of a folder's names. */
static digest digest_of_contents(const char *path, bool is_folder) {
    pool scratch;
    open_pool(&scratch);
    pool *outer = use_pool(&scratch);
    buffer bytes = {0};
    const text_array names = is_folder ? system_list_folder(path) : (text_array){0};
    for (size_t i = 0; i < names.count; i++)
        buffer_append(&bytes, names.items[i], strlen(names.items[i]) + 1);
    if (!is_folder)
        system_read(path, UINT32_MAX, &bytes);
    const digest result = digest_of(bytes.items, bytes.count);
    use_pool(outer);
    empty_pool(&scratch);
    return result;
}

static size_t count_again(const project_folder *folder) {
    pool scratch;
    open_pool(&scratch);
    pool *outer = use_pool(&scratch);
    const folder_listing listing = system_scan_folder(folder->path, names_project);
    use_pool(outer);
    empty_pool(&scratch);
    return folder->counts_subfolders ? listing.subfolders.count : listing.names.count;
}

/* Each of these brings what is known up to date, and gives whether that altered it. */

static bool look_at_file(watched_file *file) {
    const file_status status = system_status(file->path);
    const watched_file before = *file;
    file->status = digest_of_status(status);
    file->is_folder = status.is_folder;
    file->is_racy = may_change_unseen(status, system_clock());
    const bool has_new_status = !digests_equal(before.status, file->status);
    if (file->is_racy || before.is_racy || (status.is_folder && has_new_status))
        file->contents = digest_of_contents(file->path, status.is_folder);
    const bool has_new_contents = !digests_equal(before.contents, file->contents);
    /* Replacing an output dates its folder too, so only a folder's names count. */
    if (before.is_folder && status.is_folder)
        return has_new_contents;
    return has_new_status || (before.is_racy && has_new_contents);
}

static bool look_at_folder(watched_folder *folder) {
    const file_status status = system_status(folder->projects.path);
    const watched_folder before = *folder;
    folder->status = digest_of_status(status);
    folder->must_list = may_change_unseen(status, system_clock());
    if (before.must_list || !digests_equal(before.status, folder->status))
        folder->projects.count = count_again(&folder->projects);
    return folder->projects.count != before.projects.count;
}

static bool look(const watcher *self) {
    bool altered = false;
    for (size_t i = 0; i < self->folders.count; i++)
        altered |= look_at_folder(&self->folders.items[i]);
    for (size_t i = 0; i < self->files.count; i++)
        altered |= look_at_file(&self->files.items[i]);
    return altered;
}

void wait_for_change(watcher *self) {
    const double pause = PAUSE_SECONDS + PAUSE_SECONDS_PER_FILE * (double)self->files.count;
    bool changed = self->missed_change;
    for (bool has_notice = system_await_save(pause);;) {
        const double moment_ends = system_seconds() + MOMENT_SECONDS;
        const bool altered = look(self);
        if (changed && !altered)
            return;
        changed |= altered;
        const bool seems_over = changed && has_notice;
        has_notice =
            system_await_save(seems_over ? fmax(moment_ends - system_seconds(), 0) : pause);
        if (seems_over && !has_notice)
            return;
    }
}

/* ---- Beginning ---- */

static bool changed_since(file_status status, int64_t since) {
    return may_change_unseen(status, since) ||
           (status.changed >= since && status.changed <= system_clock());
}

/* A file that was watched before keeps its last look, which came before the run read it. */
static void add_file(watcher *self, const watcher *earlier, input_file input, int64_t since) {
    const char *path = input.path;
    bool is_new;
    table_value *index = table_put(&self->by_path, path, strlen(path), &is_new);
    if (!is_new)
        return;
    index->number = self->files.count;
    const table_value *known = earlier ? table_get(&earlier->by_path, path, strlen(path)) : NULL;
    watched_file file = known ? earlier->files.items[known->number] : (watched_file){0};
    file.path = duplicate_text(path);
    if (!known) {
        look_at_file(&file);
        self->missed_change |= changed_since(system_status(path), since);
    } else if (file.is_folder) { /* a name may have been away just while the run listed them */
        self->missed_change |= !digests_equal(file.status, digest_of_status(input.status));
    }
    ARRAY_ADD(self->files, file);
}

/* A folder among the files is one whose new maps matter, so it gives notice itself. */
static void ask_for_notices(const watcher *self) {
    text_array folders = {0};
    table seen = {0};
    for (size_t i = 0; i < self->files.count; i++) {
        const watched_file *file = &self->files.items[i];
        const char *folder = file->is_folder ? file->path : path_folder(file->path);
        bool is_new;
        table_put(&seen, folder, strlen(folder), &is_new);
        if (is_new)
            ARRAY_ADD(folders, folder);
    }
    system_watch_folders(&folders);
}

watcher *watch_files(watcher *earlier, const input_file_array *files,
                     const project_folder_array *folders, int64_t since) {
    watcher *self = calloc(1, sizeof *self);
    if (!self)
        fail_for_memory();
    open_pool(&self->memory);
    pool *outer = use_pool(&self->memory);
    for (size_t i = 0; i < files->count; i++)
        add_file(self, earlier, files->items[i], since);
    for (size_t i = 0; i < folders->count; i++) {
        project_folder copy = folders->items[i];
        copy.path = duplicate_text(copy.path);
        ARRAY_ADD(self->folders, (watched_folder){.projects = copy, .must_list = true});
    }
    use_pool(outer);
    ask_for_notices(self);
    stop_watching(earlier);
    return self;
}

void stop_watching(watcher *self) {
    if (self)
        empty_pool(&self->memory);
    free(self);
}
