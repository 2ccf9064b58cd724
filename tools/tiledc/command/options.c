/* One table describes every option: its name, its value, the function that parses that, and the
 * field of `options` that receives it. Parsing and --help both read the table. To add an option,
 * add a field, a row, and its entry in man/tiledc.1. */
#include "command/options.h"

#include "command/file_kinds.h"
#include "command/option_file.h"
#include "compile.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/system.h"
#include "support/wildcards.h"
#include "values.h"
#include "warning_levels.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTION_FILE_DEPTH = 8, MAX_OPTION_FILES = 1024, HELP_COLUMN = 26 };

/* Readers recurse as deep as the limits on nesting and references allow. */
enum { MAX_DEPTH_LIMIT = 512 };

static dump_kind dump_named(const char *name) {
    static const char *const names[] = {"summary", "json", "terrain", "colliders", NULL};
    static const dump_kind kinds[] = {DUMP_SUMMARY, DUMP_JSON, DUMP_TERRAIN, DUMP_COLLIDERS};
    const int index = find_name(names, name);
    return index < 0 ? DUMP_NONE : kinds[index];
}

typedef struct option option;
typedef void setter(const option *self, void *field, const char *value);

struct option {
    const char *name;  /* NULL makes the row a heading */
    const char *value; /* its placeholder; NULL if it takes none, and in brackets if optional */
    setter *set;
    size_t field; /* an offset into `options` */
    const char *help;
    uint64_t lowest, highest;
};

static _Noreturn void refuse_value(const option *self, const char *wanted, const char *value) {
    fail(NOWHERE, "%s takes %s, not \"%s\"", self->name, wanted, value);
}

static void set_flag(const option *self, void *field, const char *value) {
    (void)self, (void)value;
    *(bool *)field = true;
}

static void set_path(const option *self, void *field, const char *value) {
    const char **text = field;
    value = system_typed_path(value);
    if (*text && strcmp(*text, value) != 0)
        fail(NOWHERE, "%s is given twice: \"%s\" and \"%s\"", self->name, *text, value);
    *text = value;
}

static void set_output(const option *self, void *field, const char *value) {
    if (!strcmp(value, "-"))
        fail(NOWHERE, "%s cannot write to the standard output; a file of that name is ./-",
             self->name);
    set_path(self, field, value);
}

static void add_text(const option *self, void *field, const char *value) {
    (void)self;
    ARRAY_ADD(*(text_array *)field, value);
}

static void add_path(const option *self, void *field, const char *value) {
    add_text(self, field, system_typed_path(value));
}

static void add_suffix(const option *self, void *field, const char *value) {
    if (!is_companion_suffix(value))
        refuse_value(self, "the end of a file's name, such as _normal", value);
    add_text(self, field, value);
}

/* A number may end in K, M or G, each 1024 times the one before. */
static uint64_t option_number(const option *self, const char *value) {
    static const char *const units[] = {"", "K", "M", "G", NULL};
    char *end = NULL;
    errno = 0;
    const uint64_t number = strtoull(value, &end, 10);
    const int unit = find_name(units, end), shift = 10 * unit;
    if (*value < '0' || *value > '9' || errno || unit < 0 || number > self->highest >> shift ||
        number << shift < self->lowest)
        refuse_value(
            self, format_text("a number from %" PRIu64 " to %" PRIu64, self->lowest, self->highest),
            value);
    return number << shift;
}

static void set_number(const option *self, void *field, const char *value) {
    *(uint64_t *)field = option_number(self, value);
}

static void set_page_size(const option *self, void *field, const char *value) {
    *(uint32_t *)field = (uint32_t)option_number(self, value);
}

static void set_dump(const option *self, void *field, const char *value) {
    const dump_kind wanted = value ? dump_named(value) : DUMP_SUMMARY;
    if (wanted == DUMP_NONE)
        refuse_value(self, "summary, json, terrain or colliders", value);
    dump_kind *kind = field;
    if (*kind != DUMP_NONE && *kind != wanted)
        fail(NOWHERE, "%s is given twice, and a run prints one kind", self->name);
    *kind = wanted;
}

static void set_diagnostics(const option *self, void *field, const char *value) {
    if (strcmp(value, "text") != 0 && strcmp(value, "json") != 0)
        refuse_value(self, "text or json", value);
    *(bool *)field = !strcmp(value, "json");
}

