/* Draws the cells of a tile layer that are in view, in Tiled's order. */
#include "internal.h"

#include <string.h>

/* Where a picture lies, relative to a cell's anchor. */
typedef struct cells_shape {
    tl_box bounds;
    tl_point corners[4];
} cells_shape;

/* What a gid looks like now. */
typedef struct cells_look {
    bool is_sprite;
    tl_quad quad;
    cells_shape shape;
} cells_look;

/* The chunk that a step along a row of chunks reaches. Sixteen rows of cells take the same steps.
 */
typedef struct cells_link {
    tl_cell from;
    int32_t x;
    bool found;
    tl_i_chunk chunk;
} cells_link;

enum { CELLS_LOOKS = 64, CELLS_LINKS = 64 };

typedef struct cells_painter {
    const tl_i_scene *scene;
    tl_i_sink *sink;
    tl_box anchors; /* a tile that stands outside this cannot reach the view */
    tl_rect area, chunks;
    double depth_offset;
    int32_t step; /* along rows: 1 or -1 */
    tl_i_grid grid;
    cells_shape shape;
    uint32_t shape_key[6]; /* all that the last shape depended on */
    uint32_t gids[CELLS_LOOKS];
    cells_link links[CELLS_LINKS];
    cells_look looks[CELLS_LOOKS];
} cells_painter;

static tl_transform cells_fit(const tl_i_scene *scene, const tl_i_tile *tile,
                              const tl_i_tile *shown, uint32_t gid) {
    return tl_i_fit_tile(scene->level, shown, gid, tl_i_cell_box(tile, scene->record));
}

/* The tiles of a sheet all have one shape, unless they are flipped. */
static void cells_find_shape(cells_painter *painter, const tl_i_tile *tile, const tl_i_tile *shown,
                             uint32_t gid) {
    const uint32_t key[] = {tile->tileset,          gid | TL_GID_MASK,
                            (uint32_t)tile->width,  (uint32_t)tile->height,
                            (uint32_t)shown->width, (uint32_t)shown->height};
    if (memcmp(key, painter->shape_key, sizeof key) == 0)
        return;
    memcpy(painter->shape_key, key, sizeof key);
    const tl_transform place = cells_fit(painter->scene, tile, shown, gid);
    const tl_box picture = {0, 0, (double)shown->width, (double)shown->height};
    for (uint32_t i = 0; i < 4; i++)
        painter->shape.corners[i] = tl_apply(&place, tl_i_box_corner(&picture, i));
    painter->shape.bounds = tl_i_apply_box(&place, &picture);
}

static cells_look *cells_look_of(cells_painter *painter, uint32_t gid) {
    const uint32_t slot = (gid + (gid >> 28) * 11) % CELLS_LOOKS;
    cells_look *look = &painter->looks[slot];
    if (painter->gids[slot] == gid)
        return look;
    painter->gids[slot] = gid;
    const tl_level *level = painter->scene->level;
    const tl_i_tile tile = tl_i_tile_of(level, gid), shown = tl_i_shown(level, &tile);
    const tl_box nothing = TL_I_NO_BOX;
    cells_find_shape(painter, &tile, &shown, gid);
    look->is_sprite = tl_i_prepare_quad(painter->scene, shown.art, &look->quad);
    look->shape = painter->shape;
    if (!shown.art)
        look->shape.bounds = nothing;
    return look;
}

