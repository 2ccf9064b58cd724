/* Walks text a character at a time, copying the runs that are safe and spelling out the rest. */
#include "support/printable.h"

#include "support/array.h"
#include "support/text.h"

#include <stdbool.h>

static bool steers_terminal(uint32_t code) {
    const bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool is_separator = code == 0x2028 || code == 0x2029; /* of lines and paragraphs */
    const bool sets_direction =
        (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return is_control || is_separator || sets_direction;
}

static const char *spell_out(const char *text, bool controls_too) {
    buffer result = {0};
    const uint8_t *copied = (const uint8_t *)text, *at = copied;
    while (*at) {
        uint32_t code = 0;
        const size_t length = decode_utf8((const char *)at, &code);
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
