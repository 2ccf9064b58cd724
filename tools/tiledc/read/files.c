/* Resolves the paths that sources write, reads files within the limits and the rules on where they
 * may lie, and keeps the list of them for depfiles and --watch. */
#include "read/files.h"

#include "read/letter_case.h"
#include "read/work_tree.h"
#include "stages.h"
#include "support/cache.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/pools.h"
#include "support/versions.h"
#include "warning_levels.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What the threads of a run share. */
typedef struct file_log {
    system_mutex lock; /* guards the next four */
    input_file_array files;
    table noted;             /* the set of their paths */
    table listings;          /* for path_on_disk() */
    table real_folders;      /* by path; NULL for one that is not there */
    const char *strict_root; /* with links followed, if files must lie inside it */
    system_counter cell_bytes, limits_passed;
} file_log;

void open_file_log(document *doc) {
    file_log *log = doc->file_log = NEW(file_log);
    log->lock = (system_mutex)SYSTEM_MUTEX_INIT;
    const settings *options = doc->settings;
    if (options->root && !system_status(options->root).is_folder)
        fail(NOWHERE, "--root %s is not a folder", options->root);
    if (options->root && options->strict)
        log->strict_root = system_real_path(options->root);
    for (size_t i = 0; i < options->allowed.count; i++)
        if (!system_status(options->allowed.items[i]).is_folder)
            fail(NOWHERE, "--allow %s is not a folder", options->allowed.items[i]);
}

/* Releases the lock even if `work` fails. The log is the run's, so it grows in the run's pool. */
static void with_lock(file_log *log, void (*work)(void *), void *argument) {
    system_lock(&log->lock);
    pool *outer = use_pool(NULL);
    bool done = attempt(work, argument, NULL);
    use_pool(outer);
    system_unlock(&log->lock);
    if (!done)
        abandon();
}

const char *brief_path(const char *path) {
    const char *here = system_current_folder();
    return !path_is_url(path) && path_is_inside(here, path) ? path_relative(here, path) : path;
}

/* ---- Limits over the whole run ---- */

/* One message is enough, however many tasks then meet the limit. */
static void stop_if_limit_was_reported(file_log *log) {
    if (system_count_up(&log->limits_passed, 1) > 0)
        abandon();
}

bool try_claiming_cell_bytes(const document *doc, uint64_t size) {
    const uint64_t limit = doc->settings->limits.cell_bytes;
    if (size > limit || size > SIZE_MAX)
        return false;
    if (system_count_up(&doc->file_log->cell_bytes, size) <= limit - size)
        return true;
    system_count_up(&doc->file_log->cell_bytes, 0 - size);
    return false;
}

void fail_for_cell_bytes(const document *doc, const node *owner) {
    stop_if_limit_was_reported(doc->file_log);
    node_fail(owner, NULL, "the cells take more than %" PRIu64 " bytes (--max-cell-bytes)",
              doc->settings->limits.cell_bytes);
}

typedef struct note {
    const document *doc;
    input_file file;
    place where;
} note;

static void add_note(void *argument) {
    const note *entry = argument;
    file_log *log = entry->doc->file_log;
    uint64_t limit = entry->doc->settings->limits.files;
    const char *path = entry->file.path;
    if (table_get(&log->noted, path, strlen(path)))
        return;
    if (log->files.count >= limit) {
        stop_if_limit_was_reported(log);
        fail(entry->where, "more than %" PRIu64 " files are needed (--max-files)", limit);
    }
    table_put(&log->noted, path, strlen(path), NULL);
    ARRAY_ADD(log->files, entry->file);
}

static void note_input(const document *doc, input_file file, place where) {
    do_not_cache(); /* whatever is being parsed depends on another file */
    with_lock(doc->file_log, add_note, &(note){doc, file, where});
}

void note_file(const document *doc, const char *path, place where) {
    note_input(doc, (input_file){path, system_status(path)}, where);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const input_file *)a)->path, ((const input_file *)b)->path);
}

