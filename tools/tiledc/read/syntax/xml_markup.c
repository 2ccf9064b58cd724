/* Copies XML for mxml, which parses it, and on the way does only what mxml cannot:
 *
 * - It notes where each tag lies, since mxml gives no positions.
 * - It normalises line ends to "\n", and white space within a tag to spaces, as XML requires. That
 *   must come before parsing, so that a written &#10; survives.
 * - It cuts out the cells of <data> and <chunk>, which have a far faster decoder.
 * - It drops comments, processing instructions and the DOCTYPE, some forms of which mxml refuses,
 *   and indentation, for each run of which mxml would allocate a node.
 */
#include "read/syntax/xml.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ATTRIBUTES = 256 }; /* mxml's time grows with the square of their number */

typedef struct scanner {
    const tree *file;
    xml_markup *markup;
    const char *at; /* in the file */
    char *to;       /* in the markup, which never grows longer than the file */
} scanner;

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static _Noreturn void cut_short(const scanner *s) {
    syntax_error(s->file, s->file->end, "the file is cut short");
}

static const char *find_end(const scanner *s, const char *from, const char *mark) {
    const char *found = strstr(from, mark);
    if (!found)
        cut_short(s);
    return found;
}

/* ---- Cells ---- */

/* Gives the text after a <tile> that is written as Tiled writes it, or NULL. */
static const char *scan_tile(const char *at, uint32_t *gid) {
    uint64_t value = 0;
    if (starts_with(at, "<tile gid=\"")) {
        for (at += strlen("<tile gid=\""); *at >= '0' && *at <= '9' && value <= UINT32_MAX; at++)
            value = value * 10 + (uint64_t)(*at - '0');
        if (*at++ != '"' || value > UINT32_MAX)
            return NULL;
    } else if (starts_with(at, "<tile")) {
        at += strlen("<tile");
    } else {
        return NULL;
    }
    *gid = (uint32_t)value;
    at = skip_space(at);
    return starts_with(at, "/>") ? skip_space(at + 2) : NULL;
}

static void cut_out(scanner *s, bulk cells, const char *end) {
    ARRAY_ADD(s->markup->cuts, (xml_cut){s->markup->element_count - 1, cells});
    s->at = end;
}

/* Plain text or plain <tile>s that fill their element are cut out. Anything else is left to mxml.
 */
static void cut_out_cells(scanner *s) {
    const size_t length = strcspn(s->at, "<&");
    if (starts_with(s->at + length, "</")) {
        cut_out(s, (bulk){.text = s->at, .length = length}, s->at + length);
        return;
    }
    word_array gids = {0};
    const char *at = skip_space(s->at);
    uint32_t gid;
    for (const char *next; (next = scan_tile(at, &gid)); at = next)
        ARRAY_ADD(gids, gid);
    if (starts_with(at, "</"))
        cut_out(s, (bulk){.tiles = copy_bytes(&gids, sizeof gids)}, at);
    else
        discard(gids.items, gids.capacity * sizeof gid);
}

/* ---- Text and tags ---- */

static void copy_text_until(scanner *s, const char *end) {
    for (; s->at < end; s->at++) {
        if (*s->at != '\r')
            *s->to++ = *s->at;
        else if (s->at[1] != '\n')
            *s->to++ = '\n';
    }
}

/* Copies up to the ">" that is outside quotes, and gives the number of attributes. */
static size_t copy_tag(scanner *s) {
    const char *at = s->at;
    char *to = s->to, quote = '\0';
    size_t attributes = 0;
    for (*to++ = *at++; *at != '>' || quote; at++) {
        const char c = *at;
        if (c > '>') { /* a letter, as most are */
            *to++ = c;
            continue;
        }
        if (!c)
            cut_short(s);
        if (c == quote)
            quote = '\0';
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
        else if (!quote && c == '=')
            attributes++;
        else if (!quote && c == '<')
            syntax_error(s->file, s->at, "the tag does not end");
        if (c != '\r' || at[1] != '\n')
            *to++ = (char)(is_space(c) ? ' ' : c);
    }
    *to++ = *at++;
    s->at = at;
    s->to = to;
    return attributes;
}

