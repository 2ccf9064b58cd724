/* Loads every image file that the document names, once however many name it, and finds its size.
 *
 * Decoding is most of a compile's time, and only the resolve stage can tell which images will be
 * drawn. So each file keeps its bytes, with a function that decodes them on demand. */
#include "read/files.h"
#include "read/images/formats.h"
#include "stages.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/table.h"
#include "usage.h"

#include <string.h>

typedef struct image_reader {
    document *doc;
    ARRAY(const image *) first_mentions; /* of each file */
    system_mutex lock;
    uint64_t held_bytes; /* under the lock */
} image_reader;

static void drop_bytes(image_file *file) {
    if (!file->embedded)
        discard(file->bytes.items, file->bytes.capacity);
    file->bytes = (buffer){0};
}

static const char *decode_file(image_file *file, uint8_t **pixels) {
    if (!file->bytes.count)
        return "the image files together are larger than --max-pixel-bytes";
    const char *problem =
        decode_image(&file->bytes, (image_size){file->width, file->height}, pixels);
    drop_bytes(file);
    return problem;
}

/* A file is seldom larger than its pixels, so the limit on those bounds the bytes held too. */
static bool may_hold(image_reader *reader, size_t size) {
    system_lock(&reader->lock);
    reader->held_bytes += size;
    const bool fits = reader->held_bytes <= reader->doc->settings->limits.pixel_bytes +
                                                reader->doc->settings->limits.source_bytes;
    system_unlock(&reader->lock);
    return fits;
}

static void load_image_file(void *context, size_t index) {
    image_reader *reader = context;
    const image *mention = reader->first_mentions.items[index];
    image_file *file = mention->contents;
    if (file->embedded)
        file->bytes = mention->embedded;
    else
        file->problem = load_file(reader->doc, mention->file.path, mention->place, &file->bytes);
    image_size size = {0};
    if (!file->problem)
        file->problem = measure_image(&file->bytes, &size);
    file->width = size.width;
    file->height = size.height;
    if (file->problem || reader->doc->settings->no_textures || !may_hold(reader, file->bytes.count))
        drop_bytes(file);
}

/* A file is loaded under its first mention. A map from another work tree needs leave of its own. */
static void check_later_mention(const document *doc, const image *first, const image *later) {
    const char *first_tree = first->place.source ? first->place.source->work_tree : NULL;
    const char *own = later->place.source ? later->place.source->work_tree : NULL;
    if (own && (!first_tree || strcmp(first_tree, own) != 0))
        check_location(doc, own, later->file.path, later->place);
}

void read_images(document *doc) {
    image_reader reader = {.doc = doc, .lock = SYSTEM_MUTEX_INIT};
    table files = {.borrows_keys = true}; /* by path, or by an embedded image's bytes */
    const image_use_array uses = list_image_uses(doc);
    for (size_t i = 0; i < uses.count; i++) {
        image *mention = uses.items[i].image;
        const char *path = mention->file.path;
        table_value *known = table_put(&files, path ? (const void *)path : mention->embedded.items,
                                       path ? strlen(path) : mention->embedded.count, NULL);
        if (!known->pointer) {
            image_file *file = known->pointer = NEW(image_file);
            *file = (image_file){
                .index = doc->image_file_count++, .embedded = !path, .decode = decode_file};
            ARRAY_ADD(reader.first_mentions, mention);
        } else if (path) {
            const image_file *file = known->pointer;
            check_later_mention(doc, reader.first_mentions.items[file->index], mention);
        }
        mention->contents = known->pointer;
    }
    parallel_for("reading images", reader.first_mentions.count, load_image_file, &reader);
}
