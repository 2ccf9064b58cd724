/* Reads LDtk's lists of tiles straight from their text, since they are most of a project's bytes
 * and jansson would allocate for every number. Each item holds only numbers and arrays of numbers:
 *
 *   {"px": [16, 0], "src": [96, 32], "f": 1, "t": 22, "d": [5, 1], "a": 1}
 */
#include "read/ldtk/parts.h"

#include <math.h>
#include <string.h>

enum { FLIP_X = 1, FLIP_Y = 2 }; /* the bits of "f" */

static _Noreturn void refuse(const tile_scanner *in) {
    fail(bulk_place(in->element, in->at), "%sthis is not part of a list of tiles",
         describe(&in->element->subject));
}

static bool take(tile_scanner *in, char wanted) {
    in->at = skip_space(in->at);
    if (*in->at != wanted)
        return false;
    in->at++;
    return true;
}

static void expect(tile_scanner *in, char wanted) {
    if (!take(in, wanted))
        refuse(in);
}

/* A number or an array of them, of which the first `count` are kept. */
static void scan_numbers(tile_scanner *in, double *numbers, size_t count) {
    bool is_array = take(in, '[');
    if (is_array && take(in, ']'))
        return;
    do {
        double number;
        const char *end = scan_number(in->at = skip_space(in->at), &number);
        if (!end || (count && fabs(number) > LDTK_SIZE_LIMIT))
            refuse(in);
        in->at = end;
        if (count) {
            *numbers++ = number;
            count--;
        }
    } while (is_array && take(in, ','));
    if (is_array)
        expect(in, ']');
}

listed_tile next_listed_tile(tile_scanner *in) {
    listed_tile result = {.alpha = 1};
    double flips = 0;
    const struct {
        const char *key;
        double *numbers;
        size_t count;
    } fields[] = {{"px", result.at, 2},
                  {"src", result.crop, 2},
                  {"f", &flips, 1},
                  {"a", &result.alpha, 1},
                  {NULL, NULL, 0}};
    expect(in, '{');
    do {
        expect(in, '"');
        size_t length = 0, i = 0;
        while (in->at[length] && in->at[length] != '"')
            length++;
        while (fields[i].key &&
               (strncmp(fields[i].key, in->at, length) != 0 || fields[i].key[length]))
            i++;
        in->at += length;
        expect(in, '"');
        expect(in, ':');
        scan_numbers(in, fields[i].numbers, fields[i].count);
    } while (take(in, ','));
    expect(in, '}');
    if (!take(in, ',')) {
        expect(in, ']');
        in->at = NULL;
    }
    result.flipped[AXIS_X] = ((int)flips & FLIP_X) != 0;
    result.flipped[AXIS_Y] = ((int)flips & FLIP_Y) != 0;
    return result;
}
