/* One texture holds the blocks that quads show, of all pages and maps. So any quads can share a
 * draw call, and a map costs the blocks that it shows, however large the pages that they come from.
 *
 * Blocks go in by shelf packing: side by side, in rows as high as their highest. None is ever taken
 * out. Instead the whole atlas is dropped: for one of twice the size when it is full, and when any
 * page is freed. Blocks are then uploaded again, from memory, as quads meet them. */
#include "internal.h"

#include <string.h>

enum { TL_I_LEAST_ATLAS_SIDE = 64 };

void tl_i_gl_drop_atlas(tl_gl *gl) {
    const uint64_t version = gl->atlas.version;
    tl_i_gl_flush(gl);
    tl_i_gl_delete_texture(gl, &gl->atlas.texture);
    memset(&gl->atlas, 0, sizeof gl->atlas);
    gl->atlas.version = version + 1;
}

/* The atlas is square, or twice as wide as high. At the GPU's limit it is only emptied. */
static void enlarge_atlas(tl_gl *gl) {
    tl_i_gl_texture *texture = &gl->atlas.texture;
    int32_t width = texture->width, height = texture->height;
    if (!width)
        width = height = TL_I_LEAST_ATLAS_SIDE;
    else if (height < width)
        height *= 2;
    else if (width < TL_BLOCK_MAX || width * 2 <= gl->max_texture_size)
        width *= 2;
    tl_i_gl_drop_atlas(gl);
    texture->width = width;
    texture->height = height;
}

void tl_i_gl_place_in_atlas(tl_gl *gl, tl_i_gl_block *block) {
    tl_i_atlas *atlas = &gl->atlas;
    if (block->version && block->version == atlas->version)
        return;
    const int32_t width = block->area.width, height = block->area.height;
    TL_I_ASSERT(width <= TL_BLOCK_MAX && height <= TL_BLOCK_MAX);
    if (atlas->shelf.x + width > atlas->texture.width) {
        atlas->shelf.x = 0;
        atlas->shelf.y = atlas->shelf_bottom;
    }
    while (width > atlas->texture.width || atlas->shelf.y + height > atlas->texture.height)
        enlarge_atlas(gl);
    const tl_rect area = {atlas->shelf.x, atlas->shelf.y, width, height};
    tl_i_gl_upload(gl, &atlas->texture, area, block->pixels);
    block->version = atlas->version;
    block->place = atlas->shelf;
    atlas->shelf.x += width;
    if (area.y + height > atlas->shelf_bottom)
        atlas->shelf_bottom = area.y + height;
}
