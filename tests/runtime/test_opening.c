/* Opening files: the ways in, the errors, and the format's rules for growing. */
#include "support/testing.h"

#include "format/records.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const uint8_t *sample;
static size_t sample_size;

static int compile_sample(void **state) {
    (void)state;
    const int status = run("tiledc \"$ROOT/samples/level/level.tmx\" -o sample.bin").status;
    sample = (const uint8_t *)get_bytes("sample.bin", &sample_size);
    return status;
}

static tl_error error_of(const void *bytes, size_t size) {
    tl_error error = {0};
    put_bytes("bad.bin", bytes, size);
    assert_null(tl_open(scratch("bad.bin"), &error));
    tl_error again = {0};
    assert_null(tl_file_open(&(tl_file_desc){.bytes = bytes, .size = size, .copy = true}, &again));
    assert_string_equal(error.message, again.message);
    return error;
}

static void an_error_says_what_is_wrong_with_the_file(void **state) {
    (void)state;
    assert_int_equal(error_of("", 0).status, TL_ERROR_CUT_SHORT);
    assert_contains(error_of(sample, sample_size - 1).message, "cut short");
    assert_int_equal(error_of("<map/>", 6).status, TL_ERROR_FOREIGN);
    assert_contains(error_of("\x89PNG\r\n\x1a\n", 8).message, "not a level");
    tl_header_record header;
    memcpy(&header, sample, sizeof header);
    header.version++;
    assert_int_equal(error_of(&header, sizeof header).status, TL_ERROR_NEWER);
    assert_contains(error_of(&header, sizeof header).message, "newer format version");

    tl_error error;
    assert_null(tl_open(scratch("absent.bin"), &error));
    assert_int_equal(error.status, TL_ERROR_IO);
    assert_contains(error.message, "absent.bin");
    assert_null(tl_open(scratch(""), &error));
    assert_contains(error.message, "not a regular file");
    assert_null(tl_open(scratch("absent.bin"), NULL));
}

static void the_callers_memory_is_used_in_place(void **state) {
    (void)state;
    uint8_t *bytes = malloc(sample_size + 4);
    assert_non_null(bytes);
    tl_error error;
    tl_file_desc desc = {.bytes = memcpy(bytes + 4, sample, sample_size), .size = sample_size};
    tl_file *file = tl_file_open(&desc, &error);
    assert_null(tl_level_open(file, "other", &error));
    assert_int_equal(error.status, TL_ERROR_NOT_FOUND);
    tl_level *level = tl_level_open(file, "level", &error);
    assert_in_range((uintptr_t)tl_map_of(level).name, (uintptr_t)bytes,
                    (uintptr_t)bytes + sample_size);
    tl_close(level);
    tl_file_close(file);

    desc.bytes = memcpy(bytes + 1, sample, sample_size);
    assert_null(tl_level_open(tl_file_open(&desc, &error), NULL, &error));
    assert_int_equal(error.status, TL_ERROR_ARGUMENT);
    desc.copy = true;
    file = tl_file_open(&desc, &error);
    free(bytes);
    assert_string_equal(tl_map_at(file, 0).name, "level.tmx");
    tl_file_close(file);
}

/* Writes the sample again as another release might: with a section of its own, and with every
 * record `growth` bytes longer, except that those of `short_tag` end after `short_size` bytes. */
static void rewrite(uint16_t extra_flags, uint16_t growth, const char *short_tag,
                    uint16_t short_size) {
    uint8_t *bytes = malloc(sample_size * 4);
    assert_non_null(bytes);
    memset(bytes, 0xA5, sample_size * 4);
    tl_header_record *header = memcpy(bytes, sample, sizeof *header);
    tl_section_record *sections = (tl_section_record *)(header + 1);
    memcpy(sections, sample + sizeof *header, header->section_count * sizeof *sections);
    sections[header->section_count++] =
        (tl_section_record){{'N', 'E', 'X', 'T'}, extra_flags, 4, 0, 3};
    size_t size = sizeof *header + header->section_count * sizeof *sections;
    for (tl_section_record *section = sections; section < sections + header->section_count;
         section++) {
        const tl_section_record old = *section;
        if (old.stride > 4)
            section->stride = memcmp(old.tag, short_tag, 4) ? old.stride + growth : short_size;
        section->offset = (uint32_t)size;
        for (size_t i = 0; i < old.count; i++, size += section->stride)
            memcpy(bytes + size, sample + old.offset + i * old.stride,
                   old.stride < section->stride ? old.stride : section->stride);
        size = (size + 3) / 4 * 4;
    }
    header->file_size = (uint32_t)size;
    const uint64_t checksum = XXH3_64bits(bytes + 24, size - 24);
    memcpy(header->checksum, &checksum, sizeof checksum);
    put_bytes("other.bin", bytes, size);
    free(bytes);
}

