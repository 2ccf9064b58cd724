/* Checks of the runtime's own invariants. They exist only where TL_ASSERTIONS is defined, as it is
 * in the sanitized, fuzzing and coverage builds, since a game's runtime never prints or exits.
 * Assert only what holds for any bytes and any arguments: bad input is an error, not a bug. */
#ifndef TL_LEVEL_ASSERTIONS_H
#define TL_LEVEL_ASSERTIONS_H

#ifdef TL_ASSERTIONS
#include <assert.h>
#define TL_I_ASSERT(condition) assert(condition)
#else
#define TL_I_ASSERT(condition) ((void)(0 && (condition))) /* compiled, but never run */
#endif

#endif
