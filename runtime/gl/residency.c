/* The pages on the GPU, and the maps that keep them there. */
#include "internal.h"

#include <string.h>

/* What a map counts against the budget besides its textures, so that their number is bounded. */
enum { TL_I_RESIDENT_COST = 16 << 10 };

static size_t gl_page_bytes(const tl_page *page) {
    return (size_t)page->width * (size_t)page->height * 4;
}

static void let_go_of_page(tl_gl *gl, tl_i_gl_page *page) {
    if (!page || --page->users)
        return;
    tl_i_gl_page **link = &gl->pages;
    while (*link != page)
        link = &(*link)->next;
    *link = page->next;
    tl_i_gl_delete_texture(gl, page->texture, gl_page_bytes(&page->page));
    tl_i_gl_free(gl, page);
    gl->stats.pages--;
}

void tl_i_gl_evict(tl_gl *gl, tl_i_resident **link) {
    tl_i_resident *resident = *link;
    *link = resident->next;
    while (resident->windows)
        tl_i_gl_drop_window(gl, &resident->windows);
    for (uint32_t i = 0; i < resident->page_count; i++)
        let_go_of_page(gl, resident->pages[i]);
    tl_i_gl_free(gl, resident);
    gl->stats.maps--;
}

/* The link to the level's map, or else the one at the list's end. */
static tl_i_resident **find_resident(tl_gl *gl, const tl_level *level) {
    tl_i_resident **link = &gl->residents;
    while (*link &&
           ((*link)->checksum != level->file->checksum || (*link)->map_index != level->map_index ||
            (*link)->page_count != tl_page_count(level->file)))
        link = &(*link)->next;
    return link;
}

static uint64_t hash_map_name(const tl_level *level) {
    const char *name = tl_i_string(level->file, level->map.name);
    return tl_i_hash(TL_I_HASH_START, name, strlen(name));
}

/* Evicts what the level drew before it was reloaded, if that is at or after `link`. */
static void evict_earlier_version(tl_gl *gl, tl_i_resident **link, const tl_level *level) {
    while (*link &&
           ((*link)->last_level != (uintptr_t)level || (*link)->name_hash != hash_map_name(level)))
        link = &(*link)->next;
    if (*link)
        tl_i_gl_evict(gl, link);
}

static tl_i_resident *make_resident(tl_gl *gl, const tl_level *level) {
    const uint32_t page_count = tl_page_count(level->file);
    tl_i_resident *resident = (tl_i_resident *)tl_i_gl_allocate(
        gl, sizeof *resident + page_count * sizeof *resident->pages);
    if (!resident)
        return NULL;
    resident->checksum = level->file->checksum;
    resident->map_index = level->map_index;
    resident->page_count = page_count;
    resident->pages = (tl_i_gl_page **)(resident + 1);
    resident->name_hash = hash_map_name(level);
    gl->stats.maps++;
    return resident;
}

bool tl_i_gl_admit(tl_gl *gl) {
    tl_i_resident **link = find_resident(gl, gl->level);
    tl_i_resident *resident = *link;
    if (resident)
        *link = resident->next;
    else
        resident = make_resident(gl, gl->level);
    if (!resident)
        return false;
    resident->next = gl->residents;
    gl->residents = resident;
    return true;
}

static bool is_over_budget(const tl_gl *gl) {
    return gl->stats.texture_bytes + (size_t)gl->stats.maps * TL_I_RESIDENT_COST > gl->desc.budget;
}

/* This runs after a call has taken its pages, so those that a reload left alone stay. */
void tl_i_gl_trim(tl_gl *gl) {
    tl_i_resident *first = gl->residents;
    if (first->last_level != (uintptr_t)gl->level) {
        first->last_level = (uintptr_t)gl->level;
        evict_earlier_version(gl, &first->next, gl->level);
    }
    while (is_over_budget(gl)) {
        if (!first->next) {
            tl_i_gl_drop_idle_windows(gl);
            break;
        }
        tl_i_resident **last = &first->next;
        while ((*last)->next)
            last = &(*last)->next;
        tl_i_gl_evict(gl, last);
    }
}

