/* The limits that keep a dump of any file finite. */
#include "dump/bounds.h"

#include "support/diagnostics.h"

/* The first two lie past what the compiler's default limits let it write. */
enum { MAX_DUMP_DEPTH = 2048, MAX_MEMBERS = 1 << 23, MAX_DUMP_TILES = 1 << 24 };

void check_depth(unsigned depth) {
    if (depth > MAX_DUMP_DEPTH)
        fail(NOWHERE, "the level's groups or properties nest too deeply to dump");
}

static void count_members(tl_props members, unsigned depth, uint64_t *total) {
    check_depth(depth);
    *total += members.count;
    if (*total > MAX_MEMBERS)
        fail(NOWHERE, "one of the level's properties has too many members to dump");
    for (uint32_t i = 0; i < members.count; i++)
        count_members(tl_prop_at(members, i).members, depth + 1, total);
}

void check_members(tl_props members) {
    uint64_t total = 0;
    count_members(members, 0, &total);
}

void check_tiles(const tl_tileset *set) {
    if (set->tile_count > MAX_DUMP_TILES)
        fail(NOWHERE, "tileset \"%s\": %u tiles are too many to dump", set->name, set->tile_count);
}
