/* The maps that hold pages and panels, and the budget that bounds them all.
 *
 * A map is resident from its first draw until it is released or evicted. Residents are listed from
 * the most recently used to the least, and the call in progress is always for the first. */
#include "internal.h"

#include <string.h>

/* What a map counts against the budget besides its pixels, so that their number is bounded. */
enum { TL_I_RESIDENT_COST = 16 << 10 };

/* Panels age by their map's draws, since the backend is not told where a frame ends. One that so
 * many draws have passed by is dropped to make a new one: the first always, so that scrolling
 * leaves no trail of textures; the second before other maps are evicted. */
enum { TL_I_STALE_DRAWS = 256, TL_I_IDLE_DRAWS = 16 };

void tl_i_gl_drop_panel(tl_gl *gl, tl_i_panel *panel) {
    tl_i_gl_delete_texture(gl, &panel->texture);
    memset(panel, 0, sizeof *panel);
}

/* Drops a map's panels that were not in its last `draws` draws. With 0, that is all of them. */
static void drop_old_panels(tl_gl *gl, const tl_i_resident *map, uint64_t draws) {
    for (tl_i_panel *panel = gl->panels; panel < gl->panels + TL_I_PANELS; panel++)
        if (panel->map == map && map->draws - panel->last_draw >= draws)
            tl_i_gl_drop_panel(gl, panel);
}

void tl_i_gl_evict(tl_gl *gl, tl_i_resident **link) {
    tl_i_resident *resident = *link;
    *link = resident->next;
    drop_old_panels(gl, resident, 0);
    for (uint32_t i = 0; i < resident->page_count; i++)
        tl_i_gl_let_go_of_page(gl, resident->pages[i].page);
    tl_i_gl_free(gl, resident);
    gl->stats.maps--;
}

tl_i_resident **tl_i_gl_find_resident(tl_gl *gl, const tl_level *level) {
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

void tl_i_gl_evict_earlier_version(tl_gl *gl, tl_i_resident **link, const tl_level *level) {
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
    resident->pages = (tl_i_held_page *)(resident + 1);
    resident->name_hash = hash_map_name(level);
    gl->stats.maps++;
    return resident;
}

bool tl_i_gl_admit(tl_gl *gl) {
    tl_i_resident **link = tl_i_gl_find_resident(gl, gl->level);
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

static bool fits_budget(const tl_gl *gl, size_t more) {
    const size_t held = gl->stats.texture_bytes + (size_t)gl->stats.maps * TL_I_RESIDENT_COST;
    return held + more <= gl->desc.budget;
}

bool tl_i_gl_make_room(tl_gl *gl, size_t bytes) {
    tl_i_resident *first = gl->residents;
    drop_old_panels(gl, first, fits_budget(gl, bytes) ? TL_I_STALE_DRAWS : TL_I_IDLE_DRAWS);
    while (!fits_budget(gl, bytes) && first->next) {
        tl_i_resident **last = &first->next;
        while ((*last)->next)
            last = &(*last)->next;
        tl_i_gl_evict(gl, last);
    }
    if (!fits_budget(gl, bytes))
        drop_old_panels(gl, first, 1);
    return fits_budget(gl, bytes);
}

/* This runs after a call has taken its pages, so those that a reload left alone stay. */
void tl_i_gl_trim(tl_gl *gl) {
    tl_i_resident *first = gl->residents;
    if (first->last_level != (uintptr_t)gl->level) {
        first->last_level = (uintptr_t)gl->level;
        tl_i_gl_evict_earlier_version(gl, &first->next, gl->level);
    }
    if (!fits_budget(gl, 0) && !tl_i_gl_make_room(gl, 0))
        drop_old_panels(gl, first, 0);
}
