/* Finds objects by place. For each object layer, level/search.h gives those whose boxes are near
 * (the broad phase), and shapes.c tests their true shapes (the narrow phase).
 *
 * Most objects are upright rectangles. Where the level's placement keeps them so, their boxes
 * settle all but the closest calls, and the object itself is never read.
 *
 * To touch is not to overlap. So an object with an inside is tested against a query that is smaller
 * by a hair, and any other against one that is larger by as much. */
#include "shapes.h"

#include <string.h>

#define FIND_HAIR (1.0 / 1024) /* in map pixels */

/* A quick test that leaves less than this to spare is repeated exactly. */
#define FIND_SURE (4 * FIND_HAIR)

typedef struct object_finder {
    tl_i_search search;
    const tl_object_filter *filter; /* may be NULL */
    bool upright, even;             /* the placement keeps boxes upright; it keeps circles round */
    tl_point offset;                /* of the layer that is being searched */

    tl_box box;      /* the query in the world: a box, or a circle */
    tl_point center; /* for the nearest object too, with the least distance so far */
    double radius;
    tl_box in_map; /* the box around it, in map pixels */
    tl_box sure;   /* in the layer's pixels: what overlaps this overlaps the queried box */

    tl_point local_center; /* the circle in the layer's pixels, where the scale is even: */
    double inner, outer; /* the squares of radii that are surely smaller and larger than its own */

    uint32_t *ids, capacity, count;
    tl_nearest nearest;
} object_finder;

/* ---- The placement ---- */

/* World units to a map pixel; if the axes differ, the smaller. */
static double find_scale(const tl_level *level) {
    const tl_transform *to = &level->to_world;
    const double x = to->xx * to->xx + to->yx * to->yx, y = to->xy * to->xy + to->yy * to->yy;
    return sqrt(x < y ? x : y);
}

static inline tl_box find_box_in_map(const object_finder *find, const tl_box *world) {
    const tl_transform *to = &find->search.level->to_map;
    if (!find->upright)
        return tl_i_apply_box(to, world);
    const double left = to->xx * world->left + to->x, right = to->xx * world->right + to->x;
    const double top = to->yy * world->top + to->y, bottom = to->yy * world->bottom + to->y;
    const tl_box box = {left < right ? left : right, top < bottom ? top : bottom,
                        left < right ? right : left, top < bottom ? bottom : top};
    return box;
}

/* Infinity would turn into NaN on the way to the map. */
static inline double find_held(double value) {
    const double limit = 1e30;
    return value > limit ? limit : value < -limit ? -limit : value;
}

static inline void find_begin(object_finder *find, const tl_level *level,
                              const tl_object_filter *filter,
                              void (*visit)(tl_i_search *, const tl_i_candidate *)) {
    const tl_transform *to = &level->to_map;
    find->search.level = level;
    find->search.visit = visit;
    find->search.only_changed = false;
    find->filter = filter;
    find->upright = to->xy == 0 && to->yx == 0;
    find->even = fabs(to->xx) == fabs(to->yy) && fabs(to->xy) == fabs(to->yx);
    find->count = 0;
}

static void find_aim_at_circle(object_finder *find, tl_point center, double radius) {
    const tl_box box = {center.x - radius, center.y - radius, center.x + radius, center.y + radius};
    find->center = center;
    find->radius = radius;
    find->in_map = find_box_in_map(find, &box);
}

/* ---- Layers and filters ---- */

static inline void find_aim_search(object_finder *find) {
    const tl_box *map = &find->in_map;
    const tl_box box = {
        map->left - find->offset.x - FIND_SURE, map->top - find->offset.y - FIND_SURE,
        map->right - find->offset.x + FIND_SURE, map->bottom - find->offset.y + FIND_SURE};
    find->search.box = box;
}

/* Moves on to the next object layer that the filter allows. Start with search.layer at 0. */
static inline bool find_next_layer(object_finder *find) {
    const tl_level *level = find->search.level;
    const tl_layer only = find->filter ? find->filter->layer : 0;
    uint64_t last = level->layer_count;
    if (only && (uint64_t)only + tl_i_layer(level, only)->descendants < last)
        last = (uint64_t)only + tl_i_layer(level, only)->descendants;
    for (uint64_t next = only > find->search.layer ? only : find->search.layer + 1u; next <= last;
         next++) {
        const tl_layer layer = (tl_layer)next;
        const tl_layer_record *record = tl_i_layer(level, layer);
        if (record->kind != TL_OBJECT_LAYER || (find->filter && find->filter->only_visible &&
                                                !tl_i_appearance(level, layer, NULL).visible))
            continue;
        find->search.layer = layer;
        find->offset = tl_i_quick_layer_offset(level, layer, record);
        find_aim_search(find);
        return true;
    }
    return false;
}

