/* The plain values of a save, as save_reader.c reads them, and its sheets and tiles. */
#include "save_writer.h"

#include <string.h>

void tl_i_write_bytes_at(tl_i_save_writer *out, uint64_t at, const void *bytes, size_t size) {
    if (out->bytes && at + size <= out->capacity)
        memcpy(out->bytes + at, bytes, size);
}

static void save_bytes(tl_i_save_writer *out, const void *bytes, size_t size) {
    tl_i_write_bytes_at(out, out->size, bytes, size);
    out->size += size;
}

/* LEB128: seven bits a byte, with the top bit set on all but the last. */
void tl_i_write_number(tl_i_save_writer *out, uint32_t number) {
    do {
        if (out->size < out->capacity)
            out->bytes[out->size] = (uint8_t)(number > 127 ? number | 128 : number);
        out->size++;
        number >>= 7;
    } while (number);
}

/* Zigzag: 0, -1, 1, -2 become 0, 1, 2, 3. */
void tl_i_write_signed(tl_i_save_writer *out, int32_t number) {
    tl_i_write_number(out, number < 0 ? ~((uint32_t)number << 1) : (uint32_t)number << 1);
}

void tl_i_write_text(tl_i_save_writer *out, const char *text) {
    save_bytes(out, text, strlen(text) + 1);
}

static void end_save_section(tl_i_save_writer *out) {
    const uint32_t length = (uint32_t)(out->size - out->section);
    if (out->section)
        tl_i_write_bytes_at(out, out->section - sizeof length, &length, sizeof length);
}

void tl_i_begin_save_section(tl_i_save_writer *out, int tag) {
    end_save_section(out);
    tl_i_write_number(out, (uint32_t)tag);
    out->size += sizeof(uint32_t);
    out->section = out->size;
}

size_t tl_i_finish_save(tl_i_save_writer *out) {
    end_save_section(out);
    if (out->size > UINT32_MAX)
        return 0;
    if (out->size <= out->capacity) {
        const uint64_t checksum = tl_i_save_checksum(out->bytes, (size_t)out->size);
        const uint32_t header[4] = {TL_I_SAVE_MAGIC, (uint32_t)out->size, (uint32_t)checksum,
                                    (uint32_t)(checksum >> 32)};
        tl_i_write_bytes_at(out, 0, header, sizeof header);
    }
    return (size_t)out->size;
}

/* Zeros at the end are left out. */
void tl_i_write_sheet(tl_i_save_writer *out, tl_i_sheet sheet) {
    uint32_t words[TL_I_SHEET_WORDS], count = TL_I_SHEET_WORDS;
    memcpy(words, &sheet, sizeof words);
    while (count && !words[count - 1])
        count--;
    tl_i_write_number(out, count);
    for (uint32_t i = 0; i < count; i++)
        tl_i_write_number(out, words[i]);
}

static void save_file_tile(tl_i_save_writer *out, const tl_i_tile *tile) {
    const tl_i_file_tile described = tl_i_describe_file_tile(out->level, tile);
    tl_i_write_number(out, described.id);
    tl_i_write_text(out, described.path);
    tl_i_write_sheet(out, described.sheet);
    tl_i_write_number(out, described.animation != NULL);
    if (described.animation)
        tl_i_write_text(out, described.animation);
}

uint32_t tl_i_tile_source(const tl_i_tile *tile, uint32_t gid) {
    const uint32_t tileset = tile->tileset >= TL_OVER_BASE_ZONE ? 0 : tile->tileset;
    return tileset << TL_I_GID_FLAG_BITS | gid >> TL_I_GID_FLAG_SHIFT;
}

void tl_i_write_tile(tl_i_save_writer *out, const tl_i_tile *tile) {
    if (tile->tileset >= TL_OVER_BASE_ZONE)
        save_file_tile(out, tile);
    else
        tl_i_write_number(out, tile->id);
}
