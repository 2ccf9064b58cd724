/* Any bytes as a level file, or as a base and a file over it, through every module of the runtime.
 */
#include "fuzz/fuzz.h"
#include "support/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    exercise_bytes(bytes, size, NULL);
    return 0;
}
