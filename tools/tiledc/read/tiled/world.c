/* Worlds: maps at positions, listed by name or matched by a pattern. */
#include "read/files.h"
#include "read/reader.h"
#include "support/paths.h"
#include "support/system.h"
#include "values.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* regcomp() copies what a count repeats, so both are held far above any file name's needs. */
enum { MAX_PATTERN_LENGTH = 255, MAX_REPEATS = 1024 };

/* Tiled's patterns are Perl's. This spells one as POSIX does. */
typedef struct translation {
    const node *pattern;
    const char *at;
    buffer posix;
    size_t groups, captures, capture[2]; /* POSIX captures every group; these two count */
    unsigned long repeats;
} translation;

static _Noreturn void unsupported(const translation *t) {
    node_fail(t->pattern, "regexp", "the pattern is not supported at \"%.8s\"", t->at);
}

static const char *class_members(char letter) {
    return letter == 'd' ? "0-9" : letter == 'w' ? "0-9A-Za-z_" : letter == 's' ? " \t" : NULL;
}

static void translate_escape(translation *t) {
    unsigned char c = (unsigned char)t->at[1];
    const char *members = class_members((char)tolower(c));
    if (members)
        buffer_print(&t->posix, "[%s%s]", isupper(c) ? "^" : "", members);
    else if (!c || isalnum(c))
        unsupported(t);
    else
        buffer_print(&t->posix, "%s%c", strchr(".[\\()*+?{|^$", c) ? "\\" : "", c);
    t->at += 2;
}

static void translate_brackets(translation *t) {
    size_t opening = 1 + (t->at[1] == '^');
    opening += t->at[opening] == ']';
    buffer_append(&t->posix, t->at, opening);
    for (t->at += opening; *t->at && *t->at != ']'; t->at++) {
        if (*t->at != '\\')
            buffer_append(&t->posix, t->at, 1);
        else if (class_members(t->at[1]))
            buffer_print(&t->posix, "%s", class_members(*++t->at));
        else if (t->at[1] && !isalnum((unsigned char)t->at[1]))
            buffer_print(&t->posix, "[.%c.]", *++t->at);
        else
            unsupported(t);
    }
}

static void translate_group(translation *t) {
    size_t name = strncmp(t->at, "(?<", 3) ? strncmp(t->at, "(?P<", 4) ? 0 : 4 : 3;
    bool captures = strncmp(t->at, "(?:", 3) != 0;
    if (name && isalpha((unsigned char)t->at[name]) && strchr(t->at, '>'))
        t->at = strchr(t->at, '>') + 1;
    else if (captures && t->at[1] == '?')
        unsupported(t);
    else
        t->at += captures ? 1 : 3;
    t->groups++;
    if (captures && t->captures++ < 2)
        t->capture[t->captures - 1] = t->groups;
    buffer_append(&t->posix, "(", 1);
}

static void count_repeats(translation *t) {
    char *end;
    unsigned long count = strtoul(t->at + 1, &end, 10);
    if (*end == ',' && end[1] != '}')
        count = strtoul(end + 1, NULL, 10);
    if (count > MAX_REPEATS || (t->repeats *= count + !count) > MAX_REPEATS)
        unsupported(t);
}

static void translate(translation *t) {
    /* The search is unanchored, so this common opening changes nothing. */
    if (!strncmp(t->at + (*t->at == '^'), ".*?", 3))
        t->at = strchr(t->at, '?') + 1;
    while (*t->at) {
        if (*t->at == '\\') {
            translate_escape(t);
        } else if (*t->at == '[') {
            translate_brackets(t);
        } else if (*t->at == '(') {
            translate_group(t);
        } else {
            if (strchr("*+?}", *t->at) && t->at[1] && strchr("*+?{", t->at[1]))
                unsupported(t); /* lazy or possessive */
            if (*t->at == '{')
                count_repeats(t);
            buffer_append(&t->posix, t->at++, 1);
        }
    }
}

static void release_expression(void *expression) {
    regfree(expression);
}

static regex_t *compile_pattern(translation *t) {
    if (strlen(t->at) > MAX_PATTERN_LENGTH)
        node_fail(t->pattern, "regexp", "the pattern is longer than %d bytes", MAX_PATTERN_LENGTH);
    translate(t);
    if (t->captures != 2)
        node_fail(t->pattern, "regexp", "the pattern needs two captures, x and y, but has %zu",
                  t->captures);
    regex_t *expression = NEW(regex_t);
    int status = regcomp(expression, buffer_text(&t->posix), REG_EXTENDED);
    if (status) {
        char problem[100];
        regerror(status, expression, problem, sizeof problem);
        node_fail(t->pattern, "regexp", "bad pattern: %s", problem);
    }
    add_cleanup(release_expression, expression);
    return expression;
}

static int32_t coordinate(const node *pattern, const char *name, regmatch_t capture,
                          const char *multiplier, const char *offset) {
    double number;
    if (capture.rm_so < 0 ||
        !parse_number(copy_text(name + capture.rm_so, (size_t)(capture.rm_eo - capture.rm_so)),
                      &number))
        number = 0;
    number = number * node_int(pattern, multiplier, 1) + node_int(pattern, offset, 0);
    if (!(fabs(number) <= INT32_MAX))
        node_fail(pattern, multiplier, "the position of %s is out of range", name);
    return (int32_t)number;
}

static void read_pattern(reader *in, const node *pattern, const text_array *names) {
    translation t = {.pattern = pattern, .at = node_peek(pattern, "regexp"), .repeats = 1};
    const regex_t *expression = compile_pattern(&t);
    regmatch_t *groups = allocate(t.groups + 1, sizeof *groups);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (*name == '.' || regexec(expression, name, t.groups + 1, groups, 0) != 0)
            continue;
        reference entry = {
            .kind = FILE_MAP,
            .path = path_join_local(path_folder(in->path), name),
            .place = node_place(pattern, "regexp"),
            .x = coordinate(pattern, name, groups[t.capture[0]], "multiplierX", "offsetX"),
            .y = coordinate(pattern, name, groups[t.capture[1]], "multiplierY", "offsetY"),
            .by_pattern = true};
        if (system_status(entry.path).is_regular)
            ARRAY_ADD(in->references, entry);
    }
}

void read_world(reader *in, const node *root) {
    for (cursor at = node_list(root, LIST("maps")); next_item(&at);) {
        const char *name = node_text(&at.item, "fileName");
        if (!name)
            node_fail(&at.item, NULL, "the map has no fileName");
        place where = node_place(&at.item, "fileName");
        ARRAY_ADD(in->references,
                  (reference){.kind = FILE_MAP,
                              .path = resolve_reference(in->doc, in->path, name, where).path,
                              .place = where,
                              .x = node_int(&at.item, "x", 0),
                              .y = node_int(&at.item, "y", 0)});
    }
    text_array names = {0};
    for (cursor at = node_list(root, LIST("patterns")); next_item(&at);) {
        if (at.index == 1) {
            /* A new file there may be a new map. */
            note_file(in->doc, path_folder(in->path), node_place(&at.item, NULL));
            names = system_list_folder(path_folder(in->path));
        }
        read_pattern(in, &at.item, &names);
    }
    if (!in->references.count)
        node_fail(root, NULL, "the world has no maps");
}