/* All of the filter but `accept`, which is asked last. */
static bool find_passes_filter(const object_finder *find, const tl_i_candidate *candidate) {
    const tl_object_filter *filter = find->filter;
    if (filter->except && candidate->id == filter->except)
        return false;
    if (!filter->class_name && !filter->only_visible)
        return true;
    tl_i_object_state scratch;
    const tl_i_object_state *state = tl_i_object(find->search.level, candidate->index, &scratch);
    return !(filter->only_visible && state->record.flags & TL_OBJECT_HIDDEN) &&
           (!filter->class_name || strcmp(state->class_name, filter->class_name) == 0);
}

static inline bool find_is_accepted(const object_finder *find, const tl_i_candidate *candidate) {
    if (!find->filter || !find->filter->accept)
        return true;
    const tl_object object = tl_i_object_in_world(find->search.level, candidate->index);
    return find->filter->accept(find->filter->user, &object);
}

/* ---- Results ---- */

enum { FIND_LANES = 8, FIND_FEW = 6 * FIND_LANES };

/* Puts each id at its rank, which is how many are lower. Counting has no branch to mispredict, and
 * becomes vector instructions: for 16 ids it is several times faster than an insertion sort. */
static void find_sort_few(uint32_t *ids, uint32_t count) {
    uint32_t unsorted[FIND_FEW] = {0}, ranks[FIND_FEW];
    uint8_t placed[FIND_FEW] = {0}; /* at each rank; a file from 1.0 may repeat an id */
    memcpy(unsorted, ids, count * sizeof *ids);
    for (uint32_t first = 0; first < count; first += FIND_LANES) {
        const uint32_t *own = unsorted + first;
        uint32_t lower[FIND_LANES] = {0};
        for (uint32_t other = 0; other < count; other++)
            for (uint32_t lane = 0; lane < FIND_LANES; lane++)
                lower[lane] += ids[other] < own[lane];
        memcpy(ranks + first, lower, sizeof lower);
    }
    for (uint32_t i = 0; i < count; i++)
        ids[ranks[i] + placed[ranks[i]]++] = unsorted[i];
}

/* Otherwise, Shell sort. */
static void find_sort(uint32_t *ids, uint32_t count) {
    if (count > 3 && count <= FIND_FEW) {
        find_sort_few(ids, count);
        return;
    }
    for (uint32_t gap = count; gap > 1;) {
        gap = gap / 3 | 1;
        for (uint32_t i = gap; i < count; i++) {
            const uint32_t id = ids[i];
            uint32_t hole = i;
            for (; hole >= gap && ids[hole - gap] > id; hole -= gap)
                ids[hole] = ids[hole - gap];
            ids[hole] = id;
        }
    }
}

/* Once the game's array is full it is kept sorted, and a lower id pushes out the highest. */
static void find_add_to_full(object_finder *find, uint32_t id) {
    uint32_t *ids = find->ids, hole = find->capacity;
    if (find->count == find->capacity)
        find_sort(ids, find->capacity);
    if (!hole || id >= ids[hole - 1])
        return;
    for (hole--; hole > 0 && ids[hole - 1] > id; hole--)
        ids[hole] = ids[hole - 1];
    ids[hole] = id;
}

static inline void find_add(object_finder *find, const tl_i_candidate *candidate) {
    if (!find_is_accepted(find, candidate))
        return;
    if (find->count < find->capacity)
        find->ids[find->count] = candidate->id;
    else
        find_add_to_full(find, candidate->id);
    find->count++;
}

static inline void find_collect_into(object_finder *find, uint32_t *ids, uint32_t capacity) {
    find->ids = ids;
    find->capacity = ids ? capacity : 0;
    find->search.layer = 0;
}

static inline uint32_t find_finish(const object_finder *find) {
    if (find->count <= find->capacity)
        find_sort(find->ids, find->count);
    return find->count;
}