static void cells_draw_one(cells_painter *painter, uint32_t gid, int32_t x, int32_t y) {
    const tl_i_scene *scene = painter->scene;
    const tl_point anchor = tl_i_anchor(&painter->grid, x, y);
    const tl_box spot = {anchor.x, anchor.y, anchor.x, anchor.y};
    if (!tl_i_overlap(&spot, &painter->anchors))
        return;
    cells_look *look = cells_look_of(painter, gid);
    const tl_box bounds = {anchor.x + look->shape.bounds.left, anchor.y + look->shape.bounds.top,
                           anchor.x + look->shape.bounds.right,
                           anchor.y + look->shape.bounds.bottom};
    if (!tl_i_overlap(&bounds, &scene->visible))
        return;
    const double depth = anchor.y + painter->depth_offset;
    if (!look->is_sprite) {
        const tl_i_tile tile = tl_i_tile_of(scene->level, gid),
                        shown = tl_i_shown(scene->level, &tile);
        tl_transform place = cells_fit(scene, &tile, &shown, gid);
        place.x += anchor.x;
        place.y += anchor.y;
        tl_i_draw_art(scene, painter->sink, shown.art, shown.width, shown.height, &place, depth);
        return;
    }
    /* Neighbours reach the same corner by the same sums, so they leave no gap. */
    for (uint32_t i = 0; i < 4; i++)
        look->quad.corners[i] = tl_i_vertex(&scene->to_screen, anchor.x + look->shape.corners[i].x,
                                            anchor.y + look->shape.corners[i].y);
    look->quad.depth = depth;
    look->quad.order = painter->sink->count++;
    painter->sink->emit(&look->quad, painter->sink->user);
}

/* Goes through one chunk from (x, y) in it, by steps of (dx, dy), until it leaves. */
static void cells_draw_run(cells_painter *painter, const cells_link *link, int32_t x, int32_t y,
                           int32_t dx, int32_t dy) {
    const tl_i_chunk chunk = link->chunk;
    for (; (uint32_t)(x | y) < TL_CHUNK_SIZE; x += dx, y += dy) {
        const uint32_t gid = tl_i_chunk_gid(&chunk, (uint32_t)(y * TL_CHUNK_SIZE + x));
        if (gid & TL_GID_MASK)
            cells_draw_one(painter, gid, link->x * TL_CHUNK_SIZE + x,
                           link->from.y * TL_CHUNK_SIZE + y);
    }
}

static bool cells_step(const cells_painter *painter, tl_rect chunks, tl_cell *at, int32_t step) {
    return tl_i_step_chunk(painter->scene->level, painter->scene->layer, chunks, at, step);
}

/* A place from which a step in this direction finds the first chunk of any area. */
static int32_t cells_outset(int32_t step) {
    return -step * TL_CELL_LIMIT;
}

/* The first chunk from (x, y) on, in that row and in view. */
static const cells_link *cells_follow(cells_painter *painter, int32_t x, int32_t y) {
    cells_link *link = &painter->links[((uint32_t)x - (uint32_t)y * 5) % CELLS_LINKS];
    if (link->from.x != x || link->from.y != y) {
        const tl_rect row = {painter->chunks.x, y, painter->chunks.width, 1};
        tl_cell at = {x, y};
        link->from = at;
        link->found = cells_step(painter, row, &at, painter->step);
        link->x = at.x;
        link->chunk = tl_i_chunk_at(painter->scene->level, painter->scene->layer, at.x, y);
    }
    return link->found ? link : NULL;
}

static void cells_draw_row(cells_painter *painter, int32_t y, int32_t first_x, int32_t dx) {
    const tl_rect chunks = painter->chunks;
    const int32_t row = tl_i_chunk_of(y), start = dx < 0 ? chunks.x + chunks.width - 1 : chunks.x;
    for (const cells_link *link = cells_follow(painter, start, row); link;
         link = cells_follow(painter, link->x + painter->step, row))
        cells_draw_run(painter, link, first_x, y & (TL_CHUNK_SIZE - 1), dx, 0);
}

static void cells_draw_rows(cells_painter *painter) {
    const tl_i_grid *grid = &painter->grid;
    const bool ordered = grid->orientation == TL_ORTHOGONAL || grid->orientation == TL_OBLIQUE;
    const uint8_t order = ordered ? painter->scene->level->map.render_order : 0;
    const int32_t dy = order & TL_RIGHT_UP ? -1 : 1, dx = order & TL_LEFT_DOWN ? -1 : 1;
    const int32_t last = TL_CHUNK_SIZE - 1;
    painter->step = dx;
    for (tl_cell at = {0, cells_outset(dy)}; cells_step(painter, painter->chunks, &at, dy);) {
        for (int32_t i = 0; i <= last; i++) {
            const int32_t y = at.y * TL_CHUNK_SIZE + (dy < 0 ? last - i : i);
            if (y < painter->area.y || y - painter->area.y >= painter->area.height)
                continue;
            if (grid->stagger_x) { /* the higher columns, then the lower */
                cells_draw_row(painter, y, grid->stagger_even, 2);
                cells_draw_row(painter, y, !grid->stagger_even, 2);
            } else {
                cells_draw_row(painter, y, dx < 0 ? last : 0, dx);
            }
        }
        at.x = cells_outset(dy);
        at.y += dy;
    }
}

