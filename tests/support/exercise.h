/* Makes every kind of call on a level, however damaged, and aborts if a promise of the headers is
 * broken. Fuzzers and robustness tests share it; the sanitizers do the rest of the checking. */
#ifndef TESTS_EXERCISE_H
#define TESTS_EXERCISE_H

#include "tiledc/level.h"

/* Each gives a hash of the answers. */
uint64_t exercise_reading(const tl_level *level); /* level.h and draw.h; safe on any thread */
uint64_t exercise_playing(tl_level *level);       /* edit.h, collide.h, path.h and terrain.h */

/* objects.h, by a script of any bytes, or of so many random ones. exercise_playing() runs one. */
uint64_t exercise_objects(tl_level *level, const uint8_t *bytes, size_t size);
uint64_t exercise_some_objects(tl_level *level, uint64_t seed, size_t size);

/* All that, and gl.h, on the first few maps of a file. False if the bytes do not open. If they
 * are two files, one after the other, the second is opened over the first. */
bool exercise_bytes(const void *bytes, size_t size, const tl_allocator *allocator);

/* For the source files. */
void exercise_note(uint64_t *hash, const void *bytes, size_t size);
void exercise_require(bool promise, const char *what);
#define NOTE(value) exercise_note(hash, &(double){(double)(value)}, sizeof(double))
#define REQUIRE(promise) exercise_require(promise, #promise)

#endif
