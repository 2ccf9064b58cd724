/* Takes the sheets from files to blocks a batch at a time, so that only a few megabytes of pixels
 * are ever decoded, however large the game.
 *
 * A batch is the sheets of some neighbouring image files. Batches are packed in order, each into
 * blocks of its own, so the output depends only on how the sheets are cut into batches.
 * The steps form a pipeline: while one batch is packed, the next is decoded.
 *
 *     step      0          1          2          3
 *             load A     load B     load C
 *                        pack A     pack B     pack C
 */
#include "bake/textures/atlas.h"
#include "support/memory.h"
#include "support/parallel.h"

enum { BATCH_BYTES = 4 << 20 }; /* a batch ends with the file that takes it past this */

/* An image file, or pixels that are not from one, and the sheets that are cut from it. */
typedef struct source_image {
    image_loader *loader; /* may be NULL */
    word_array sheets;
} source_image;

/* Batch i is the images from starts[i] up to starts[i + 1]. */
typedef struct pipeline {
    atlas *all;
    source_image *images;
    size_t image_count;
    ARRAY(size_t) starts;
    /* The step in progress packs the batches from `packed` up to `loaded`, and loads those from
     * `loaded` up to `wanted`. */
    size_t packed, loaded, wanted;
} pipeline;

static void add_sheet_to_image(pipeline *work, source_image **by_file, uint32_t index) {
    image_loader *loader = loader_of(&work->all->sheets.items[index].grid);
    source_image *from = loader ? by_file[loader->file->index] : NULL;
    if (!from) {
        from = &work->images[work->image_count++];
        from->loader = loader;
    }
    if (loader)
        by_file[loader->file->index] = from;
    ARRAY_ADD(from->sheets, index);
}

/* Sheets that no map shows come last, so that a copy of a shown one adds nothing to the file. */
static void list_images(pipeline *work, size_t file_count) {
    const atlas *all = work->all;
    source_image **by_file = allocate(file_count, sizeof(source_image *));
    work->images = allocate(all->sheets.count, sizeof *work->images);
    for (uint32_t i = 0; i < all->sheets.count; i++)
        if (all->sheets.items[i].shown_by.first)
            add_sheet_to_image(work, by_file, i);
    for (uint32_t i = 0; i < all->sheets.count; i++)
        if (!all->sheets.items[i].shown_by.first)
            add_sheet_to_image(work, by_file, i);
}

static uint64_t bytes_of(const source_image *from) {
    return from->loader ? decoded_bytes(from->loader->file) * count_planes(from->loader) : 0;
}

static void cut_into_batches(pipeline *work) {
    uint64_t bytes = BATCH_BYTES;
    for (size_t i = 0; i < work->image_count; i++) {
        if (bytes >= BATCH_BYTES) {
            ARRAY_ADD(work->starts, i);
            bytes = 0;
        }
        bytes += bytes_of(&work->images[i]);
    }
    ARRAY_ADD(work->starts, work->image_count);
}

/* ---- One step ---- */

/* Its sprites are hashed at once, while its pixels are in the processor's cache. */
static void load_image(void *context, size_t index) {
    const pipeline *work = context;
    const source_image *from = &work->images[work->starts.items[work->loaded] + index];
    if (from->loader)
        load_pixels(from->loader);
    for (size_t i = 0; i < from->sheets.count; i++)
        examine_sheet(work->all, &work->all->sheets.items[from->sheets.items[i]]);
}

static void pack_batch(const pipeline *work, size_t batch) {
    const size_t first = work->starts.items[batch], end = work->starts.items[batch + 1];
    word_array sheets = {0};
    for (size_t i = first; i < end; i++)
        for (size_t j = 0; j < work->images[i].sheets.count; j++)
            ARRAY_ADD(sheets, work->images[i].sheets.items[j]);
    const word_array originals = find_originals(work->all, &sheets);
    pack_sprites(work->all, &originals);
    discard(originals.items, originals.capacity * sizeof *originals.items);
    for (size_t i = first; i < end; i++)
        if (work->images[i].loader)
            unload_pixels(work->images[i].loader);
}

/* Loading begins first, since it has the long tasks. Encoding has short ones to fill the gaps. */
typedef enum half_of_step { LOADING, PACKING, HALVES } half_of_step;

static void run_half(void *context, size_t half) {
    pipeline *work = context;
    if (half == LOADING) {
        const size_t *starts = work->starts.items;
        parallel_for(NULL, starts[work->wanted] - starts[work->loaded], load_image, work);
        return;
    }
    for (size_t batch = work->packed; batch < work->loaded; batch++)
        pack_batch(work, batch);
}

void pack_in_batches(atlas *all, const document *doc) {
    pipeline work = {.all = all};
    list_images(&work, doc->image_file_count);
    cut_into_batches(&work);
    /* A batch may be one large file, which one thread decodes. So more threads take more. */
    const size_t count = work.starts.count - 1, batches_a_step = (thread_count() + 1) / 2;
    for (; work.packed < count; work.packed = work.loaded, work.loaded = work.wanted) {
        work.wanted = count - work.loaded > batches_a_step ? work.loaded + batches_a_step : count;
        parallel_for(NULL, HALVES, run_half, &work);
        report_progress("packing textures", work.starts.items[work.loaded], work.image_count);
    }
}