/* Draws the cells with x + y equal to `sum`, from the left, and narrows `rows` to the rows of
 * chunks that it met. Gives the least sum at which a later chunk of those that it searched begins.
 */
static int32_t cells_draw_diagonal(cells_painter *painter, int32_t sum, tl_rect *rows) {
    const int32_t last = TL_CHUNK_SIZE - 1;
    const tl_rect searched = *rows;
    int32_t next = INT32_MAX, end = 0;
    rows->height = 0;
    for (tl_cell row = {0, cells_outset(-1)}; cells_step(painter, searched, &row, -1);) {
        const int32_t start = tl_i_chunk_of(sum - row.y * TL_CHUNK_SIZE - last);
        for (const cells_link *link = cells_follow(painter, start, row.y); link;
             link = cells_follow(painter, link->x + 1, row.y)) {
            const int32_t corner = (link->x + row.y) * TL_CHUNK_SIZE;
            if (corner > sum) {
                next = corner < next ? corner : next;
                break;
            }
            end = rows->height ? end : row.y + 1;
            rows->y = row.y;
            rows->height = end - row.y;
            const int32_t y = sum - corner < last ? sum - corner : last;
            cells_draw_run(painter, link, sum - corner - y, y, 1, -1);
        }
        row.x = cells_outset(-1);
        row.y--;
    }
    return next;
}

void tl_i_draw_cells(const tl_i_scene *scene, tl_i_sink *sink) {
    const float *edges = scene->record->reach;
    const tl_box reach = {edges[0], edges[1], edges[2], edges[3]}, *seen = &scene->visible;
    const tl_box anchors = {seen->left - reach.right, seen->top - reach.bottom,
                            seen->right - reach.left, seen->bottom - reach.top};
    cells_painter painter;
    painter.scene = scene;
    painter.sink = sink;
    painter.grid = tl_i_grid_of(scene->level, scene->layer);
    painter.anchors = anchors;
    painter.area = tl_i_intersect(tl_i_cells_reaching(&painter.grid, &reach, seen),
                                  tl_i_layer_cells(scene->record));
    painter.chunks = tl_i_chunks_of(painter.area);
    painter.step = 1;
    memset(painter.shape_key, 0, sizeof painter.shape_key);
    memset(painter.gids, 0, sizeof painter.gids);
    for (uint32_t i = 0; i < CELLS_LINKS; i++)
        painter.links[i].from.x = painter.links[i].from.y = INT32_MIN;
    const tl_orientation orientation = painter.grid.orientation;
    const bool upright = orientation == TL_ORTHOGONAL || orientation == TL_OBLIQUE;
    painter.depth_offset = scene->offset_y - (upright ? 0 : painter.grid.height / 2);
    if (painter.area.width == 0)
        return;
    if (orientation != TL_ISOMETRIC) {
        cells_draw_rows(&painter);
        return;
    }
    /* A diagonal is a row of the screen, with its anchors at (sum + 2) * step_y. */
    const double first = anchors.top / painter.grid.step_y - 2;
    const double last = anchors.bottom / painter.grid.step_y - 2;
    tl_rect rows = painter.chunks;
    for (int32_t sum = 2 * tl_i_floor(first / 2); sum != INT32_MAX && sum <= last;) {
        const bool searches_all = rows.height == painter.chunks.height;
        const int32_t next = cells_draw_diagonal(&painter, sum, &rows);
        sum = searches_all && !rows.height ? next : sum + 1;
        if (sum % TL_CHUNK_SIZE == 0) /* only here can a chunk begin */
            rows = painter.chunks;
    }
}
