/* A picture ends with a text chunk that names tiledview, by which a later run tells it from
 * somebody's art. Those of version 1.0 have no such mark, and are recognised by encoding their
 * pixels again: only a file from this encoder comes out the same, byte for byte. */
#include "png_file.h"

#include "support/system.h"
#include "text.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

/* The mark's chunk type and data. Its checksum and the end chunk follow it. */
static const char mark[] = "tEXtSoftware\0tiledview";
enum { MARK_BYTES = sizeof mark - 1, TYPE_BYTES = 4, BYTES_AFTER_MARK = 4 + 12 };

static void jump_back(png_structp png, const char *message) {
    (void)message;
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message) {
    (void)png, (void)message;
}

/* ---- Encoding ---- */

static void append_encoded(png_structp png, png_bytep bytes, size_t size) {
    buffer_append(png_get_io_ptr(png), bytes, size);
}

static void flush_nothing(png_structp png) {
    (void)png;
}

static bool encode_rows(png_structp png, png_infop info, const row_source *picture, bool marked) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Tiles repeat exactly, which deflate finds sooner in unfiltered rows. Unmarked pictures are
     * recognised only while these settings stay as they are. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(png, 4);
    png_write_info(png, info);
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *row = picture->row(picture->context, y);
        if (!row)
            return false;
        png_write_row(png, row);
    }
    if (marked)
        png_write_chunk(png, (png_const_bytep)mark, (png_const_bytep)mark + TYPE_BYTES,
                        MARK_BYTES - TYPE_BYTES);
    png_write_end(png, info);
    return true;
}

static bool encode(const row_source *picture, bool marked, buffer *bytes) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, jump_back, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, bytes, append_encoded, flush_nothing);
    const bool encoded = info && encode_rows(png, info, picture, marked);
    png_destroy_write_struct(&png, &info);
    return encoded;
}

bool write_png(const char *path, const row_source *picture) {
    buffer bytes = {0};
    if (!encode(picture, true, &bytes))
        return complain("the picture for %s could not be made", path);
    bool changed;
    const char *problem =
        system_replace(path, &(byte_range){bytes.items, bytes.count}, 1, &changed);
    if (!problem && !changed) /* Make must see that the step has run */
        problem = system_touch(path);
    return !problem || complain("cannot write %s: %s", path, problem);
}

/* ---- Recognising ---- */

typedef struct decoder {
    png_structp png;
    png_infop info;
    byte_range unread;
    uint8_t *row;
} decoder;

static void supply_encoded(png_structp png, png_bytep bytes, size_t size) {
    byte_range *unread = png_get_io_ptr(png);
    if (size > unread->size)
        png_error(png, "cut short");
    memcpy(bytes, unread->bytes, size);
    *unread = (byte_range){(const uint8_t *)unread->bytes + size, unread->size - size};
}

static bool read_rgba_header(const decoder *in) {
    if (setjmp(png_jmpbuf(in->png)))
        return false;
    png_read_info(in->png, in->info);
    return png_get_color_type(in->png, in->info) == PNG_COLOR_TYPE_RGBA &&
           png_get_bit_depth(in->png, in->info) == 8 &&
           png_get_interlace_type(in->png, in->info) == PNG_INTERLACE_NONE;
}

static const uint8_t *decode_row(void *context, int y) {
    (void)y;
    const decoder *in = context;
    if (setjmp(png_jmpbuf(in->png)))
        return NULL;
    png_read_row(in->png, in->row, NULL);
    return in->row;
}

static bool encodes_to_itself(const buffer *file) {
    decoder in = {.unread = {file->items, file->count}};
    in.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, jump_back, ignore_warning);
    in.info = png_create_info_struct(in.png);
    png_set_read_fn(in.png, &in.unread, supply_encoded);
    bool same = false;
    if (in.info && read_rgba_header(&in)) {
        const row_source picture = {(int)png_get_image_width(in.png, in.info),
                                    (int)png_get_image_height(in.png, in.info), decode_row, &in};
        in.row = checked_calloc((size_t)picture.width, 4);
        buffer again = {0};
        same = encode(&picture, false, &again) && again.count == file->count &&
               !memcmp(again.items, file->items, file->count);
        free(in.row);
    }
    png_destroy_read_struct(&in.png, &in.info, NULL);
    return same;
}

static bool has_mark(const buffer *file) {
    const size_t from_end = MARK_BYTES + BYTES_AFTER_MARK;
    return file->count > from_end &&
           !memcmp(file->items + file->count - from_end, mark, MARK_BYTES);
}

bool may_write_png(const char *path) {
    const file_status status = system_status(path);
    if (!status.is_regular || !status.size)
        return true;
    buffer file = {0};
    if (system_file_starts_with(path, "\x89PNG") && !system_read(path, UINT32_MAX, &file) &&
        (has_mark(&file) || encodes_to_itself(&file)))
        return true;
    return complain("--png would overwrite %s, which is not a picture that tiledview wrote: "
                    "delete it first if that is meant",
                    path);
}
