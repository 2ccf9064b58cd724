/* --dump-atlas: unpacks each page and writes it as a PNG. Each is signed, so that a later run can
 * tell its own files, which it may replace, from anyone's art. */
#include "dump/atlas.h"

#include "format/pixels.h"
#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/system.h"
#include "tiledc/draw.h"

#include <png.h>
#include <string.h>

enum { END_CHUNK_BYTES = 12 };

/* Every page ends with this text chunk and PNG's end chunk: each a length, a type, data and a CRC.
 */
static const char signed_ending[] = "\0\0\0\x0FtEXtSoftware\0tiledc\x3F\x4B\xDA\x41"
                                    "\0\0\0\0IEND\xAE\x42\x60\x82";
enum { ENDING_BYTES = sizeof signed_ending - 1 };

const char *atlas_page_path(const char *folder, size_t index) {
    return format_text("%s/page-%zu.png", folder, index);
}

bool is_atlas_page(const char *path) {
    buffer bytes = {0};
    const bool ours =
        !system_read(path, INT32_MAX, &bytes) && bytes.count > ENDING_BYTES &&
        !memcmp(bytes.items + bytes.count - ENDING_BYTES, signed_ending, ENDING_BYTES);
    discard(bytes.items, bytes.capacity);
    return ours;
}

static const char *write_signed(const char *path, const uint8_t *png, size_t size) {
    const byte_range ranges[] = {{png, size - END_CHUNK_BYTES}, {signed_ending, ENDING_BYTES}};
    bool changed;
    return system_replace(path, ranges, LENGTH(ranges), &changed);
}

typedef struct atlas_job {
    const tl_file *file;
    const char *folder;
} atlas_job;

static void dump_page(void *context, size_t index) {
    const atlas_job *job = context;
    const tl_page page = tl_page_at(job->file, (uint32_t)index);
    if (page.width < 1 || page.height < 1 || page.width > TL_PAGE_MAX || page.height > TL_PAGE_MAX)
        fail(NOWHERE, "texture page %zu is damaged", index);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (uint32_t)page.width,
                     .height = (uint32_t)page.height,
                     .format = PNG_FORMAT_RGBA};
    const size_t pixel_bytes = (size_t)page.width * (size_t)page.height * 4;
    const size_t room = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *pixels = allocate_dirty(pixel_bytes, 1), *bytes = allocate_dirty(room, 1);
    void *memory = allocate_dirty(TL_UNPACK_BYTES, 1);
    if (!tl_unpack_page(job->file, (uint32_t)index, TL_STRAIGHT, pixels, memory))
        fail(NOWHERE, "texture page %zu is damaged", index);
    discard(memory, TL_UNPACK_BYTES);

    const char *path = atlas_page_path(job->folder, index);
    png_alloc_size_t size = room;
    const char *problem = png_image_write_to_memory(&png, bytes, &size, 0, pixels, 0, NULL)
                              ? write_signed(path, bytes, size)
                              : png.message;
    if (problem)
        fail(NOWHERE, "cannot write \"%s\": %s", path, problem);
    discard(bytes, room);
    discard(pixels, pixel_bytes);
}

void dump_atlas(const tl_file *file, const char *folder) {
    const char *problem = system_make_folder(folder);
    if (problem)
        fail(NOWHERE, "cannot make the folder \"%s\": %s", folder, problem);
    parallel_for("writing pages", tl_page_count(file), dump_page, &(atlas_job){file, folder});
}
