/* Reads one file into its reader: loads it, parses it, and hands it to the reader of its kind.
 *
 * The parsing is a step of --watch's cache. Its entry is a whole reader, with the maps or tileset
 * that the file held. How the file was reached differs from run to run, and is filled in after. */
#include "read/images/inputs.h"
#include "read/ldtk/ldtk.h"
#include "read/tiled/tiled.h"
#include "read/work_tree.h"
#include "support/cache.h"
#include "support/paths.h"
#include "support/system.h"

#include <string.h>

typedef struct parsing {
    const reader *asked;
    file_view file; /* unless it is an embedded tileset */
    bool was_done;  /* in this run */
} parsing;

/* ---- Parsing ---- */

static void read_contents(reader *in, const node *root, file_kind kind) {
    if (kind == FILE_LDTK_LEVEL)
        node_fail(root, NULL, "the file is one level of an LDtk project: compile the .ldtk file");
    if (kind == FILE_LDTK)
        read_ldtk_project(in, root);
    else
        read_tiled_file(in, root, kind);
    pack_cells(in);
}

static void parse_whole_file(reader *in, buffer bytes) {
    const bool in_world = in->wanted == FILE_MAP;
    const source origin = source_at(in->path, in->named_at, in->work_tree);
    node root = (in_world ? try_open_tree : open_tree)(in->doc->settings, origin, bytes);
    in->source = node_source(&root);
    file_kind kind = root.handle ? kind_of_file(&root) : FILE_UNKNOWN;
    if (in->wanted ? kind == in->wanted : kind != FILE_UNKNOWN) {
        read_contents(in, &root, kind);
        in->kind = kind;
    } else if (in_world) {
        do_not_cache(); /* the message lies in the world */
        warn_of_non_map_in_world(in->named_at, in->path, kind);
    } else {
        node_fail(&root, NULL, "the file is %snot a Tiled %s",
                  kind ? format_text("a %s, ", kind_name(kind)) : "",
                  in->wanted ? kind_name(in->wanted) : "map, world, tileset or template");
    }
    close_tree(&root);
}

static void *parse(void *argument) {
    parsing *job = argument;
    job->was_done = true;
    reader *in = copy_bytes(job->asked, sizeof *in);
    in->path = duplicate_text(in->path);
    in->work_tree = duplicate_text(in->work_tree);
    if (in->embedded)
        read_embedded_tileset(in);
    else
        parse_whole_file(in, take_bytes_of(&job->file));
    return in;
}

/* ---- Through the cache ---- */

static digest parsing_key(const parsing *job) {
    const reader *in = job->asked;
    digest key = cache_key("source");
    digest_add_text(&key, in->path);
    digest_add_text(&key, in->work_tree);
    const excerpt *part = in->embedded ? in->embedded : &(excerpt){0};
    const digest bytes = in->embedded ? digest_of(part->text, part->length) : job->file.version;
    const uint64_t numbers[] = {bytes.low,
                                bytes.high,
                                part->line,
                                part->column,
                                in->wanted,
                                in->is_dump,
                                project_number(in->project)};
    digest_add(&key, numbers, sizeof numbers);
    return key;
}

static void parse_through_cache(reader *in, parsing *job) {
    reader *parsed = cached(parsing_key(job), RESULT_IS_CHANGED, parse, job);
    /* If its cells pass the run's limit, parsing it again says where. */
    const uint64_t cell_bytes = system_count_up(&parsed->cell_bytes, 0);
    if (!job->was_done && !try_claiming_cell_bytes(in->doc, cell_bytes))
        parsed = parse(job);
    parsed->source->named_at = parsed->named_at = in->named_at;
    parsed->doc = in->doc;
    parsed->embedded = in->embedded;
    parsed->depth = in->depth;
    *in = *parsed;
}

/* Whether an absent tileset matters is known only once the cells are. A world, as in Tiled, does
 * without a map that is not there. */
static void explain_unreadable(reader *in, const char *reason) {
    const char *message =
        format_text("cannot read %s%s%s: %s", in->wanted ? kind_name(in->wanted) : "",
                    in->wanted ? " " : "", brief_path(in->path), reason);
    const file_status status = path_is_url(in->path) ? (file_status){0} : system_status(in->path);
    if (in->wanted == FILE_TILESET && !status.exists)
        in->absence = message;
    else if (in->wanted == FILE_MAP && !status.is_regular)
        warn(WARN_BAD_WORLD, in->named_at, "%s; it is left out of the world", message);
    else
        report(in->named_at, "%s", message);
}

void read_source_file(reader *in) {
    parsing job = {.asked = in};
    const char *reason =
        in->embedded ? NULL : view_file(in->doc, in->path, in->named_at, &job.file);
    if (reason) {
        explain_unreadable(in, reason);
        return;
    }
    if (!in->work_tree && job.file.may_be_link && is_map_or_input(in->wanted))
        in->work_tree = find_work_tree(in->path);
    if (in->wanted == FILE_IMAGE ||
        (in->wanted == FILE_UNKNOWN && is_image_input(in->path, &job.file.bytes))) {
        read_image_input(in, take_bytes_of(&job.file));
        in->kind = FILE_IMAGE;
        return;
    }
    parse_through_cache(in, &job);
}
