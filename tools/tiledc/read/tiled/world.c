/* Worlds: maps at positions, listed by name or matched by a pattern.
 *
 * A pattern is a regular expression in Tiled's own dialect, PCRE2. It is searched for in the names
 * of the files beside the world, and its two captures are x and y. So "map_(\d+)_(\d+)" with
 * multipliers of 640 puts map_2_1.tmx at 1280,640. As in Tiled, an entry or a pattern that is of no
 * use is left out, and the rest of the world stands.
 */
#include "read/tiled/parts.h"
#include "support/paths.h"
#include "support/system.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Far more steps of backtracking than a file's name needs, yet about a millisecond. */
enum { MATCH_LIMIT = 100000, CAPTURE_COUNT = 2 };

static bool is_int32(double number) {
    return number >= INT32_MIN && number <= INT32_MAX && number == floor(number);
}

/* Tiled is stricter here than in maps: it neither rounds a number nor reads one from a string. */
static int32_t read_world_int(const node *owner, const char *key, int32_t fallback) {
    const scalar value = node_field(owner, key);
    if (value.kind == SCALAR_NUMBER && is_int32(value.number))
        return (int32_t)value.number;
    if (value.kind != SCALAR_ABSENT)
        node_warn(WARN_BAD_WORLD, owner, key, "%s is %s, and counts as %" PRId32 " as in Tiled",
                  key, value.kind == SCALAR_TEXT ? "a string" : "not a whole number of 32 bits",
                  fallback);
    return fallback;
}

static void read_listed_map(reader *in, const node *entry) {
    const char *name = node_text(entry, "fileName");
    if (!name) {
        node_warn(WARN_BAD_WORLD, entry, NULL, "the entry has no fileName, and is left out");
        return;
    }
    reference member = {.kind = FILE_MAP, .place = node_place(entry, "fileName")};
    member.path = resolve_reference(in->doc, in->path, name, member.place).path;
    member.x = read_world_int(entry, "x", 0);
    member.y = read_world_int(entry, "y", 0);
    ARRAY_ADD(in->references, member);
}

/* ---- Patterns ---- */

typedef struct pattern_axis {
    int32_t multiplier, offset;
} pattern_axis;

typedef struct pattern {
    const node *entry;
    pattern_axis x, y;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
} pattern;

static void release_pattern(void *memory) {
    const pattern *search = memory;
    pcre2_match_context_free(search->limits);
    pcre2_match_data_free(search->match);
    pcre2_code_free(search->code);
}

/* Always gives false. */
static bool leave_out(const node *entry, const char *key, const char *reason) {
    node_warn(WARN_BAD_WORLD, entry, key, "the pattern is left out: %s", reason);
    return false;
}

static const char *pcre2_problem(int error) {
    PCRE2_UCHAR message[200] = "";
    pcre2_get_error_message(error, message, sizeof message);
    return format_text("%s", (const char *)message);
}

static bool read_axis(const node *entry, const char *multiplier, const char *offset,
                      const char *map_size, pattern_axis *axis) {
    axis->multiplier = read_world_int(entry, multiplier, 1);
    axis->offset = read_world_int(entry, offset, 0);
    if (axis->multiplier == 0)
        return leave_out(entry, multiplier, format_text("its %s is 0", multiplier));
    if (read_world_int(entry, map_size, 1) <= 0)
        return leave_out(entry, map_size, format_text("its %s is not above 0", map_size));
    return true;
}

static bool compile_pattern(pattern *search) {
    int error;
    PCRE2_SIZE error_offset;
    search->code =
        pcre2_compile((PCRE2_SPTR)node_peek(search->entry, "regexp"), PCRE2_ZERO_TERMINATED,
                      PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &error_offset, NULL);
    if (!search->code)
        return leave_out(search->entry, "regexp", pcre2_problem(error));
    uint32_t captures = 0;
    pcre2_pattern_info(search->code, PCRE2_INFO_CAPTURECOUNT, &captures);
    if (captures != CAPTURE_COUNT)
        return leave_out(search->entry, "regexp",
                         format_text("it needs two captures, x and y, but has %" PRIu32, captures));
    search->match = pcre2_match_data_create_from_pattern(search->code, NULL);
    search->limits = pcre2_match_context_create(NULL);
    if (!search->match || !search->limits)
        fail_for_memory();
    pcre2_set_match_limit(search->limits, MATCH_LIMIT);
    return true;
}