static bool tag_is(const char *tag, const char *name) {
    size_t length = strlen(name);
    return !strncmp(tag + 1, name, length) && (is_space(tag[length + 1]) || tag[length + 1] == '>');
}

static void scan_tag(scanner *s) {
    xml_markup *markup = s->markup;
    const char *tag = s->at;
    markup->trailing_text = NULL;
    const size_t attributes = copy_tag(s);
    if (attributes > MAX_ATTRIBUTES)
        syntax_error(s->file, tag, "the element has more than %d attributes", MAX_ATTRIBUTES);
    const bool begins = tag[1] != '/', ends = !begins || s->at[-2] == '/';
    if (begins) {
        ARRAY_ADD(markup->tags, tag);
        markup->element_count++;
        markup->attribute_count += attributes;
    }
    if (ends)
        ARRAY_ADD(markup->tags, tag);
    else if (tag_is(tag, "data") || tag_is(tag, "chunk"))
        cut_out_cells(s);

    /* White space is indentation if it follows an element or comes before one. */
    const char *next = skip_space(s->at);
    if (*next == '<' && (ends || !strchr("/!?", next[1])))
        s->at = next;
}

/* Nothing that a DOCTYPE names or defines is used. */
static void skip_doctype(scanner *s) {
    bool in_subset = false;
    for (; *s->at != '>' || in_subset; s->at++) {
        if (!*s->at)
            cut_short(s);
        if (starts_with(s->at, "<!--"))
            s->at = find_end(s, s->at + 4, "-->");
        else if (*s->at == '"' || *s->at == '\'')
            s->at = find_end(s, s->at + 1, *s->at == '"' ? "\"" : "'");
        else if (*s->at == '[' || *s->at == ']')
            in_subset = *s->at == '[';
    }
    s->at++;
}

/* mxml would turn a reference to half of a surrogate pair, or past Unicode, into invalid UTF-8. */
static void check_references(const scanner *s, const char *from) {
    enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF, LAST_CHARACTER = 0x10FFFF };
    for (const char *at = from; (at = memchr(at, '&', (size_t)(s->at - at))); at++) {
        if (at[1] != '#')
            continue;
        const unsigned long code =
            at[2] == 'x' ? strtoul(at + 3, NULL, 16) : strtoul(at + 2, NULL, 10);
        if (code > LAST_CHARACTER || (code >= FIRST_SURROGATE && code <= LAST_SURROGATE))
            syntax_error(s->file, at, "the character reference names no character");
    }
}

static void scan_next(scanner *s) {
    const char *start = s->at;
    if (*start != '<') {
        copy_text_until(s, start + strcspn(start, "<"));
        if (skip_space(start) != s->at)
            s->markup->trailing_text = skip_space(start);
        check_references(s, start);
    } else if (start[1] == '?') {
        s->at = find_end(s, start + 2, "?>") + 2;
    } else if (start[1] != '!') {
        scan_tag(s);
        check_references(s, start);
    } else if (starts_with(start, "<!--")) {
        s->at = find_end(s, start + 4, "-->") + 3;
    } else if (starts_with(start, "<![CDATA[")) {
        copy_text_until(s, find_end(s, start, "]]>") + 3);
    } else if (starts_with(start, "<!DOCTYPE") && !s->markup->element_count) {
        skip_doctype(s);
    } else {
        syntax_error(s->file, start, "\"<!\" begins no comment, CDATA section or DOCTYPE here");
    }
}

xml_markup prepare_markup(const tree *file) {
    xml_markup markup = {0};
    ARRAY_RESERVE(markup.text, (size_t)(file->end - file->text) + 1);
    scanner s = {
        .file = file, .markup = &markup, .at = file->text, .to = (char *)markup.text.items};
    while (s.at < file->end)
        scan_next(&s);
    *s.to = '\0';
    markup.text.count = (size_t)(s.to - (char *)markup.text.items);
    return markup;
}