/* ---- Boxes and points ---- */

/* A box too thin to shrink becomes a line or a point just right of its left and below its top. The
 * two steps differ, which takes a point off a diagonal edge too. */
static tl_box find_shrunk_box(const tl_box *box, double hair, bool y_up) {
    tl_box less = {box->left + hair, box->top + hair / 4, box->right - hair,
                   box->bottom - hair / 4};
    if (less.right < less.left)
        less.right = less.left;
    if (less.bottom < less.top && y_up)
        less.top = less.bottom;
    else if (less.bottom < less.top)
        less.bottom = less.top;
    return less;
}

static bool find_shape_is_in_box(const object_finder *find, uint32_t index) {
    const tl_level *level = find->search.level;
    const tl_object object = tl_i_object_in_world(level, index);
    const double hair = FIND_HAIR * find_scale(level);
    const tl_box *box = &find->box;
    const tl_box more = {box->left - hair, box->top - hair, box->right + hair, box->bottom + hair};
    const tl_box less = find_shrunk_box(box, hair, level->y_up);
    return tl_i_shape_meets_box(&object, tl_i_has_inside(&object) ? &less : &more);
}

static void find_try_box(tl_i_search *search, const tl_i_candidate *candidate) {
    object_finder *find = (object_finder *)search;
    const tl_i_tree_box *box = &candidate->box;
    if (find->filter && !find_passes_filter(find, candidate))
        return;
    const bool surely = candidate->fills && find->upright && box->left < find->sure.right &&
                        box->right > find->sure.left && box->top < find->sure.bottom &&
                        box->bottom > find->sure.top;
    if (surely || find_shape_is_in_box(find, candidate->index))
        find_add(find, candidate);
}

uint32_t tl_objects_in_box(const tl_level *level, tl_box box, const tl_object_filter *filter,
                           uint32_t *ids, uint32_t capacity) {
    if (!level || !(box.left <= box.right && box.top <= box.bottom))
        return 0;
    const tl_box held = {find_held(box.left), find_held(box.top), find_held(box.right),
                         find_held(box.bottom)};
    object_finder find;
    find_begin(&find, level, filter, find_try_box);
    find.box = held;
    find.in_map = find_box_in_map(&find, &held);
    for (find_collect_into(&find, ids, capacity); find_next_layer(&find);) {
        const tl_box *grown = &find.search.box;
        const tl_box sure = {grown->left + 2 * FIND_SURE + tl_i_edge_error(grown->left),
                             grown->top + 2 * FIND_SURE + tl_i_edge_error(grown->top),
                             grown->right - 2 * FIND_SURE - tl_i_edge_error(grown->right),
                             grown->bottom - 2 * FIND_SURE - tl_i_edge_error(grown->bottom)};
        find.sure = sure;
        tl_i_search_layer(&find.search);
    }
    return find_finish(&find);
}

uint32_t tl_objects_at_point(const tl_level *level, tl_point point, const tl_object_filter *filter,
                             uint32_t *ids, uint32_t capacity) {
    const tl_box box = {point.x, point.y, point.x, point.y};
    return tl_objects_in_box(level, box, filter, ids, capacity);
}

/* ---- Circles ---- */

typedef enum find_verdict { FIND_OUTSIDE, FIND_INSIDE, FIND_UNSURE } find_verdict;

/* With an even scale and no turn, the circle fills the search's box. */
static inline void find_localize_circle(object_finder *find) {
    const tl_box *around = &find->search.box;
    const double radius = (around->right - around->left) / 2 - FIND_SURE;
    const tl_point center = {(around->left + around->right) / 2,
                             (around->top + around->bottom) / 2};
    const double doubt = FIND_SURE + tl_i_edge_error(fabs(center.x) + fabs(center.y) + 2 * radius);
    const bool applies = find->even && find->upright;
    find->local_center = center;
    find->inner = applies && radius > doubt ? (radius - doubt) * (radius - doubt) : 0;
    find->outer = applies ? (radius + doubt) * (radius + doubt) : HUGE_VAL;
}

/* From a value to the nearest one in a range. */
static inline double find_gap(double at, double low, double high) {
    const double above_low = at > low ? at : low;
    return at - (above_low < high ? above_low : high);
}

