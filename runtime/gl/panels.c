/* Brings the panels of a stack that are in view up to date, and draws them. See stacks.h. */
#include "internal.h"

#include <math.h>
#include <string.h>

/* Panels are in a hash table with linear probing. A panel is within so many entries of its home,
 * and a search goes past free ones, so dropping a panel moves no other. */
enum { TL_I_PANEL_PROBES = 32 };

static int32_t panel_margin(const tl_i_stack *stack) {
    return stack->reduced ? 1 : 0;
}

/* The entry for the stack's panel with those sectors. NULL if there is no room for a new one. */
static tl_i_panel *find_panel(tl_gl *gl, tl_rect area) {
    tl_i_resident *map = gl->residents;
    const uint64_t key = tl_i_hash(gl->stack.key, &area, sizeof area);
    tl_i_panel *spare = NULL;
    for (uint32_t i = 0; i < TL_I_PANEL_PROBES; i++) {
        tl_i_panel *panel = &gl->panels[((key >> 32) + i) % TL_I_PANELS];
        if (panel->map == map && panel->key == key)
            return panel;
        const bool in_view = panel->map == map && panel->last_draw == map->draws;
        if (!panel->map || (!spare && !in_view))
            spare = panel;
    }
    const int32_t margins = 2 * panel_margin(&gl->stack);
    const int32_t width = area.width * TL_I_SECTOR_SIDE + margins;
    const int32_t height = area.height * TL_I_SECTOR_SIDE + margins;
    if (!spare || !tl_i_gl_make_room(gl, tl_i_rgba_bytes(width, height)))
        return NULL;
    tl_i_gl_drop_panel(gl, spare);
    spare->map = map;
    spare->key = key;
    spare->area = area;
    spare->texture.width = width;
    spare->texture.height = height;
    return spare;
}

/* ---- Stamps ---- */

/* Takes the frames that a chunk's animated tiles show into a stamp. */
static uint64_t stamp_frames(tl_gl *gl, uint64_t stamp, const tl_i_chunk *chunk, bool *animated) {
    for (uint32_t i = 0; i < chunk->count; i++) {
        const uint32_t gid = chunk->gids[i] & TL_GID_MASK;
        tl_i_known_frame *known = &gl->stack.frames[gid % TL_I_KNOWN_FRAMES];
        if (known->gid != gid) {
            const tl_i_tile tile = tl_i_tile_of(gl->level, gid);
            known->gid = gid;
            known->frame = tile.record->frames.count ? tl_i_shown(gl->level, &tile).id + 1 : 0;
        }
        if (known->frame) {
            stamp = tl_i_hash(stamp, known, sizeof *known);
            *animated = true;
        }
    }
    return stamp;
}

/* Takes the edits and animation frames of the chunks whose tiles can reach a scene into a stamp. */
static uint64_t stamp_chunks(tl_gl *gl, uint64_t stamp, const tl_i_scene *scene, bool *animated) {
    tl_i_layer_part part;
    tl_i_cull_layer(&part, scene);
    tl_i_placed_chunk chunk;
    chunk.at.x = part.chunks.x;
    chunk.at.y = part.chunks.y;
    for (; tl_i_step_chunk(&part.all_chunks, part.chunks, &chunk, 1); chunk.at.x++) {
        const uint64_t edit[] = {chunk.content.stamp, scene->layer, (uint64_t)chunk.at.x,
                                 (uint64_t)chunk.at.y};
        if (chunk.content.stamp)
            stamp = tl_i_hash(stamp, edit, sizeof edit);
        if (scene->record->flags & TL_LAYER_ANIMATED)
            stamp = stamp_frames(gl, stamp, &chunk.content, animated);
    }
    return stamp;
}

/* A quad begins with its corners and its sprite, which are all that a frame can change. */
static void stamp_object(const tl_quad *quad, void *user) {
    uint64_t *stamp = (uint64_t *)user;
    *stamp = tl_i_hash(*stamp, quad, offsetof(tl_quad, block) + sizeof quad->block);
}

