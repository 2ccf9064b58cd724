/* Compares text without regard to the case of ASCII letters, the same way in every locale. */
#ifndef TILEDC_TEXT_H
#define TILEDC_TEXT_H

#include <stdbool.h>

int compare_ignoring_case(const char *a, const char *b); /* the result is as strcmp() gives it */
bool equal_ignoring_case(const char *a, const char *b);
bool starts_ignoring_case(const char *text, const char *prefix);

#endif
