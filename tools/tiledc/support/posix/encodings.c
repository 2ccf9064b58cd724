/* Text encodings on POSIX systems, through iconv. */
#include "support/posix/posix.h"

#include "support/diagnostics.h"
#include "support/memory.h"

#include <errno.h>
#include <iconv.h>

static void close_converter(void *converter) {
    iconv_close(converter);
}

/* The text passes through UTF-16, a block at a time. That rules out code points past U+10FFFF,
 * which glibc copies from UTF-8 to UTF-8 without complaint. */
conversion_result system_to_utf8(const char *encoding, const void *bytes, size_t size,
                                 buffer *text) {
    *text = (buffer){0};
    iconv_t decoder = iconv_open("UTF-16LE", encoding);
    if ((intptr_t)decoder == -1)
        return CONVERSION_UNKNOWN_ENCODING;
    cleanup *closing_decoder = add_cleanup(close_converter, decoder);
    iconv_t encoder = iconv_open("UTF-8", "UTF-16LE");
    if ((intptr_t)encoder == -1)
        fail_for_memory();
    cleanup *closing_encoder = add_cleanup(close_converter, encoder);

    ARRAY_RESERVE(*text, size + 1);
    char *unread = (char *)bytes;
    bool decoded, has_more;
    do {
        char utf16[16 * 1024], utf8[sizeof utf16 / 2 * 3];
        char *utf16_end = utf16, *utf16_start = utf16, *utf8_end = utf8;
        size_t utf16_room = sizeof utf16, utf8_room = sizeof utf8;
        decoded = iconv(decoder, &unread, &size, &utf16_end, &utf16_room) != (size_t)-1;
        has_more = !decoded && errno == E2BIG;
        size_t utf16_size = sizeof utf16 - utf16_room;
        (void)iconv(encoder, &utf16_start, &utf16_size, &utf8_end, &utf8_room); /* all fits */
        buffer_append(text, utf8, sizeof utf8 - utf8_room);
    } while (has_more);
    run_cleanup(closing_encoder);
    run_cleanup(closing_decoder);
    buffer_text(text);
    return decoded ? CONVERSION_DONE : CONVERSION_INVALID_BYTES;
}
