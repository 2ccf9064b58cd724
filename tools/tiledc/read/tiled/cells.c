/* The cells of tile layers. A finite layer is one patch of cells, and an infinite one has a patch
 * for each chunk. Reading a layer only notes a job for each patch's text. Once the whole map is
 * read, the jobs are grouped into batches, and decoded on all cores. */
#include "read/syntax/decode.h"
#include "read/tiled/parts.h"
#include "support/parallel.h"
#include "support/system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_CELLS = 1 << 16 }; /* enough to be worth a task */

typedef enum encoding { ENCODING_NONE, ENCODING_CSV, ENCODING_BASE64 } encoding;

static const char *const encodings[] = {
    [ENCODING_NONE] = "", [ENCODING_CSV] = "csv", [ENCODING_BASE64] = "base64", NULL};
static const char *const compressions[] = {[COMPRESSION_NONE] = "",
                                           [COMPRESSION_ZLIB] = "zlib",
                                           [COMPRESSION_GZIP] = "gzip",
                                           [COMPRESSION_ZSTD] = "zstd",
                                           NULL};

typedef struct cell_job {
    node holder;
    bulk text;
    encoding encoding;
    compression compression;
    size_t layer, patch; /* indices, since both arrays move as they grow */
} cell_job;

static size_t cell_count(tl_rect area) {
    return (size_t)area.width * (size_t)area.height;
}

/* ---- Planning ---- */

static bool within_limit(int64_t start, int32_t length, int32_t shift) {
    return llabs(start) <= TL_CELL_LIMIT && llabs(start + length) <= TL_CELL_LIMIT &&
           llabs(start + shift) <= TL_CELL_LIMIT && llabs(start + length + shift) <= TL_CELL_LIMIT;
}

static cell_patch *add_patch(reader *in, const node *holder, layer *result, tl_rect area) {
    claim_cell_bytes(in, holder, (uint64_t)area.width * (uint64_t)area.height * 4);
    if (!within_limit(area.x, area.width, result->x) ||
        !within_limit(area.y, area.height, result->y))
        node_fail(holder, NULL, "cells lie more than %d from the origin", TL_CELL_LIMIT);
    ARRAY_ADD(result->patches, (cell_patch){.area = area, .place = node_place(holder, NULL)});
    return ARRAY_LAST(result->patches);
}

/* `scanned` holds the gids if the elements went around mxml. */
static void read_tile_elements(reader *in, const node *holder, const word_array *scanned,
                               layer *result, tl_rect area) {
    cursor at = node_list(holder, LIST(NULL, "tile"));
    size_t count = scanned ? scanned->count : count_items(&at);
    if (!count)
        return;
    if (count > (uint64_t)area.width * (uint64_t)area.height)
        node_fail(holder, NULL, "%zu <tile> elements are too many for %" PRId32 " by %" PRId32,
                  count, area.width, area.height);
    area.height = (int32_t)((count - 1) / (size_t)area.width + 1);
    cell_patch *patch = add_patch(in, holder, result, area);
    patch->gids = allocate(cell_count(area), sizeof(uint32_t));
    if (scanned) {
        memcpy(patch->gids, scanned->items, count * sizeof(uint32_t));
        discard(scanned->items, scanned->capacity * sizeof(uint32_t));
    }
    while (next_item(&at))
        patch->gids[at.index - 1] = (uint32_t)node_whole(&at.item, "gid", 0, UINT32_MAX, 0);
}

static bool is_blank(bulk text) {
    for (size_t i = 0; i < text.length; i++)
        if (!is_space(text.text[i]))
            return false;
    return true;
}

static void read_patch(reader *in, const node *holder, layer *result, tl_rect area, cell_job job) {
    job.holder = *holder;
    job.text = node_bulk(holder, "data");
    bool has_cells = area.width && area.height;
    if (is_blank(job.text) && !(job.text.is_array && has_cells)) {
        if (is_xml(holder))
            read_tile_elements(in, holder, job.text.tiles, result, area);
        return;
    }
    if (job.text.is_array)
        job.encoding = ENCODING_CSV;
    else if (job.encoding == ENCODING_NONE)
        node_fail(holder, "data", "the cells are text, but no encoding is given");
    add_patch(in, holder, result, area);
    job.patch = result->patches.count - 1;
    ARRAY_ADD(in->cell_jobs, job);
}

static tl_rect read_area(const node *owner, const char *x, const char *y) {
    return (tl_rect){node_int(owner, x, 0), node_int(owner, y, 0), node_size(owner, "width"),
                     node_size(owner, "height")};
}

void read_cells(reader *in, const node *element, layer *result, size_t layer_index) {
    node data = is_xml(element) ? node_child(element, "data") : *element;
    cell_job job = {.encoding = node_strict_choice(&data, "encoding", encodings),
                    .layer = layer_index};
    if (job.encoding == ENCODING_BASE64)
        job.compression = node_strict_choice(&data, "compression", compressions);
    read_patch(in, &data, result, read_area(element, "startx", "starty"), job);
    for (cursor at = node_list(&data, LIST("chunks", "chunk")); next_item(&at);)
        read_patch(in, &at.item, result, read_area(&at.item, "x", "y"), job);
}

