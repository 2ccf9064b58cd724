/* Copies XML for mxml, which parses it, and on the way does only what mxml cannot:
 *
 * - It notes where each tag lies, since mxml gives no positions.
 * - It normalises line ends to "\n", and white space within a tag to spaces, as XML requires. That
 *   must come before parsing, so that a written &#10; survives.
 * - It cuts out the cells of <data> and <chunk>, which have a far faster decoder.
 * - It cuts out a map's embedded tilesets, which are parsed only once for all maps (see node.h).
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
    size_t depth;   /* how many elements are open */
    bool may_cut_tilesets;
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
    ARRAY_ADD(s->markup->cuts, (xml_cut){.element = s->markup->element_count - 1, .cells = cells});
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

/* White space is indentation if it follows an element or comes before one. */
static void skip_indentation(scanner *s, bool after_element) {
    const char *next = skip_space(s->at);
    if (*next == '<' && (after_element || !strchr("/!?", next[1])))
        s->at = next;
}

static void scan_tag(scanner *s) {
    xml_markup *markup = s->markup;
    const char *tag = s->at;
    markup->trailing_text = NULL;
    const size_t attributes = copy_tag(s);
    if (attributes > MAX_ATTRIBUTES)
        syntax_error(s->file, tag, "the element has more than %d attributes", MAX_ATTRIBUTES);
    const bool begins = tag[1] != '/', ends = !begins || s->at[-2] == '/';
    if (begins && !markup->element_count)
        s->may_cut_tilesets = tag_is(tag, "map");
    if (begins) {
        s->depth++;
        ARRAY_ADD(markup->tags, tag);
        markup->element_count++;
        markup->attribute_count += attributes;
    }
    if (ends) {
        s->depth--;
        ARRAY_ADD(markup->tags, tag);
    } else if (tag_is(tag, "data") || tag_is(tag, "chunk")) {
        cut_out_cells(s);
    }
    skip_indentation(s, ends);
}

/* ---- Embedded tilesets ---- */

/* Whether a start tag opens an element that is written out here, not in a file that it names. A tag
 * with unusual quoting gives false, which only costs time. */
static bool opens_embedded(const char *tag) {
    size_t quotes = 0;
    const char *at = tag;
    for (; *at && *at != '>'; at++) {
        if (*at == '\'' || (*at == 's' && at[1] == 'o' && starts_with(at, "source")))
            return false;
        quotes += *at == '"';
    }
    return *at && quotes % 2 == 0 && at[-1] != '/';
}

/* Gives the text after the </tileset>, or NULL if it takes a parser to tell which that is. */
static const char *find_tileset_end(const char *from) {
    static const char end_tag[] = "</tileset>";
    for (const char *tag = from; (tag = strchr(tag + 1, '<'));) {
        if (starts_with(tag, end_tag))
            return tag + strlen(end_tag);
        if (tag[1] == '!' || tag[1] == '?' || (tag[1] == 't' && starts_with(tag, "<tileset")) ||
            (tag[1] == '/' && starts_with(tag, "</tileset")))
            return NULL;
    }
    return NULL;
}

/* Leaves a map's embedded tileset out of the markup, but for its position. False if there is none
 * here. */
static bool cut_out_tileset(scanner *s) {
    static const char start[] = "<tileset firstgid=\"";
    enum { MOST_DIGITS = 8 }; /* so that the number is a gid */
    if (!s->may_cut_tilesets || s->depth != 1 || !starts_with(s->at, start))
        return false;
    const char *digits = s->at + strlen(start);
    const size_t digit_count = strspn(digits, "0123456789");
    if (!digit_count || digit_count > MOST_DIGITS || *digits == '0' || digits[digit_count] != '"' ||
        !opens_embedded(s->at))
        return false;
    const char *end = find_tileset_end(s->at);
    if (!end)
        return false;

    xml_markup *markup = s->markup;
    const excerpt whole = {.text = s->at,
                           .length = (size_t)(end - s->at),
                           .shared_from = strlen(start) + digit_count,
                           .first_gid = (uint32_t)strtoul(digits, NULL, 10)};
    ARRAY_ADD(markup->cuts, (xml_cut){.element = markup->element_count++, .whole = whole});
    ARRAY_ADD(markup->tags, s->at);
    markup->trailing_text = NULL;
    s->at = end;
    skip_indentation(s, true);
    return true;
}

/* ---- The rest ---- */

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
        if (cut_out_tileset(s))
            return;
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
