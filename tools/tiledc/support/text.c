/* Steps through UTF-8, and compares text ignoring case, for neither of which ISO C has a call that
 * is free of the locale. */
#include "support/text.h"

/* A character is 0xxxxxxx, or a first byte of 110xxxxx, 1110xxxx or 11110xxx and then one, two or
 * three bytes of 10xxxxxx. Only the shortest spelling is valid. */
size_t decode_utf8(const char *text, uint32_t *code) {
    static const uint32_t lowest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *code = bytes[0];
    if (bytes[0] <= LAST_ASCII)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 0;
    const size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    *code &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3Fu);
    }
    const bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < lowest_of_length[length] || *code > 0x10FFFF || is_surrogate ? 0 : length;
}

static int lower_case(char letter) {
    const unsigned char byte = (unsigned char)letter;
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

int compare_ignoring_case(const char *a, const char *b) {
    while (*a && lower_case(*a) == lower_case(*b))
        a++, b++;
    return lower_case(*a) - lower_case(*b);
}

bool equal_ignoring_case(const char *a, const char *b) {
    return compare_ignoring_case(a, b) == 0;
}

bool starts_ignoring_case(const char *text, const char *prefix) {
    while (*prefix && lower_case(*text) == lower_case(*prefix))
        text++, prefix++;
    return !*prefix;
}
