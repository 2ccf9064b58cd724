/* A level starts with its magic number, and a header with a comment. A depfile can carry no mark,
 * since Ninja reads no comments, so it is known by its exact layout:
 *
 *     level.bin: \          the target, alone on its line
 *       map.tmx \           each input on a line of its own, after two spaces
 *       tiles.png
 *     map.tmx:              then an empty rule for each input, in the same order, and nothing else
 *     tiles.png:
 *
 * Every release writes these same forms, so that each can replace the outputs of any other. */
#include "command/file_kinds.h"

#include "command/header.h"
#include "support/memory.h"
#include "support/system.h"

#include "format/records.h"

#include <string.h>

bool is_level_file(const char *path) {
    enum { SIGNATURE_BYTES = 4 }; /* the rest of the magic number detects altered line ends */
    return system_file_starts_with(path, copy_text(TL_FORMAT_MAGIC, SIGNATURE_BYTES));
}

bool is_generated_header(const char *path) {
    return system_file_starts_with(path, HEADER_MARK);
}

/* Splits in place. A checkout on Windows may have put a CR before each LF. */
static text_array split_lines(char *text) {
    text_array lines = {0};
    while (*text) {
        char *end = text + strcspn(text, "\n"), *next = *end ? end + 1 : end;
        if (end > text && end[-1] == '\r')
            end--;
        *end = '\0';
        ARRAY_ADD(lines, text);
        text = next;
    }
    return lines;
}

static bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && !strcmp(text + length - ending_length, ending);
}

static bool has_depfile_layout(const text_array *lines) {
    static const char indent[] = "  ", continued[] = " \\";
    if (!lines->count || !ends_with(lines->items[0], ": \\"))
        return false;
    text_array empty_rules = {0};
    size_t at = 1;
    for (bool more = true; more; at++) {
        if (at == lines->count || strncmp(lines->items[at], indent, strlen(indent)) != 0)
            return false;
        const char *name = lines->items[at] + strlen(indent);
        more = ends_with(name, continued);
        if (more)
            name = copy_text(name, strlen(name) - strlen(continued));
        if (strchr(name, '=')) /* depfile.c gives such a name no rule... */
            continue;
        ARRAY_ADD(empty_rules, format_text("%s:", name));
        if (strchr(name, '%')) /* ...and such a one an empty recipe */
            ARRAY_ADD(empty_rules, "\t");
    }
    if (!empty_rules.count || lines->count - at != empty_rules.count)
        return false;
    for (size_t i = 0; i < empty_rules.count; i++)
        if (strcmp(lines->items[at + i], empty_rules.items[i]) != 0)
            return false;
    return true;
}

bool is_depfile(const char *path) {
    enum { LARGEST_DEPFILE = 256 << 20 };
    buffer contents = {0};
    if (system_read(path, LARGEST_DEPFILE, &contents))
        return false;
    const text_array lines = split_lines(buffer_text(&contents));
    return has_depfile_layout(&lines);
}
