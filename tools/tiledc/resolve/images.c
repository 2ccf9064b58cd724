/* Gives pixels to the images that will be drawn, and reports the files that cannot be read.
 *
 * A file is decoded once, however many tilesets and layers name it. Each colour key that they give
 * it makes a variant of its pixels. An unreadable file is an error only if a map shows it.
 *
 * An image that the base holds is not decoded, and need not be on the disk. */
#include "sheets.h"
#include "stages.h"
#include "support/cache.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "support/table.h"
#include "usage.h"

#include <inttypes.h>
#include <string.h>

enum { PIXEL_BYTES = 4 };

/* A file's pixels under one colour key. */
typedef struct variant {
    uint32_t color_key;
    const uint8_t *pixels;
} variant;

/* All that is wanted of one file. */
typedef struct image_job {
    image_file *file;
    const document *doc;
    image_use_array uses; /* but for those that the base serves while the file is absent */
    ARRAY(variant) variants;
    table variant_indices;      /* by colour key */
    const uint8_t **companions; /* their pixels, which no colour key changes */
} image_job;

static bool is_drawn(const document *doc, const image_use *use) {
    return use->drawn && !doc->settings->no_textures;
}

/* Blobs are drawn from their template's pixels, and the base may have the template without them. */
static bool wants_pixels(const document *doc, const image_use *use) {
    return is_drawn(doc, use) &&
           (!base_holds_all_of(use->image->identity) ||
            (use->tileset && find_setting(&use->tileset->properties, "blob_template")));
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
    sheet_finder finder = {.doc = doc};
    for (size_t i = 0; i < uses.count; i++) {
        const image_use *use = &uses.items[i];
        image_job *job = &jobs[use->image->contents->index];
        job->doc = doc;
        job->file = use->image->contents;
        const sheet_identity *identity = identify_sheet(&finder, use);
        if (is_drawn(doc, use))
            use->image->identity = identity;
        if (job->file->is_absent && identity->in_base) {
            use->image->width = identity->in_base->image_width;
            use->image->height = identity->in_base->image_height;
            continue;
        }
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

static const char *problem_of(const document *doc, const image_use *use) {
    const image_file *file = use->image->contents;
    if (!doc->base || !file->is_absent || !use->image->identity)
        return file->problem;
    if (use->image->identity->is_ambiguous)
        return format_text("%s, and its name fits several images of the base", file->problem);
    return format_text("%s, and the base does not hold it as it is used here", file->problem);
}

/* Says it once for each file: where its pixels are needed, if they are anywhere. */
static void explain_problem(const document *doc, const image_job *job, const table *shown) {
    for (size_t i = 0; i < job->uses.count; i++) {
        const image_use *use = &job->uses.items[i];
        const void *picture = use->image;
        if (wants_pixels(doc, use) && (!use->tileset || use->tileset->file_wide ||
                                       table_get(shown, &picture, sizeof picture))) {
            report(use->image->place,
                   "%s cannot be read: %s (to do without it, give the %s draw=false, or use "
                   "--no-textures)",
                   describe(use), problem_of(doc, use), owner_kind(use));
            return;
        }
    }
    const image_use *first = &job->uses.items[0];
    warn(WARN_MISSING_FILE, first->image->place, "%s cannot be read: %s", describe(first),
         problem_of(doc, first));
}

static void explain_problems(const document *doc, const image_job *jobs) {
    size_t first = 0;
    while (first < doc->image_file_count && !jobs[first].file->problem)
        first++;
    if (first == doc->image_file_count)
        return;
    const table shown = find_shown_images(doc);
    for (size_t i = first; i < doc->image_file_count; i++)
        if (jobs[i].file->problem && jobs[i].uses.count)
            explain_problem(doc, &jobs[i], &shown);
}

/* ---- Decoding ---- */

static uint64_t area_of(const image_file *file) {
    return (uint64_t)file->width * (uint64_t)file->height;
}

static size_t count_companions(const image_job *job) {
    size_t count = 0;
    for (size_t i = 0; job->file->companions && i < job->doc->companions.count; i++)
        count += job->file->companions[i] != NULL;
    return count;
}

static void check_limit(const document *doc, const image_job *jobs) {
    const uint64_t limit = doc->settings->limits.pixel_bytes;
    uint64_t room = limit / PIXEL_BYTES;
    for (const image_job *job = jobs; job < jobs + doc->image_file_count; job++) {
        const size_t copies = job->variants.count ? job->variants.count + count_companions(job) : 0;
        for (size_t i = 0; !job->file->problem && i < copies; i++) {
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

typedef struct decoding {
    image_file *file;
    const variant *variants;
    size_t count;
    const char *problem;
} decoding;

/* Gives an array with the pixels of each variant. */
static void *decode_variants(void *argument) {
    decoding *job = argument;
    const size_t area = (size_t)area_of(job->file);
    uint8_t **all = allocate(job->count, sizeof *all), *pixels;
    job->problem = job->file->decode(job->file, &pixels);
    if (job->problem)
        do_not_cache();
    for (size_t i = 0; !job->problem && i < job->count; i++) {
        all[i] = i + 1 == job->count ? pixels : copy_bytes(pixels, area * PIXEL_BYTES);
        if (job->variants[i].color_key)
            apply_color_key(all[i], area, job->variants[i].color_key);
    }
    return all;
}

/* Gives the variants their pixels, or else gives the problem. */
static const char *decode(image_file *file, variant *variants, size_t count) {
    digest key = cache_key("pixels");
    const uint64_t numbers[] = {file->hash, (uint64_t)file->width, (uint64_t)file->height};
    digest_add(&key, numbers, sizeof numbers);
    for (size_t i = 0; i < count; i++)
        digest_add_number(&key, variants[i].color_key);
    decoding job = {file, variants, count, NULL};
    uint8_t *const *pixels = cached(key, RESULT_IS_READ, decode_variants, &job);
    for (size_t i = 0; i < count; i++)
        variants[i].pixels = pixels[i];
    return job.problem;
}

static const uint8_t *decode_companion(const image_job *job, image_file *companion) {
    const image_file *file = job->file;
    const char *problem = companion->problem;
    if (!problem && (companion->width != file->width || companion->height != file->height))
        problem = format_text("it is %d by %d, and the image is %d by %d", companion->width,
                              companion->height, file->width, file->height);
    variant plain = {0};
    if (!problem)
        problem = decode(companion, &plain, 1);
    if (problem)
        report(job->uses.items[0].image->place, "%s: its companion \"%s\" cannot be used: %s",
               describe(&job->uses.items[0]), path_name(companion->path), problem);
    return plain.pixels;
}

static void decode_companions(image_job *job) {
    image_file *const *files = job->file->companions;
    job->companions = allocate(job->doc->companions.count, sizeof *job->companions);
    for (size_t i = 0; i < job->doc->companions.count; i++)
        if (files[i])
            job->companions[i] = decode_companion(job, files[i]);
}

static void decode_job(void *jobs, size_t index) {
    image_job *job = (image_job *)jobs + index;
    image_file *file = job->file;
    if (file->problem || !job->variants.count)
        return;
    file->problem = decode(file, job->variants.items, job->variants.count);
    if (!file->problem && file->companions)
        decode_companions(job);
}

static void warn_of_lost_companions(const image_job *job) {
    for (size_t i = 0; !job->file->companions && i < job->uses.count; i++) {
        const image_use *use = &job->uses.items[i];
        const sheet_identity *identity = use->image->identity;
        if (identity && identity->in_base && identity->in_base->companion_hash &&
            !base_holds_all_of(identity)) {
            warn(
                WARN_MISSING_FILE, use->image->place,
                "%s: its companions are not on the disk, so the tiles that the base lacks get none",
                describe(use));
            return;
        }
    }
}

static void deliver(const document *doc, image_job *job) {
    warn_of_lost_companions(job);
    for (size_t i = 0; i < job->uses.count; i++) {
        image *target = job->uses.items[i].image;
        target->width = job->file->width;
        target->height = job->file->height;
        if (wants_pixels(doc, &job->uses.items[i])) {
            target->pixels = variant_for(job, target->color_key)->pixels;
            target->companions = job->companions;
        }
    }
}

/* A suffix that fits no file was probably mistyped. Over a base, the files may be left out. */
static void warn_of_unused_suffixes(const document *doc, const image_job *jobs) {
    for (size_t i = 0; !doc->base && i < doc->companions.count; i++) {
        bool is_used = false;
        for (size_t j = 0; j < doc->image_file_count; j++)
            is_used |= jobs[j].file->companions && jobs[j].file->companions[i];
        if (!is_used)
            warn(WARN_UNUSED_RULE, NOWHERE,
                 "--companion %s: no image has a file with that suffix beside it",
                 doc->companions.items[i]);
    }
}

void resolve_images(document *doc) {
    image_job *jobs = plan_jobs(doc);
    check_limit(doc, jobs);
    parallel_for("decoding images", doc->image_file_count, decode_job, jobs);
    explain_problems(doc, jobs);
    warn_of_unused_suffixes(doc, jobs);
    for (size_t i = 0; i < doc->image_file_count; i++)
        if (!jobs[i].file->problem)
            deliver(doc, &jobs[i]);
}
