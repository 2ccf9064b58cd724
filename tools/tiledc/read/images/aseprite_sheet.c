/* Lays an Aseprite file's frames out on a sheet, by rows. A tile's rectangle must begin within
 * 65,535 pixels of its image's corner, so the sheet has as few columns as that allows. */
#include "read/images/aseprite.h"

#include "support/memory.h"

enum { MARK_SIZE = sizeof FRAME_SHEET_MARK - 1, MAX_SIDE = UINT16_MAX };

static size_t divide_up(size_t count, size_t divisor) {
    return (count + divisor - 1) / divisor;
}

static size_t columns_of(const ase_file *file) {
    return divide_up(file->frames.count, (size_t)(MAX_SIDE / file->size.height));
}

buffer frame_sheet_of(const buffer *bytes) {
    buffer marked = {0};
    buffer_append(&marked, FRAME_SHEET_MARK, MARK_SIZE);
    buffer_append(&marked, bytes->items, bytes->count);
    return marked;
}

tl_cell frame_sheet_corner(const ase_file *file, size_t frame) {
    const size_t columns = columns_of(file);
    return (tl_cell){(int32_t)(frame % columns) * file->size.width,
                     (int32_t)(frame / columns) * file->size.height};
}

const char *read_frame_sheet(const buffer *marked, image_size *size, uint8_t *pixels) {
    const buffer bytes = {.items = marked->items + MARK_SIZE, .count = marked->count - MARK_SIZE};
    ase_file file;
    const char *problem = parse_aseprite(&bytes, &file);
    if (problem)
        return problem;
    const size_t columns = columns_of(&file), rows = divide_up(file.frames.count, columns);
    if (columns > (size_t)(MAX_SIDE / file.size.width))
        return format_text("its frames do not fit on a sheet of %d pixels each way", MAX_SIDE);
    *size = (image_size){(int32_t)columns * file.size.width, (int32_t)rows * file.size.height};
    return pixels ? render_aseprite(&file, file.frames.count, columns, pixels) : NULL;
}
