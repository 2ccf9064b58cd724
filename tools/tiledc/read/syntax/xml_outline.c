/* A pass over XML before mxml sees it. It does what mxml leaves out (positions, line ends, checks
 * of the encoding and of the document's shape), and keeps cell text away from it. */
#include "read/syntax/tree.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ATTRIBUTES = 256 }; /* mxml's time grows with the square of their number */

typedef struct scanner {
    const tree *file;
    xml_outline *outline;
    const char *at;
    char *to; /* the end of the markup, which has room for the rest of the file */
    line_counter lines;
    uint32_t open; /* the innermost open element */
    size_t depth;
    bool in_leaf; /* no tag has followed its start tag yet */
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

static bool is_character(unsigned long code) {
    return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) && (code | 1) != 0xFFFF;
}

/* 0 if the bytes are not the shortest form of a character. */
static size_t utf8_length(const unsigned char *bytes) {
    static const unsigned long smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *bytes >= 0xF8   ? 0
                    : *bytes >= 0xF0 ? 4
                    : *bytes >= 0xE0 ? 3
                    : *bytes >= 0xC0 ? 2
                                     : 0;
    unsigned long code = *bytes & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    return code >= smallest[length] && is_character(code) ? length : 0;
}

static void check_reference(const scanner *s) {
    if (s->at[1] != '#')
        return;
    bool hex = s->at[2] == 'x';
    if (!is_character(strtoul(s->at + 2 + hex, NULL, hex ? 16 : 10)))
        syntax_error(s->file, s->at, "the character reference names no character");
}

/* Copies one character. Any line end becomes `line_end`; a tab too, if that is a space. */
static void copy_character(scanner *s, char line_end) {
    unsigned char c = (unsigned char)*s->at;
    size_t length = 1;
    if (c == '\r' || c == '\n' || (c == '\t' && line_end == ' ')) {
        s->at += 1 + (c == '\r' && s->at[1] == '\n');
        *s->to++ = line_end;
        return;
    }
    if (s->at == s->file->end)
        cut_short(s);
    if (c < ' ' && c != '\t')
        syntax_error(s->file, s->at, "XML may not hold the control character 0x%02X", c);
    if (c >= 0x80 && !(length = utf8_length((const unsigned char *)s->at)))
        syntax_error(s->file, s->at, "the text is not UTF-8, and declares no other encoding");
    memcpy(s->to, s->at, length);
    s->to += length;
    s->at += length;
}

static void copy_until(scanner *s, char stop, char line_end) {
    for (;;) {
        const char *at = s->at;
        char *to = s->to;
        while ((signed char)*at >= ' ' && *at != stop && *at != '&')
            *to++ = *at++;
        s->at = at;
        s->to = to;
        if (*at == stop)
            return;
        if (*at == '&')
            check_reference(s);
        copy_character(s, line_end);
    }
}

