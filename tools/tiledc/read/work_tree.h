/* The git work tree rule: the sources of a map that lies in a work tree must lie there too, or in a
 * folder that --allow names. Without it, a contributed map could pull any image on the machine into
 * a level, and a map that points at its author's desktop would build for nobody else.
 *
 * Paths are compared with all links followed, so a link in the tree is no way out of it.
 */
#ifndef TILEDC_WORK_TREE_H
#define TILEDC_WORK_TREE_H

#include "settings.h"

/* The real path of the work tree that a file lies in, or NULL. Of nested trees it is the outermost,
 * so that a map in a submodule may use the game's art. */
const char *find_work_tree(const char *path);
const char *
find_work_tree_of_folder(const char *folder); /* the same for its files that are no links */

bool is_in_work_tree(const char *work_tree, const char *path); /* false if it does not exist */

/* The real path of a file that the rule refuses, or else NULL. `work_tree` may be NULL. A file that
 * does not exist is not refused: it is missing, here as on any other machine. */
const char *refused_by_work_tree(const settings *options, const char *work_tree, const char *path);

#endif