static const char *list_warning_names(void) {
    buffer names = {0};
    for (warning_kind kind = NO_WARNING + 1; kind < WARNING_COUNT; kind++)
        buffer_print(&names, "%s, ", warning_name(kind));
    return format_text("the name %sor all", buffer_text(&names));
}

static void set_warning_level(const option *self, void *field, const char *value) {
    static const char *const words[] = {"off", "on", "error", NULL};
    static const warning_level levels[] = {LEVEL_OFF, LEVEL_ON, LEVEL_ERROR};
    const char *equals = strchr(value, '=');
    const int index = equals ? find_name(words, equals + 1) : -1;
    if (index < 0)
        refuse_value(self, "NAME=off, NAME=on or NAME=error", value);
    const char *name = copy_text(value, (size_t)(equals - value));
    const warning_kind named = warning_named(name);
    if (named == NO_WARNING && strcmp(name, "all") != 0)
        refuse_value(self, list_warning_names(), name);
    for (warning_kind kind = NO_WARNING; kind < WARNING_COUNT; kind++)
        if (named == NO_WARNING || named == kind)
            ((warning_level *)field)[kind] = levels[index];
}

static void add_rule(const option *self, void *field, const char *value) {
    (void)self;
    ARRAY_ADD(((settings *)field)->rules, parse_rule(value));
}

/* Reads a number that a tile's rectangle can hold, and steps past it. */
static bool scan_pixels(const char **text, int32_t *pixels) {
    char *end;
    const unsigned long number = strtoul(*text, &end, 10);
    const bool fits = **text >= '0' && **text <= '9' && number <= UINT16_MAX;
    *pixels = (int32_t)number;
    *text = end;
    return fits;
}

static bool parse_grid(const char *text, image_grid *grid) {
    bool sound =
        scan_pixels(&text, &grid->width) && *text++ == 'x' && scan_pixels(&text, &grid->height);
    int32_t *const optional[] = {&grid->margin, &grid->spacing};
    for (size_t i = 0; sound && *text && i < LENGTH(optional); i++)
        sound = *text++ == ',' && scan_pixels(&text, optional[i]);
    return sound && !*text && grid->width > 0 && grid->height > 0;
}

/* What follows the last colon is a grid if it begins with a digit, unless the whole names a file.
 */
static void add_images(const option *self, void *field, const char *value) {
    const char *colon = strrchr(value, ':');
    image_input input = {.pattern = system_typed_path(value)};
    if (colon && colon[1] >= '0' && colon[1] <= '9' && !system_status(input.pattern).exists) {
        if (colon == value || !parse_grid(colon + 1, &input.grid))
            refuse_value(self, "PATH or PATH:WIDTHxHEIGHT[,MARGIN[,SPACING]]", value);
        input.pattern = system_typed_path(copy_text(value, (size_t)(colon - value)));
    }
    ARRAY_ADD(((settings *)field)->images, input);
}

#define FIELD(member) offsetof(options, member)
#define OPTION(name, value, set, member, help)                                                     \
    { name, value, set, FIELD(member), help, 0, 0 }
#define FLAG(name, member, help) OPTION(name, NULL, set_flag, member, help)
#define LIMIT(name, member, highest, help)                                                         \
    { name, "N", set_number, FIELD(settings.limits.member), help, 1, highest }
#define HEADING(text)                                                                              \
    { .help = text }

