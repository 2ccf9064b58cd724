/* Writes the worlds, and tells each map which is its first. */
#include "write/output.h"

#include "support/memory.h"

static tl_span write_members(output *out, const world_layout *from) {
    tl_world_member_record *records = allocate(from->members.count, sizeof *records);
    for (size_t i = 0; i < from->members.count; i++) {
        const world_member *member = &from->members.items[i];
        records[i] = (tl_world_member_record){member->map, member->x, member->y};
    }
    return OUTPUT_ADD(out, world_members, records, from->members.count);
}

void write_worlds(output *out) {
    const document *doc = out->doc;
    uint32_t *first_worlds = allocate(doc->maps.count, sizeof *first_worlds);
    for (uint32_t i = 0; i < doc->worlds.count; i++) {
        const world_layout *from = &doc->worlds.items[i];
        tl_world_record record = {.name = output_string(out, from->name)};
        record.members = write_members(out, from);
        OUTPUT_ADD(out, worlds, &record, 1);
        for (size_t j = 0; j < from->members.count; j++) {
            uint32_t *first = &first_worlds[from->members.items[j].map];
            if (!*first)
                *first = i + 1;
        }
    }
    OUTPUT_ADD(out, first_worlds, first_worlds, doc->maps.count);
}
