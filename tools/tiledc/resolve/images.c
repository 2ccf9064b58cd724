/* Decides which images need pixels, gives all their real sizes, and reports the files that cannot
 * be read. Few are decoded here: see pixels.h.
 *
 * An image that the base holds is never decoded, and need not be on the disk. */
#include "pixels.h"
#include "sheets.h"
#include "stages.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/table.h"

#include <inttypes.h>

/* ---- Planning ---- */

static image_pixels *variant_for(table *variants, image_loader *loader, uint32_t color_key) {
    const uint32_t key[] = {(uint32_t)loader->file->index, color_key};
    table_value *known = table_put(variants, key, sizeof key, NULL);
    if (!known->pointer) {
        image_pixels *added = known->pointer = NEW(image_pixels);
        *added = (image_pixels){.loader = loader, .color_key = color_key};
        ARRAY_ADD(loader->variants, added);
    }
    return known->pointer;
}

static image_loader *plan_loaders(const document *doc) {
    image_loader *loaders = allocate(doc->image_file_count, sizeof *loaders);
    const image_use_array uses = list_image_uses(doc);
    sheet_finder finder = {.doc = doc};
    table variants = {0}; /* by file and colour key */
    for (size_t i = 0; i < uses.count; i++) {
        const image_use *use = &uses.items[i];
        image_loader *loader = &loaders[use->image->contents->index];
        loader->doc = doc;
        loader->file = use->image->contents;
        const sheet_identity *identity = identify_sheet(&finder, use);
        if (use->drawn && !doc->settings->no_textures)
            use->image->identity = identity;
        if (loader->file->is_absent && identity->in_base) {
            use->image->width = identity->in_base->image_width;
            use->image->height = identity->in_base->image_height;
            continue;
        }
        ARRAY_ADD(loader->uses, *use);
        if (wants_pixels(doc, use))
            use->image->pixels = variant_for(&variants, loader, use->image->color_key);
    }
    return loaders;
}

static void check_limit(const document *doc, const image_loader *loaders) {
    const uint64_t limit = doc->settings->limits.pixel_bytes;
    uint64_t room = limit;
    for (size_t i = 0; i < doc->image_file_count; i++) {
        const image_loader *loader = &loaders[i];
        const image_file *file = loader->file;
        for (size_t planes = file->problem ? 0 : count_planes(loader); planes > 0; planes--) {
            if (decoded_bytes(file) > room)
                fail(loader->uses.items[0].image->place,
                     "%s is %d by %d, which takes the decoded pixels past the limit of %" PRIu64
                     " bytes (--max-pixel-bytes)",
                     describe_image_use(&loader->uses.items[0]), file->width, file->height, limit);
            room -= decoded_bytes(file);
        }
    }
}

/* ---- Decoding that cannot wait ---- */

/* Blobs are drawn, and a changed sheet is compared with the base's, before any sheet is packed. */
static void load_if_needed_early(void *loaders, size_t index) {
    image_loader *loader = (image_loader *)loaders + index;
    for (size_t i = 0; i < loader->uses.count; i++) {
        const image_use *use = &loader->uses.items[i];
        if (use->image->pixels && (makes_blobs(use) || use->image->identity->in_base))
            load_pixels(loader);
    }
}

/* ---- Results ---- */

static void warn_of_lost_companions(const image_loader *loader) {
    for (size_t i = 0; !loader->file->companions && i < loader->uses.count; i++) {
        const image_use *use = &loader->uses.items[i];
        const sheet_identity *identity = use->image->identity;
        if (identity && identity->in_base && identity->in_base->companion_hash &&
            !base_holds_all_of(identity)) {
            warn(
                WARN_MISSING_FILE, use->image->place,
                "%s: its companions are not on the disk, so the tiles that the base lacks get none",
                describe_image_use(use));
            return;
        }
    }
}

static void settle_uses(const image_loader *loader) {
    const image_file *file = loader->file;
    if (!file->problem)
        warn_of_lost_companions(loader);
    for (size_t i = 0; i < loader->uses.count; i++) {
        image *target = loader->uses.items[i].image;
        if (file->problem) {
            target->pixels = NULL;
        } else {
            target->width = file->width;
            target->height = file->height;
        }
    }
}

/* A suffix that fits no file was probably mistyped. Over a base, the files may be left out. */
static void warn_of_unused_suffixes(const document *doc) {
    for (size_t i = 0; !doc->base && i < doc->companions.count; i++) {
        bool is_used = false;
        for (size_t j = 0; j < doc->image_file_count; j++) {
            const image_file *file = doc->image_loaders[j].file;
            is_used |= file->companions && file->companions[i];
        }
        if (!is_used)
            warn(WARN_UNUSED_RULE, NOWHERE,
                 "--companion %s: no image has a file with that suffix beside it",
                 doc->companions.items[i]);
    }
}

void resolve_images(document *doc) {
    image_loader *loaders = plan_loaders(doc);
    check_limit(doc, loaders);
    doc->image_loaders = loaders; /* from here on, any of them may be decoded */
    parallel_for("decoding images", doc->image_file_count, load_if_needed_early,
                 doc->image_loaders);
    explain_image_problems(doc);
    warn_of_unused_suffixes(doc);
    for (size_t i = 0; i < doc->image_file_count; i++)
        settle_uses(&doc->image_loaders[i]);
}
