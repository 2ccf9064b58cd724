/* Gives pixels to the images that will be drawn, and reports the files that cannot be read.
 *
 * A file is decoded once, however many tilesets and layers name it. Each colour key that they give
 * it makes a variant of its pixels. An unreadable file is an error only if a map shows it. */
#include "stages.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/table.h"
#include "usage.h"

#include <inttypes.h>
#include <string.h>

enum { PIXEL_BYTES = 4 };

/* A file's pixels under one colour key. */
typedef struct variant {
    uint32_t color_key;
    uint8_t *pixels;
} variant;

/* All that is wanted of one file. */
typedef struct image_job {
    image_file *file;
    image_use_array uses;
    ARRAY(variant) variants;
    table variant_indices; /* by colour key */
} image_job;

static bool wants_pixels(const document *doc, const image_use *use) {
    return use->drawn && !doc->settings->no_textures;
}

static variant *variant_for(image_job *job, uint32_t color_key) {
    bool is_new;
    table_value *index = table_put(&job->variant_indices, &color_key, sizeof color_key, &is_new);
    if (is_new) {
        index->number = job->variants.count;
        ARRAY_ADD(job->variants, (variant){.color_key = color_key});
    }
    return &job->variants.items[index->number];
}

static image_job *plan_jobs(const document *doc) {
    image_job *jobs = allocate(doc->image_file_count, sizeof *jobs);
    const image_use_array uses = list_image_uses(doc);
    for (size_t i = 0; i < uses.count; i++) {
        const image_use *use = &uses.items[i];
        image_job *job = &jobs[use->image->contents->index];
        job->file = use->image->contents;
        ARRAY_ADD(job->uses, *use);
        if (wants_pixels(doc, use))
            variant_for(job, use->image->color_key);
    }
    return jobs;
}

/* ---- Messages ---- */

static const char *owner_kind(const image_use *use) {
    return use->tileset ? "tileset" : "layer";
}

static const char *describe(const image_use *use) {
    const file_ref *file = &use->image->file;
    const char *owner =
        format_text("%s \"%s\"", owner_kind(use), use->owner_name ? use->owner_name : "");
    if (!file->path)
        return format_text("%s: the embedded image", owner);
    return format_text("%s: image \"%s\"", owner, file->authored ? file->authored : file->path);
}

static void note_shown_image(void *shown, tile_ref used) {
    const tile *described = used.tileset->image ? NULL : find_tile(used.tileset, used.id);
    const void *picture = described ? described->image : used.tileset->image;
    table_put(shown, &picture, sizeof picture, NULL);
}

/* The set of the tilesets' images of which some map shows a part. */
static table find_shown_images(const document *doc) {
    table shown = {0};
    for (size_t i = 0; i < doc->maps.count; i++) {
        const map *owner = doc->maps.items[i];
        for (size_t j = 0; j < owner->layers.count; j++)
            visit_tiles(owner, &owner->layers.items[j], note_shown_image, &shown);
    }
    return shown;
}

/* Says it once for each file: where its pixels are needed, if they are anywhere. */
static void explain_problem(const document *doc, const image_job *job, const table *shown) {
    for (size_t i = 0; i < job->uses.count; i++) {
        const image_use *use = &job->uses.items[i];
        const void *picture = use->image;
        if (wants_pixels(doc, use) &&
            (!use->tileset || table_get(shown, &picture, sizeof picture))) {
            report(use->image->place,
                   "%s cannot be read: %s (to do without it, give the %s draw=false, or use "
                   "--no-textures)",
                   describe(use), job->file->problem, owner_kind(use));
            return;
        }
    }
    const image_use *first = &job->uses.items[0];
    warn(WARN_MISSING_FILE, first->image->place, "%s cannot be read: %s", describe(first),
         job->file->problem);
}

static void explain_problems(const document *doc, const image_job *jobs) {
    size_t first = 0;
    while (first < doc->image_file_count && !jobs[first].file->problem)
        first++;
    if (first == doc->image_file_count)
        return;
    const table shown = find_shown_images(doc);
    for (size_t i = first; i < doc->image_file_count; i++)
        if (jobs[i].file->problem)
            explain_problem(doc, &jobs[i], &shown);
}

/* ---- Decoding ---- */

static uint64_t area_of(const image_file *file) {
    return (uint64_t)file->width * (uint64_t)file->height;
}

static void check_limit(const document *doc, const image_job *jobs) {
    const uint64_t limit = doc->settings->limits.pixel_bytes;
    uint64_t room = limit / PIXEL_BYTES;
    for (const image_job *job = jobs; job < jobs + doc->image_file_count; job++) {
        for (size_t i = 0; !job->file->problem && i < job->variants.count; i++) {
            if (area_of(job->file) > room)
                fail(job->uses.items[0].image->place,
                     "%s is %d by %d, which takes the decoded pixels past the limit of %" PRIu64
                     " bytes (--max-pixel-bytes)",
                     describe(&job->uses.items[0]), job->file->width, job->file->height, limit);
            room -= area_of(job->file);
        }
    }
}

/* The key matches only opaque pixels, as in Tiled. */
static void apply_color_key(uint8_t *pixels, size_t count, uint32_t color) {
    const uint8_t key[] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
    for (uint8_t *pixel = pixels; pixel < pixels + count * PIXEL_BYTES; pixel += PIXEL_BYTES)
        if (memcmp(pixel, key, PIXEL_BYTES) == 0)
            memset(pixel, 0, PIXEL_BYTES);
}

static void decode_job(void *jobs, size_t index) {
    image_job *job = (image_job *)jobs + index;
    image_file *file = job->file;
    if (file->problem || !job->variants.count)
        return;
    const size_t count = (size_t)area_of(file);
    uint8_t *pixels;
    file->problem = file->decode(file, &pixels);
    for (size_t i = 0; !file->problem && i < job->variants.count; i++) {
        variant *keyed = &job->variants.items[i];
        const bool is_last = i + 1 == job->variants.count;
        keyed->pixels = is_last ? pixels : copy_bytes(pixels, count * PIXEL_BYTES);
        if (keyed->color_key)
            apply_color_key(keyed->pixels, count, keyed->color_key);
    }
}

static void deliver(const document *doc, image_job *job) {
    for (size_t i = 0; i < job->uses.count; i++) {
        image *target = job->uses.items[i].image;
        target->width = job->file->width;
        target->height = job->file->height;
        if (wants_pixels(doc, &job->uses.items[i]))
            target->pixels = variant_for(job, target->color_key)->pixels;
    }
}

void resolve_images(document *doc) {
    image_job *jobs = plan_jobs(doc);
    check_limit(doc, jobs);
    parallel_for("decoding images", doc->image_file_count, decode_job, jobs);
    explain_problems(doc, jobs);
    for (size_t i = 0; i < doc->image_file_count; i++)
        if (!jobs[i].file->problem)
            deliver(doc, &jobs[i]);
}
