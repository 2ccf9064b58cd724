/* Which sprites share a block in a file of many maps. */
#include "support/mods.h"

#include "shared.h"

#include <xxhash.h>

enum { MAPS = 40, SHEETS = 4, SHEET_TILES = 64, CELLS = 24 };

/* Tiles that are scattered over the sheets, so that neighbours seldom share a map. */
static void put_random_map(int number, uint64_t seed) {
    const char *tilesets = "", *gids = "";
    for (int i = 0; i < SHEETS; i++)
        tilesets = text("%s<tileset firstgid='%d' name='%d' tilewidth='32' tileheight='32'>"
                        "<image source='%d.png'/></tileset>",
                        tilesets, 1 + i * SHEET_TILES, i, i);
    const uint32_t first_gid = 1 + (uint32_t)number % SHEETS * SHEET_TILES;
    for (int i = 0; i < CELLS; i++)
        gids = text("%s%s%u", gids, i ? "," : "", first_gid + random_below(&seed, SHEET_TILES));
    put_text(text("%02d.tmx", number),
             text("<map version='1.10' orientation='orthogonal' width='%d' height='1' "
                  "tilewidth='32' tileheight='32'>%s<layer width='%d' height='1'>"
                  "<data encoding='csv'>%s</data></layer></map>",
                  CELLS, tilesets, CELLS, gids));
}

static int put_game(void **state) {
    (void)state;
    for (int i = 0; i < SHEETS; i++)
        put_themed_sheet(text("%d.png", i), 32, 32, i);
    for (int i = 0; i < MAPS; i++)
        put_random_map(i, (uint64_t)i + 1);
    return 0;
}

static uint64_t used_pixels(const tl_level *level) {
    uint64_t pixels = 0;
    uint32_t first, count;
    for (uint32_t run = 0; (count = tl_used_blocks(level, run, &first)) != 0; run++) {
        for (uint32_t i = first; i < first + count; i++) {
            const tl_block block = tl_block_at(tl_file_of(level), i);
            pixels += (uint64_t)block.width * (uint64_t)block.height;
        }
    }
    return pixels;
}

static void a_map_loads_little_that_it_does_not_show(void **state) {
    (void)state;
    tl_level *pack = compile("*.tmx");
    for (int i = 0; i < MAPS; i += 5) {
        const char *name = text("%02d.tmx", i);
        tl_level *alone = compile(name), *packed = tl_level_open(tl_file_of(pack), name, NULL);
        assert_int_equal(hash_of_picture(packed, NULL), hash_of_picture(alone, NULL));
        assert_true(used_pixels(packed) <= used_pixels(alone) * 3 / 2);
        tl_close(packed);
        tl_close(alone);
    }
    tl_close(pack);
}

static uint64_t hash_of_block(const tl_file *file, uint32_t index) {
    const tl_span bytes = TL_RECORD(file, blocks, index)->bytes;
    return XXH3_64bits(TL_RECORD(file, pixels, bytes.first), bytes.count);
}

static void a_saved_map_leaves_the_blocks_of_other_sheets_alone(void **state) {
    (void)state;
    tl_level *before = compile("*.tmx");
    put_random_map(1, 99);
    tl_level *after = compile("*.tmx");
    const tl_file *old = tl_file_of(before), *new = tl_file_of(after);
    uint32_t changed_sprites = 0;
    for (uint32_t i = 0; i < tl_block_count(new); i++) {
        bool is_known = false;
        for (uint32_t j = 0; j < tl_block_count(old); j++)
            is_known |= hash_of_block(new, i) == hash_of_block(old, j);
        changed_sprites += is_known ? 0 : TL_RECORD(new, blocks, i)->count;
    }
    assert_in_range(changed_sprites, 1, SHEET_TILES);
    tl_close(after);
    tl_close(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_loads_little_that_it_does_not_show),
        cmocka_unit_test(a_saved_map_leaves_the_blocks_of_other_sheets_alone),
    };
    return cmocka_run_group_tests_name("a pack's blocks", tests, put_game, NULL);
}
