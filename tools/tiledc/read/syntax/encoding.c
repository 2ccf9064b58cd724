/* Brings a source into valid UTF-8. Its byte order mark or its XML declaration names the encoding,
 * and with neither it is UTF-8. The system converts it. */
#include "read/syntax/tree.h"
#include "support/system.h"
#include "support/text.h"

#include <string.h>

#define UTF8_MARK "\xEF\xBB\xBF"

/* These give NULL for UTF-8. */

static const char *marked_encoding(const char *bytes) {
    if (!strncmp(bytes, "\xFF\xFE", 2))
        return "UTF-16LE";
    return !strncmp(bytes, "\xFE\xFF", 2) ? "UTF-16BE" : NULL;
}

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

static void point_at_text(tree *file) {
    file->text = (const char *)file->bytes.items;
    file->end = file->text + file->bytes.count;
    if (!strncmp(file->text, UTF8_MARK, strlen(UTF8_MARK)))
        file->text += strlen(UTF8_MARK);
}

static void convert(tree *file, const char *encoding) {
    const buffer original = file->bytes;
    const conversion_result result =
        system_to_utf8(encoding, original.items, original.count, &file->bytes);
    if (result == CONVERSION_UNKNOWN_ENCODING)
        fail((place){file->source, 0}, "unknown text encoding \"%.40s\"", encoding);
    discard(original.items, original.capacity);
    point_at_text(file);
    if (result == CONVERSION_INVALID_BYTES)
        syntax_error(file, file->end, "the text is not valid %s", encoding);
}

/* UTF-8 is not checked here, since most of a large file is cell text, which its decoder reads much
 * faster than the check would. jansson checks the rest of JSON, and require_utf8() that of XML. */
void decode_text(tree *file) {
    const char *bytes = (const char *)file->bytes.items, *encoding = marked_encoding(bytes);
    if (!encoding)
        encoding = declared_encoding(bytes);
    if (encoding)
        convert(file, encoding);
    else
        point_at_text(file);
}

/* The text with each run of ASCII cut down to its first byte, which is valid UTF-8 exactly if the
 * text is. Checking all of it would take a quarter of the compile of a map of many objects. */
static buffer shorten_ascii(const buffer *text) {
    buffer shortened = {0};
    const uint8_t *at = text->items, *end = at + text->count;
    while (at < end) {
        ARRAY_ADD(shortened, *at);
        if (*at++ <= LAST_ASCII)
            while (at < end && *at <= LAST_ASCII)
                at++;
    }
    return shortened;
}

void require_utf8(tree *file, const buffer *part) {
    const buffer shortened = shorten_ascii(part);
    buffer copy;
    const bool is_ascii =
        shortened.count == 0 || (shortened.count == 1 && shortened.items[0] <= LAST_ASCII);
    if (!is_ascii &&
        system_to_utf8("UTF-8", shortened.items, shortened.count, &copy) != CONVERSION_DONE)
        convert(file, "UTF-8"); /* which fails, at the right place in the file */
}