/* How an object's box lies to the circle. */
static inline find_verdict find_judge_by_box(const object_finder *find, const tl_i_tree_box *box) {
    const double x = find_gap(find->local_center.x, box->left, box->right);
    const double y = find_gap(find->local_center.y, box->top, box->bottom);
    const double square = x * x + y * y;
    return square < find->inner ? FIND_INSIDE : square > find->outer ? FIND_OUTSIDE : FIND_UNSURE;
}

static bool find_shape_is_in_circle(const object_finder *find, uint32_t index) {
    const tl_level *level = find->search.level;
    const tl_object object = tl_i_object_in_world(level, index);
    const double hair = FIND_HAIR * find_scale(level);
    const double distance =
        tl_i_distance(tl_i_nearest_on_shape(&object, find->center), find->center);
    return distance <= find->radius + (tl_i_has_inside(&object) ? -hair : hair);
}

static void find_try_circle(tl_i_search *search, const tl_i_candidate *candidate) {
    object_finder *find = (object_finder *)search;
    const find_verdict verdict = find_judge_by_box(find, &candidate->box);
    if (verdict == FIND_OUTSIDE || (find->filter && !find_passes_filter(find, candidate)))
        return;
    if ((verdict == FIND_INSIDE && candidate->fills) ||
        find_shape_is_in_circle(find, candidate->index))
        find_add(find, candidate);
}

static bool find_is_circle(tl_point center, double radius) {
    return radius >= 0 && center.x == find_held(center.x) && center.y == find_held(center.y);
}

uint32_t tl_objects_in_circle(const tl_level *level, tl_point center, double radius,
                              const tl_object_filter *filter, uint32_t *ids, uint32_t capacity) {
    if (!level || !find_is_circle(center, radius))
        return 0;
    if (radius <= FIND_HAIR * find_scale(level))
        return tl_objects_at_point(level, center, filter, ids, capacity);
    object_finder find;
    find_begin(&find, level, filter, find_try_circle);
    find_aim_at_circle(&find, center, find_held(radius));
    for (find_collect_into(&find, ids, capacity); find_next_layer(&find);) {
        find_localize_circle(&find);
        tl_i_search_layer(&find.search);
    }
    return find_finish(&find);
}

/* ---- The nearest: the circle shrinks to each object that is found ---- */

static void find_try_nearer(tl_i_search *search, const tl_i_candidate *candidate) {
    object_finder *find = (object_finder *)search;
    if (find_judge_by_box(find, &candidate->box) == FIND_OUTSIDE ||
        (find->filter && !find_passes_filter(find, candidate)))
        return;
    const tl_object object = tl_i_object_in_world(search->level, candidate->index);
    const tl_point point = tl_i_nearest_on_shape(&object, find->center);
    const tl_nearest found = {candidate->id, tl_i_distance(point, find->center), point};
    const bool wins_tie = !find->nearest.id || found.id < find->nearest.id;
    if ((found.distance < find->radius || (found.distance == find->radius && wins_tie)) &&
        find_is_accepted(find, candidate)) {
        find->nearest = found;
        find_aim_at_circle(find, find->center, found.distance);
        find_aim_search(find);
        find_localize_circle(find);
    }
}

tl_nearest tl_nearest_object(const tl_level *level, tl_point point, double reach,
                             const tl_object_filter *filter) {
    object_finder find;
    memset(&find.nearest, 0, sizeof find.nearest);
    if (!level || !find_is_circle(point, reach))
        return find.nearest;
    find_begin(&find, level, filter, find_try_nearer);
    find_aim_at_circle(&find, point, find_held(reach));
    const tl_point in_map = tl_apply(&level->to_map, point);
    for (find_collect_into(&find, NULL, 0); find_next_layer(&find);) {
        find_localize_circle(&find);
        tl_i_search_layer_from(&find.search,
                               tl_i_point(in_map.x - find.offset.x, in_map.y - find.offset.y));
    }
    return find.nearest;
}

uint32_t tl_ids_missing(const uint32_t *ids, uint32_t count, const uint32_t *others,
                        uint32_t other_count, uint32_t *missing) {
    uint32_t found = 0;
    for (uint32_t i = 0, other = 0; i < count; i++) {
        while (other < other_count && others[other] < ids[i])
            other++;
        if (other == other_count || others[other] != ids[i])
            missing[found++] = ids[i];
    }
    return found;
}
