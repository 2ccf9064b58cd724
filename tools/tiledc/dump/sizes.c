/* The end of --dump, about the file as a whole: its worlds, and where its bytes go. */
#include "dump/summary.h"
#include "support/array.h"
#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/printable.h"

#include "format/records.h"
#include "shared.h"
#include "tiledc/draw.h"

#include <inttypes.h>
#include <string.h>

typedef struct share {
    const char *tag, *name;
    uint64_t bytes;
    uint32_t records;
} share;

static const char *section_name(const char *tag) {
#define SECTION_ROW(name, tag, record) {tag, #name},
    static const struct { const char *tag, *name; } sections[] = {TL_SECTIONS(SECTION_ROW)};
    for (size_t i = 0; i < LENGTH(sections); i++)
        if (!strcmp(sections[i].tag, tag))
            return sections[i].name;
    return "unknown";
}

static int compare_shares(const void *first, const void *second) {
    const share *a = first, *b = second;
    return a->bytes != b->bytes ? COMPARE(b->bytes, a->bytes) : strcmp(a->tag, b->tag);
}

static void print_worlds(const tl_file *file, FILE *stream) {
    for (uint32_t i = 0; i < tl_world_count(file); i++) {
        const tl_world world = tl_world_get(file, i + 1);
        fprintf(stream, "world \"%s\": %u map%s\n", printable(world.name), world.map_count,
                world.map_count == 1 ? "" : "s");
        for (uint32_t j = 0; j < world.map_count; j++) {
            if (ferror(stream))
                abandon();
            const tl_map map = tl_world_map_at(&world, j);
            fprintf(stream, "  \"%s\" at %.0f,%.0f\n", printable(map.name), map.world_position.x,
                    map.world_position.y);
        }
        fputc('\n', stream);
    }
}

static void print_totals(const tl_file *file, const tl_header_record *header, FILE *stream) {
    const uint32_t first_page = tl_page_count(tl_base_of(file));
    uint64_t pixels = 0;
    for (uint32_t i = first_page; i < tl_page_count(file); i++) {
        const tl_page page = tl_page_at(file, i);
        pixels += (uint64_t)page.width * (uint64_t)page.height;
    }
    fprintf(stream, "file: %u bytes, format %u, checksum %08x%08x\n", header->file_size,
            header->version, header->checksum[1], header->checksum[0]);
    fprintf(stream, "  maps: %u\n", tl_map_count(file));
    fprintf(stream, "  texture pages: %u, %" PRIu64 " bytes unpacked\n",
            tl_page_count(file) - first_page, 4 * pixels);
    for (uint32_t i = 0; tl_companion_at(file, i); i++)
        fprintf(stream, "  companion: \"%s\"\n", printable(tl_companion_at(file, i)));
    for (uint32_t i = 0; i < tl_i_record_count(file, tl_i_section_borrowed_sheets); i++) {
        const tl_borrowed_sheet_record *sheet = TL_RECORD(file, borrowed_sheets, i);
        const tl_i_sheet_name name = tl_i_name_of_sheet(file, &sheet->label);
        fprintf(stream, "  from the base: \"%s\" (%s)%s\n", printable(name.owner),
                *name.path ? printable(name.path) : "embedded",
                sheet->flags & TL_BORROWED_REQUIRED ? "" : ", not shown");
    }
}

void dump_sizes(const tl_file *file, const void *bytes, FILE *stream) {
    const tl_header_record *header = bytes;
    const tl_section_record *sections = (const tl_section_record *)(header + 1);
    ARRAY(share) shares = {0};
    uint64_t rest = header->file_size;
    for (uint32_t i = 0; i < header->section_count; i++) {
        const char *tag = copy_text(sections[i].tag, sizeof sections[i].tag);
        const uint64_t size = (uint64_t)sections[i].count * sections[i].stride;
        if (size)
            ARRAY_ADD(shares, (share){printable(tag), section_name(tag), size, sections[i].count});
        rest -= size < rest ? size : rest;
    }
    ARRAY_ADD(shares, (share){"", "header, padding", rest, header->section_count});
    ARRAY_SORT(shares, compare_shares);

    print_worlds(file, stream);
    print_totals(file, header, stream);
    fprintf(stream, "  %-24s %10s %10s %6s\n", "section", "records", "bytes", "share");
    for (const share *row = shares.items; row < shares.items + shares.count; row++)
        fprintf(stream, "  %-4s %-19s %10u %10" PRIu64 " %5.1f%%\n", row->tag, row->name,
                row->records, row->bytes, 100.0 * (double)row->bytes / header->file_size);
}