static const option table[] = {
    HEADING("Output"),
    OPTION("-o", "FILE", set_output, output, "write the level file"),
    OPTION("--header", "FILE", set_output, header, "write C constants for names and enums"),
    OPTION("--depfile", "FILE", set_output, depfile, "list the files read, for Make or Ninja"),
    FLAG("--watch", watch, "compile again whenever one of them changes"),

    HEADING("Inspecting sources or a level file"),
    FLAG("--check", check, "validate, and write nothing"),
    OPTION("--dump", "[=KIND]", set_dump, dump, "print a summary, json, terrain or colliders"),
    OPTION("--dump-atlas", "DIR", set_output, atlas_folder, "write the texture pages as PNG"),
    OPTION("--map", "NAME", set_path, map, "choose the map to dump"),

    HEADING("Reading"),
    OPTION("--images", "PATH[:WxH]", add_images, settings, "add images, whole or cut on a grid"),
    OPTION("--project", "FILE", set_path, settings.project, "take classes from this Tiled project"),
    FLAG("--no-project", settings.no_project, "do not look for a project above each map"),
    OPTION("--root", "DIR", set_path, settings.root, "store names and paths relative to DIR"),
    OPTION("--allow", "DIR", add_path, settings.allowed, "read sources outside the git work tree"),
    OPTION("--set", "RULE", add_rule, settings, "give a property: 'layer:Fringe*:y_sort=true'"),
    OPTION("--warn", "NAME=LEVEL", set_warning_level, settings.warning_levels,
           "make a kind of warning off, on or error"),
    FLAG("--strict", settings.strict, "refuse warnings and unportable paths"),

    HEADING("What is stored"),
    OPTION("--base", "FILE", set_path, settings.base, "no pixels that this compiled level holds"),
    OPTION("--companion", "SUFFIX", add_suffix, settings.companions,
           "also NAMESUFFIX.png for each NAME.png"),
    FLAG("--no-textures", settings.no_textures, "no pixels, for servers and tests"),
    FLAG("--strip-unused", settings.strip_unused, "no pixels of tiles that nothing shows"),
    OPTION("--keep", "TILES", add_text, settings.keep, "spare TILESET[:ID[-ID]] from that"),
    FLAG("--strip-origins", settings.strip_origins, "no record of where properties came from"),
    {"--page-size", "N", set_page_size, FIELD(settings.page_size),
     "largest side of a texture page (2048)", 256, 8192},

    HEADING("Limits (N may end in K, M or G)"),
    LIMIT("--max-source-bytes", source_bytes, INT64_MAX, "size of one file (256M)"),
    LIMIT("--max-cell-bytes", cell_bytes, INT64_MAX, "all cells, decoded (1G)"),
    LIMIT("--max-pixel-bytes", pixel_bytes, INT64_MAX, "all pixels, decoded (2G)"),
    LIMIT("--max-files", files, INT32_MAX, "files read (16384)"),
    LIMIT("--max-references", references, MAX_DEPTH_LIMIT, "files that lead to files (32)"),
    LIMIT("--max-nesting", nesting, MAX_DEPTH_LIMIT, "depth of groups and values (64)"),

    HEADING("General"),
    {"--threads", "N", set_number, FIELD(threads), "threads to use (0: one a core)", 0, 256},
    OPTION("--diagnostics", "FORM", set_diagnostics, json_diagnostics, "report as text or json"),
    FLAG("-h", short_help, "print the short help"),
    FLAG("--help", full_help, "print this help"),
    FLAG("--version", version, "print the version"),
};

static const option *find_option(const char *word, size_t length) {
    for (const option *row = table; row < table + LENGTH(table); row++)
        if (row->name && strlen(row->name) == length && !strncmp(row->name, word, length))
            return row;
    fail(NOWHERE, "unknown option \"%s\"", copy_text(word, length));
}

_Static_assert(FIELD(settings) == 0, "an offset below sizeof(settings) is that of a setting");

/* Gives whether the option took `next`, which may be NULL, as its value. */
static bool apply_option(options *parsed, const char *word, const char *next) {
    const bool is_long = word[1] == '-', joined = word[1] == 'o';
    const size_t length = is_long ? strcspn(word, "=") : joined ? 2 : strlen(word);
    const option *row = find_option(word, length);
    const char *value = word[length] ? word + length + is_long : NULL;
    const bool needs_value = row->value && row->value[0] != '[', takes_next = needs_value && !value;
    if (takes_next) /* an option that comes next means that the value was forgotten */
        value = next && !strncmp(next, "--", 2) ? NULL : next;
    if (needs_value && (!value || !*value))
        fail(NOWHERE, "%s needs its %s", row->name, row->value);
    if (value && !row->value)
        fail(NOWHERE, "%s takes no value", row->name);
    if (row->set == set_dump && !value && next && dump_named(next) != DUMP_NONE &&
        !system_status(next).is_regular)
        fail(NOWHERE, "the kind of dump follows an equals sign: --dump=%s", next);
    if (row->field < sizeof(settings) && row->set != set_warning_level &&
        row->field != FIELD(settings.base))
        parsed->source_option = row->name;
    row->set(row, (char *)parsed + row->field, value);
    digest_add_text(&parsed->options_digest, word);
    digest_add_text(&parsed->options_digest, value);
    return takes_next;
}

static text_array read_option_file(options *parsed, const char *path, unsigned depth) {
    if (depth == MAX_OPTION_FILE_DEPTH || parsed->option_files.count == MAX_OPTION_FILES)
        fail(NOWHERE, "@%s: too many option files lead to one another", path);
    ARRAY_ADD(parsed->option_files, path);
    buffer contents = {0};
    const char *reason = system_read(path, parsed->settings.limits.source_bytes, &contents);
    parsed->unreadable = reason != NULL;
    if (reason)
        fail(NOWHERE, "cannot read @%s: %s", path, reason);
    return words_of_option_file(path, contents);
}

