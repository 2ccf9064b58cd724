/* A window runs for hours and rebuilds its text every frame, so this uses malloc() and free(), and
 * not the compiler's pool, which frees nothing until the end. */
#include "text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory) {
    if (!memory) {
        fputs("tiledview: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *checked_calloc(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *checked_realloc(void *memory, size_t count, size_t size) {
    return checked(count > SIZE_MAX / size ? NULL : realloc(memory, count * size));
}

/* Gives where `count` more letters go. A NUL already follows them. */
static char *extend(text *whole, size_t count) {
    whole->length += count;
    if (whole->length >= whole->capacity) {
        whole->capacity = 2 * whole->length + 1;
        whole->letters = checked_realloc(whole->letters, whole->capacity, 1);
    }
    whole->letters[whole->length] = '\0';
    return whole->letters + whole->length - count;
}

/* The C0 controls and DEL are single bytes. The C1 controls are 0xC2 and then 0x80 to 0x9F. */
static void replace_controls(char *letters, size_t count) {
    unsigned char *bytes = (unsigned char *)letters;
    for (size_t i = 0; i < count; i++)
        if (bytes[i] < ' ' || bytes[i] == 0x7F || (i && bytes[i - 1] == 0xC2 && bytes[i] < 0xA0)) {
            if (bytes[i] > 0x7F)
                bytes[i - 1] = '?';
            bytes[i] = '?';
        }
}

PRINTF_LIKE(2, 0) static void add_formatted(text *whole, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int count = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t length = count > 0 ? (size_t)count : 0;
    char *added = extend(whole, length);
    vsnprintf(added, length + 1, format, arguments);
    replace_controls(added, length && format[strlen(format) - 1] == '\n' ? length - 1 : length);
}

void add_text(text *whole, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(whole, format, arguments);
    va_end(arguments);
}

void add_bytes(text *whole, const char *bytes, size_t count) {
    memcpy(extend(whole, count), bytes, count);
}

void free_text(text *whole) {
    free(whole->letters);
    *whole = (text){0};
}

bool complain(const char *format, ...) {
    text line = {0};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "tiledview: %s\n", line.letters);
    fflush(stderr);
    free_text(&line);
    return false;
}
