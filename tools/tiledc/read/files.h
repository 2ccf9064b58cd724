/* The one door through which sources and images are read. Safe on any thread, once it is open. */
#ifndef TILEDC_FILES_H
#define TILEDC_FILES_H

#include "read/syntax/node.h"
#include "support/digest.h"

void open_file_log(document *doc);

/* ---- Paths ---- */

/* The absolute path, or the URL, that the file at `holder` means by `authored`. */
const char *resolve_path(const char *holder, const char *authored);

/* The same, with the --strict checks that need no disk. */
file_ref resolve_reference(const document *doc, const char *holder, const char *authored,
                           place where);

/* A field that names a file for the game. The file is not read, and need not exist. */
property read_file_property(const document *doc, const char *holder, const node *owner,
                            const char *key);

const char *brief_path(const char *path); /* for a message: from the current folder, if below it */
bool names_project(const char *file_name);

/* ---- Reading ---- */

/* Reads the file that `where` names, and notes it for list_files() even if it is missing. Gives
 * NULL, or the reason, which the caller words as an error or a warning. A file that the work tree
 * rule refuses is always an error, so for that it fails. */
const char *load_file(const document *doc, const char *path, place where, buffer *contents);

/* A file's bytes, which under --watch are the cache's, and so must not be changed. */
typedef struct file_view {
    buffer bytes;
    digest version;   /* of the bytes; only while caching */
    const char *path; /* in the letter case that the disk has */
    bool may_be_link;
} file_view;

/* load_file() in two steps, for a caller that may not need bytes of its own. */
const char *view_file(const document *doc, const char *path, place where, file_view *view);
buffer take_bytes_of(const file_view *view);

/* The two halves of load_file(), for a file that must be read to learn whether it is a source. */
const char *load_file_anywhere(const document *doc, const char *path, place where,
                               buffer *contents);
const char *check_location(const document *doc, const char *work_tree, const char *path,
                           place where);

/* For list_files(). Note a folder after listing it, so that its status covers any change meanwhile.
 */
void note_file(const document *doc, const char *path, place where);

/* Counts bytes against --max-cell-bytes. False, with nothing counted, if they do not fit. */
bool try_claiming_cell_bytes(const document *doc, uint64_t size);
_Noreturn void fail_for_cell_bytes(const document *doc, const node *owner);

#endif
