/* Makes mingw-w64 deprecate the functions for which Visual Studio gives warning C4996, which a new
 * project there takes as an error. */
#define __MINGW_MSVC_COMPAT_WARNINGS
#include <math.h>
#include <string.h>

/* mingw-w64 deprecates these too, but by default Visual Studio does not. */
#define hypot __builtin_hypot
#define memcpy __builtin_memcpy
#define memmove __builtin_memmove
