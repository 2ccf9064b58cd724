/* Keeps the bulk of a JSON file away from jansson.
 *
 * A few members make up nearly all of a large file: cells, objects and LDtk's tiles. Each is cut
 * out before jansson builds its tree, and a stand-in that holds the cut's index takes its place:
 *
 *   {"name": "ground", "data": [1, 2, 3]}   ->   {"name": "ground", "<DEL>data": 0}
 *
 * Cells and tiles then go straight to their own decoders. Objects go to jansson one at a time,
 * which for 50,000 of them makes the compile 1.6 times as fast, in a third of the memory.
 */
#ifndef TILEDC_JSON_CUTS_H
#define TILEDC_JSON_CUTS_H

#include "read/syntax/tree.h"

typedef struct json_cut {
    const char *value, *end; /* in the file, with its brackets or quotes */
    size_t resumes_at;       /* where the text after it lies in the remainder */
    bool taken;
} json_cut;

typedef ARRAY(json_cut) json_cut_array; /* in the file's order */

/* Gives the remainder: the file's text with stand-ins. Also fails if the file nests too deeply. */
buffer cut_json(const tree *file, json_cut_array *cuts);

const char *stand_in_key(const char *key); /* NULL if members of that name are never cut */

/* The place in the file of an offset in the remainder. */
const char *position_in_file(const tree *file, const json_cut_array *cuts, size_t offset);

#endif
