/* Brings a source into UTF-8. */
#include "read/syntax/tree.h"
#include "support/text.h"

#include <iconv.h>
#include <string.h>

static const char utf8_mark[] = "\xEF\xBB\xBF";

static const char *declared_encoding(const char *text) {
    const char *end = strncmp(text, "<?xml", 5) ? NULL : strchr(text, '>');
    const char *name = end ? strstr(copy_text(text, (size_t)(end - text)), "encoding") : NULL;
    if (!name)
        return NULL;
    name += strlen("encoding");
    name += strspn(name, " \t\r\n=\"'");
    name = copy_text(name, strcspn(name, "\"'/"));
    /* The declaration was legible as bytes, so whatever it says, the text is not UTF-16. */
    return !*name || starts_ignoring_case(name, "utf") ? NULL : name;
}

/* NULL for UTF-8. */
static const char *encoding_of(const buffer *bytes) {
    const uint8_t *b = bytes->items;
    if (bytes->count < 2)
        return NULL;
    if ((b[0] == 0xFF && b[1] == 0xFE) || ((b[0] == '<' || b[0] == '{') && !b[1]))
        return "UTF-16LE";
    if ((b[0] == 0xFE && b[1] == 0xFF) || (!b[0] && (b[1] == '<' || b[1] == '{')))
        return "UTF-16BE";
    return declared_encoding((const char *)b);
}

static void point_at_text(tree *file) {
    file->text = (const char *)file->bytes.items;
    file->end = file->text + file->bytes.count;
    if (!strncmp(file->text, utf8_mark, 3))
        file->text += 3;
}

static void transcode(tree *file, const char *encoding) {
    buffer original = file->bytes;
    size_t capacity = 4 * original.count + 1, room = capacity - 1, left = original.count;
    char *start = allocate_dirty(capacity, 1), *to = start, *from = (char *)original.items;

    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        fail((place){file->source, 0}, "unknown text encoding \"%.40s\"", encoding);
    bool whole = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);

    *to = '\0';
    file->bytes = (buffer){(uint8_t *)start, (size_t)(to - start), capacity};
    discard(original.items, original.capacity);
    point_at_text(file);
    if (!whole)
        syntax_error(file, file->end, "the text is not valid %s", encoding);
}

void decode_text(tree *file) {
    const char *encoding = encoding_of(&file->bytes);
    if (encoding)
        transcode(file, encoding);
    else
        point_at_text(file);
}