static void a_later_file_opens_with_its_new_parts_skipped(void **state) {
    (void)state;
    rewrite(0, 12, "none", 0);
    static const char *const dumps[] = {"json", "colliders", "terrain"};
    for (size_t i = 0; i < sizeof dumps / sizeof *dumps; i++) {
        const outcome later = run("tiledc --dump=%s other.bin", dumps[i]);
        assert_int_equal(later.status, 0);
        assert_string_equal(later.out, run("tiledc --dump=%s sample.bin", dumps[i]).out);
    }
    assert_int_equal(run("tiledview other.bin --png a.png && tiledview sample.bin --png b.png && "
                         "cmp a.png b.png")
                         .status,
                     0);
}

static void an_earlier_file_reads_its_missing_fields_as_zero(void **state) {
    (void)state;
    rewrite(0, 0, "OBJS", offsetof(tl_object_record, y));
    tl_level *whole = tl_open(scratch("sample.bin"), NULL);
    tl_level *earlier = tl_open(scratch("other.bin"), NULL);
    const tl_object boss = tl_object_named(whole, "boss"), old = tl_object_named(earlier, "boss");
    assert_true(boss.x > 0 && boss.y > 0);
    assert_true(old.x == boss.x && old.y == 0);
    assert_int_equal(tl_prop_int(old.props, "hp", -1), tl_prop_int(boss.props, "hp", -2));
    tl_close(whole);
    tl_close(earlier);
}

static void an_unknown_required_section_is_refused_by_name(void **state) {
    (void)state;
    rewrite(TL_SECTION_REQUIRED, 0, "none", 0);
    tl_error error;
    assert_null(tl_open(scratch("other.bin"), &error));
    assert_int_equal(error.status, TL_ERROR_NEWER);
    assert_contains(error.message, "NEXT");
}

static void a_mapped_level_outlives_its_replacement(void **state) {
    (void)state;
    assert_int_equal(run("cp sample.bin live.bin").status, 0);
    tl_level *level = tl_open(scratch("live.bin"), NULL);
    put_text("tiny.tmx",
             "<map orientation='orthogonal' width='1' height='1' tilewidth='1' tileheight='1'/>");
    assert_int_equal(run("tiledc tiny.tmx -o live.bin").status, 0);
    assert_string_equal(tl_object_named(level, "boss").name, "boss");
    assert_int_not_equal(tl_gid_at(level, tl_layer_named(level, "ground"), 3, 3), 0);
    tl_close(level);
}

static void compile_pack(void) {
    for (int i = 1; i <= 2; i++)
        put_text(text("map%d.tmx", i), text("<map orientation='orthogonal' width='%d' height='1' "
                                            "tilewidth='1' tileheight='1'/>",
                                            i));
    assert_int_equal(run("tiledc map1.tmx map2.tmx -o pack.bin").status, 0);
}

static void a_level_keeps_its_file_alive(void **state) {
    (void)state;
    compile_pack();
    tl_level *first = tl_open(scratch("pack.bin"), NULL);
    tl_level *second = tl_level_open(tl_file_of(first), "map2", NULL);
    tl_close(first);
    assert_string_equal(tl_map_of(second).name, "map2.tmx");

    tl_level *third = tl_level_open(tl_file_of(second), "map1", NULL);
    assert_int_equal(run("tiledc map2.tmx -o pack.bin").status, 0);
    assert_int_equal(tl_reload(second, scratch("pack.bin"), NULL), TL_RELOAD_DONE);
    assert_int_equal(tl_map_count(tl_file_of(third)), 2);
    tl_close(third);

    tl_file *file = tl_file_open(&(tl_file_desc){.path = scratch("pack.bin")}, NULL);
    tl_level *last = tl_level_open(file, NULL, NULL);
    tl_file_close(file);
    tl_close(second);
    assert_int_equal(tl_map_of(last).width, 2);
    tl_close(last);
}

