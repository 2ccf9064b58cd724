/* Digests are xxHash's. Adding to one hashes it together with the digest of what is added. */
#include "support/digest.h"

#include <string.h>
#include <xxhash.h>

digest digest_of(const void *bytes, size_t size) {
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (digest){hash.low64, hash.high64};
}

void digest_add(digest *sum, const void *bytes, size_t size) {
    const digest both[] = {*sum, digest_of(bytes, size)};
    *sum = digest_of(both, sizeof both);
}

void digest_add_text(digest *sum, const char *text) {
    digest_add(sum, text, text ? strlen(text) : 0);
}

void digest_add_number(digest *sum, uint64_t number) {
    digest_add(sum, &number, sizeof number);
}
