#include "read/files.h"

#include "read/reader.h"
#include "stages.h"
#include "support/paths.h"
#include "support/system.h"

#include <ctype.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What the threads of a run share. */
typedef struct file_log {
    pthread_mutex_t lock;
    table noted;
    text_array paths;
    table listings;        /* from a folder to the names in it, in order whatever their case */
    const char *real_root; /* if files must lie inside it */
    atomic_uint_least64_t cell_bytes;
    atomic_bool past_limit;
} file_log;

static void release_log(void *log) {
    pthread_mutex_destroy(&((file_log *)log)->lock);
}

void open_file_log(document *doc) {
    file_log *log = doc->file_log = NEW(file_log);
    pthread_mutex_init(&log->lock, NULL);
    add_cleanup(release_log, log);
    const settings *options = doc->settings;
    if (options->root && !system_status(options->root).is_folder)
        fail(NOWHERE, "--root %s is not a folder", options->root);
    if (options->root && options->strict)
        log->real_root = system_real_path(options->root);
}

/* Releases the lock even if `work` fails. */
static void with_lock(file_log *log, void (*work)(void *), void *argument) {
    pthread_mutex_lock(&log->lock);
    bool done = attempt(work, argument, NULL);
    pthread_mutex_unlock(&log->lock);
    if (!done)
        abandon();
}

const char *brief_path(const char *path) {
    const char *here = system_current_folder();
    return !path_is_url(path) && path_is_inside(here, path) ? path_relative(here, path) : path;
}

/* ---- Limits over the whole run ---- */

/* One message is enough, however many tasks then meet the limit. */
static void stop_if_said(file_log *log) {
    if (atomic_exchange(&log->past_limit, true))
        abandon();
}

void claim_cell_bytes(const document *doc, const node *owner, uint64_t size) {
    uint64_t limit = doc->settings->limits.cell_bytes;
    if (size <= limit && size <= SIZE_MAX &&
        atomic_fetch_add(&doc->file_log->cell_bytes, size) <= limit - size)
        return;
    stop_if_said(doc->file_log);
    node_fail(owner, NULL, "the cells take more than %" PRIu64 " bytes (--max-cell-bytes)", limit);
}

typedef struct note {
    const document *doc;
    const char *path;
    place where;
} note;

static void add_note(void *argument) {
    const note *entry = argument;
    file_log *log = entry->doc->file_log;
    uint64_t limit = entry->doc->settings->limits.files;
    if (table_get(&log->noted, entry->path, strlen(entry->path)))
        return;
    if (log->paths.count >= limit) {
        stop_if_said(log);
        fail(entry->where, "more than %" PRIu64 " files are needed (--max-files)", limit);
    }
    table_put(&log->noted, entry->path, strlen(entry->path), NULL);
    ARRAY_ADD(log->paths, entry->path);
}

void note_file(const document *doc, const char *path, place where) {
    with_lock(doc->file_log, add_note, &(note){doc, path, where});
}

void list_files(document *doc) {
    if (!doc->file_log)
        return;
    ARRAY_SORT(doc->file_log->paths, compare_texts);
    doc->files = doc->file_log->paths;
}

/* ---- Letter case ---- */

typedef struct listing {
    file_log *log;
    const char *folder;
    const text_array *names;
} listing;

