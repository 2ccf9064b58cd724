#include "overwrite.h"

#include "text.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* The PNG that is in the way. */
typedef struct victim {
    const options *chosen;
    struct stat status;
    char *real_path;
    png_image header;
} victim;

static const char *name_in(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_at(const victim *old, const char *beside, const char *path) {
    text whole = {0};
    struct stat status;
    add_bytes(&whole, beside, (size_t)(name_in(beside) - beside));
    add_bytes(&whole, path, strlen(path));
    bool same = stat(whole.letters, &status) == 0 && status.st_dev == old->status.st_dev &&
                status.st_ino == old->status.st_ino;
    free_text(&whole);
    return same;
}

/* A level's paths start from a root folder that it does not record. That is usually the input's or
 * the current one; anywhere else, an image is known by its name and size. */
static bool is_image(const victim *old, tl_image image) {
    const char *name = name_in(image.path);
    if (!*name)
        return false;
    bool named = strcasecmp(name, name_in(old->chosen->png)) == 0 ||
                 (old->real_path && strcasecmp(name, name_in(old->real_path)) == 0);
    return (named && (png_uint_32)image.width == old->header.width &&
            (png_uint_32)image.height == old->header.height) ||
           is_at(old, old->chosen->input, image.path) || is_at(old, "", image.path);
}

static bool is_used_by(const victim *old, const tl_level *level) {
    for (tl_layer layer = 1; layer <= tl_layer_count(level); layer++)
        if (is_image(old, tl_layer_get(level, layer).image))
            return true;
    for (uint32_t number = 1; number <= tl_tileset_count(level); number++) {
        tl_tileset tileset = tl_tileset_get(level, number);
        if (is_image(old, tileset.image))
            return true;
        for (uint32_t i = 0; tileset.collection && i < tileset.tile_count; i++)
            if (is_image(old, tl_tile_at(level, number, i).image))
                return true;
    }
    return false;
}

bool may_write_picture(const tl_file *file, const options *chosen) {
    victim old = {.chosen = chosen, .header.version = PNG_IMAGE_VERSION};
    if (stat(chosen->png, &old.status) != 0 || !S_ISREG(old.status.st_mode) || !old.status.st_size)
        return true;
    if (!png_image_begin_read_from_file(&old.header, chosen->png))
        return complain("%s is not a PNG, so the picture will not replace it", chosen->png);
    old.real_path = realpath(chosen->png, NULL);
    bool used = false;
    for (uint32_t i = 0; !used && i < tl_map_count(file); i++) {
        tl_level *level = tl_level_open(file, tl_map_at(file, i).name, NULL);
        used = level && is_used_by(&old, level);
        tl_close(level);
    }
    free(old.real_path);
    png_image_free(&old.header);
    return !used || complain("%s is art that the level uses, so the picture will not replace it",
                             chosen->png);
}