/* A hash of all that can change in a box of the map. */
static uint64_t stamp_box(tl_gl *gl, const tl_box *box, bool *animated) {
    const tl_i_stack *stack = &gl->stack;
    uint64_t stamp = stack->colors;
    for (uint32_t i = 0; i < stack->count; i++) {
        const tl_i_stack_layer *layer = &stack->layers[i];
        const tl_layer_record *record = layer->scene.record;
        tl_i_scene scene;
        tl_i_aim_scene(&scene, layer, box, 1);
        if (record->kind == TL_OBJECT_LAYER && !(record->flags & TL_LAYER_STILL)) {
            tl_i_sink sink = {stamp_object, &stamp, 0};
            tl_i_draw_scene(&scene, &sink);
            *animated = true; /* even with no quad, since a frame may be blank */
        } else if (layer->edits || record->flags & TL_LAYER_ANIMATED) {
            stamp = stamp_chunks(gl, stamp, &scene, animated);
        }
    }
    return stamp;
}

/* ---- Keeping sectors up to date ---- */

/* Of a square of `side` texels, in rows that are `pitch` apart. */
static tl_i_coverage coverage_of(const uint32_t *texels, int32_t side, int32_t pitch) {
    uint32_t in_all = UINT32_MAX, in_any = 0;
    for (int32_t y = 0; y < side; y++, texels += pitch)
        for (int32_t x = 0; x < side; x++) {
            in_all &= texels[x];
            in_any |= texels[x];
        }
    return in_all >> 24 == 255 ? TL_I_OPAQUE : in_any ? TL_I_MIXED : TL_I_CLEAR;
}

/* A patch's margin counts as part of it, since filtering reads that too. */
static bool flatten_sector(tl_gl *gl, tl_i_panel *panel, int32_t x, int32_t y, const tl_box *box) {
    const int32_t margins = 2 * panel_margin(&gl->stack), side = TL_I_SECTOR_SIDE + margins;
    const tl_i_flattened result = tl_i_gl_flatten(gl, box, side);
    if (result == TL_I_FLATTENED_FAILED)
        return false;
    tl_i_sector *sector = &panel->sectors[y][x];
    sector->off_grid = result == TL_I_FLATTENED_OFF_GRID;
    int32_t mixed = 0;
    for (int32_t row = 0; row < TL_I_SECTOR_PATCHES; row++)
        for (int32_t column = 0; column < TL_I_SECTOR_PATCHES; column++) {
            const int32_t first = (row * side + column) * TL_I_PATCH_SIDE;
            const uint8_t coverage =
                (uint8_t)(result == TL_I_FLATTENED_PIXELS
                              ? coverage_of(&gl->samples[first], TL_I_PATCH_SIDE + margins, side)
                              : TL_I_CLEAR);
            panel->patches[y * TL_I_SECTOR_PATCHES + row][x * TL_I_SECTOR_PATCHES + column] =
                coverage;
            const bool agrees = (row == 0 && column == 0) || sector->coverage == coverage;
            sector->coverage = agrees ? coverage : (uint8_t)TL_I_MIXED;
            mixed += coverage == TL_I_MIXED;
        }
    sector->is_speckled =
        gl->stack.reduced && 2 * mixed >= TL_I_SECTOR_PATCHES * TL_I_SECTOR_PATCHES;
    if (sector->coverage != TL_I_CLEAR) {
        const tl_rect texels = {x * TL_I_SECTOR_SIDE, y * TL_I_SECTOR_SIDE, side, side};
        tl_i_gl_upload(gl, &panel->texture, texels, gl->samples);
        gl->stats.uploaded_chunks++;
    }
    return true;
}

/* While this stays the same, so does a sector's stamp. */
static uint64_t sector_moment(const tl_gl *gl, const tl_i_sector *sector) {
    const double time = sector->animated ? tl_time(gl->level) : 0;
    return tl_i_hash(gl->stack.edits, &time, sizeof time);
}

/* `x` and `y` count from the panel's first sector. False if the sector cannot be drawn. */
static bool update_sector(tl_gl *gl, tl_i_panel *panel, int32_t x, int32_t y) {
    tl_i_sector *sector = &panel->sectors[y][x];
    if (sector->checked != sector_moment(gl, sector)) {
        const double texel = gl->stack.texel;
        const tl_rect square = {panel->area.x + x, panel->area.y + y, 1, 1};
        const tl_box box = tl_i_box_of_squares(square, texel * (int)TL_I_SECTOR_SIDE,
                                               texel * panel_margin(&gl->stack));
        bool animated = false;
        const uint64_t stamp = stamp_box(gl, &box, &animated);
        if (stamp != sector->stamp && !flatten_sector(gl, panel, x, y, &box))
            return false;
        sector->stamp = stamp;
        sector->animated = animated;
        sector->checked = sector_moment(gl, sector);
    }
    return !sector->off_grid;
}

