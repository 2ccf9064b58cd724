/* What every test uses. Tests run from the project's root. Text that these calls return lasts until
 * the program ends. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tiledc/level.h"

/* printf into fresh memory. */
const char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A path in this program's scratch folder, which is removed at exit. */
const char *scratch(const char *name);

/* These take names in the scratch folder. Writing makes the folders on the way. */
void put_bytes(const char *name, const void *bytes, size_t size);
void put_text(const char *name, const char *contents);
void put_png(const char *name, int width, int height, const uint8_t *rgba);
const char *get_bytes(const char *name, size_t *size); /* NULL if absent; `size` may be NULL */
const uint8_t *get_png(const char *name, int *width, int *height);

/* A sheet of solid tiles: the one with a given id has the colour sheet_color(id). */
void put_sheet(const char *name, int tile_width, int tile_height, int columns, int rows);
tl_color sheet_color(uint32_t id);

typedef struct outcome {
    int status; /* the exit status, or 128 plus the signal */
    const char *out, *err;
} outcome;

/* Runs a shell command in the scratch folder, with the build folder first on PATH and the project's
 * root in $ROOT. */
outcome run(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs tiledc on these arguments, which must succeed, and opens the result. */
tl_level *compile(const char *arguments);

/* Compiles a map given as text. */
tl_level *compile_text(const char *map);

/* Seeded: the same numbers on every platform. */
uint32_t random_below(uint64_t *state, uint32_t limit);
double random_between(uint64_t *state, double low, double high);

void check_contains(const char *whole, const char *part, const char *file, int line);
void check_near(double got, double wanted, double slack, const char *file, int line);
#define assert_contains(whole, part) check_contains(whole, part, __FILE__, __LINE__)
#define assert_near(got, wanted, slack) check_near(got, wanted, slack, __FILE__, __LINE__)

#endif
