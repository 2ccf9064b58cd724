/* Levels that are cut short or altered, and memory that runs out. */
#include "support/exercise.h"
#include "support/ledger.h"
#include "support/testing.h"

#include "format/records.h"

#include <string.h>

static uint8_t *compiled(const char *source, size_t *size) {
    assert_int_equal(run("tiledc \"$ROOT/tests/fuzz/sources/%s\" -o level.bin", source).status, 0);
    return (uint8_t *)get_bytes("level.bin", size);
}

/* A base, and then a file that borrows some of its tiles and stores others. Both have companions.
 */
static uint8_t *compiled_pair(const char *base_arguments, size_t *size) {
    assert_int_equal(
        run("cp -R \"$ROOT/tests/fuzz/sources/.\" . && "
            "tiledc %s --companion _n -o base.bin && "
            "tiledc map.tmx --base base.bin -o over.bin && cat base.bin over.bin >both",
            base_arguments)
            .status,
        0);
    return (uint8_t *)get_bytes("both", size);
}

static void a_level_cut_at_any_length_is_refused(void **state) {
    (void)state;
    size_t size;
    uint8_t *bytes = compiled("all.world", &size);
    for (size_t length = 0; length < size; length++) {
        tl_error error;
        assert_null(
            tl_file_open(&(tl_file_desc){.bytes = bytes, .size = length, .copy = true}, &error));
        assert_int_equal(error.status, TL_ERROR_CUT_SHORT);
    }
    /* Nor does it help if the header agrees. */
    for (uint32_t length = sizeof(tl_header_record); length < size; length++) {
        memcpy(bytes + offsetof(tl_header_record, file_size), &length, sizeof length);
        assert_false(exercise_bytes(bytes, length, NULL));
    }
}

static bool passes_verifying(const uint8_t *bytes, size_t size) {
    tl_file *file = tl_file_open(&(tl_file_desc){.bytes = bytes, .size = size}, NULL);
    const bool passes = tl_file_verify(file, NULL);
    tl_file_close(file);
    return passes;
}

static void no_altered_byte_breaks_a_call(void **state) {
    (void)state;
    static const char *const sources[] = {"map.tmx", "hexes.tmx", "diamonds.tmj"};
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        size_t size, opened = 0;
        uint8_t *bytes = compiled(sources[i], &size);
        assert_true(passes_verifying(bytes, size));
        for (size_t at = 0; at < size; at++) {
            const uint8_t original = bytes[at];
            bytes[at] ^= (uint8_t)(1 + random_below(&seed, 255));
            opened += exercise_bytes(bytes, size, NULL);
            assert_false(passes_verifying(bytes, size));
            bytes[at] = original;
        }
        assert_in_range(opened, size * 3 / 4, size - sizeof TL_FORMAT_MAGIC);
    }
}

static void no_altered_byte_of_a_base_or_a_file_over_it_breaks_a_call(void **state) {
    (void)state;
    static const char *const bases[] = {"hexes.tmx --strip-unused", "map.tmx"};
    uint64_t seed = 2;
    for (size_t i = 0; i < sizeof bases / sizeof *bases; i++) {
        size_t size, opened = 0;
        uint8_t *bytes = compiled_pair(bases[i], &size);
        assert_true(exercise_bytes(bytes, size, NULL));
        for (size_t at = random_below(&seed, 3); at < size; at += 3) {
            const uint8_t original = bytes[at];
            bytes[at] ^= (uint8_t)(1 + random_below(&seed, 255));
            opened += exercise_bytes(bytes, size, NULL);
            bytes[at] = original;
        }
        assert_in_range(opened, size / 4, size / 3);
    }
}

static void a_tileset_has_no_more_tiles_than_there_are_gids(void **state) {
    (void)state;
    size_t size;
    uint8_t *bytes = compiled("map.tmx", &size);
    const tl_section_record *section = (const void *)(bytes + sizeof(tl_header_record));
    while (memcmp(section->tag, "TSET", 4) != 0)
        section++;
    for (size_t i = 0; i < section->count; i++)
        ((tl_tileset_record *)(bytes + section->offset + i * section->stride))->sheet_count =
            UINT32_MAX;
    tl_file *file = tl_file_open(&(tl_file_desc){.bytes = bytes, .size = size}, NULL);
    tl_level *level = tl_level_open(file, NULL, NULL);
    assert_int_equal(tl_tileset_get(level, 1).tile_count, TL_GID_MASK);
    assert_int_equal(tl_tile_at(level, 1, TL_GID_MASK - 1).tileset, 1);
    assert_int_equal(tl_tile_at(level, 1, TL_GID_MASK).tileset, 0);
    tl_close(level);
    tl_file_close(file);
}

static void fail_each_allocation(const uint8_t *bytes, size_t size) {
    size_t failing_call = 0;
    for (bool reached = true; reached;) {
        ledger account;
        const tl_allocator allocator = ledger_allocator(&account);
        account.fail_at = ++failing_call;
        exercise_bytes(bytes, size, &allocator);
        assert_int_equal(account.bytes, 0);
        reached = account.requests >= failing_call;
    }
    assert_true(failing_call > 20);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    size_t size;
    const uint8_t *bytes = compiled("all.world", &size);
    fail_each_allocation(bytes, size);
    bytes = compiled_pair("hexes.tmx", &size);
    fail_each_allocation(bytes, size);
}

static void reading_allocates_nothing(void **state) {
    (void)state;
    ledger account;
    tl_file_desc desc = {.allocator = ledger_allocator(&account)};
    desc.bytes = compiled("map.tmx", &desc.size);
    tl_file *file = tl_file_open(&desc, NULL);
    tl_level *level = tl_level_open(file, NULL, NULL);
    exercise_reading(level);
    assert_int_equal(account.requests, 2);
    tl_close(level);
    tl_file_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_cut_at_any_length_is_refused),
        cmocka_unit_test(no_altered_byte_breaks_a_call),
        cmocka_unit_test(no_altered_byte_of_a_base_or_a_file_over_it_breaks_a_call),
        cmocka_unit_test(a_tileset_has_no_more_tiles_than_there_are_gids),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(reading_allocates_nothing),
    };
    return cmocka_run_group_tests_name("damage", tests, NULL, NULL);
}
