/* An output whose bytes are unchanged is not rewritten, so that nothing downstream rebuilds or
 * reloads. Most of this file decides when such an output needs a new date all the same. */
#include "command/outputs.h"

#include "command/depfile.h"
#include "command/guard.h"
#include "command/header.h"

#include <stdlib.h>

/* Gives whether the file's bytes changed. */
static bool write_ranges(const options *asked, const char *path, const byte_range *ranges,
                         size_t count) {
    /* Two outputs may meet through a link that led nowhere until the first was written. */
    guard_outputs(asked, &(input_file_array){0});
    bool changed = false;
    const char *reason = system_replace(path, ranges, count, &changed);
    if (reason)
        fail(NOWHERE, "cannot write %s: %s", path, reason);
    return changed;
}

static bool write_text(const options *asked, const char *path, buffer text) {
    return write_ranges(asked, path, &(byte_range){text.items, text.count}, 1);
}

/* Writing an output dates its folder, so a folder's status is taken afresh. */
static bool is_older_than_inputs(const char *path, const input_file_array *inputs) {
    const int64_t modified = system_status(path).modified;
    for (size_t i = 0; i < inputs->count; i++) {
        const input_file *input = &inputs->items[i];
        const file_status status =
            input->status.is_folder ? system_status(input->path) : input->status;
        if (status.modified > modified)
            return true;
    }
    return false;
}

/* Make runs a step until its target is newer than all that it depends on, which may be more than
 * we read: the Makefile, or tiledc itself. So an unchanged target may need a new date. */
static void satisfy_make(const char *path, const input_file_array *inputs) {
    if (!system_status(path).is_regular ||
        (!getenv("MAKELEVEL") && !is_older_than_inputs(path, inputs)))
        return;
    const char *reason = system_touch(path);
    if (reason)
        fail(NOWHERE, "cannot update the date of %s: %s", path, reason);
}

void write_outputs(const options *asked, const compilation *result,
                   const input_file_array *inputs) {
    const bool must_keep_date = depfile_is_gone_from_an_input(asked, inputs);

    /* The level comes last: while it is old, a build tool runs the step again. */
    if (asked->depfile)
        write_text(asked, asked->depfile, make_depfile(asked, inputs));
    const bool header_kept = asked->header && !write_text(asked, asked->header,
                                                          make_header(&result->doc, asked->header));
    const bool level_kept =
        asked->output &&
        !write_ranges(asked, asked->output, result->level.items, result->level.count);

    /* Ninja then rests only if the output keeps its old date, which `restat` takes as done. */
    if (must_keep_date && (asked->output ? level_kept : header_kept))
        return;

    /* A new date on the header recompiles the game, so it gets one only when the level cannot be
     * why this step ran. */
    const bool level_was_due =
        asked->output && (!level_kept || is_older_than_inputs(asked->output, inputs));
    if (header_kept && !level_was_due)
        satisfy_make(asked->header, inputs);
    if (asked->output) /* a new one too: writing it dates the folder, which a world may list */
        satisfy_make(asked->output, inputs);
}