/* The xxHash library seals files of every size around XXH3's changes of method. */
static void the_checksum_is_xxh3(void **state) {
    (void)state;
    enum { SMALLEST = 24 + 129, LARGEST = 3200 };
    static uint32_t words[LARGEST / 4];
    uint64_t seed = 1;
    for (size_t i = 0; i < LARGEST / 4; i++)
        words[i] = random_below(&seed, UINT32_MAX);
    for (uint32_t size = SMALLEST; size <= LARGEST; size++) {
        tl_header_record header = {.version = TL_FORMAT_VERSION, .file_size = size};
        memcpy(header.magic, TL_FORMAT_MAGIC, sizeof header.magic);
        memcpy(words, &header, sizeof header);
        const uint64_t checksum = XXH3_64bits((uint8_t *)words + 24, size - 24);
        memcpy((uint8_t *)words + offsetof(tl_header_record, checksum), &checksum, sizeof checksum);
        tl_file *file = tl_file_open(&(tl_file_desc){.bytes = words, .size = size}, NULL);
        assert_true(tl_file_verify(file, NULL));
        tl_file_close(file);
    }
}

static void any_flipped_bit_is_found(void **state) {
    (void)state;
    compile_pack();
    size_t size;
    const char *whole = get_bytes("pack.bin", &size);
    uint8_t *bytes = malloc(size);
    assert_non_null(bytes);
    for (size_t bit = 0; bit < size * 8; bit++) {
        memcpy(bytes, whole, size);
        bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
        tl_file_desc desc = {.bytes = bytes, .size = size};
        tl_error error = {0};
        tl_file *file = tl_file_open(&desc, &error);
        assert_false(tl_file_verify(file, &error));
        assert_int_not_equal(error.status, TL_OK);
        tl_file_close(file);
        desc.copy = true;
        assert_null(tl_file_open(&desc, NULL));
    }
    free(bytes);
}

static void reloading_keeps_no_half_written_file(void **state) {
    (void)state;
    uint8_t *half = calloc(sample_size, 1);
    assert_non_null(half);
    put_bytes("live.bin", memcpy(half, sample, sample_size / 2), sample_size);
    compile_pack();
    tl_level *level = compile("map1.tmx");
    tl_error error;
    assert_int_equal(tl_reload(level, scratch("live.bin"), &error), TL_RELOAD_FAILED);
    assert_int_equal(error.status, TL_ERROR_DAMAGED);

    /* This level's game read the half-written bytes itself. */
    tl_file *file = tl_file_open(&(tl_file_desc){.bytes = half, .size = sample_size}, NULL);
    tl_level *early = tl_level_open(file, NULL, NULL);
    tl_file_close(file);
    put_bytes("live.bin", sample, sample_size);
    assert_int_equal(tl_reload(level, scratch("live.bin"), NULL), TL_RELOAD_DONE);
    assert_int_equal(tl_reload(early, scratch("live.bin"), NULL), TL_RELOAD_DONE);
    assert_int_equal(tl_reload(early, scratch("live.bin"), NULL), TL_RELOAD_UNCHANGED);
    tl_close(level);
    tl_close(early);
    free(half);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_says_what_is_wrong_with_the_file),
        cmocka_unit_test(the_callers_memory_is_used_in_place),
        cmocka_unit_test(a_later_file_opens_with_its_new_parts_skipped),
        cmocka_unit_test(an_earlier_file_reads_its_missing_fields_as_zero),
        cmocka_unit_test(an_unknown_required_section_is_refused_by_name),
        cmocka_unit_test(a_mapped_level_outlives_its_replacement),
        cmocka_unit_test(a_level_keeps_its_file_alive),
        cmocka_unit_test(the_checksum_is_xxh3),
        cmocka_unit_test(any_flipped_bit_is_found),
        cmocka_unit_test(reloading_keeps_no_half_written_file),
    };
    return cmocka_run_group_tests_name("opening", tests, compile_sample, NULL);
}
