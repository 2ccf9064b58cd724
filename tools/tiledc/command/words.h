/* The words of an @FILE. */
#ifndef TILEDC_WORDS_H
#define TILEDC_WORDS_H

#include "support/array.h"

#include <stdbool.h>

/* Splits as a shell does, with its quotes, backslashes and # comments, but expands nothing. False
 * if a quote is left open. */
bool split_words(const char *text, text_array *words);

#endif