/* The position that a capture of the last match stands for. `capture` counts from 1. */
static int32_t position_from(const pattern *search, const char *name, size_t capture,
                             pattern_axis axis) {
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(search->match) + 2 * capture;
    const char *digits =
        bounds[0] < bounds[1] ? copy_text(name + bounds[0], bounds[1] - bounds[0]) : "0";
    double number;
    if (strpbrk(digits, ".eE") || !parse_number(digits, &number) || !is_int32(number)) {
        node_warn(WARN_BAD_WORLD, search->entry, "regexp",
                  "\"%s\" in %s is not a whole number of 32 bits, and counts as 0", digits, name);
        number = 0;
    }
    const int64_t pixels = (int64_t)number * axis.multiplier + axis.offset;
    const int32_t wrapped = (int32_t)(uint32_t)pixels;
    if (wrapped != pixels)
        node_warn(WARN_BAD_WORLD, search->entry, "regexp",
                  "the position of %s is out of range, and wraps round", name);
    return wrapped;
}

static void add_matches(reader *in, const pattern *search, const text_array *names) {
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        const int found = pcre2_match(search->code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0,
                                      search->match, search->limits);
        if (found == PCRE2_ERROR_NOMATCH)
            continue;
        if (found < 0) {
            node_warn(WARN_BAD_WORLD, search->entry, "regexp", "the pattern is given up at %s: %s",
                      name, pcre2_problem(found));
            return;
        }
        reference member = {.kind = FILE_MAP,
                            .path = path_join_local(path_folder(in->path), name),
                            .place = node_place(search->entry, "regexp"),
                            .by_pattern = true};
        member.x = position_from(search, name, 1, search->x);
        member.y = position_from(search, name, 2, search->y);
        ARRAY_ADD(in->references, member);
    }
}

static void read_pattern(reader *in, const node *entry, const text_array *names) {
    pattern *search = NEW(pattern);
    search->entry = entry;
    cleanup *release = add_cleanup(release_pattern, search);
    if (read_axis(entry, "multiplierX", "offsetX", "mapWidth", &search->x) &&
        read_axis(entry, "multiplierY", "offsetY", "mapHeight", &search->y) &&
        compile_pattern(search))
        add_matches(in, search, names);
    run_cleanup(release);
}

/* Tiled passes over hidden files, and opens no other extension as a map. That keeps out backups
 * such as map_0_0.tmx.orig, which a pattern with no "$" matches too. */
static bool may_be_map(const char *name) {
    static const char *const extensions[] = {".tmx", ".tmj", ".xml", ".json", NULL};
    return *name != '.' && path_has_any_extension(name, extensions);
}

static text_array list_candidates(const char *folder) {
    const text_array names = system_list_folder(folder);
    text_array candidates = {0};
    for (size_t i = 0; i < names.count; i++)
        if (may_be_map(names.items[i]) &&
            system_status(path_join_local(folder, names.items[i])).is_regular)
            ARRAY_ADD(candidates, names.items[i]);
    return candidates;
}

void read_world(reader *in, const node *root) {
    for (cursor at = node_list(root, LIST("maps")); next_item(&at);)
        read_listed_map(in, &at.item);
    text_array names = {0};
    for (cursor at = node_list(root, LIST("patterns")); next_item(&at);) {
        if (at.index == 1) {
            names = list_candidates(path_folder(in->path));
            /* A new file there may be a new map. */
            note_file(in->doc, path_folder(in->path), node_place(&at.item, NULL));
        }
        read_pattern(in, &at.item, &names);
    }
    if (!in->references.count)
        node_warn(WARN_BAD_WORLD, root, NULL, "the world has no maps");
}
