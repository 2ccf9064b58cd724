/* Loads every image file that the document names, once however many name it, and finds its size.
 *
 * Decoding is most of a compile's time, and only the resolve stage can tell which images will be
 * drawn. So each file gets a function that decodes it on demand. That reads the file again, which
 * costs less than holding the bytes of a whole game's images until then.
 *
 * The companions of "art/town.png" are looked for beside it: "art/town_n.png" for the suffix "_n".
 */
#include "read/files.h"
#include "read/images/formats.h"
#include "stages.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "support/table.h"
#include "usage.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

typedef struct image_reader {
    document *doc;
    ARRAY(const image *) first_mentions; /* of each file */
} image_reader;

static const char *decode_file(image_file *file, uint8_t **pixels) {
    const image_size size = {file->width, file->height};
    if (file->embedded)
        return decode_image(&file->bytes, size, pixels);
    buffer bytes = {0};
    const bool is_same = !system_read(file->path, file->bytes.count, &bytes) &&
                         XXH3_64bits(bytes.items, bytes.count) == file->hash;
    const char *problem =
        is_same ? decode_image(&bytes, size, pixels) : "it changed while it was being read";
    discard(bytes.items, bytes.capacity);
    return problem;
}

static void load_from_disk(const document *doc, image_file *file, const char *path, place where) {
    file_view view;
    file->problem = view_file(doc, path, where, &view);
    file->path = view.path ? view.path : path;
    file->bytes = view.bytes;
    file->is_absent = file->problem && !path_is_url(path) && !system_status(path).exists;
}

static void examine_bytes(image_file *file) {
    image_size size = {0};
    if (!file->problem)
        file->problem = measure_image(&file->bytes, &size);
    if (!file->problem)
        file->hash = XXH3_64bits(file->bytes.items, file->bytes.count);
    file->width = size.width;
    file->height = size.height;
    if (!file->embedded) {
        discard(file->bytes.items, file->bytes.capacity);
        file->bytes.items = NULL;
    }
}

/* It has the image's extension, or else ".png". NULL if there is no such file. */
static image_file *load_companion(image_reader *reader, const image *mention, const char *suffix) {
    const char *stem = path_without_extension(mention->file.path);
    const char *const extensions[] = {mention->file.path + strlen(stem), ".png"};
    for (size_t i = 0; i < LENGTH(extensions); i++) {
        image_file file = {.path = format_text("%s%s%s", stem, suffix, extensions[i]),
                           .decode = decode_file};
        load_from_disk(reader->doc, &file, file.path, mention->place);
        if (!file.is_absent) {
            examine_bytes(&file);
            return copy_bytes(&file, sizeof file);
        }
    }
    return NULL;
}

static void load_companions(image_reader *reader, const image *mention) {
    const text_array *suffixes = &reader->doc->companions;
    image_file *file = mention->contents;
    for (size_t i = 0; i < suffixes->count; i++) {
        image_file *companion = load_companion(reader, mention, suffixes->items[i]);
        if (companion && !file->companions)
            file->companions = allocate(suffixes->count, sizeof(image_file *));
        if (companion)
            file->companions[i] = companion;
    }
}

static void load_image_file(void *context, size_t index) {
    image_reader *reader = context;
    const image *mention = reader->first_mentions.items[index];
    image_file *file = mention->contents;
    if (file->embedded)
        file->bytes = mention->embedded;
    else
        load_from_disk(reader->doc, file, mention->file.path, mention->place);
    examine_bytes(file);
    if (!file->embedded && !path_is_url(mention->file.path))
        load_companions(reader, mention);
}

/* A file is loaded under its first mention. A map from another work tree needs leave of its own. */
static void check_later_mention(const document *doc, const image *first, const image *later) {
    const char *first_tree = first->place.source ? first->place.source->work_tree : NULL;
    const char *own = later->place.source ? later->place.source->work_tree : NULL;
    if (own && (!first_tree || strcmp(first_tree, own) != 0))
        check_location(doc, own, later->file.path, later->place);
}

void read_images(document *doc) {
    image_reader reader = {.doc = doc};
    table files = {.borrows_keys = true}; /* by path, or by an embedded image's bytes */
    const image_use_array uses = list_image_uses(doc);
    for (size_t i = 0; i < uses.count; i++) {
        image *mention = uses.items[i].image;
        const char *path = mention->file.path;
        const image *previous = i > 0 ? uses.items[i - 1].image : NULL;
        if (!path && previous && previous->embedded.items == mention->embedded.items) {
            /* The frames of an Aseprite input share their bytes, which are hashed only once. */
            mention->contents = previous->contents;
            continue;
        }
        table_value *known = table_put(&files, path ? (const void *)path : mention->embedded.items,
                                       path ? strlen(path) : mention->embedded.count, NULL);
        if (!known->pointer) {
            image_file *file = known->pointer = NEW(image_file);
            *file = (image_file){
                .index = doc->image_file_count++, .embedded = !path, .decode = decode_file};
            ARRAY_ADD(reader.first_mentions, mention);
        } else if (path) {
            const image_file *file = known->pointer;
            assert(reader.first_mentions.items && file->index < reader.first_mentions.count);
            check_later_mention(doc, reader.first_mentions.items[file->index], mention);
        }
        mention->contents = known->pointer;
    }
    parallel_for("reading images", reader.first_mentions.count, load_image_file, &reader);
}