void list_files(document *doc) {
    if (!doc->file_log)
        return;
    ARRAY_SORT(doc->file_log->files, compare_paths);
    doc->files = doc->file_log->files;
}

/* ---- References ---- */

static bool is_outside_root(const document *doc, const char *path) {
    if (doc->file_log->strict_root)
        do_not_cache(); /* the answer depends on links */
    const char *real = doc->file_log->strict_root ? system_real_path(path) : NULL;
    if (real)
        return !path_is_inside(doc->file_log->strict_root, real);
    return doc->file_log->strict_root && !path_is_inside(doc->file_log->strict_root, path) &&
           !path_is_inside(path_join_local(system_current_folder(), doc->settings->root), path);
}

/* Tiled opens the file that such a URL names. */
static const char *without_file_scheme(const char *path) {
    if (strncmp(path, "file:/", 6) != 0 || (path[6] == '/' && path[7] != '/'))
        return path;
    const char *start = path + strlen("file:");
    start += strspn(start, "/") - 1;
    if (path_is_absolute(start + 1)) /* file:///C:/art */
        start++;
    buffer local = {0};
    for (const char *at = start; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol(copy_text(at + 1, 2), NULL, 16);
            at += 2;
        }
        buffer_append(&local, &byte, 1);
    }
    return buffer_text(&local);
}

/* A backslash is a separator on every system, so a map from Windows gives the same level on all. */
static const char *with_forward_slashes(const char *authored) {
    char *portable = copy_text(authored, strlen(authored));
    for (char *c = portable; (c = strchr(c, '\\'));)
        *c = '/';
    return portable;
}

const char *resolve_path(const char *holder, const char *authored) {
    const char *local = without_file_scheme(with_forward_slashes(authored));
    return path_is_url(local) ? authored : path_join(path_folder(holder), local);
}

file_ref resolve_reference(const document *doc, const char *holder, const char *authored,
                           place where) {
    if (level_of_warning(doc->settings, WARN_UNPORTABLE_PATH) != LEVEL_OFF) {
        const char *fault = path_is_url(authored) ? "is a URI"
                            : path_is_absolute(with_forward_slashes(authored))
                                ? "is an absolute path"
                            : strchr(authored, '\\') ? "has backslashes"
                                                     : NULL;
        if (fault)
            warn(WARN_UNPORTABLE_PATH, where, "\"%s\" %s", authored, fault);
    }
    return (file_ref){resolve_path(holder, authored), authored};
}

property read_file_property(const document *doc, const char *holder, const node *owner,
                            const char *key) {
    property value = {.type = TL_TYPE_FILE, .authored = node_text(owner, key)};
    if (!value.authored)
        return value;
    const place where = node_place(owner, key);
    value.text = resolve_reference(doc, holder, value.authored, where).path;
    if (!path_is_url(value.text) && is_outside_root(doc, value.text))
        report(where, "%s lies outside --root", brief_path(value.text));
    return value;
}

/* ---- Reading ---- */

const char *check_location(const document *doc, const char *work_tree, const char *path,
                           place where) {
    const char *real = refused_by_work_tree(doc->settings, work_tree, path);
    if (real)
        fail(where, "%s %s outside the git work tree %s: move it there, or give --allow %s",
             brief_path(path), strcmp(real, path) ? format_text("leads to %s,", real) : "lies",
             work_tree, brief_path(path_folder(real)));
    return is_outside_root(doc, path) ? "it lies outside --root" : NULL;
}

typedef struct folder_search {
    file_log *log;
    const char *folder, *real;
} folder_search;

static void find_real_folder(void *argument) {
    folder_search *search = argument;
    bool is_new;
    table_value *known =
        table_put(&search->log->real_folders, search->folder, strlen(search->folder), &is_new);
    if (is_new)
        known->pointer = (void *)system_real_path(search->folder);
    search->real = known->pointer;
}

/* Following a path's links takes a system call for each name in it. For a file that is no link, its
 * folder tells, and that is looked up once. */
