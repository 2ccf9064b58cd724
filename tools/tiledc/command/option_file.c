/* A small part of a POSIX shell's quoting: 'a b', "a \"b\"", a\ b, and a backslash that joins two
 * lines. Lines may end with CRLF. */
#include "command/option_file.h"

#include "support/diagnostics.h"
#include "support/system.h"

#include <string.h>

#define SPACES " \t\r\n"

static bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

/* The length of a backslash and a line's end at `at`, or 0. */
static size_t continuation_length(const char *at) {
    return starts_with(at, "\\\n") ? 2 : starts_with(at, "\\\r\n") ? 3 : 0;
}

/* Whether a backslash escapes `next`, inside this `quote`, which is 0 outside any. */
static bool escapes(char next, char quote, bool windows_paths) {
    if (!next || quote == '\'')
        return false;
    if (quote == '"')
        return next == '"' || (next == '\\' && !windows_paths);
    return !windows_paths || strchr("\"' ", next);
}

/* Gives where the word ends, or NULL if that is inside a quote. */
static const char *read_word(const char *at, bool windows_paths, buffer *word) {
    char quote = 0;
    while (*at && (quote || !strchr(SPACES, *at))) {
        if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = (char)(quote ? 0 : *at);
            at++;
        } else if (!quote && !windows_paths && continuation_length(at)) {
            at += continuation_length(at);
        } else {
            if (*at == '\\' && escapes(at[1], quote, windows_paths))
                at++;
            buffer_append(word, at++, 1);
        }
    }
    return quote ? NULL : at;
}

bool split_words(const char *text, bool windows_paths, text_array *words) {
    while (*(text += strspn(text, SPACES))) {
        if (*text == '#' || continuation_length(text) || !strcmp(text, "\\")) {
            text += strcspn(text, "\n");
            continue;
        }
        buffer word = {0};
        text = read_word(text, windows_paths, &word);
        if (!text)
            return false;
        ARRAY_ADD(*words, buffer_text(&word));
    }
    return true;
}

text_array words_of_option_file(const char *path, buffer contents) {
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    static const char utf16_mark[] = "\xFF\xFE"; /* Windows PowerShell's > writes this encoding */
    const char *text = buffer_text(&contents);
    const bool converted =
        !starts_with(text, utf16_mark) ||
        system_to_utf8("UTF-16LE", text, contents.count, &contents) == CONVERSION_DONE;
    text = buffer_text(&contents);
    if (!converted || strlen(text) != contents.count)
        fail(NOWHERE, "@%s is not UTF-8 text", path);
    if (starts_with(text, utf8_mark))
        text += strlen(utf8_mark);
    text_array words = {0};
    if (!split_words(text, system_has_windows_paths(), &words))
        fail(NOWHERE, "@%s: a quote is not closed", path);
    return words;
}
