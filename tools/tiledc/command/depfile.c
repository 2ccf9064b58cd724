#include "command/depfile.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/system.h"

#include <ctype.h>
#include <string.h>

/* Whether Make and Ninja both read the name as itself, once append_name() has escaped it. */
static bool has_spelling(const char *name) {
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (iscntrl(*at) || strchr(";|*?<>^`", *at) || (*at == '\\' && !isalnum(at[1])))
            return false;
        /* To Make, "a(b)" is a member of an archive, and "a&:" a group of targets. */
        if (!at[1] && (strchr(" :&", *at) || (*at == ')' && strchr(name, '('))))
            return false;
    }
    /* Make takes "a[1]" for "a1", if that exists. */
    return !strchr(name, '[') || !strchr(name, ']') || !system_pattern_matches(name);
}

/* Make matches a pattern against the disk. Ninja takes it for a missing file, and so runs too
 * often, never too seldom. */
static const char *as_pattern(const char *name) {
    warn(NOWHERE, "the depfile cannot spell the name %s, so this step may run every time", name);
    char *pattern = copy_text(name, strlen(name));
    for (unsigned char *at = (unsigned char *)pattern; *at; at++)
        if (*at <= 127 && !isalnum(*at) && !strchr("/._-", *at))
            *at = '?';
    return pattern;
}

static void append_name(buffer *text, const char *name, const char *escaped) {
    for (const char *at = name; *at; at++)
        buffer_print(text, *at == '$' ? "$%c" : strchr(escaped, *at) ? "\\%c" : "%c", *at);
}

/* Make finds a target with "=" only by a pattern, and CMake only by its name. */
static void append_target(buffer *text, const char *name) {
    const bool spelled = has_spelling(name);
    if (!spelled || strchr(name, '='))
        buffer_print(text, "%s ", as_pattern(name));
    if (spelled)
        append_name(text, name, " #:%");
    buffer_print(text, ":");
}

/* Make reads "a=b" as an assignment unless another name comes before it. */
static void append_input(buffer *text, const char *name, const char *lead) {
    buffer_print(text, " \\\n  ");
    if (lead && strchr(name, '=')) {
        append_name(text, lead, " #:");
        buffer_print(text, " ");
    }
    append_name(text, name, " #:");
}

/* Ninja would refuse an escaped "%" here. Left bare, it makes a pattern that matches the file's own
 * name, and a pattern needs an empty recipe. That is a tab, since CMake takes ";" for a file. */
static void append_empty_rule(buffer *text, const char *name) {
    if (strchr(name, '='))
        return; /* no spelling suits both tools */
    append_name(text, name, " #:");
    buffer_print(text, strchr(name, '%') ? ":\n\t\n" : ":\n");
}

/* The likes of "include", ".IGNORE", "~" and "%" mean something to Make, and an absolute path
 * never. */
static const char *harmless_path(const options *asked, const char *path) {
    const char *shown = shown_path(asked, path);
    const char *name = strchr("~%=", *shown) || !strpbrk(shown + 1, "./") ? path : shown;
    /* A folder, such as "maps (old)", can end otherwise. */
    return !has_spelling(name) && system_status(path).is_folder ? format_text("%s/.", name) : name;
}

buffer make_depfile(const options *asked, const text_array *inputs) {
    text_array names = {0};
    const char *lead = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        if (!system_status(inputs->items[i]).exists)
            continue; /* Make would take it as always new */
        const char *name = harmless_path(asked, inputs->items[i]);
        if (!has_spelling(name))
            name = as_pattern(name);
        ARRAY_ADD(names, name);
        if (!lead && !strchr(name, '='))
            lead = name;
    }
    if (!lead && names.count)
        lead = names.items[0] = as_pattern(names.items[0]);

    buffer text = {0};
    append_target(&text, asked->output ? asked->output : asked->header);
    for (size_t i = 0; i < names.count; i++)
        append_input(&text, names.items[i], lead);
    buffer_print(&text, "\n");
    for (size_t i = 0; i < names.count; i++)
        append_empty_rule(&text, names.items[i]);
    return text;
}
