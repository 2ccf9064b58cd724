/* Paths as text, with forward slashes. As in Tiled, ".." is resolved without asking the disk. */
#ifndef TILEDC_PATHS_H
#define TILEDC_PATHS_H

#include <stdbool.h>

bool path_is_url(const char *path);
bool path_is_absolute(const char *path); /* "/a", "C:/a" or "//server/share/a" */

/* `path` as seen from `folder`, with no ".", ".." or doubled slash left. A URL stays as it is. */
const char *path_join(const char *folder, const char *path);

/* The same for a name from the disk or the command line, which is no URL even with a colon. */
const char *path_join_local(const char *folder, const char *path);

/* These take the results of path_join(). */
const char *path_folder(const char *path);
const char *path_name(const char *path);
const char *path_without_extension(const char *path);
const char *path_relative(const char *folder, const char *path);
const char *path_common_folder(const char *folder, const char *other_folder);
bool path_is_inside(const char *folder, const char *path);

/* These take any name or path, and ignore letter case. An extension has its dot. */
bool path_has_extension(const char *path, const char *extension);
bool path_has_any_extension(const char *path, const char *const *extensions); /* NULL ends them */

#endif
