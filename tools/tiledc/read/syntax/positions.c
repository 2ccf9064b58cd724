/* Says where in a file something is: a line and column, or for a JSON value, of which jansson keeps
 * no position, a JSON pointer (RFC 6901) such as /layers/2/objects/7. */
#include "read/syntax/tree.h"

#include <inttypes.h>
#include <string.h>

static void print_pointer(buffer *pointer, const spot *step) {
    if (!step)
        return;
    print_pointer(pointer, step->parent);
    buffer_append(pointer, "/", 1);
    if (!step->key)
        buffer_print(pointer, "%" PRIu32, step->index);
    for (const char *c = step->key; c && *c; c++) {
        if (*c == '~' || *c == '/')
            buffer_append(pointer, *c == '~' ? "~0" : "~1", 2);
        else
            buffer_append(pointer, c, 1);
    }
}

position locate_spot(const source *self, uintptr_t where) {
    (void)self;
    const spot *found = (const spot *)where; // NOLINT(performance-no-int-to-ptr)
    if (!found)
        return (position){0};
    if (found->line)
        return (position){.line = found->line, .column = found->column};
    buffer pointer = {0};
    print_pointer(&pointer, found);
    return (position){.pointer = buffer_text(&pointer)};
}

/* In UTF-8, each byte of a character after its first is 10xxxxxx. */
static bool is_continuation_byte(char byte) {
    return (byte & 0xC0) == 0x80;
}

void count_lines(line_counter *counter, const char *until) {
    const char *at = counter->at;
    for (const char *end; (end = memchr(at, '\n', (size_t)(until - at))); at = end + 1) {
        counter->line++;
        counter->column = 1;
    }
    uint32_t characters = 0;
    for (; at < until; at++)
        characters += !is_continuation_byte(*at);
    counter->column += characters;
    counter->at = until;
}

place place_in_text(const tree *file, const char *at) {
    line_counter counter = {file->text, file->line, file->column};
    count_lines(&counter, at);
    spot *found = NEW(spot);
    *found = (spot){.line = counter.line, .column = counter.column};
    return (place){file->source, (uintptr_t)found};
}

void syntax_error(const tree *file, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text_v(format, arguments);
    va_end(arguments);
    bool conflict = strstr(file->text, "\n<<<<<<< ") || !strncmp(file->text, "<<<<<<< ", 8);
    fail(place_in_text(file, at), "%s%s", message,
         conflict ? " (the file holds a merge conflict)" : "");
}

void nested_too_deeply(const tree *file, const char *at) {
    syntax_error(file, at, "nested more deeply than --max-nesting allows");
}