/* On Windows the shell passes *.tmx on as it is. One that matches nothing stays, to be reported. */
static void add_input(options *parsed, const char *word) {
    const char *path = system_typed_path(word);
    text_array matches = {0};
    if (system_has_windows_paths() && strpbrk(path, "*?"))
        matches = expand_wildcards(path, WILDCARDS_OF_WINDOWS);
    if (!matches.count)
        ARRAY_ADD(matches, path);
    for (size_t i = 0; i < matches.count; i++)
        ARRAY_ADD(parsed->settings.inputs, matches.items[i]);
}

static void apply_words(options *parsed, const text_array *words, unsigned depth) {
    bool only_inputs = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (only_inputs || (word[0] != '-' && word[0] != '@')) {
            add_input(parsed, word);
        } else if (!strcmp(word, "--")) {
            only_inputs = true;
        } else if (word[0] == '@') {
            const text_array more = read_option_file(parsed, system_typed_path(word + 1), depth);
            apply_words(parsed, &more, depth + 1);
        } else {
            i += apply_option(parsed, word, i + 1 < words->count ? words->items[i + 1] : NULL);
        }
    }
}

static void check_combination(const options *parsed) {
    const settings *asked = &parsed->settings;
    const bool compiles = parsed->output || parsed->header;
    const bool writes = compiles || parsed->atlas_folder;
    const struct {
        bool holds;
        const char *message;
    } faults[] = {
        {!asked->inputs.count && !asked->images.count, "no input files"},
        {!writes && !parsed->check && !parsed->dump, "give -o FILE, --check or --dump"},
        {parsed->check && writes, "--check writes nothing, so it takes no output"},
        {parsed->depfile && !compiles, "--depfile needs -o or --header"},
        {parsed->map && !parsed->dump, "--map needs --dump"},
        {asked->project && asked->no_project, "--project and --no-project contradict each other"},
        {asked->keep.count && !asked->strip_unused, "--keep needs --strip-unused"},
        {asked->no_textures && parsed->atlas_folder, "--no-textures leaves --dump-atlas no pages"},
    };
    for (size_t i = 0; i < LENGTH(faults); i++)
        if (faults[i].holds)
            fail(NOWHERE, "%s", faults[i].message);
    if (parsed->source_option && asked->inputs.count == 1 && is_level_file(asked->inputs.items[0]))
        fail(NOWHERE, "%s applies to sources, and %s is a compiled level", parsed->source_option,
             asked->inputs.items[0]);
}

void parse_options(options *parsed, char *const *words) {
    *parsed = (options){.settings = default_settings(), .folder = system_current_folder()};
    text_array given = {0};
    for (; *words; words++)
        ARRAY_ADD(given, *words);
    apply_words(parsed, &given, 0);
    if (!parsed->short_help && !parsed->full_help && !parsed->version)
        check_combination(parsed);
}

const char *shown_path(const options *asked, const char *path) {
    const text_array *inputs = &asked->settings.inputs;
    return inputs->count && path_is_absolute(inputs->items[0]) ? path
                                                               : path_relative(asked->folder, path);
}

static const char usage[] =
    "usage: tiledc INPUT... -o FILE [OPTION]...  compile maps into one level file\n"
    "       tiledc --dump[=KIND] INPUT...        show sources or a level file\n"
    "       tiledc --check INPUT...              validate them\n"
    "\n"
    "An input is a Tiled map, world, tileset or template, an LDtk project, an image,\n"
    "or a folder of maps.\n"
    "@FILE stands for the options and inputs in FILE.\n";

void print_short_help(FILE *stream) {
    fprintf(stream, "%sRun 'tiledc --help' for all options.\n", usage);
}

void print_full_help(FILE *stream) {
    fputs(usage, stream);
    for (const option *row = table; row < table + LENGTH(table); row++) {
        if (!row->name) {
            fprintf(stream, "\n%s:\n", row->help);
            continue;
        }
        const char *value = row->value ? row->value : "";
        const int width = fprintf(stream, "  %s%s%s", row->name, *value == '[' ? "" : " ", value);
        fprintf(stream, "%*s%s\n", HELP_COLUMN - width, "", row->help);
    }
    fputs("\nExit status: 0 on success, 1 for bad input or I/O, 2 for bad usage.\n", stream);
}
