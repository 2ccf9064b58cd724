/* Finds every image that the document names, and reads each distinct file once. */
#include "read/files.h"
#include "read/images/formats.h"
#include "stages.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/table.h"
#include "usage.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

/* One mention of an image. */
typedef struct request {
    image *image;
    const char *kind, *owner; /* for messages */
    bool wants_pixels, is_used;
    size_t variant;
} request;

/* A file's pixels under one colour key. */
typedef struct variant {
    uint32_t color_key;
    uint8_t *pixels;
} variant;

typedef struct image_file {
    ARRAY(request) requests;
    ARRAY(variant) variants;
    buffer bytes;
    image_size size;
    const char *problem;
} image_file;

typedef struct image_reader {
    document *doc;
    ARRAY(image_file) files;
    table file_indices; /* by path, or by an embedded image's bytes */
    table variant_indices;
    _Atomic uint64_t waiting_pixels; /* of the files that have been measured, and will be decoded */
    bool **used; /* by tileset: one flag for a sheet, or one for each of a collection's tiles */
} image_reader;

/* ---- What is wanted ---- */

static void note_use(void *context, tile_ref used) {
    const image_reader *reader = context;
    const tileset *set = used.tileset;
    const tile *described = set->image ? NULL : find_tile(set, used.id);
    if (set->image || described)
        reader->used[set->index][described ? described - set->tiles.items : 0] = true;
}

static void find_uses(image_reader *reader) {
    const document *doc = reader->doc;
    reader->used = allocate(doc->tilesets.count, sizeof *reader->used);
    for (size_t i = 0; i < doc->tilesets.count; i++)
        reader->used[i] = allocate(doc->tilesets.items[i]->tiles.count + 1, sizeof(bool));
    for (size_t i = 0; i < doc->maps.count; i++) {
        const map *owner = doc->maps.items[i];
        for (size_t j = 0; j < owner->layers.count; j++)
            visit_tiles(owner, &owner->layers.items[j], note_use, reader);
    }
}

static size_t file_index_of(image_reader *reader, const image *wanted) {
    const char *path = wanted->file.path;
    bool is_new;
    table_value *index =
        table_put(&reader->file_indices, path ? (const void *)path : wanted->embedded.items,
                  path ? strlen(path) : wanted->embedded.count, &is_new);
    if (is_new) {
        index->number = reader->files.count;
        ARRAY_ADD(reader->files, (image_file){0});
    }
    return index->number;
}

static void add_request(image_reader *reader, request wish) {
    if (!wish.image || (!wish.image->file.path && !wish.image->embedded.count))
        return;
    const size_t key[] = {file_index_of(reader, wish.image), wish.image->color_key};
    image_file *file = &reader->files.items[key[0]];
    wish.wants_pixels &= !reader->doc->settings->no_textures;
    if (wish.wants_pixels) {
        bool is_new;
        table_value *index = table_put(&reader->variant_indices, key, sizeof key, &is_new);
        if (is_new) {
            index->number = file->variants.count;
            ARRAY_ADD(file->variants, (variant){.color_key = wish.image->color_key});
        }
        wish.variant = index->number;
    }
    ARRAY_ADD(file->requests, wish);
}

static void request_tileset(image_reader *reader, const tileset *set) {
    const bool *used = reader->used[set->index];
    const bool drawn = !(set->flags & TL_TILESET_NO_DRAW);
    add_request(reader, (request){set->image, "tileset", set->name, drawn, used[0], 0});
    for (size_t i = 0; !set->image && i < set->tiles.count; i++)
        add_request(reader,
                    (request){set->tiles.items[i].image, "tileset", set->name, drawn, used[i], 0});
}

static void request_layers(image_reader *reader, const map *owner) {
    for (size_t i = 0; i < owner->layers.count; i++) {
        const layer *holder = &owner->layers.items[i];
        const bool drawn = !(holder->flags & TL_LAYER_NO_DRAW);
        add_request(reader, (request){holder->image, "layer", holder->name, drawn, true, 0});
    }
}

/* ---- Reading ---- */

static const char *describe(const request *wish) {
    const file_ref *file = &wish->image->file;
    const char *owner = format_text("%s \"%s\"", wish->kind, wish->owner ? wish->owner : "");
    if (!file->path)
        return format_text("%s: the embedded image", owner);
    return format_text("%s: image \"%s\"", owner, file->authored ? file->authored : file->path);
}

