/* An image file's format is known by its signature. libpng reads PNG, libwebp WebP, aseprite.h
 * Aseprite's files, and stb_image the others. Of an animation, each gives the first frame. Formats
 * that none of them reads are in the table too, so that the error can name them. */
#include "read/images/formats.h"

#include "read/images/aseprite.h"
#include "read/images/rgba_png.h"
#include "support/memory.h"

#include <limits.h>
#include <png.h>
#include <stb_image.h>
#include <stdbool.h>
#include <string.h>
#include <webp/demux.h>

typedef struct decoding {
    const buffer *bytes;
    size_t position;
    image_size size;
    uint8_t *pixels; /* NULL asks only for the size */
    const char *problem;
    const char *stb_buffer; /* where its first read went */
} decoding;

static const char cut_short[] = "it is cut short";

static size_t take_bytes(decoding *job, void *out, size_t wanted) {
    const size_t left = job->bytes->count - job->position, size = wanted < left ? wanted : left;
    if (out)
        memcpy(out, job->bytes->items + job->position, size);
    job->position += size;
    return size;
}

/* ---- libpng ---- */

static void on_png_error(png_structp png, const char *message) {
    decoding *job = png_get_error_ptr(png);
    job->problem =
        strcmp(message, cut_short) ? format_text("it is damaged (%s)", message) : cut_short;
    png_longjmp(png, 1);
}

static void on_png_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static void on_png_read(png_structp png, png_bytep out, size_t size) {
    if (take_bytes(png_get_io_ptr(png), out, size) < size)
        png_error(png, cut_short);
}

/* Like Tiled, this ignores gamma and colour profiles. */
static void read_png_rows(png_structp png, png_infop info, const decoding *job) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < (size_t)job->size.height; y++)
            png_read_row(png, job->pixels + y * (size_t)job->size.width * 4, NULL);
}

static void read_with_libpng(decoding *job) {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, job, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    if (!info) {
        job->problem = "there is no memory for it";
    } else if (setjmp(png_jmpbuf(png)) == 0) {
        png_set_read_fn(png, job, on_png_read);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
        png_read_info(png, info);
        job->size.width = (int32_t)png_get_image_width(png, info);
        job->size.height = (int32_t)png_get_image_height(png, info);
        if (job->pixels)
            read_png_rows(png, info, job);
    }
    png_destroy_read_struct(&png, &info, NULL);
}

static void read_png(decoding *job) {
    if (!job->pixels || !decode_rgba_png(job->bytes, job->size, job->pixels))
        read_with_libpng(job);
}

/* ---- stb_image ---- */

/* stb_image makes up what a file lacks, so the shortfall is noticed here. Its first read fills its
 * own buffer, and only reads into that may ask for more than it needs. */
static int on_stb_read(void *user, char *out, int wanted) {
    decoding *job = user;
    if (!job->stb_buffer)
        job->stb_buffer = out;
    const int size = (int)take_bytes(job, out, (size_t)wanted);
    if (job->pixels && size < (out == job->stb_buffer ? 1 : wanted))
        job->problem = cut_short;
    return size;
}

static void on_stb_skip(void *user, int count) {
    take_bytes(user, NULL, (size_t)count);
}

static int on_stb_end(void *user) {
    const decoding *job = user;
    return job->position == job->bytes->count;
}

static void read_with_stb(decoding *job) {
    static const stbi_io_callbacks callbacks = {on_stb_read, on_stb_skip, on_stb_end};
    int width, height;
    if (!job->pixels) {
        const int size = job->bytes->count < INT_MAX ? (int)job->bytes->count : INT_MAX;
        if (!stbi_info_from_memory(job->bytes->items, size, &width, &height, NULL))
            job->problem = "its header is damaged, or of a rare kind";
        else /* A BMP that runs top down has a negative height. */
            job->size = (image_size){width, height < 0 && height != INT_MIN ? -height : height};
        return;
    }
    uint8_t *pixels = stbi_load_from_callbacks(&callbacks, job, &width, &height, NULL, 4);
    if (pixels && width == job->size.width && height == job->size.height)
        memcpy(job->pixels, pixels, (size_t)width * (size_t)height * 4);
    else if (!job->problem)
        job->problem = "its pixels are damaged, or of a rare kind";
    stbi_image_free(pixels);
}

