/* Decodes an image file and its companions, and applies colour keys. Decoding is a step of
 * --watch's cache, which keeps the pixels whether or not they are unloaded. */
#include "pixels.h"

#include "sheets.h"
#include "support/cache.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/paths.h"

#include <string.h>

enum { PIXEL_BYTES = 4 };

bool makes_blobs(const image_use *use) {
    return use->tileset && find_setting(&use->tileset->properties, "blob_template");
}

/* Blobs are drawn from their template's pixels, and the base may have the template without them. */
bool wants_pixels(const document *doc, const image_use *use) {
    return use->drawn && !doc->settings->no_textures &&
           (!base_holds_all_of(use->image->identity) || makes_blobs(use));
}

uint64_t decoded_bytes(const image_file *file) {
    return (uint64_t)file->width * (uint64_t)file->height * PIXEL_BYTES;
}

size_t count_planes(const image_loader *loader) {
    size_t count = loader->variants.count;
    for (size_t i = 0; count && loader->file->companions && i < loader->doc->companions.count; i++)
        count += loader->file->companions[i] != NULL;
    return count;
}

/* The key matches only opaque pixels, as in Tiled. */
static void apply_color_key(uint8_t *pixels, size_t size, uint32_t color) {
    const uint8_t key[] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += PIXEL_BYTES)
        if (memcmp(pixel, key, PIXEL_BYTES) == 0)
            memset(pixel, 0, PIXEL_BYTES);
}

typedef struct decoding {
    image_file *file;
    image_pixels *const *variants;
    size_t count;
    const char *problem;
} decoding;

/* Gives an array with the colours of each variant. */
static void *decode_variants(void *argument) {
    decoding *job = argument;
    const size_t size = (size_t)decoded_bytes(job->file);
    uint8_t **all = allocate(job->count, sizeof *all), *pixels;
    job->problem = job->file->decode(job->file, &pixels);
    if (job->problem)
        do_not_cache();
    for (size_t i = 0; !job->problem && i < job->count; i++) {
        all[i] = i + 1 == job->count ? pixels : copy_bytes(pixels, size);
        if (job->variants[i]->color_key)
            apply_color_key(all[i], size, job->variants[i]->color_key);
    }
    return all;
}

/* Gives the variants their colours, or else gives the problem. */
static const char *decode(image_file *file, image_pixels *const *variants, size_t count) {
    digest key = cache_key("pixels");
    const uint64_t numbers[] = {file->hash, (uint64_t)file->width, (uint64_t)file->height};
    digest_add(&key, numbers, sizeof numbers);
    for (size_t i = 0; i < count; i++)
        digest_add_number(&key, variants[i]->color_key);
    decoding job = {file, variants, count, NULL};
    uint8_t *const *colors = cached(key, RESULT_IS_READ, decode_variants, &job);
    for (size_t i = 0; i < count; i++)
        variants[i]->colors = colors[i];
    return job.problem;
}

static const uint8_t *decode_companion(const image_loader *loader, image_file *companion) {
    const image_file *file = loader->file;
    const char *problem = companion->problem;
    if (!problem && (companion->width != file->width || companion->height != file->height))
        problem = format_text("it is %d by %d, and the image is %d by %d", companion->width,
                              companion->height, file->width, file->height);
    image_pixels plain = {0};
    if (!problem)
        problem = decode(companion, (image_pixels *[]){&plain}, 1);
    const image_use *first = &loader->uses.items[0];
    if (problem)
        report(first->image->place, "%s: its companion \"%s\" cannot be used: %s",
               describe_image_use(first), path_name(companion->path), problem);
    return plain.colors;
}

/* No colour key changes them, so all variants share them. */
static void decode_companions(const image_loader *loader) {
    image_file *const *files = loader->file->companions;
    const uint8_t **companions = allocate(loader->doc->companions.count, sizeof *companions);
    for (size_t i = 0; i < loader->doc->companions.count; i++)
        if (files[i])
            companions[i] = decode_companion(loader, files[i]);
    for (size_t i = 0; i < loader->variants.count; i++)
        loader->variants.items[i]->companions = companions;
}

void load_pixels(image_loader *loader) {
    image_file *file = loader->file;
    if (loader->was_decoded || file->problem || !loader->variants.count)
        return;
    loader->was_decoded = true;
    file->problem = decode(file, loader->variants.items, loader->variants.count);
    if (!file->problem && file->companions)
        decode_companions(loader);
}

void unload_pixels(image_loader *loader) {
    if (!loader->variants.count || !loader->variants.items[0]->colors)
        return;
    const size_t size = (size_t)decoded_bytes(loader->file);
    const uint8_t *const *companions = loader->variants.items[0]->companions;
    for (size_t i = 0; companions && i < loader->doc->companions.count; i++)
        discard((void *)companions[i], size);
    for (size_t i = 0; i < loader->variants.count; i++) {
        image_pixels *variant = loader->variants.items[i];
        discard((void *)variant->colors, size);
        variant->colors = NULL;
        variant->companions = NULL;
    }
}

static void look_for_damage(void *loaders, size_t index) {
    image_loader *loader = (image_loader *)loaders + index;
    load_pixels(loader);
    unload_pixels(loader);
}

void check_remaining_images(const document *doc) {
    if (!doc->image_loaders)
        return;
    parallel_for("decoding images", doc->image_file_count, look_for_damage, doc->image_loaders);
    explain_image_problems(doc);
}
