/* The plain values of a save: LEB128 numbers, zigzag signed numbers, and texts that end in zero. */
#include "save_reader.h"

#include <string.h>

uint32_t tl_i_read_number(tl_i_save_reader *in) {
    enum { DIGIT_BITS = 7, MORE_FOLLOW = 1 << DIGIT_BITS };
    uint64_t number = 0;
    for (int shift = 0; shift < 32 && in->at < in->end; shift += DIGIT_BITS) {
        const uint8_t byte = *in->at++;
        number |= (uint64_t)(byte % MORE_FOLLOW) << shift;
        if (byte < MORE_FOLLOW && number <= UINT32_MAX)
            return (uint32_t)number;
    }
    tl_i_save_expects(in, false);
    return 0;
}

int64_t tl_i_read_signed(tl_i_save_reader *in) {
    const int64_t number = tl_i_read_number(in);
    return number % 2 ? -1 - number / 2 : number / 2;
}

const char *tl_i_read_text(tl_i_save_reader *in) {
    const char *text = (const char *)in->at;
    const uint8_t *zero = (const uint8_t *)memchr(in->at, 0, tl_i_left_in_section(in));
    if (!tl_i_save_expects(in, zero != NULL) || !zero)
        return "";
    in->at = zero + 1;
    return text;
}

/* Trims `*size` to the save's own. */
static tl_status check_save_header(const uint8_t *bytes, size_t *size) {
    struct {
        uint32_t magic, size;
        uint64_t checksum;
    } header = {TL_I_SAVE_MAGIC, 0, 0};
    if (!bytes)
        return TL_ERROR_CUT_SHORT;
    memcpy(&header, bytes, *size < sizeof header ? *size : sizeof header);
    if (header.magic != TL_I_SAVE_MAGIC)
        return TL_ERROR_FOREIGN;
    if (*size < sizeof header || *size < header.size)
        return TL_ERROR_CUT_SHORT;
    *size = header.size;
    return *size > sizeof header && tl_i_save_checksum(bytes, *size) == header.checksum
               ? TL_OK
               : TL_ERROR_DAMAGED;
}

tl_i_save_reader tl_i_open_save(const void *bytes, size_t size) {
    tl_i_save_reader in = {NULL, NULL, NULL, NULL, TL_OK};
    in.status = check_save_header((const uint8_t *)bytes, &size);
    if (in.status)
        return in;
    in.at = (const uint8_t *)bytes + TL_I_SAVE_CHECKED_FROM;
    in.end = in.last = (const uint8_t *)bytes + size;
    tl_i_save_needs(&in, tl_i_read_number(&in) == TL_I_SAVE_VERSION, TL_ERROR_NEWER);
    in.first = in.at;
    return in;
}

void tl_i_rewind_save(tl_i_save_reader *in) {
    in->at = in->end = in->first;
}

bool tl_i_next_save_section(tl_i_save_reader *in, uint32_t *tag) {
    if (in->status || in->end == in->last)
        return false;
    in->at = in->end;
    in->end = in->last;
    *tag = tl_i_read_number(in);
    uint32_t length = 0;
    if (!tl_i_save_expects(in, tl_i_left_in_section(in) >= sizeof length))
        return false;
    memcpy(&length, in->at, sizeof length);
    in->at += sizeof length;
    if (!tl_i_save_expects(in, tl_i_left_in_section(in) >= length))
        return false;
    in->end = in->at + length;
    return true;
}

bool tl_i_seek_save_section(tl_i_save_reader *in, uint32_t tag) {
    tl_i_rewind_save(in);
    for (uint32_t found; tl_i_next_save_section(in, &found);)
        if (found == tag)
            return true;
    return tl_i_save_expects(in, false);
}

static const char *first_saved_tileset_path(tl_i_save_reader *in) {
    tl_i_seek_save_section(in, TL_I_SAVE_TILESETS);
    if (tl_i_read_number(in) == 0)
        return "";
    tl_i_read_number(in); /* its kind */
    tl_i_read_number(in); /* its id */
    return tl_i_read_text(in);
}

tl_i_map_identity tl_i_read_saved_map(tl_i_save_reader *in) {
    tl_i_map_identity saved;
    memset(&saved, 0, sizeof saved);
    tl_i_seek_save_section(in, TL_I_SAVE_MAP);
    saved.map.name = tl_i_read_text(in);
    if (!tl_i_left_in_section(in)) { /* the map was alone in its file, or the save is of 1.0 */
        saved.map.mark = tl_i_implied_mark(saved.map.name, first_saved_tileset_path(in));
        return saved;
    }
    saved.map.mark = tl_i_read_number(in);
    saved.is_sample = tl_i_read_number(in) != 0;
    const uint32_t count = tl_i_read_number(in);
    if (tl_i_save_expects(in, count <= TL_I_MAX_WITNESSES))
        saved.witness_count = count;
    for (uint32_t i = 0; i < saved.witness_count; i++) {
        saved.witnesses[i].name = tl_i_read_text(in);
        saved.witnesses[i].mark = tl_i_read_number(in);
    }
    return saved;
}

bool tl_i_explain_save(tl_status status, tl_error *error) {
    switch (status) {
    case TL_ERROR_FOREIGN:
        return tl_i_fail(error, status, "not a save of edits", NULL);
    case TL_ERROR_CUT_SHORT:
        return tl_i_fail(error, status, "the save is cut short", NULL);
    case TL_ERROR_NEWER:
        return tl_i_fail(error, status, "the save needs a newer runtime", NULL);
    case TL_ERROR_MEMORY:
        return tl_i_fail(error, status, "out of memory", NULL);
    default:
        return tl_i_fail(error, status, "the save is damaged", NULL);
    }
}
