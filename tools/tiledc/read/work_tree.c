/* Finds git work trees by their ".git", without running git. work_tree.h has the rule. */
#include "read/work_tree.h"

#include "support/paths.h"
#include "support/system.h"

#include <string.h>

static const char *outermost_tree_above(const char *real_folder) {
    const char *outermost = NULL;
    for (const char *folder = real_folder, *below = ""; strcmp(folder, below) != 0;
         below = folder, folder = path_folder(folder)) {
        /* In a submodule or a linked work tree, .git is a file. */
        if (system_status(path_join(folder, ".git")).exists)
            outermost = folder;
    }
    return outermost;
}

const char *find_work_tree_of_folder(const char *folder) {
    const char *real = system_real_path(folder);
    return real ? outermost_tree_above(real) : NULL;
}

/* A file that is a link has its references resolved from where the link lies, so that place comes
 * first. */
const char *find_work_tree(const char *path) {
    const char *work_tree = find_work_tree_of_folder(path_folder(path));
    const char *real =
        work_tree || !system_status(path).may_be_link ? NULL : system_real_path(path);
    return real ? outermost_tree_above(path_folder(real)) : work_tree;
}

bool is_in_work_tree(const char *work_tree, const char *path) {
    const char *real = system_real_path(path);
    return real && path_is_inside(work_tree, real);
}

/* Whether a file or folder from the command line is `real`, or holds it. */
static bool covers(const char *given, const char *real) {
    const char *real_given = given ? system_real_path(given) : NULL;
    return real_given && path_is_inside(real_given, real);
}

const char *refused_by_work_tree(const settings *options, const char *work_tree, const char *path) {
    const char *real = work_tree ? system_real_path(path) : NULL;
    if (!real || path_is_inside(work_tree, real))
        return NULL;
    for (size_t i = 0; i < options->allowed.count; i++)
        if (covers(options->allowed.items[i], real))
            return NULL;
    /* What the command line names is the user's own choice. */
    for (size_t i = 0; i < options->inputs.count; i++)
        if (covers(options->inputs.items[i], real))
            return NULL;
    return covers(options->project, real) ? NULL : real;
}
