/* A streaming JSON writer. It keeps only the depth, and whether the next item needs a comma. */
#include "dump/json_writer.h"

#include "dump/spelling.h"
#include "support/diagnostics.h"
#include "support/printable.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

static void write_string(FILE *stream, const char *text) {
    json_t *string = json_string(well_formed(text));
    if (!string)
        fail(NOWHERE, "out of memory");
    json_dumpf(string, stream, JSON_ENCODE_ANY | (printable(text) == text ? 0 : JSON_ENSURE_ASCII));
    json_decref(string);
}

static void new_line(const json_writer *out) {
    fprintf(out->stream, "\n%*s", (int)out->depth, "");
}

static void begin_item(json_writer *out, const char *key) {
    if (ferror(out->stream))
        abandon();
    if (out->has_key) {
        out->has_key = false;
        return;
    }
    if (out->has_items)
        fputs(out->line_depth ? ", " : ",", out->stream);
    if (out->depth && !out->line_depth)
        new_line(out);
    out->has_items = true;
    if (key)
        fprintf(out->stream, "\"%s\": ", key);
}

void put_key(json_writer *out, const char *text) {
    put_string(out, NULL, text);
    fputs(": ", out->stream);
    out->has_key = true;
}

void begin_value(json_writer *out, const char *key, char bracket) {
    begin_item(out, key);
    fputc(bracket, out->stream);
    out->depth++;
    out->has_items = false;
}

void begin_line(json_writer *out, const char *key, char bracket) {
    begin_value(out, key, bracket);
    if (!out->line_depth)
        out->line_depth = out->depth;
}

void end_value(json_writer *out, char bracket) {
    out->depth--;
    if (out->has_items && !out->line_depth)
        new_line(out);
    if (out->line_depth > out->depth)
        out->line_depth = 0;
    fputc(bracket, out->stream);
    out->has_items = true;
    if (!out->depth)
        fputc('\n', out->stream);
}

void put_string(json_writer *out, const char *key, const char *text) {
    begin_item(out, key);
    write_string(out->stream, text);
}

static void put_token(json_writer *out, const char *key, const char *token) {
    begin_item(out, key);
    fputs(token, out->stream);
}

void put_integer(json_writer *out, const char *key, int64_t number) {
    begin_item(out, key);
    fprintf(out->stream, "%" PRId64, number);
}

void put_bool(json_writer *out, const char *key, bool truth) {
    put_token(out, key, truth ? "true" : "false");
}

void put_double(json_writer *out, const char *key, double number) {
    put_token(out, key, spell_double(isfinite(number) ? number : 0).text);
}

void put_float(json_writer *out, const char *key, double number) {
    put_token(out, key, spell_float(isfinite(number) ? number : 0).text);
}

enum { MOST_DIGITS = 10 }; /* of a uint32_t */

/* Gives how many digits it wrote. */
static size_t write_decimal(char *text, uint32_t number) {
    size_t length = 1;
    for (uint32_t rest = number / 10; rest; rest /= 10)
        length++;
    for (size_t i = length; i-- > 0; number /= 10)
        text[i] = (char)('0' + number % 10);
    return length;
}

/* Cells are nearly all of a large dump, and a call to stdio for each would take most of its time.
 */
void put_row(json_writer *out, const uint32_t *numbers, size_t count) {
    begin_item(out, NULL);
    char text[1024];
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (length + 1 + MOST_DIGITS > sizeof text) {
            fwrite(text, 1, length, out->stream);
            length = 0;
        }
        if (i)
            text[length++] = ',';
        length += write_decimal(text + length, numbers[i]);
    }
    fwrite(text, 1, length, out->stream);
}