/* ---- Drawing ---- */

/* The map's bounds cut the plane into nine parts, of which the map is the middle one. */
enum { TL_I_PLANE_PARTS = 9 };

/* In texels. */
static tl_box part_of_plane(const tl_i_stack *stack, uint32_t index) {
    const tl_box *map = &stack->map;
    const double across[] = {-HUGE_VAL, map->left / stack->texel, map->right / stack->texel,
                             HUGE_VAL};
    const double down[] = {-HUGE_VAL, map->top / stack->texel, map->bottom / stack->texel,
                           HUGE_VAL};
    const uint32_t column = index % 3, row = index / 3;
    const tl_box part = {across[column], down[row], across[column + 1], down[row + 1]};
    return part;
}

static void clip_box(tl_box *box, const tl_box *limits) {
    box->left = limits->left > box->left ? limits->left : box->left;
    box->top = limits->top > box->top ? limits->top : box->top;
    box->right = limits->right < box->right ? limits->right : box->right;
    box->bottom = limits->bottom < box->bottom ? limits->bottom : box->bottom;
}

static bool box_holds(const tl_box *outer, const tl_box *inner) {
    return outer->left <= inner->left && outer->top <= inner->top && outer->right >= inner->right &&
           outer->bottom >= inner->bottom;
}

/* The texels of some of a panel's patches, and a margin. */
static tl_box box_of_patches(const tl_i_panel *panel, tl_rect patches, int32_t margin) {
    const tl_box in_panel = tl_i_box_of_squares(patches, TL_I_PATCH_SIDE, margin);
    const double x = panel->area.x * (double)TL_I_SECTOR_SIDE;
    const double y = panel->area.y * (double)TL_I_SECTOR_SIDE;
    const tl_box box = {in_panel.left + x, in_panel.top + y, in_panel.right + x,
                        in_panel.bottom + y};
    return box;
}

/* Each part of the plane is drawn apart, and reads only the texels that lie wholly within it.
 * Filtering would otherwise fade a map's edge, and maps that meet would show a seam. */
static void draw_patches(tl_gl *gl, tl_i_panel *panel, tl_rect patches, tl_i_coverage coverage) {
    const tl_i_stack *stack = &gl->stack;
    const int32_t margin = panel_margin(stack);
    tl_quad quad;
    quad.color = stack->look.color;
    quad.blend = stack->look.blend;
    quad.opaque = coverage == TL_I_OPAQUE && tl_i_look_is_solid(&stack->look);
    tl_i_source source;
    source.texture = &panel->texture;
    source.origin.x = margin - panel->area.x * (double)TL_I_SECTOR_SIDE;
    source.origin.y = margin - panel->area.y * (double)TL_I_SECTOR_SIDE;
    source.filter = stack->filter;
    /* GL stops samples at the texture's edges. */
    tl_box reachable = tl_i_box_of_squares(panel->area, TL_I_SECTOR_SIDE, margin);
    clip_box(&reachable, &stack->visible_texels);
    tl_box visible = box_of_patches(panel, patches, 0);
    clip_box(&visible, &stack->visible_texels);
    for (uint32_t i = 0; i < TL_I_PLANE_PARTS; i++) {
        const tl_box part = part_of_plane(stack, i);
        source.shown = visible;
        clip_box(&source.shown, &part);
        if (!(source.shown.left < source.shown.right && source.shown.top < source.shown.bottom))
            continue;
        const tl_box whole_texels = {ceil(part.left), ceil(part.top), floor(part.right),
                                     floor(part.bottom)};
        source.readable = box_of_patches(panel, patches, margin);
        clip_box(&source.readable, &whole_texels);
        source.may_stray = !box_holds(&source.readable, &reachable);
        /* Neighbouring panels reach a corner by the same sums, so they leave no gap. */
        tl_i_gl_add_shown(gl, &quad, &source, &stack->look.to_screen);
    }
}

/* Covers a panel's patches of one coverage with few rectangles, by greedy meshing: from each patch
 * that is left, as far right as they go, and then as far down as whole rows do.
 *
 * A turned view takes whole sectors, since rectangles of different sizes meet in T-junctions, which
 * crack on a slant. */
