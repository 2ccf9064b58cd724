#include "command/depfile.h"

#include <stdbool.h>
#include <string.h>

static void append_path(buffer *text, const char *path, bool is_target) {
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        if (strchr(" #:;=|*?[", *at) || (is_target && *at == '%')) {
            for (size_t i = 0; i <= backslashes; i++)
                buffer_append(text, "\\", 1);
        }
        backslashes = *at == '\\' ? backslashes + 1 : 0;
        buffer_append(text, *at == '$' ? "$$" : at, *at == '$' ? 2 : 1);
    }
}

buffer make_depfile(const char *target, const text_array *files) {
    buffer text = {0};
    append_path(&text, target, true);
    buffer_print(&text, ":");
    for (size_t i = 0; i < files->count; i++) {
        buffer_print(&text, " \\\n  ");
        append_path(&text, files->items[i], false);
    }
    buffer_print(&text, "\n");
    for (size_t i = 0; i < files->count; i++) {
        append_path(&text, files->items[i], true);
        buffer_print(&text, ":\n");
    }
    return text;
}
