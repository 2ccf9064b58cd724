/* Any bytes as a script of calls that change and find the objects of the frozen level. What they
 * leave must save, load into another level, and save again as the same bytes. */
#include "fuzz/fuzz.h"
#include "support/exercise.h"

#include "tiledc/edit.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    enum { LONGEST_SCRIPT = 2048 };
    static tl_file *file;
    if (!file)
        file = tl_file_open(&(tl_file_desc){.path = "tests/frozen/version-1.bin"}, NULL);
    tl_level *level = tl_level_open(file, "map", NULL), *other = tl_level_open(file, "map", NULL);
    REQUIRE(level && other);
    exercise_objects(level, bytes, size < LONGEST_SCRIPT ? size : LONGEST_SCRIPT);
    const size_t length = tl_save_edits(level, NULL, 0);
    uint8_t *saves = malloc(2 * length);
    REQUIRE(saves && tl_save_edits(level, saves, length) == length);
    REQUIRE(tl_load_edits(other, saves, length, NULL, NULL));
    REQUIRE(tl_save_edits(other, saves + length, length) == length);
    REQUIRE(saves && memcmp(saves, saves + length, length) == 0);
    REQUIRE(tl_all_objects(level).count == tl_all_objects(other).count);
    exercise_playing(other);
    free(saves);
    tl_close(other);
    tl_close(level);
    return 0;
}
