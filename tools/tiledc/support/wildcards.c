/* Matching is the usual greedy loop with one point of backtracking: after a mismatch, the latest *
 * takes one more character. Earlier stars never need to, so the time is at worst the product of the
 * two lengths. */
#include "support/wildcards.h"

#include "support/memory.h"
#include "support/system.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

/* Steps past one character. A byte that is not UTF-8 stands for itself. */
static uint32_t take_character(const char **text) {
    uint32_t code = 0;
    const size_t length = decode_utf8(*text, &code);
    if (!length)
        code = (unsigned char)**text;
    *text += length ? length : 1;
    return code;
}

static uint32_t take_escaped(const char **pattern) {
    if ((*pattern)[0] == '\\' && (*pattern)[1])
        ++*pattern;
    return take_character(pattern);
}

/* Steps past the likes of [:digit:], if one is there, and notes whether `code` belongs to it. */
static bool take_named_class(const char **pattern, uint32_t code, bool *found) {
    static const struct {
        const char *name;
        int (*holds)(int);
    } classes[] = {
        {"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank},
        {"[:cntrl:]", iscntrl}, {"[:digit:]", isdigit}, {"[:graph:]", isgraph},
        {"[:lower:]", islower}, {"[:print:]", isprint}, {"[:punct:]", ispunct},
        {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit},
    };
    for (size_t i = 0; i < LENGTH(classes); i++) {
        if (strncmp(*pattern, classes[i].name, strlen(classes[i].name)) != 0)
            continue;
        *pattern += strlen(classes[i].name);
        *found |= code <= LAST_ASCII && classes[i].holds((int)code);
        return true;
    }
    return false;
}

/* Steps past a set in brackets, and gives whether it holds `code`. A "]" that comes first is a
 * member, and a "[" that nothing closes is a plain character. */
static bool take_set(const char **pattern, uint32_t code) {
    const char *at = *pattern + 1;
    const bool negated = *at == '!' || *at == '^';
    at += negated;
    bool found = false;
    for (const char *first = at; *at && (*at != ']' || at == first);) {
        if (take_named_class(&at, code, &found))
            continue;
        const uint32_t lowest = take_escaped(&at);
        uint32_t highest = lowest;
        if (at[0] == '-' && at[1] && at[1] != ']') {
            at++;
            highest = take_escaped(&at);
        }
        found |= lowest <= code && code <= highest;
    }
    if (!*at)
        return take_character(pattern) == code;
    *pattern = at + 1;
    return found != negated;
}

static uint32_t without_case(uint32_t code) {
    return code <= LAST_ASCII ? (uint32_t)tolower((int)code) : code;
}

/* Steps past one item of the pattern, which is not *, and gives whether `code` matches it. */
static bool take_item(const char **pattern, uint32_t code, wildcard_style style) {
    if (**pattern == '?') {
        ++*pattern;
        return true;
    }
    if (style == WILDCARDS_OF_WINDOWS)
        return without_case(take_character(pattern)) == without_case(code);
    return **pattern == '[' ? take_set(pattern, code) : take_escaped(pattern) == code;
}

bool matches_wildcards(const char *pattern, const char *text, wildcard_style style) {
    const char *after_star = NULL; /* in the pattern */
    const char *star_end = NULL;   /* in the text: where what that star has taken ends */
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (!*pattern || !take_item(&pattern, take_character(&text), style)) {
            if (!after_star)
                return false;
            take_character(&star_end);
            pattern = after_star;
            text = star_end;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* Adds the matches of `rest` below `folder`, which is empty or ends with a slash. */
static void add_matches(text_array *found, const char *folder, const char *rest,
                        wildcard_style style) {
    const char *wildcard = strpbrk(rest, style == WILDCARDS_OF_SHELL ? "*?[\\" : "*?");
    if (!wildcard) {
        const char *path = format_text("%s%s", folder, rest);
        if (system_status(path).exists)
            ARRAY_ADD(*found, path);
        return;
    }
    const char *start = wildcard, *end = wildcard + strcspn(wildcard, "/");
    while (start > rest && start[-1] != '/')
        start--;
    const char *parent = format_text("%s%.*s", folder, (int)(start - rest), rest);
    const char *pattern = copy_text(start, (size_t)(end - start));
    const text_array names = system_list_folder(*parent ? parent : ".");
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if ((*name != '.' || *pattern == '.') && matches_wildcards(pattern, name, style))
            add_matches(found, format_text("%s%s%s", parent, name, *end ? "/" : ""),
                        *end ? end + 1 : end, style);
    }
}

text_array expand_wildcards(const char *pattern, wildcard_style style) {
    text_array found = {0};
    add_matches(&found, "", pattern, style);
    ARRAY_SORT(found, compare_texts);
    return found;
}
