#include "support/printable.h"

#include "support/array.h"

#include <stdbool.h>

/* The length of the UTF-8 character at `text`, or 0 if there is none. */
static size_t decode(const uint8_t *text, uint32_t *code) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    const size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    *code &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3Fu);
    }
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < lowest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

static bool steers_terminal(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

static const char *spell_out(const char *text, bool controls_too) {
    buffer result = {0};
    const uint8_t *copied = (const uint8_t *)text, *at = copied;
    while (*at) {
        uint32_t code = 0;
        const size_t length = decode(at, &code);
        if (length && !(controls_too && steers_terminal(code))) {
            at += length;
            continue;
        }
        buffer_append(&result, copied, (size_t)(at - copied));
        if (*at == '\n')
            buffer_print(&result, "\\n");
        else if (length > 1)
            buffer_print(&result, "\\u%04x", code);
        else
            buffer_print(&result, "\\x%02x", *at);
        copied = at += length ? length : 1;
    }
    if (!result.count)
        return text;
    buffer_append(&result, copied, (size_t)(at - copied));
    return buffer_text(&result);
}

const char *printable(const char *text) {
    return spell_out(text, true);
}

const char *well_formed(const char *text) {
    return spell_out(text, false);
}
