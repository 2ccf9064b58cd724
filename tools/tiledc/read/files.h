/* The one door through which sources and images are read. Safe on any thread, once it is open. */
#ifndef TILEDC_FILES_H
#define TILEDC_FILES_H

#include "read/syntax/node.h"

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

/* The two halves of load_file(), for a file that must be read to learn whether it is a source. */
const char *load_file_anywhere(const document *doc, const char *path, place where,
                               buffer *contents);
const char *check_location(const document *doc, const char *work_tree, const char *path,
                           place where);

void note_file(const document *doc, const char *path, place where); /* for list_files() */

/* Counts bytes against --max-cell-bytes. Call it before allocating them. */
void claim_cell_bytes(const document *doc, const node *owner, uint64_t size);

#endif