static int compare_without_case(const void *a, const void *b) {
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_names(const void *a, const void *b) {
    int order = compare_without_case(a, b);
    return order ? order : compare_texts(a, b);
}

static void fetch_listing(void *argument) {
    listing *wanted = argument;
    table_value *known =
        table_put(&wanted->log->listings, wanted->folder, strlen(wanted->folder), NULL);
    if (!known->pointer) {
        text_array *names = NEW(text_array);
        *names = system_list_folder(wanted->folder);
        ARRAY_SORT(*names, compare_names);
        known->pointer = names;
    }
    wanted->names = known->pointer;
}

static const char *name_on_disk(file_log *log, const char *folder, const char *name) {
    listing wanted = {log, folder, NULL};
    with_lock(log, fetch_listing, &wanted);
    const text_array *names = wanted.names;
    if (!names->count || bsearch(&name, names->items, names->count, sizeof name, compare_names))
        return name;
    const char *const *found =
        bsearch(&name, names->items, names->count, sizeof name, compare_without_case);
    return found ? *found : name;
}

/* The path with the letter case that the disk has, for the part that `holder` does not share. */
static const char *path_on_disk(file_log *log, const char *holder, const char *path) {
    const char *found = path_common_folder(path_folder(holder), path_folder(path));
    while (!system_status(found).is_folder && strcmp(found, path_folder(found)) != 0)
        found = path_folder(found);
    if (!path_is_inside(found, path))
        return path;
    for (const char *rest = path + strlen(found); *(rest += *rest == '/');) {
        size_t length = strcspn(rest, "/");
        if (!system_status(found).is_folder)
            return path;
        found = path_join_local(found, name_on_disk(log, found, copy_text(rest, length)));
        rest += length;
    }
    return system_status(found).exists ? found : path;
}

/* ---- References ---- */

static bool is_outside_root(const document *doc, const char *path) {
    const char *real = doc->file_log->real_root ? system_real_path(path) : NULL;
    if (real)
        return !path_is_inside(doc->file_log->real_root, real);
    return doc->file_log->real_root && !path_is_inside(doc->file_log->real_root, path) &&
           !path_is_inside(path_join_local(system_current_folder(), doc->settings->root), path);
}

/* Tiled opens the file that such a URL names. */
static const char *without_file_scheme(const char *path) {
    if (strncmp(path, "file:/", 6) != 0 || (path[6] == '/' && path[7] != '/'))
        return path;
    buffer local = {0};
    for (const char *at = path + 5; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol(copy_text(at + 1, 2), NULL, 16);
            at += 2;
        }
        buffer_append(&local, &byte, 1);
    }
    return buffer_text(&local);
}

file_ref resolve_reference(const document *doc, const char *holder, const char *authored,
                           place where) {
    bool is_url = path_is_url(authored), has_backslash = strchr(authored, '\\') != NULL;
    char *portable = copy_text(authored, strlen(authored));
    for (char *c = portable; !is_url && (c = strchr(c, '\\'));)
        *c = '/';
    if (doc->settings->strict) {
        const char *fault = is_url                       ? "is a URI"
                            : path_is_absolute(portable) ? "is an absolute path"
                            : has_backslash              ? "has backslashes"
                                                         : NULL;
        if (fault)
            report(where, "\"%s\" %s, which --strict refuses", authored, fault);
    }
    return (file_ref){path_join(path_folder(holder), without_file_scheme(portable)), authored};
}

void check_file_property(const document *doc, const char *path, place where) {
    if (!path_is_url(path) && is_outside_root(doc, path))
        report(where, "%s lies outside --root", brief_path(path));
}

const char *load_file(const document *doc, const char *path, place where, buffer *contents) {
    const settings *options = doc->settings;
    *contents = (buffer){0};
    if (path_is_url(path))
        return "it is a URL, and tiledc fetches nothing";

    /* A map made on Windows or macOS may spell a name in any case. */
    file_status status = system_status(path);
    const char *spelled = path;
    if (where.source && (options->strict || !status.exists))
        path = path_on_disk(doc->file_log, where.source->path, path);
    note_file(doc, path, where);
    if (strcmp(path, spelled) != 0) {
        if (options->strict)
            return format_text("its letter case differs from %s, which --strict refuses",
                               brief_path(path));
        warn(where, "%s differs in letter case from the file that was read, %s",
             brief_path(spelled), brief_path(path));
        status = system_status(path);
    }

    if (is_outside_root(doc, path))
        return "it lies outside --root";
    if (status.is_regular && status.size > options->limits.source_bytes)
        return format_text("it is larger than %" PRIu64 " bytes (--max-source-bytes)",
                           options->limits.source_bytes);
    return system_read(path, options->limits.source_bytes, contents);
}
