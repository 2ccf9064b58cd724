/* Seeded maps for the tests of colliders. */
#ifndef TESTS_RANDOM_SOLIDS_H
#define TESTS_RANDOM_SOLIDS_H

#include "support/solids.h"

enum { GRIDS = 9, ODD_DIAMONDS = 3 };

extern const char *const grids[GRIDS]; /* attributes for solid_map() */

uint64_t first_seed(void); /* TILEDC_SEED, or 1 */

/* Variety 0 has whole cells only, 1 shapes within their tiles, and 2 anything. */
uint32_t random_gid(uint64_t *seed, int variety);
const char *random_map(uint64_t *seed, const char *grid, int variety, const char *properties);

tl_point random_point(uint64_t *seed, const tl_level *level); /* in or near such a map */
const char *random_object(uint64_t *seed, int id);

tl_box grown(tl_box box, double by);

#endif
