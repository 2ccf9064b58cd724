/* Words the messages about image files that cannot be read. Most problems are known from a file's
 * header, but damage further in shows only when it is decoded, so this is called more than once. */
#include "pixels.h"

#include "sheets.h"
#include "support/memory.h"
#include "support/table.h"

static const char *owner_kind(const image_use *use) {
    return use->tileset ? "tileset" : "layer";
}

const char *describe_image_use(const image_use *use) {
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
static void explain_problem(const document *doc, const image_loader *loader, const table *shown) {
    for (size_t i = 0; i < loader->uses.count; i++) {
        const image_use *use = &loader->uses.items[i];
        const void *picture = use->image;
        if (wants_pixels(doc, use) && (!use->tileset || use->tileset->file_wide ||
                                       table_get(shown, &picture, sizeof picture))) {
            report(use->image->place,
                   "%s cannot be read: %s (to do without it, give the %s draw=false, or use "
                   "--no-textures)",
                   describe_image_use(use), problem_of(doc, use), owner_kind(use));
            return;
        }
    }
    const image_use *first = &loader->uses.items[0];
    warn(WARN_MISSING_FILE, first->image->place, "%s cannot be read: %s", describe_image_use(first),
         problem_of(doc, first));
}

static bool has_new_problem(const image_loader *loader) {
    return loader->file->problem && loader->uses.count && !loader->problem_was_explained;
}

void explain_image_problems(const document *doc) {
    image_loader *loader = doc->image_loaders, *end = loader + doc->image_file_count;
    while (loader < end && !has_new_problem(loader))
        loader++;
    if (loader == end)
        return;
    const table shown = find_shown_images(doc);
    for (; loader < end; loader++) {
        if (!has_new_problem(loader))
            continue;
        explain_problem(doc, loader, &shown);
        loader->problem_was_explained = true;
    }
}
