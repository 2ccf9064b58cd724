/* The calls that find the images which were inputs. Each image is a file-wide tileset, so what they
 * give is an ordinary tileset or gid. */
#include "file_tilesets.h"

static uint32_t image_number(const tl_level *level, const char *name, const tl_file *exact_in) {
    const tl_i_tileset_query query = {name, true, exact_in, NULL};
    return tl_i_find_file_tileset(level, &query);
}

static uint32_t image_tile_gid(const tl_level *level, uint32_t number, uint32_t id) {
    if (!tl_i_tile_numbered(level, number, id).exists)
        return 0;
    return (tl_i_tileset_ref(level, number)->first_gid + id) & TL_GID_MASK;
}

tl_tileset tl_image_tileset(const tl_level *level, const char *name) {
    level = tl_i_level_or_empty(level);
    return tl_tileset_get(level, image_number(level, name, NULL));
}

uint32_t tl_image_gid(const tl_level *level, const char *name, uint32_t id) {
    if (!level)
        return 0;
    return image_tile_gid(level, image_number(level, name, NULL), id);
}

uint32_t tl_animation_gid(const tl_level *level, const char *image, const char *tag) {
    if (!level)
        return 0;
    const uint32_t number = image_number(level, image, NULL);
    return image_tile_gid(level, number, tl_i_find_animation(level, number, tag ? tag : ""));
}

uint32_t tl_prop_gid(const tl_level *level, tl_props props, const char *name) {
    if (!level)
        return 0;
    const tl_property property = tl_prop(props, name);
    const tl_file *exact_in = property.type == TL_TYPE_FILE ? props.file : NULL;
    return image_tile_gid(level, image_number(level, property.text, exact_in), 0);
}

uint32_t tl_next_image(const tl_level *level, uint32_t number) {
    if (!level)
        return 0;
    number = number < TL_OVER_BASE_ZONE ? TL_OVER_BASE_ZONE : number + 1;
    for (; number && number <= TL_GID_MASK; number++) {
        if (tl_i_tileset(level, number)->flags & TL_TILESET_IMAGE_INPUT)
            return number;
        if (tl_i_tileset_ref(level, number)->number == number)
            continue;
        if (number >= TL_FILE_ZONE) /* past the last of the last zone */
            break;
        number = TL_FILE_ZONE - 1;
    }
    return 0;
}