static tl_i_gl_page *make_gl_page(tl_gl *gl, const tl_page *wanted) {
    if (wanted->width > gl->max_texture_size || wanted->height > gl->max_texture_size) {
        tl_i_gl_fail(gl, TL_ERROR_GL, "the level's pages are larger than this GPU's textures",
                     "compile it with a smaller --page-size");
        return NULL;
    }
    tl_i_gl_page *page = (tl_i_gl_page *)tl_i_gl_allocate(gl, sizeof *page + wanted->block_count);
    if (!page)
        return NULL;
    page->page = *wanted;
    page->uploaded = (uint8_t *)(page + 1);
    page->next = gl->pages;
    gl->pages = page;
    tl_i_gl_open_texture(gl, 0, TL_GL_TEXTURE_2D, &page->texture);
    gl->call.TexImage2D(TL_GL_TEXTURE_2D, 0, TL_GL_RGBA8, wanted->width, wanted->height, 0,
                        TL_GL_RGBA, TL_GL_UNSIGNED_BYTE, NULL);
    gl->stats.texture_bytes += gl_page_bytes(wanted);
    gl->stats.pages++;
    return page;
}

static tl_i_gl_page *take_page(tl_gl *gl, uint32_t index) {
    const tl_page wanted = tl_page_at(gl->level->file, index);
    tl_i_gl_page *page = gl->pages;
    while (page &&
           (page->page.hash != wanted.hash || page->page.width != wanted.width ||
            page->page.height != wanted.height || page->page.block_count != wanted.block_count))
        page = page->next;
    if (!page)
        page = make_gl_page(gl, &wanted);
    if (page)
        page->users++;
    return page;
}

static bool upload_block(tl_gl *gl, tl_i_gl_page *page, uint32_t index) {
    const tl_block block = tl_block_at(gl->level->file, index);
    if (!tl_unpack_block(gl->level->file, index, TL_PREMULTIPLIED, gl->scratch))
        return false;
    tl_i_gl_open_texture(gl, 0, TL_GL_TEXTURE_2D, &page->texture);
    gl->call.TexSubImage2D(TL_GL_TEXTURE_2D, 0, block.x, block.y, block.width, block.height,
                           TL_GL_RGBA, TL_GL_UNSIGNED_BYTE, gl->scratch);
    gl->stats.uploaded_blocks++;
    return true;
}

tl_i_gl_page *tl_i_gl_need(tl_gl *gl, uint32_t page_index, uint32_t block) {
    tl_i_resident *resident = gl->residents;
    if (page_index < resident->page_count) {
        if (!resident->pages[page_index])
            resident->pages[page_index] = take_page(gl, page_index);
        tl_i_gl_page *page = resident->pages[page_index];
        if (!page)
            return NULL;
        /* Files that share a page may number its blocks from different starts. */
        const uint32_t own =
            block - TL_HOT_RECORD(gl->level->file, pages, page_index)->blocks.first;
        if (own < page->page.block_count) {
            if (!page->uploaded[own])
                page->uploaded[own] = upload_block(gl, page, block);
            if (page->uploaded[own])
                return page;
        }
    }
    tl_i_gl_fail(gl, TL_ERROR_DAMAGED, "the level's pixels are damaged", NULL);
    return NULL;
}

bool tl_gl_preload(tl_gl *gl, const tl_level *level) {
    if (!tl_i_gl_enter(gl, level))
        return false;
    uint32_t block = 0, count = 0;
    for (uint32_t run = 0; !gl->failed && (count = tl_used_blocks(level, run, &block)) != 0; run++)
        for (; count && !gl->failed; count--, block++)
            tl_i_gl_need(gl, tl_block_at(level->file, block).page, block);
    return tl_i_gl_leave(gl);
}

void tl_gl_release(tl_gl *gl, const tl_level *level) {
    if (!gl || !level)
        return;
    tl_i_resident **link = find_resident(gl, level);
    if (*link)
        tl_i_gl_evict(gl, link);
    evict_earlier_version(gl, &gl->residents, level);
    if (gl->bands.level == level)
        gl->bands.count = 0;
}
