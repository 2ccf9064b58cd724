/* Decodes base64, passing over white space and padding. Whole groups of four digits take a fast
 * loop. Whatever interrupts them goes a digit at a time, until a group begins again. */
#include "read/syntax/decode.h"

enum { NO_DIGIT = 0xFF }; /* all ones, so it survives being ORed with digits */

#define DIGIT(c)                                                                                   \
    (uint8_t)((c) >= 'A' && (c) <= 'Z'   ? (c) - 'A'                                               \
              : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26                                          \
              : (c) >= '0' && (c) <= '9' ? (c) - '0' + 52                                          \
              : (c) == '+'               ? 62                                                      \
              : (c) == '/'               ? 63                                                      \
                                         : NO_DIGIT)
#define DIGITS_4(c) DIGIT(c), DIGIT((c) + 1), DIGIT((c) + 2), DIGIT((c) + 3)
#define DIGITS_16(c) DIGITS_4(c), DIGITS_4((c) + 4), DIGITS_4((c) + 8), DIGITS_4((c) + 12)
#define DIGITS_64(c) DIGITS_16(c), DIGITS_16((c) + 16), DIGITS_16((c) + 32), DIGITS_16((c) + 48)

/* The value of each character. */
static const uint8_t base64_digits[256] = {DIGITS_64(0), DIGITS_64(64), DIGITS_64(128),
                                           DIGITS_64(192)};

decoded decode_base64(bulk text, uint8_t *bytes, size_t capacity) {
    const uint8_t *at = (const uint8_t *)text.text, *end = at + text.length;
    size_t count = 0;
    uint32_t pending = 0, bits = 0; /* the low `bits` of `pending` are not yet in a byte */
    for (;; at++) {
        for (; !bits && end - at >= 4 && count + 3 <= capacity; at += 4, count += 3) {
            uint32_t a = base64_digits[at[0]], b = base64_digits[at[1]];
            uint32_t c = base64_digits[at[2]], d = base64_digits[at[3]];
            if ((a | b | c | d) == NO_DIGIT)
                break;
            uint32_t group = a << 18 | b << 12 | c << 6 | d;
            bytes[count] = (uint8_t)(group >> 16);
            bytes[count + 1] = (uint8_t)(group >> 8);
            bytes[count + 2] = (uint8_t)group;
        }
        if (at == end)
            return (decoded){.count = count};
        if (base64_digits[*at] == NO_DIGIT) {
            bool escapes_slash = *at == '\\' && end - at > 1 && at[1] == '/'; /* as JSON may */
            if (!is_space((char)*at) && *at != '=' && !escapes_slash)
                return (decoded){.count = count, .bad = (const char *)at};
            continue;
        }
        pending = pending << 6 | base64_digits[*at];
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            if (count < capacity)
                bytes[count] = (uint8_t)(pending >> bits);
            count++;
        }
    }
}
