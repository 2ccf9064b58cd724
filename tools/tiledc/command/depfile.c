/* Writes the depfile: a fragment of a Makefile, like that of `cc -MD -MP`.
 *
 *     level.bin: \
 *       art/set.png \
 *       my\ map.tmx
 *     art/set.png:
 *     my\ map.tmx:
 *
 * The first rule lists the inputs. The empty rules after it let Make go on if one is deleted.
 *
 * Make, Ninja and CMake all read this file, and each has its own idea of the syntax. The names come
 * from maps, so one must never be read as anything but a name. Each is written in one of two ways:
 *
 *     escaped      "a b#$.png" is written a\ b\#$$.png, which the tools read back as it was
 *     a wildcard   "a;b.png" has no escape that they all know, and is written a?b.png
 *
 * Make matches a wildcard against the disk. Ninja takes it for a missing file, so it runs the step
 * too often, but never too seldom. */
#include "command/depfile.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/system.h"
#include "support/wildcards.h"

#include <ctype.h>
#include <string.h>

/* The characters that take a backslash. Make needs one before a "%" in the target, and Ninja
 * refuses one there in any other name. */
static const char escaped_in_inputs[] = " #:";
static const char escaped_in_target[] = " #:%";

static bool contains(const char *text, char character) {
    return strchr(text, character) != NULL;
}

/* ---- Choosing how to write a name ---- */

/* Whether Make and Ninja both read the name as itself, once append_escaped() has written it. */
static bool can_be_escaped(const char *name) {
    char last = '/';
    for (const char *at = name; *at; last = *at++) {
        if (iscntrl((unsigned char)*at) || contains(";|*?<>^`", *at))
            return false;
        if (*at == '\\' && !isalnum((unsigned char)at[1]))
            return false; /* it would escape what follows */
    }
    /* Make drops a last space, and a last ":" or "&" would join the rule's own colon. */
    if (contains(" :&", last))
        return false;
    /* To Make, "a(b)" is a member of an archive. */
    if (last == ')' && contains(name, '('))
        return false;
    /* Make takes "a[1]" for "a1", if that exists. */
    return !contains(name, '[') || !contains(name, ']') ||
           !expand_wildcards(name, WILDCARDS_OF_SHELL).count;
}

/* Puts "?" in place of each character that could mean something to a build tool. */
static const char *as_wildcard(const char *name) {
    warn(WARN_DEPFILE_NAME, NOWHERE,
         "the depfile cannot spell the name %s, so this step may run every time", name);
    char *wildcard = copy_text(name, strlen(name));
    for (char *at = wildcard; *at; at++) {
        const bool is_ascii = (unsigned char)*at < 0x80;
        if (is_ascii && !isalnum((unsigned char)*at) && !contains("/._-", *at))
            *at = '?';
    }
    return wildcard;
}

/* Whether Make might read a relative name as a word of its own: a directive ("include"), a special
 * target (".IGNORE"), a home folder ("~x"), a pattern ("%x") or an assignment ("=x"). */
static bool looks_like_make_syntax(const char *name) {
    const bool is_bare_word = !strpbrk(name + 1, "./");
    return is_bare_word || contains("~%=", name[0]);
}

/* The name under which the depfile lists an input, given its absolute path. */
static const char *input_name(const options *asked, const char *path) {
    const char *name = shown_path(asked, path);
    if (looks_like_make_syntax(name))
        name = path;
    /* A folder with an awkward end, such as "maps (old)", has a second name. */
    if (!can_be_escaped(name) && system_status(path).is_folder)
        name = format_text("%s/.", name);
    return can_be_escaped(name) ? name : as_wildcard(name);
}

/* ---- Writing the rules ---- */

static void append_escaped(buffer *text, const char *name, const char *escaped) {
    for (const char *at = name; *at; at++) {
        /* Every tool for Windows reads a drive's colon bare, as compilers write it. */
        const bool is_drive_colon = *at == ':' && at == name + 1 && system_has_windows_paths();
        if (*at == '$')
            buffer_print(text, "$");
        else if (contains(escaped, *at) && !is_drive_colon)
            buffer_print(text, "\\");
        buffer_append(text, at, 1);
    }
}

/* Make finds a target with "=" only by a wildcard, and CMake only by its name, so it gets both. */
static void append_target(buffer *text, const char *name) {
    const bool escapable = can_be_escaped(name);
    if (!escapable || contains(name, '='))
        buffer_print(text, "%s ", as_wildcard(name));
    if (escapable)
        append_escaped(text, name, escaped_in_target);
    buffer_print(text, ":");
}

/* Make reads "a=b" as an assignment unless another name comes before it on its line. So such a name
 * follows `plain_name`, which is some input with no "=", listed again. */
static void append_input(buffer *text, const char *name, const char *plain_name) {
    buffer_print(text, " \\\n  ");
    if (plain_name && contains(name, '=')) {
        append_escaped(text, plain_name, escaped_in_inputs);
        buffer_print(text, " ");
    }
    append_escaped(text, name, escaped_in_inputs);
}

/* A bare "%" makes this a pattern rule, which matches the file's own name, but counts only if it
 * has a recipe. The empty recipe is a tab, since CMake would take ";" for a file. */
static void append_empty_rule(buffer *text, const char *name) {
    if (contains(name, '='))
        return; /* no spelling suits both Make and Ninja */
    append_escaped(text, name, escaped_in_inputs);
    buffer_print(text, contains(name, '%') ? ":\n\t\n" : ":\n");
}

buffer make_depfile(const options *asked, const input_file_array *inputs) {
    text_array names = {0};
    const char *plain_name = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        if (!inputs->items[i].status.exists)
            continue; /* Make would take it as always new */
        const char *name = input_name(asked, inputs->items[i].path);
        ARRAY_ADD(names, name);
        if (!plain_name && !contains(name, '='))
            plain_name = name;
    }
    if (!plain_name && names.count) /* every name has an "=", so one must lose it */
        plain_name = names.items[0] = as_wildcard(names.items[0]);

    buffer text = {0};
    append_target(&text, asked->output ? asked->output : asked->header);
    for (size_t i = 0; i < names.count; i++)
        append_input(&text, names.items[i], plain_name);
    buffer_print(&text, "\n");
    for (size_t i = 0; i < names.count; i++)
        append_empty_rule(&text, names.items[i]);
    return text;
}

bool depfile_is_gone_from_an_input(const options *asked, const input_file_array *inputs) {
    if (!asked->depfile || system_status(asked->depfile).exists)
        return false;
    const char *folder = path_folder(path_join_local(asked->folder, asked->depfile));
    for (size_t i = 0; i < inputs->count; i++)
        if (strcmp(inputs->items[i].path, folder) == 0)
            return true;
    return false;
}
