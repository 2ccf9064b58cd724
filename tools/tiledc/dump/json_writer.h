/* Writes JSON as it goes, so that a dump of any size needs no memory to speak of. jansson encodes
 * the strings. A `key` is a word of ours that needs no escapes, or else NULL: for the outermost
 * value, an item of an array, or after put_key(). */
#ifndef TILEDC_JSON_WRITER_H
#define TILEDC_JSON_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct json_writer {
    FILE *stream;
    unsigned depth;
    unsigned line_depth; /* if set, whatever is so deep or deeper stays on one line */
    bool has_items, has_key;
} json_writer;

/* `bracket` is '{' or '['. begin_line() keeps the whole value on one line. */
void begin_value(json_writer *out, const char *key, char bracket);
void begin_line(json_writer *out, const char *key, char bracket);
void end_value(json_writer *out, char bracket);

void put_key(json_writer *out, const char *text); /* for the next value */
void put_string(json_writer *out, const char *key, const char *text);
void put_integer(json_writer *out, const char *key, int64_t number);
void put_bool(json_writer *out, const char *key, bool truth);

/* JSON has no infinity and no NaN: those become 0. */
void put_double(json_writer *out, const char *key, double number);
void put_float(json_writer *out, const char *key, double number); /* one stored in 32 bits */

/* Adds these items to an array, as one line. */
void put_row(json_writer *out, const uint32_t *numbers, size_t count);

#endif