/* Where the first frame does not cover the canvas, stb_image paints the background colour, unless
 * that is colour 0. The border should be clear, so it gets a copy that names colour 0. */
static void read_gif(decoding *job) {
    enum { BACKGROUND_INDEX_AT = 11 };
    const buffer *original = job->bytes;
    if (!job->pixels || original->count <= BACKGROUND_INDEX_AT) {
        read_with_stb(job);
        return;
    }
    buffer copy = {copy_bytes(original->items, original->count), original->count, original->count};
    copy.items[BACKGROUND_INDEX_AT] = 0;
    job->bytes = &copy;
    read_with_stb(job);
    job->bytes = original;
    discard(copy.items, copy.capacity);
}

/* Only a BMP that lists its channels' bit masks can have alpha. In any other, the fourth byte of a
 * 32-bit pixel is spare, though stb_image takes it for alpha. */
static void read_bmp(decoding *job) {
    enum { HEADER_SIZE_AT = 14, COMPRESSION_AT = 30, OS2_HEADER_SIZE = 12, BI_BITFIELDS = 3 };
    read_with_stb(job);
    if (!job->pixels || job->problem)
        return;
    const uint8_t *header = job->bytes->items;
    if (job->bytes->count > COMPRESSION_AT && header[HEADER_SIZE_AT] != OS2_HEADER_SIZE &&
        header[COMPRESSION_AT] == BI_BITFIELDS)
        return;
    for (size_t i = 0; i < (size_t)job->size.width * (size_t)job->size.height; i++)
        job->pixels[4 * i + 3] = 255;
}

/* ---- WebP and Aseprite ---- */

/* libwebp's decoder of animations takes a still image as an animation of one frame. */
static void read_webp(decoding *job) {
    const WebPData data = {job->bytes->items, job->bytes->count};
    if (!job->pixels) {
        if (!WebPGetInfo(data.bytes, data.size, &job->size.width, &job->size.height))
            job->problem = "its header is damaged";
        return;
    }
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&data, NULL);
    WebPAnimInfo info;
    uint8_t *pixels;
    int timestamp;
    if (decoder && WebPAnimDecoderGetInfo(decoder, &info) &&
        info.canvas_width == (uint32_t)job->size.width &&
        info.canvas_height == (uint32_t)job->size.height &&
        WebPAnimDecoderGetNext(decoder, &pixels, &timestamp))
        memcpy(job->pixels, pixels, (size_t)info.canvas_width * info.canvas_height * 4);
    else
        job->problem = "it is cut short or damaged";
    WebPAnimDecoderDelete(decoder);
}

static void read_aseprite(decoding *job) {
    ase_file file;
    job->problem =
        job->pixels ? parse_aseprite(job->bytes, &file) : measure_aseprite(job->bytes, &job->size);
    if (job->pixels && !job->problem)
        job->problem = render_aseprite(&file, 1, 1, job->pixels);
}

static void read_frames(decoding *job) {
    job->problem = read_frame_sheet(job->bytes, &job->size, job->pixels);
}

/* ---- Formats ---- */

typedef struct image_format {
    const char *name;
    void (*read)(decoding *job); /* NULL for one that we can only name */
    const char *signature;
    size_t length, offset;
} image_format;

#define ANYWHERE SIZE_MAX /* in the first kilobyte */
#define SIGNATURE(text, offset) text, sizeof(text) - 1, offset