/* ---- Decoding ---- */

typedef struct decoding {
    const cell_job *jobs;
    map *owner;
    bool may_pack;
    ARRAY(size_t) starts;          /* the first job of each batch, then the number of jobs */
    diagnostic_array *diagnostics; /* by batch */
    system_mutex lock;
    size_t first_failed; /* a batch, or SIZE_MAX; under `lock` */
} decoding;

typedef struct batch {
    const decoding *work;
    size_t index;
} batch;

static _Noreturn void bad_text(const cell_job *job, const char *bad, const char *problem) {
    const char *end = job->text.text + job->text.length;
    int length = 1;
    while (length < 20 && bad + length < end && bad[length] != ',' && bad[length] > ' ')
        length++;
    fail(bulk_place(&job->holder, bad), "%s\"%.*s\" %s", describe(&job->holder.subject), length,
         bad, problem);
}

static void check_count(const cell_job *job, tl_rect area, size_t found, size_t each,
                        const char *unit) {
    if (found != cell_count(area) * each)
        node_fail(&job->holder, "data", "found %zu %s, but %" PRId32 " by %" PRId32 " needs %zu",
                  found, unit, area.width, area.height, cell_count(area) * each);
}

static size_t take_base64(const cell_job *job, void *bytes, size_t capacity) {
    decoded result = decode_base64(job->text, bytes, capacity);
    if (result.bad)
        bad_text(job, result.bad, "is not base64");
    return result.count;
}

static void decode_patch(const cell_job *job, cell_patch *patch, unpacker *state, buffer *packed) {
    size_t count = cell_count(patch->area), size = count * sizeof(uint32_t);
    patch->gids = allocate_dirty(count, sizeof(uint32_t));
    if (job->encoding == ENCODING_CSV) {
        decoded result = decode_numbers(job->text, patch->gids, count);
        if (result.bad)
            bad_text(job, result.bad, "is not a gid, which is a whole number of 32 bits");
        if (result.rounded)
            node_warn(WARN_BAD_VALUE, &job->holder, "data",
                      "gids that are not whole numbers are rounded");
        check_count(job, patch->area, result.count, 1, "cells");
    } else if (job->compression == COMPRESSION_NONE) {
        check_count(job, patch->area, take_base64(job, patch->gids, size), sizeof(uint32_t),
                    "bytes of cells");
    } else {
        ARRAY_RESERVE(*packed, base64_capacity(job->text));
        packed->count = take_base64(job, packed->items, packed->capacity);
        const char *problem = unpack(state, job->compression, packed, patch->gids, size);
        if (problem)
            node_fail(&job->holder, "data", "the %s stream %s", compressions[job->compression],
                      problem);
    }
}

static cell_patch *patch_of(const map *owner, const cell_job *job) {
    return &owner->layers.items[job->layer].patches.items[job->patch];
}

static void decode_batch(void *argument) {
    const decoding *work = ((batch *)argument)->work;
    const size_t *starts = &work->starts.items[((batch *)argument)->index];
    unpacker *state = open_unpacker();
    buffer packed = {0};
    for (size_t i = starts[0]; i < starts[1]; i++) {
        const cell_job *job = &work->jobs[i];
        layer *holder = &work->owner->layers.items[job->layer];
        decode_patch(job, patch_of(work->owner, job), state, &packed);
        if (work->may_pack && holder->patches.count == 1)
            pack_layer_cells(holder);
    }
    discard(packed.items, packed.capacity);
    close_unpacker(state);
}

/* Only a file's first fault in its cells is told, so the work after that is spared. */
static void try_batch(void *context, size_t index) {
    decoding *work = context;
    system_lock(&work->lock);
    const bool is_needed = index < work->first_failed;
    system_unlock(&work->lock);
    if (!is_needed || attempt(decode_batch, &(batch){work, index}, &work->diagnostics[index]))
        return;
    system_lock(&work->lock);
    if (index < work->first_failed)
        work->first_failed = index;
    system_unlock(&work->lock);
}

void decode_cells(reader *in, map *owner, bool may_pack) {
    decoding work = {.jobs = in->cell_jobs.items,
                     .owner = owner,
                     .may_pack = may_pack,
                     .lock = SYSTEM_MUTEX_INIT,
                     .first_failed = SIZE_MAX};
    size_t cells = BATCH_CELLS;
    for (size_t i = 0; i < in->cell_jobs.count; i++) {
        if (cells >= BATCH_CELLS) {
            ARRAY_ADD(work.starts, i);
            cells = 0;
        }
        cells += cell_count(patch_of(owner, &work.jobs[i])->area);
    }
    ARRAY_ADD(work.starts, in->cell_jobs.count);
    work.diagnostics = allocate(work.starts.count, sizeof *work.diagnostics);
    parallel_for(NULL, work.starts.count - 1, try_batch, &work);
    for (size_t i = 0; i < work.starts.count && i <= work.first_failed; i++)
        repeat_diagnostics(&work.diagnostics[i]);
    if (work.first_failed != SIZE_MAX)
        abandon();
    discard(in->cell_jobs.items, in->cell_jobs.capacity * sizeof(cell_job));
}