static bool is_plainly_allowed(file_log *log, const char *work_tree, const char *path,
                               file_status status) {
    if (log->strict_root || (work_tree && (status.may_be_link || !status.exists)))
        return false;
    if (!work_tree)
        return true;
    folder_search search = {log, path_folder(path), NULL};
    with_lock(log, find_real_folder, &search);
    return search.real && path_is_inside(work_tree, search.real);
}

typedef struct loading {
    const char *path;
    uint64_t limit;
    const char *problem;
} loading;

static void *load_bytes(void *argument) {
    loading *job = argument;
    file_view *view = NEW(file_view);
    job->problem = system_read(job->path, job->limit, &view->bytes);
    if (job->problem)
        do_not_cache();
    else if (is_caching())
        view->version = digest_of(view->bytes.items, view->bytes.count);
    return view;
}

/* `status` must be from before the reading, so that any change since gives another. */
static const char *view_with_status(const document *doc, const char *path, file_status status,
                                    file_view *view) {
    loading job = {.path = path, .limit = doc->settings->limits.source_bytes};
    if (status.is_regular && status.size > job.limit)
        return format_text("it is larger than %" PRIu64 " bytes (--max-source-bytes)", job.limit);
    *view =
        *(const file_view *)cached_by_status("file", (input_file){path, status}, load_bytes, &job);
    view->path = path;
    view->may_be_link = status.may_be_link;
    return job.problem;
}

buffer take_bytes_of(const file_view *view) {
    const buffer *bytes = &view->bytes;
    if (!is_caching() || !bytes->items)
        return *bytes;
    return (buffer){copy_bytes(bytes->items, bytes->count + 1), bytes->count, bytes->count + 1};
}

const char *load_file_anywhere(const document *doc, const char *path, place where,
                               buffer *contents) {
    const file_status status = system_status(path);
    note_input(doc, (input_file){path, status}, where);
    file_view view = {0};
    const char *reason = view_with_status(doc, path, status, &view);
    *contents = take_bytes_of(&view);
    return reason;
}

typedef struct case_search {
    file_log *log;
    const char *holder, *path;
} case_search;

static void correct_case(void *argument) {
    case_search *search = argument;
    search->path = path_on_disk(&search->log->listings, search->holder, search->path);
}

const char *view_file(const document *doc, const char *path, place where, file_view *view) {
    const settings *options = doc->settings;
    *view = (file_view){0};
    if (path_is_url(path))
        return "it is a URL, and tiledc fetches nothing";

    const char *spelled = path;
    file_status status = system_status(path);
    if (where.source &&
        (system_may_ignore_case() || level_of_warning(options, WARN_LETTER_CASE) == LEVEL_ERROR ||
         !status.exists)) {
        case_search search = {doc->file_log, where.source->path, path};
        with_lock(doc->file_log, correct_case, &search);
        path = search.path;
    }
    const bool is_misspelled = strcmp(path, spelled) != 0;
    if (is_misspelled)
        status = system_status(path);
    note_input(doc, (input_file){path, status}, where); /* even if it is refused: it may go */
    if (is_misspelled)
        warn(WARN_LETTER_CASE, where, "%s differs in letter case from the file that was read, %s",
             brief_path(spelled), brief_path(path));
    const char *work_tree = where.source ? where.source->work_tree : NULL;
    const char *reason = is_plainly_allowed(doc->file_log, work_tree, path, status)
                             ? NULL
                             : check_location(doc, work_tree, path, where);
    return reason ? reason : view_with_status(doc, path, status, view);
}

const char *load_file(const document *doc, const char *path, place where, buffer *contents) {
    file_view view;
    const char *reason = view_file(doc, path, where, &view);
    *contents = take_bytes_of(&view);
    return reason;
}

bool names_project(const char *name) {
    const char *extension = strrchr(name, '.');
    /* macOS leaves "._" files beside the real ones on foreign disks. */
    return extension && !strcmp(extension, ".tiled-project") && strncmp(name, "._", 2) != 0;
}
