/* Files are compared by identity, not by name, so links and other spellings change nothing. Only
 * regular files are guarded: writing to a pipe or /dev/null replaces nothing. */
#include "command/guard.h"

#include "command/file_kinds.h"
#include "dump/atlas.h"
#include "support/diagnostics.h"
#include "support/paths.h"
#include "support/system.h"
#include "support/text.h"

#include <string.h>

typedef struct output {
    const char *option;
    const char *path; /* NULL if it was not asked for */
    bool (*is_of_kind)(const char *path);
    const char *kind; /* for the message */
} output;

static bool is_same_file(file_status a, file_status b) {
    return a.is_regular && b.is_regular && a.device == b.device && a.inode == b.inode;
}

/* The file itself need not exist. */
static const char *in_real_folder(const char *path) {
    const char *folder = system_real_path(path_folder(path));
    return folder ? path_join_local(folder, path_name(path)) : path;
}

static bool outputs_clash(const char *a, const char *b) {
    const file_status status = system_status(a);
    if (status.exists)
        return is_same_file(status, system_status(b));
    a = in_real_folder(a);
    b = in_real_folder(b);
    return system_may_ignore_case() ? equal_ignoring_case(a, b) : !strcmp(a, b);
}

static void guard(const options *asked, const output *wanted, const input_file_array *inputs) {
    const file_status status = system_status(wanted->path);
    if (!status.is_regular)
        return;
    for (size_t i = 0; i < inputs->count; i++)
        if (is_same_file(status, inputs->items[i].status))
            fail(NOWHERE, "%s %s would overwrite the input %s", wanted->option, wanted->path,
                 shown_path(asked, inputs->items[i].path));
    if (status.size && !wanted->is_of_kind(wanted->path))
        fail(NOWHERE,
             "%s would overwrite %s, which is not %s that tiledc wrote: delete it first if that is "
             "meant",
             wanted->option, wanted->path, wanted->kind);
}

void guard_outputs(const options *asked, const input_file_array *inputs) {
    const output outputs[] = {
        {"-o", asked->output, is_level_file, "a level"},
        {"--header", asked->header, is_generated_header, "a header"},
        {"--depfile", asked->depfile, is_depfile, "a depfile"},
    };
    for (const output *each = outputs; each < outputs + LENGTH(outputs); each++) {
        if (!each->path)
            continue;
        for (const output *earlier = outputs; earlier < each; earlier++)
            if (earlier->path && outputs_clash(each->path, earlier->path))
                fail(NOWHERE, "%s and %s both name %s", earlier->option, each->option, each->path);
        guard(asked, each, inputs);
    }
}

void guard_atlas(const options *asked, uint32_t page_count, const input_file_array *inputs) {
    for (uint32_t i = 0; i < page_count; i++) {
        const char *path = atlas_page_path(asked->atlas_folder, i);
        guard(asked, &(output){"--dump-atlas", path, is_atlas_page, "a page"}, inputs);
    }
}