static void draw_panel(tl_gl *gl, tl_i_panel *panel, tl_i_coverage coverage) {
    const int32_t longest = gl->stack.turned ? TL_I_SECTOR_PATCHES : TL_I_PANEL_PATCHES;
    uint8_t remaining[TL_I_PANEL_PATCHES][TL_I_PANEL_PATCHES];
    for (int32_t y = 0; y < TL_I_PANEL_PATCHES; y++)
        for (int32_t x = 0; x < TL_I_PANEL_PATCHES; x++) {
            const tl_i_sector *sector =
                &panel->sectors[y / TL_I_SECTOR_PATCHES][x / TL_I_SECTOR_PATCHES];
            remaining[y][x] =
                gl->stack.turned || sector->is_speckled ? sector->coverage : panel->patches[y][x];
        }
    for (int32_t y = 0; y < TL_I_PANEL_PATCHES; y++)
        for (int32_t x = 0; x < TL_I_PANEL_PATCHES; x++) {
            tl_rect patches = {x, y, 0, 1};
            while (patches.width < longest && x + patches.width < TL_I_PANEL_PATCHES &&
                   remaining[y][x + patches.width] == coverage)
                patches.width++;
            if (!patches.width)
                continue;
            const size_t width = (size_t)patches.width;
            while (patches.height < longest && y + patches.height < TL_I_PANEL_PATCHES &&
                   memcmp(&remaining[y + patches.height][x], &remaining[y][x], width) == 0)
                memset(&remaining[y + patches.height++][x], TL_I_CLEAR, width);
            draw_patches(gl, panel, patches, coverage);
            x += patches.width - 1;
        }
}

static void draw_coverage(tl_gl *gl, tl_i_panel *panels, tl_i_coverage coverage) {
    for (tl_i_panel *panel = panels; panel; panel = panel->next_in_view)
        draw_panel(gl, panel, coverage);
}

static int32_t panel_start(int32_t sector) {
    return sector - (int32_t)((uint32_t)sector % TL_I_PANEL_SECTORS);
}

bool tl_i_gl_draw_panels(tl_gl *gl) {
    const tl_i_stack *stack = &gl->stack;
    const double side = stack->texel * (int)TL_I_SECTOR_SIDE;
    const tl_rect viewed = tl_i_squares_under(&stack->visible_texels, TL_I_SECTOR_SIDE);
    const tl_rect bounds = tl_i_squares_under(&stack->bounds, side);
    const tl_rect wanted = tl_i_intersect(viewed, bounds);
    /* Panels that cannot all be held must not first evict everything else. */
    const uint64_t most_across = (uint32_t)wanted.width / TL_I_PANEL_SECTORS + 2;
    const uint64_t most_down = (uint32_t)wanted.height / TL_I_PANEL_SECTORS + 2;
    const size_t affordable = gl->desc.budget / tl_i_rgba_bytes(TL_I_PANEL_SIDE, TL_I_PANEL_SIDE);
    if (!wanted.width || most_across * most_down > affordable)
        return false;

    tl_i_panel *in_view = NULL;
    int64_t opaque_sectors = 0;
    for (int32_t y = wanted.y; y < wanted.y + wanted.height; y++)
        for (int32_t x = wanted.x; x < wanted.x + wanted.width; x++) {
            const tl_rect whole = {panel_start(x), panel_start(y), TL_I_PANEL_SECTORS,
                                   TL_I_PANEL_SECTORS};
            tl_i_panel *panel = find_panel(gl, tl_i_intersect(whole, bounds));
            if (!panel)
                return false;
            if (panel->last_draw != gl->residents->draws) {
                panel->last_draw = gl->residents->draws;
                panel->next_in_view = in_view;
                in_view = panel;
            }
            const int32_t column = x - panel->area.x, row = y - panel->area.y;
            if (!update_sector(gl, panel, column, row))
                return false;
            opaque_sectors += panel->sectors[row][column].coverage == TL_I_OPAQUE;
        }
    /* What still waits to be drawn, such as the background, may be wholly hidden. */
    if (opaque_sectors == (int64_t)viewed.width * viewed.height && tl_i_look_is_solid(&stack->look))
        tl_i_gl_discard_batch(gl);
    draw_coverage(gl, in_view, TL_I_OPAQUE);
    draw_coverage(gl, in_view, TL_I_MIXED);
    return true;
}
