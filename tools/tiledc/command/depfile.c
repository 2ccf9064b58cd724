#include "command/depfile.h"

#include "support/system.h"

#include <string.h>

/* Make and Ninja share no escape for some characters. Those become "?", which Make matches against
 * the disk, and which Ninja takes for a missing file: it then runs too often, never too seldom. */
static void append_name(buffer *text, const char *path, bool is_target, bool bare_equals) {
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        const bool wild = (unsigned char)*at < ' ' || strchr(";|", *at) ||
                          (*at == '=' && !bare_equals) || (!at[1] && strchr(" \\&", *at));
        if (wild || strchr(" #:", *at) || (is_target && *at == '%')) {
            for (size_t i = wild; i <= backslashes; i++)
                buffer_print(text, "\\");
        }
        backslashes = *at == '\\' ? backslashes + 1 : 0;
        buffer_print(text, *at == '$' ? "$%c" : "%c", wild ? '?' : *at);
    }
}

/* Make reads "a=b" as an assignment unless another name comes before it. */
static void append_input(buffer *text, const char *path, const char *lead) {
    if (lead && strchr(path, '=')) {
        append_name(text, lead, false, false);
        buffer_print(text, " ");
    }
    append_name(text, path, false, lead != NULL);
}

/* Ninja would refuse an escaped "%" here. Left bare, it makes a pattern that matches the file's own
 * name, and a pattern needs an empty recipe. */
static void append_empty_rule(buffer *text, const char *path) {
    if (strchr(path, '='))
        return; /* no spelling suits both tools */
    append_name(text, path, false, false);
    buffer_print(text, strchr(path, '%') ? ": ;\n" : ":\n");
}

/* The likes of "include", ".IGNORE", "~" and "%" mean something to Make, and an absolute path
 * never. */
static const char *harmless_path(const options *asked, const char *path) {
    const char *shown = shown_path(asked, path);
    return strchr("~%", *shown) || !strpbrk(shown + 1, "./") ? path : shown;
}

buffer make_depfile(const options *asked, const text_array *inputs) {
    text_array names = {0};
    const char *lead = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        if (!system_status(inputs->items[i]).exists)
            continue; /* Make would take it as always new */
        const char *name = harmless_path(asked, inputs->items[i]);
        ARRAY_ADD(names, name);
        if (!lead && !strchr(name, '='))
            lead = name;
    }
    buffer text = {0};
    append_name(&text, asked->output ? asked->output : asked->header, true, true);
    buffer_print(&text, ":");
    for (size_t i = 0; i < names.count; i++) {
        buffer_print(&text, " \\\n  ");
        append_input(&text, names.items[i], lead);
    }
    buffer_print(&text, "\n");
    for (size_t i = 0; i < names.count; i++)
        append_empty_rule(&text, names.items[i]);
    return text;
}