static const image_format formats[] = {
    {"a PNG", read_png, SIGNATURE("\x89PNG", 0)},
    {"a JPEG", read_with_stb, SIGNATURE("\xFF\xD8\xFF", 0)},
    /* It begins with its size, which may happen to spell BMP's signature. */
    {"an Aseprite file", read_aseprite, SIGNATURE("\xE0\xA5", 4)},
    {"an Aseprite file", read_frames, SIGNATURE(FRAME_SHEET_MARK, 0)},
    {"a GIF", read_gif, SIGNATURE("GIF8", 0)},
    {"a BMP", read_bmp, SIGNATURE("BM", 0)},
    {"a WebP image", read_webp, SIGNATURE("WEBP", 8)},
    {"a TIFF image", NULL, SIGNATURE("II*\0", 0)},
    {"a TIFF image", NULL, SIGNATURE("MM\0*", 0)},
    {"a Photoshop file", NULL, SIGNATURE("8BPS", 0)},
    {"a GIMP file", NULL, SIGNATURE("gimp xcf", 0)},
    {"a QOI image", NULL, SIGNATURE("qoif", 0)},
    {"a DDS texture", NULL, SIGNATURE("DDS ", 0)},
    {"a KTX texture", NULL, SIGNATURE("\xABKTX", 0)},
    {"an AVIF or HEIF image", NULL, SIGNATURE("ftyp", 4)},
    {"a Radiance HDR image", NULL, SIGNATURE("#?R", 0)},
    {"a Netpbm image", NULL, SIGNATURE("P5", 0)},
    {"a Netpbm image", NULL, SIGNATURE("P6", 0)},
    {"an XPM image", NULL, SIGNATURE("/* XPM", 0)},
    {"an ICO icon", NULL, SIGNATURE("\0\0\1\0", 0)},
    {"a Git LFS pointer (run `git lfs pull`)", NULL,
     SIGNATURE("version https://git-lfs", ANYWHERE)},
    {"an SVG drawing", NULL, SIGNATURE("<svg", ANYWHERE)},
    {"a Tiled map", NULL, SIGNATURE("<map", ANYWHERE)},
    {"a Tiled map", NULL, SIGNATURE("\"layers\"", ANYWHERE)},
    /* TGA has no signature. These are its colour map flag and its image type. */
    {"a TGA", read_with_stb, SIGNATURE("\1\1", 1)},
    {"a TGA", read_with_stb, SIGNATURE("\0\2", 1)},
    {"a TGA", read_with_stb, SIGNATURE("\0\3", 1)},
    {"a TGA", read_with_stb, SIGNATURE("\1\x09", 1)},
    {"a TGA", read_with_stb, SIGNATURE("\0\x0A", 1)},
    {"a TGA", read_with_stb, SIGNATURE("\0\x0B", 1)},
};

static bool has_signature(const buffer *bytes, const image_format *format) {
    const bool anywhere = format->offset == ANYWHERE;
    const size_t last = anywhere ? 1024 : format->offset;
    for (size_t at = anywhere ? 0 : last; at <= last && at + format->length <= bytes->count; at++)
        if (memcmp(bytes->items + at, format->signature, format->length) == 0)
            return true;
    return false;
}

bool is_image(const buffer *bytes) {
    for (const image_format *format = formats; format < formats + LENGTH(formats); format++) {
        /* Any text may mention "<svg", and text in UTF-16 may begin as a TGA does. */
        const bool is_certain = format->offset != ANYWHERE && strcmp(format->name, "a TGA") != 0;
        if (is_certain && has_signature(bytes, format))
            return true;
    }
    return false;
}

static const char *read_image(decoding *job) {
    static const char supported[] = "tiledc reads PNG, JPEG, BMP, GIF, TGA, WebP and Aseprite";
    if (job->bytes->count == 0)
        return "it is empty";
    for (const image_format *format = formats; format < formats + LENGTH(formats); format++) {
        if (!has_signature(job->bytes, format))
            continue;
        if (!format->read)
            return format_text("it is %s, and %s", format->name, supported);
        format->read(job);
        if (!job->problem && (job->size.width <= 0 || job->size.height <= 0))
            job->problem = "it has no pixels";
        return job->problem ? format_text("it is %s, but %s", format->name, job->problem) : NULL;
    }
    return format_text("its format is unknown; %s", supported);
}

const char *measure_image(const buffer *bytes, image_size *size) {
    decoding job = {.bytes = bytes};
    const char *problem = read_image(&job);
    *size = job.size;
    return problem;
}

const char *decode_image(const buffer *bytes, image_size size, uint8_t **pixels) {
    *pixels = allocate_dirty((size_t)size.height, (size_t)size.width * 4 + 1); /* see rgba_png.h */
    return read_image(&(decoding){.bytes = bytes, .size = size, .pixels = *pixels});
}
