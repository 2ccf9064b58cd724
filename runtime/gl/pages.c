/* The level's art. A block is unpacked into memory when it is first needed, and stays there while
 * any map holds its page. Flattening reads it there, and quads from a copy in the atlas. */
#include "internal.h"

#include <string.h>

static bool is_same_page(const tl_i_gl_page *page, const tl_page *wanted) {
    const tl_page *own = &page->content;
    return own->hash == wanted->hash && own->width == wanted->width &&
           own->height == wanted->height && own->block_count == wanted->block_count;
}

static tl_i_gl_page *make_gl_page(tl_gl *gl, const tl_page *wanted) {
    tl_i_gl_page *page = (tl_i_gl_page *)tl_i_gl_allocate(
        gl, sizeof *page + wanted->block_count * sizeof *page->blocks);
    if (!page)
        return NULL;
    page->content = *wanted;

    page->blocks = (tl_i_gl_block *)(page + 1);
    page->next = gl->pages;
    gl->pages = page;
    gl->stats.pages++;
    return page;
}

static bool hold_page(tl_gl *gl, tl_i_held_page *held, uint32_t index) {
    const tl_page wanted = tl_page_at(gl->level->file, index);
    tl_i_gl_page *page = gl->pages;
    while (page && !is_same_page(page, &wanted))
        page = page->next;
    if (!page)
        page = make_gl_page(gl, &wanted);
    if (!page)
        return false;
    page->users++;
    held->page = page;
    held->first_block = wanted.first_block;
    return true;
}

void tl_i_gl_let_go_of_page(tl_gl *gl, tl_i_gl_page *page) {
    if (!page || --page->users)
        return;
    tl_i_gl_page **link = &gl->pages;
    while (*link != page)
        link = &(*link)->next;
    *link = page->next;
    for (uint32_t i = 0; i < page->content.block_count; i++) {
        const tl_i_gl_block *block = &page->blocks[i];
        if (block->pixels)
            gl->stats.texture_bytes -= tl_i_rgba_bytes(block->area.width, block->area.height);
        tl_i_gl_free(gl, block->pixels);
    }
    tl_i_gl_drop_atlas(gl);
    tl_i_gl_free(gl, page);
    gl->stats.pages--;
}

/* Keeps a copy of the block that was just unpacked. */
static bool keep_scratch(tl_gl *gl, tl_i_gl_block *block, uint32_t index) {
    const tl_block area = tl_block_at(gl->level->file, index);
    const size_t bytes = tl_i_rgba_bytes(area.width, area.height);
    block->pixels = (uint32_t *)tl_i_gl_allocate(gl, bytes);
    if (!block->pixels)
        return false;
    memcpy(block->pixels, gl->scratch, bytes);
    block->area = area;
    gl->stats.texture_bytes += bytes;
    gl->stats.uploaded_blocks++;
    return true;
}

tl_i_gl_block *tl_i_gl_need_block(tl_gl *gl, uint32_t page, uint32_t index) {
    if (page < gl->residents->page_count) {
        tl_i_held_page *held = &gl->residents->pages[page];
        if (!held->page && !hold_page(gl, held, page))
            return NULL;
        const uint32_t on_page = index - held->first_block;
        if (on_page < held->page->content.block_count) {
            tl_i_gl_block *block = &held->page->blocks[on_page];
            if (block->pixels)
                return block;
            if (tl_unpack_block(gl->level->file, index, TL_PREMULTIPLIED, gl->scratch))
                return keep_scratch(gl, block, index) ? block : NULL;
        }
    }
    tl_i_gl_fail(gl, TL_ERROR_DAMAGED, "the level's pixels are damaged", NULL);
    return NULL;
}

/* Under multisampling, a pixel that a quad only touches is still shaded at its centre, up to 0.71
 * pixels outside. A sprite's gutter of one texel covers that, unless the sprite is shrunk. */
static bool is_shrunk(tl_vertex from, tl_vertex to, float texels) {
    const float across = to.x - from.x, down = to.y - from.y, least = 0.75f * texels;
    return across * across + down * down < least * least;
}

void tl_i_gl_draw_quad(const tl_quad *quad, void *backend) {
    tl_gl *gl = (tl_gl *)backend;
    tl_i_gl_block *block = tl_i_gl_need_block(gl, quad->page, quad->block);
    if (!block)
        return;
    tl_i_gl_place_in_atlas(gl, block);
    const tl_rect pixels = {quad->x, quad->y, quad->width, quad->height};
    tl_i_source source;
    source.texture = &gl->atlas.texture;
    source.filter = gl->filter;
    source.may_stray = gl->filter != TL_I_FILTER_NEAREST ||
                       is_shrunk(quad->corners[0], quad->corners[1], quad->width) ||
                       is_shrunk(quad->corners[0], quad->corners[3], quad->height);
    source.origin = tl_i_point(block->place.x - block->area.x, block->place.y - block->area.y);
    source.shown = tl_i_box_of_squares(pixels, 1, 0);
    source.readable = tl_i_box_of_squares(pixels, 1, 1); /* with its gutter */
    tl_i_gl_add_quad(gl, quad, &source);
}
