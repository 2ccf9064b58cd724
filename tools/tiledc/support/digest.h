/* A 128-bit hash (XXH3), long enough to stand for the bytes that it was made from. */
#ifndef TILEDC_DIGEST_H
#define TILEDC_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct digest {
    uint64_t low, high;
} digest;

digest digest_of(const void *bytes, size_t size);

/* These make `sum` stand for one more thing. Their order counts. A zeroed digest is a start. */
void digest_add(digest *sum, const void *bytes, size_t size);
void digest_add_text(digest *sum, const char *text); /* NULL counts as "" */
void digest_add_number(digest *sum, uint64_t number);

static inline bool digests_equal(digest a, digest b) {
    return a.low == b.low && a.high == b.high;
}

#endif