static void drop_bytes(image_file *file) {
    if (file->requests.items[0].image->file.path)
        discard(file->bytes.items, file->bytes.capacity);
    file->bytes = (buffer){0};
}

static uint64_t area_of(const image_file *file) {
    return (uint64_t)file->size.width * (uint64_t)file->size.height;
}

static void measure_file(void *context, size_t index) {
    image_reader *reader = context;
    image_file *file = &reader->files.items[index];
    const image *first = file->requests.items[0].image;
    if (first->file.path)
        file->problem = load_file(reader->doc, first->file.path, first->place, &file->bytes);
    else
        file->bytes = first->embedded;
    if (!file->problem)
        file->problem = measure_image(&file->bytes, &file->size);
    /* Once past the limit nothing will be decoded, so no more bytes need be held. */
    if (file->problem || !file->variants.count ||
        atomic_fetch_add(&reader->waiting_pixels, area_of(file)) >
            reader->doc->settings->limits.pixel_bytes / 4)
        drop_bytes(file);
}

static void check_limit(const image_reader *reader) {
    const uint64_t limit = reader->doc->settings->limits.pixel_bytes;
    uint64_t room = limit / 4;
    for (size_t i = 0; i < reader->files.count; i++) {
        const image_file *file = &reader->files.items[i];
        const uint64_t area = area_of(file);
        for (size_t j = 0; !file->problem && j < file->variants.count; j++) {
            if (area > room)
                fail(file->requests.items[0].image->place,
                     "%s is %d by %d, which takes the decoded pixels past the limit of %" PRIu64
                     " bytes (--max-pixel-bytes)",
                     describe(&file->requests.items[0]), file->size.width, file->size.height,
                     limit);
            room -= area;
        }
    }
}

/* The key matches only opaque pixels, as in Tiled. */
static void apply_color_key(uint8_t *pixels, size_t count, uint32_t color) {
    const uint8_t key[] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
    for (uint8_t *pixel = pixels; pixel < pixels + count * 4; pixel += 4)
        if (memcmp(pixel, key, 4) == 0)
            memset(pixel, 0, 4);
}

static void decode_file(void *context, size_t index) {
    const image_reader *reader = context;
    image_file *file = &reader->files.items[index];
    if (file->problem || !file->variants.count)
        return;
    const size_t count = (size_t)area_of(file);
    uint8_t *pixels;
    file->problem = decode_image(&file->bytes, file->size, &pixels);
    drop_bytes(file);
    for (size_t i = 0; !file->problem && i < file->variants.count; i++) {
        variant *keyed = &file->variants.items[i];
        const bool is_last = i + 1 == file->variants.count;
        keyed->pixels = is_last ? pixels : copy_bytes(pixels, count * 4);
        if (keyed->color_key)
            apply_color_key(keyed->pixels, count, keyed->color_key);
    }
}

/* Says it once for each file: where its pixels are needed, if they are anywhere. */
static void explain_problem(const image_file *file) {
    for (size_t i = 0; i < file->requests.count; i++) {
        const request *wish = &file->requests.items[i];
        if (wish->wants_pixels && wish->is_used) {
            report(wish->image->place,
                   "%s cannot be read: %s (to do without it, give the %s draw=false, or use "
                   "--no-textures)",
                   describe(wish), file->problem, wish->kind);
            return;
        }
    }
    const request *first = &file->requests.items[0];
    warn(first->image->place, "%s cannot be read: %s", describe(first), file->problem);
}

static void deliver(const image_file *file) {
    for (size_t i = 0; i < file->requests.count; i++) {
        const request *wish = &file->requests.items[i];
        wish->image->width = file->size.width;
        wish->image->height = file->size.height;
        if (wish->wants_pixels)
            wish->image->pixels = file->variants.items[wish->variant].pixels;
    }
}

void read_images(document *doc) {
    image_reader reader = {.doc = doc, .file_indices.borrows_keys = true};
    find_uses(&reader);
    for (size_t i = 0; i < doc->tilesets.count; i++)
        request_tileset(&reader, doc->tilesets.items[i]);
    for (size_t i = 0; i < doc->maps.count; i++)
        request_layers(&reader, doc->maps.items[i]);

    parallel_for("reading images", reader.files.count, measure_file, &reader);
    check_limit(&reader);
    parallel_for("decoding images", reader.files.count, decode_file, &reader);
    for (size_t i = 0; i < reader.files.count; i++) {
        if (reader.files.items[i].problem)
            explain_problem(&reader.files.items[i]);
        else
            deliver(&reader.files.items[i]);
    }
}
