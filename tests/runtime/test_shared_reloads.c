/* Levels that shared a file before tl_reload() share one copy of the new file after it. */
#include "support/testing.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { LEVEL_COUNT = 4 };

static atomic_long live_blocks;

static void *count_blocks(void *user, void *memory, size_t size) {
    (void)user;
    live_blocks += (size != 0) - (memory != NULL);
    if (size)
        return realloc(memory, size);
    free(memory);
    return NULL;
}

static void build(const char *output, int version) {
    put_text("map.tmx", text("<map orientation='orthogonal' width='1' height='1' tilewidth='8' "
                             "tileheight='8'><properties><property name='version' type='int' "
                             "value='%d'/></properties></map>",
                             version));
    assert_int_equal(run("tiledc map.tmx -o %s", output).status, 0);
}

static int version_of(const tl_level *level) {
    return tl_prop_int(tl_map_of(level).props, "version", -1);
}

static tl_file *open_levels(const char *name, tl_level **levels) {
    const tl_file_desc desc = {
        .path = scratch(name), .copy = true, .allocator = {count_blocks, NULL}};
    tl_file *file = tl_file_open(&desc, NULL);
    for (int i = 0; i < LEVEL_COUNT; i++)
        assert_non_null(levels[i] = tl_level_open(file, NULL, NULL));
    return file;
}

static void close_all(tl_file *file, tl_level **levels) {
    tl_file_close(file);
    for (int i = 0; i < LEVEL_COUNT; i++)
        tl_close(levels[i]);
    assert_int_equal(live_blocks, 0);
}

static void reload_to(tl_level *level, int version) {
    assert_int_equal(tl_reload(level, scratch("level.bin"), NULL), TL_RELOAD_DONE);
    assert_int_equal(version_of(level), version);
}

/* The last level misses most builds, and the first file stays open throughout. */
static void levels_share_each_build_and_keep_no_other(void **state) {
    (void)state;
    build("level.bin", 0);
    tl_level *levels[LEVEL_COUNT];
    tl_file *first = open_levels("level.bin", levels);
    long blocks_of_one_build = 0;
    for (int version = 1; version <= 9; version++) {
        build("level.bin", version);
        const bool last_joins = version % 3 == 0;
        for (int i = 0; i < (last_joins ? LEVEL_COUNT : LEVEL_COUNT - 1); i++) {
            reload_to(levels[i], version);
            assert_ptr_equal(tl_file_of(levels[i]), tl_file_of(levels[0]));
        }
        if (version == 1)
            blocks_of_one_build = live_blocks;
        if (last_joins)
            assert_int_equal(live_blocks, blocks_of_one_build);
    }
    close_all(first, levels);
}

static void a_copy_that_is_closed_or_out_of_date_is_not_shared(void **state) {
    (void)state;
    build("level.bin", 0);
    tl_level *levels[LEVEL_COUNT];
    tl_file *first = open_levels("level.bin", levels);
    build("level.bin", 1);
    reload_to(levels[0], 1);
    tl_close(levels[0]);
    levels[0] = NULL;
    reload_to(levels[1], 1);
    build("level.bin", 2);
    reload_to(levels[2], 2);
    assert_int_equal(version_of(levels[1]), 1);
    assert_int_equal(version_of(levels[3]), 0);
    close_all(first, levels);
}

static const char *paths[2];

/* Goes back and forth between two builds, so copies are opened and closed all the time. */
static void *reload_often(void *level) {
    for (int i = 1; i <= 500; i++)
        if (tl_reload(level, paths[i % 2], NULL) != TL_RELOAD_DONE || version_of(level) != i % 2)
            return NULL;
    return level;
}

static void *reload_once(void *level) {
    return tl_reload(level, paths[1], NULL) == TL_RELOAD_DONE ? level : NULL;
}

static void on_threads(void *(*work)(void *), tl_level **levels) {
    pthread_t threads[LEVEL_COUNT];
    for (int i = 0; i < LEVEL_COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, levels[i]), 0);
    for (int i = 0; i < LEVEL_COUNT; i++) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
}

static void threads_end_with_one_copy(void **state) {
    (void)state;
    build("0.bin", 0);
    build("1.bin", 1);
    paths[0] = scratch("0.bin");
    paths[1] = scratch("1.bin");
    tl_level *levels[LEVEL_COUNT];
    tl_file_close(open_levels("0.bin", levels));
    on_threads(reload_often, levels);
    on_threads(reload_once, levels);
    for (int i = 0; i < LEVEL_COUNT; i++)
        assert_ptr_equal(tl_file_of(levels[i]), tl_file_of(levels[0]));
    close_all(NULL, levels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_share_each_build_and_keep_no_other),
        cmocka_unit_test(a_copy_that_is_closed_or_out_of_date_is_not_shared),
        cmocka_unit_test(threads_end_with_one_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
