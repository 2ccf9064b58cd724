/* Text encodings on Windows. MultiByteToWideChar() turns a code page into UTF-16, and
 * WideCharToMultiByte() turns that into UTF-8. Neither says where it failed, so a failure is
 * located by a binary search for the longest start of the bytes that converts. */
#include "support/windows/win32.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Windows has these numbers for UTF-16, though MultiByteToWideChar() does not take them. */
enum { NO_PAGE = 0, UTF16_LITTLE_ENDIAN = 1200, UTF16_BIG_ENDIAN = 1201, LONGEST_CHARACTER = 4 };

/* Names are compared without their punctuation. */
static const struct {
    const char *name;
    UINT page;
} named_pages[] = {
    {"utf8", CP_UTF8},
    {"utf16le", UTF16_LITTLE_ENDIAN},
    {"utf16be", UTF16_BIG_ENDIAN},
    {"ascii", 20127},
    {"usascii", 20127},
    {"latin1", 28591},
    {"latin2", 28592},
    {"latin9", 28605},
    {"koi8r", 20866},
    {"koi8u", 21866},
    {"macintosh", 10000},
    {"tis620", 874},
    {"shiftjis", 932},
    {"sjis", 932},
    {"windows31j", 932},
    {"eucjp", 20932},
    {"gb2312", 936},
    {"gbk", 936},
    {"gb18030", 54936},
    {"euckr", 949},
    {"big5", 950},
};

/* Families whose names end in a number: ISO-8859-2 is page 28590 + 2. */
static const struct {
    const char *prefix;
    UINT base;
} numbered_pages[] = {{"iso8859", 28590}, {"windows", 0}, {"cp", 0}, {"ibm", 0}};

static UINT code_page_of(const char *encoding) {
    enum { LOWEST_PAGE = 37 }; /* lower numbers stand for the user's own settings */
    buffer letters = {0};
    for (const char *at = encoding; *at; at++)
        if (isalnum((unsigned char)*at))
            buffer_append(&letters, at, 1);
    const char *name = buffer_text(&letters);
    for (size_t i = 0; i < LENGTH(named_pages); i++)
        if (equal_ignoring_case(name, named_pages[i].name))
            return named_pages[i].page;
    for (size_t i = 0; i < LENGTH(numbered_pages); i++) {
        if (!starts_ignoring_case(name, numbered_pages[i].prefix))
            continue;
        char *end = NULL;
        const UINT page =
            numbered_pages[i].base + strtoul(name + strlen(numbered_pages[i].prefix), &end, 10);
        return !*end && page >= LOWEST_PAGE && IsValidCodePage(page) ? page : NO_PAGE;
    }
    return NO_PAGE;
}

/* Stores at most `size` units, and gives their count, or 0 if the bytes are invalid. */
static int to_utf16(UINT page, const uint8_t *bytes, int size, wchar_t *wide) {
    if (page != UTF16_LITTLE_ENDIAN && page != UTF16_BIG_ENDIAN)
        return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, (const char *)bytes, size, wide,
                                   size);
    const int high = page == UTF16_LITTLE_ENDIAN ? 1 : 0, low = 1 - high;
    for (int i = 0; i < size / 2; i++)
        wide[i] = (wchar_t)(bytes[2 * i + high] << 8 | bytes[2 * i + low]);
    return size % 2 ? 0 : size / 2;
}

/* Sets `text` to the first `size` bytes as UTF-8, if they are valid. */
static bool convert(UINT page, const uint8_t *bytes, int size, buffer *text) {
    wchar_t *wide = allocate_dirty((size_t)size, sizeof *wide);
    const int units = to_utf16(page, bytes, size, wide);
    const int length =
        WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, units, NULL, 0, NULL, NULL);
    if (length) {
        ARRAY_RESERVE(*text, (size_t)length + 1);
        text->count = (size_t)WideCharToMultiByte(CP_UTF8, 0, wide, units, (char *)text->items,
                                                  length, NULL, NULL);
    }
    discard(wide, (size_t)size * sizeof *wide);
    return length || !size;
}

/* A cut at `size` may split a character, so this tries the next few places too. */
static bool converts_up_to(UINT page, const uint8_t *bytes, int size, int whole, buffer *text) {
    for (int cut = size; cut <= whole && cut - size < LONGEST_CHARACTER; cut++)
        if (convert(page, bytes, cut, text))
            return true;
    return false;
}

conversion_result system_to_utf8(const char *encoding, const void *bytes, size_t size,
                                 buffer *text) {
    *text = (buffer){0};
    const UINT page = code_page_of(encoding);
    if (page == NO_PAGE)
        return CONVERSION_UNKNOWN_ENCODING;
    if (size > INT_MAX / 3) /* Windows counts in int, and a byte may become three */
        fail_for_memory();
    const bool valid = convert(page, bytes, (int)size, text);
    /* The first `good` bytes hold no fault, and the first `bad` do. */
    for (int good = 0, bad = (int)size; !valid && bad - good > 1;) {
        const int middle = good + (bad - good) / 2;
        if (converts_up_to(page, bytes, middle, (int)size, text))
            good = middle;
        else
            bad = middle;
    }
    buffer_text(text);
    return valid ? CONVERSION_DONE : CONVERSION_INVALID_BYTES;
}