/* mxml's versions differ over CDATA, so it becomes plain text. */
static void copy_cdata(scanner *s) {
    s->at += strlen("<![CDATA[");
    const char *end = find_end(s, s->at, "]]>");
    buffer *markup = &s->outline->markup;
    markup->count = (size_t)(s->to - (char *)markup->items);
    ARRAY_RESERVE(*markup,
                  markup->count + 4 * (size_t)(end - s->at) + (size_t)(s->file->end - s->at) + 1);
    s->to = (char *)markup->items + markup->count;
    while (s->at < end) {
        if (*s->at == '<' || *s->at == '&') {
            memcpy(s->to, *s->at++ == '<' ? "&#60;" : "&#38;", 5);
            s->to += 5;
        } else {
            copy_character(s, '\n');
        }
    }
    s->at = end + 3;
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

/* Gives the number of attributes. */
static size_t copy_tag(scanner *s) {
    const char *start = s->at;
    size_t attributes = 0;
    *s->to++ = *s->at++;
    for (char c; (c = *s->at) != '>';) {
        if (c == '<')
            syntax_error(s->file, start, "the tag does not end");
        attributes += c == '=';
        if ((signed char)c < ' ') {
            copy_character(s, ' ');
            continue;
        }
        *s->to++ = *s->at++;
        if (c == '"' || c == '\'') {
            copy_until(s, c, ' ');
            *s->to++ = *s->at++;
        }
    }
    *s->to++ = *s->at++;
    if (attributes > MAX_ATTRIBUTES)
        syntax_error(s->file, start, "the element has more than %d attributes", MAX_ATTRIBUTES);
    return attributes;
}

static void close_element(scanner *s, const char *tag) {
    element *closed = &s->outline->elements.items[s->open];
    closed->closed_at = tag;
    closed->descendants = (uint32_t)s->outline->elements.count - s->open - 1;
    s->open = closed->parent;
    s->depth--;
    s->in_leaf = false;
}

static bool tag_is(const char *tag, const char *name) {
    size_t length = strlen(name);
    return !strncmp(tag + 1, name, length) && (is_space(tag[length + 1]) || tag[length + 1] == '>');
}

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

static void take_tiles(scanner *s, element *holder) {
    word_array gids = {0};
    const char *at = skip_space(s->at);
    uint32_t gid;
    for (const char *next; (next = scan_tile(at, &gid)); at = next)
        ARRAY_ADD(gids, gid);
    if (!starts_with(at, "</")) {
        discard(gids.items, gids.capacity * sizeof gid);
        return;
    }
    holder->tiles = copy_bytes(&gids, sizeof gids);
    s->at = at;
}

/* Plain text or plain tiles that fill their element need no parser. */
static void take_bulk(scanner *s, element *holder) {
    size_t length = strcspn(s->at, "<&");
    if (!starts_with(s->at + length, "</")) {
        take_tiles(s, holder);
        return;
    }
    holder->is_bulk = true;
    holder->text = s->at;
    holder->text_length = length;
    s->at += length;
}

static void open_element(scanner *s) {
    const char *tag = s->at;
    xml_outline *outline = s->outline;
    if (!s->depth && outline->elements.count)
        syntax_error(s->file, tag, "a second root element");
    if (++s->depth > s->file->depth_limit)
        nested_too_deeply(s->file, tag);
    if (outline->elements.count == UINT32_MAX)
        syntax_error(s->file, tag, "too many elements");
    count_lines(&s->lines, tag);
    ARRAY_ADD(outline->elements,
              (element){.line = s->lines.line, .column = s->lines.column, .parent = s->open});
    s->open = (uint32_t)outline->elements.count - 1;
    s->in_leaf = true;
    outline->attribute_count += copy_tag(s);
    if (s->at[-2] == '/')
        close_element(s, tag);
    else if (tag_is(tag, "data") || tag_is(tag, "chunk"))
        take_bulk(s, ARRAY_LAST(outline->elements));
}

static void scan_markup(scanner *s) {
    const char *tag = s->at;
    if (tag[1] == '/') {
        if (!s->depth)
            syntax_error(s->file, tag, "an end tag with no element to end");
        copy_tag(s);
        close_element(s, tag);
    } else if (tag[1] == '?') {
        s->at = find_end(s, tag + 2, "?>") + 2;
    } else if (tag[1] != '!') {
        open_element(s);
    } else if (starts_with(tag, "<!--")) {
        s->at = find_end(s, tag + 4, "-->") + 3;
    } else if (s->depth && starts_with(tag, "<![CDATA[")) {
        copy_cdata(s);
    } else if (!s->outline->elements.count && starts_with(tag, "<!DOCTYPE")) {
        skip_doctype(s);
    } else {
        syntax_error(s->file, tag, "\"<!\" begins no comment, CDATA section or DOCTYPE here");
    }
}

static void scan_text(scanner *s) {
    const char *next = skip_space(s->at);
    bool before_child = next[0] == '<' && !strchr("/!?", next[1]);
    if (next == s->file->end || (*next == '<' && (!s->in_leaf || before_child)))
        s->at = next; /* indentation */
    else if (s->depth)
        copy_until(s, '<', '\n');
    else
        syntax_error(s->file, next, "text outside the root element");
}

void outline_xml(const tree *file, xml_outline *outline) {
    ARRAY_RESERVE(outline->markup, (size_t)(file->end - file->text) + 1);
    scanner s = {.file = file,
                 .outline = outline,
                 .at = file->text,
                 .to = (char *)outline->markup.items,
                 .lines = {file->text, 1, 1}};
    while (s.at < file->end) {
        if (*s.at == '<')
            scan_markup(&s);
        else
            scan_text(&s);
    }
    if (s.depth || !outline->elements.count)
        cut_short(&s);
    *s.to = '\0';
    outline->markup.count = (size_t)(s.to - (char *)outline->markup.items);
}
