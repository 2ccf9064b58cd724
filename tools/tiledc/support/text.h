/* Small operations on UTF-8 text, which give the same result in every locale. */
#ifndef TILEDC_TEXT_H
#define TILEDC_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LAST_ASCII = 0x7F };

/* Gives the length of the character at `text` and stores its code point, or gives 0 if the bytes
 * there are not valid UTF-8. */
size_t decode_utf8(const char *text, uint32_t *code);

/* These ignore the case of ASCII letters only. */
int compare_ignoring_case(const char *a, const char *b); /* the result is as strcmp() gives it */
bool equal_ignoring_case(const char *a, const char *b);
bool starts_ignoring_case(const char *text, const char *prefix);

#endif
