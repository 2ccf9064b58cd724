/* Point, box, ray and swept-box queries.
 *
 * Each is a "probe": a box, perhaps of no size, that perhaps moves. It visits the polygons near its
 * way in every collision layer (visit.c), tests each one (contact.c), and keeps the best hit.
 * Probes read cells rather than built regions, and so never lag behind an edit.
 */
#include "contact.h"
#include "internal.h"

#include <string.h>

/* A number beyond QUERY_LIMIT, infinity included, counts as ENDLESS_WAY. That is longer than any
 * map, but a double still holds it to a millionth. */
#define QUERY_LIMIT 1e15
#define ENDLESS_WAY 1e10

enum {
    PROBE_FEW_CELLS = 16, /* a way whose cells are this many across and down is not halved */
    ESCAPE_STEPS = 8,     /* how many solids in a row a box is pushed through */
    SLIDE_HITS = 4        /* as many as tl_slide holds */
};

typedef enum probe_kind {
    PROBE_POINT,   /* keeps the hit in the highest layer */
    PROBE_OVERLAP, /* lists every hit */
    PROBE_SWEEP,   /* keeps the earliest */
    PROBE_ESCAPE   /* of the solids that it starts in, keeps the one that it leaves last */
} probe_kind;

typedef struct solid_probe {
    tl_i_visit visit; /* first, so that a visit leads back here */
    probe_kind kind;
    const tl_filter *filter;
    tl_i_sweep sweep; /* in the world */
    tl_box start;     /* the same box and motion, in the pixels of the layer in hand */
    tl_point travel;
    bool nowhere; /* its box has a NaN, so it hits nothing */
    tl_hit best;
    double rank; /* of the best hit: the lower, the better */

    /* For PROBE_OVERLAP, whose `best` is the last one met. */
    tl_hit *hits;
    uint32_t count, capacity;
    uint32_t layer_start; /* the count before the layer in hand */
    uint32_t slot;        /* of `best` among the hits; if it is not stored, `capacity` or more */
} solid_probe;

/* ---- Judging one polygon ---- */

static tl_hit describe_hit(const solid_probe *probe, const tl_i_polygon *polygon,
                           const tl_i_contact *contact) {
    const tl_i_visit *visit = &probe->visit;
    const tl_i_sweep *sweep = &probe->sweep;
    const bool inside = tl_i_starts_inside(contact);
    tl_hit hit;
    memset(&hit, 0, sizeof hit);
    hit.layer = visit->layer.number;
    hit.cell = visit->cell;
    if (polygon->object) {
        tl_i_object_state scratch;
        const tl_i_object_state *state =
            tl_i_object(visit->layer.level, polygon->object - 1, &scratch);
        hit.gid = state->record.gid;
        hit.object = state->record.id;
        hit.class_name = state->class_name;
    } else {
        hit.gid = visit->tile.gid;
        hit.class_name = tl_i_class_name(visit->layer.level, tl_i_class_of(polygon->material));
    }
    hit.one_way = tl_i_is_one_way(polygon->material);
    hit.time = contact->time;
    hit.position.x = sweep->middle.x + sweep->motion.x * hit.time;
    hit.position.y = sweep->middle.y + sweep->motion.y * hit.time;
    hit.normal = inside ? contact->nearest : contact->normal;
    const double speed = hit.normal.x * sweep->motion.x + hit.normal.y * sweep->motion.y;
    hit.depth = tl_i_max(0, inside ? contact->depth : (contact->gap / -speed - hit.time) * speed);
    return hit;
}

/* Objects are met in an order that depends on past edits, and results must not. So if there is no
 * room for all of a layer's, those with the lowest ids are kept. */
static uint32_t slot_for_overlap(const solid_probe *probe, uint32_t id) {
    uint32_t slot = probe->count;
    if (slot < probe->capacity || !id)
        return slot;
    for (uint32_t i = probe->layer_start; i < probe->capacity; i++)
        if (probe->hits[i].object > id) {
            id = probe->hits[i].object;
            slot = i;
        }
    return slot;
}

static int compare_hit_objects(const void *a, const void *b) {
    const uint32_t left = ((const tl_hit *)a)->object, right = ((const tl_hit *)b)->object;
    return (left > right) - (left < right);
}

static void sort_overlapped_objects(solid_probe *probe) {
    const uint32_t stored = probe->count < probe->capacity ? probe->count : probe->capacity;
    if (stored > probe->layer_start)
        tl_i_sort_items(probe->hits + probe->layer_start, stored - probe->layer_start,
                        sizeof *probe->hits, compare_hit_objects);
}

/* The polygons of one cell or object come together, and the deepest stands for them. */
static void list_overlap(solid_probe *probe, const tl_hit *hit) {
    const tl_hit *last = &probe->best;
    const bool again = last->layer == hit->layer && last->object == hit->object &&
                       last->cell.x == hit->cell.x && last->cell.y == hit->cell.y;
    if (again && hit->depth <= last->depth)
        return;
    if (!again) {
        probe->slot = slot_for_overlap(probe, hit->object);
        probe->count++;
    }
    probe->best = *hit;
    if (probe->slot < probe->capacity)
        probe->hits[probe->slot] = *hit;
}

static double rank_of_contact(const solid_probe *probe, const tl_i_contact *contact) {
    if (probe->kind == PROBE_POINT)
        return -(double)probe->visit.layer.number;
    if (probe->kind == PROBE_ESCAPE)
        return -contact->leave;
    /* Starting inside comes before any entering, and the deepest first. */
    return tl_i_starts_inside(contact) ? -1 - contact->depth : contact->rank;
}

/* What lies beyond a sweep's best hit cannot matter. A tile layer's way is halved instead. */
static void shorten_way(solid_probe *probe) {
    if (probe->kind != PROBE_SWEEP || probe->visit.layer.record->kind != TL_OBJECT_LAYER)
        return;
    const double part = tl_i_max(tl_i_min(tl_i_max(probe->rank, probe->best.time), 1), 0);
    probe->visit.motion.x = probe->travel.x * part;
    probe->visit.motion.y = probe->travel.y * part;
}

static void probe_polygon(tl_i_visit *visit, const tl_i_polygon *polygon) {
    solid_probe *probe = (solid_probe *)visit;
    const tl_filter *filter = probe->filter;
    const bool one_way = tl_i_is_one_way(polygon->material);
    if (one_way && (filter->skip_one_way || probe->kind == PROBE_ESCAPE))
        return;
    const tl_i_contact contact = tl_i_find_contact(&probe->sweep, polygon);
    if (!tl_i_is_hit(&contact) || (probe->kind == PROBE_ESCAPE && !tl_i_starts_inside(&contact)))
        return;
    const double rank = rank_of_contact(probe, &contact);
    if (probe->kind != PROBE_OVERLAP && !(rank <= probe->rank))
        return;
    if (one_way && probe->kind == PROBE_SWEEP &&
        !tl_i_one_way_stops(&probe->sweep, visit, polygon, contact.normal))
        return;
    const tl_hit hit = describe_hit(probe, polygon, &contact);
    /* Of equally good hits the first stands, but among a layer's objects the lowest id. */
    const bool loses_tie = probe->kind != PROBE_OVERLAP && rank == probe->rank &&
                           (hit.layer != probe->best.layer || hit.object >= probe->best.object);
    if (loses_tie)
        return;
    if (filter->accept && !filter->accept(filter->user, &hit))
        return;
    if (probe->kind == PROBE_OVERLAP) {
        list_overlap(probe, &hit);
    } else {
        probe->rank = rank;
        probe->best = hit;
        shorten_way(probe);
    }
}

/* ---- Finding the polygons ---- */

/* Aims the visit at the way between two times, and gives the cells that could be met on it. */
static tl_rect aim_probe(solid_probe *probe, double from, double to) {
    tl_i_visit *visit = &probe->visit;
    const tl_point done = {probe->travel.x * from, probe->travel.y * from};
    const tl_point motion = {probe->travel.x * (to - from), probe->travel.y * (to - from)};
    const tl_box box = tl_i_moved_box(&probe->start, done);
    const tl_box swept = {box.left + tl_i_min(motion.x, 0), box.top + tl_i_min(motion.y, 0),
                          box.right + tl_i_max(motion.x, 0), box.bottom + tl_i_max(motion.y, 0)};
    visit->box = box;
    visit->motion = motion;
    return tl_i_cells_reaching(&visit->layer.grid, &visit->layer.reach, &swept);
}

/* Halves a long way recursively, so that what is empty or lies beyond a hit is never looked at. It
 * stops once halving hardly shrinks the cells any more, because the box itself is large. */
static void probe_cells(solid_probe *probe, double from, double to, double outer_size) {
    const tl_i_solid_layer *layer = &probe->visit.layer;
    const tl_rect cells = aim_probe(probe, from, to), chunks = tl_i_chunks_of(cells);
    const double size = (double)cells.width + cells.height;
    tl_cell at = {chunks.x, chunks.y};
    if (size <= (int)PROBE_FEW_CELLS || size > outer_size * 0.8) {
        tl_i_visit_cells(&probe->visit, cells);
    } else if (tl_i_seek_chunk(layer->level, layer->number, chunks, &at)) {
        const double middle = (from + to) / 2;
        probe_cells(probe, from, middle, size);
        if (probe->rank >= middle)
            probe_cells(probe, middle, to, size);
    }
}

static void probe_layer(solid_probe *probe, const tl_level *level, tl_layer number,
                        uint32_t traits) {
    tl_i_visit *visit = &probe->visit;
    const tl_transform to_world = tl_i_layer_to_world(level, number);
    const tl_transform to_layer = tl_i_invert(&to_world);
    const double margin = tl_i_place_sweep(&probe->sweep, &to_world);
    const tl_point middle = probe->sweep.middle, half = probe->sweep.half;
    const tl_point motion = probe->sweep.motion;
    const tl_box box = {middle.x - half.x - margin, middle.y - half.y - margin,
                        middle.x + half.x + margin, middle.y + half.y + margin};
    const tl_cell none = {0, 0};
    probe->start = tl_i_apply_box(&to_layer, &box);
    probe->travel.x = to_layer.xx * motion.x + to_layer.xy * motion.y;
    probe->travel.y = to_layer.yx * motion.x + to_layer.yy * motion.y;
    tl_i_solid_layer_init(&visit->layer, level, number, traits);
    visit->tile.gid = 0;
    visit->cell = none;
    if (visit->layer.record->kind == TL_TILE_LAYER) {
        probe_cells(probe, 0, 1, probe->kind == PROBE_SWEEP ? HUGE_VAL : 0);
    } else if (visit->layer.record->kind == TL_OBJECT_LAYER) {
        aim_probe(probe, 0, 1);
        shorten_way(probe);
        probe->layer_start = probe->count;
        tl_i_visit_objects(visit);
        sort_overlapped_objects(probe);
    }
}

static double finite_coordinate(double value) {
    return fabs(value) > QUERY_LIMIT ? copysign(ENDLESS_WAY, value) : value; /* NaN stays */
}

/* Makes a motion finite, in the same direction. NaN counts as 0. Gives the part of a finite way
 * that is left, and 1 for an infinite one. */
static double limit_motion(tl_point *motion) {
    const double x = tl_i_is_nan(motion->x) ? 0 : motion->x;
    const double y = tl_i_is_nan(motion->y) ? 0 : motion->y;
    const double longest = tl_i_max(fabs(x), fabs(y));
    const double part = longest > QUERY_LIMIT && longest < HUGE_VAL ? ENDLESS_WAY / longest : 1;
    motion->x = finite_coordinate(x * part);
    motion->y = finite_coordinate(y * part);
    return part;
}

static tl_box finite_box(tl_box box) {
    const tl_box finite = {finite_coordinate(box.left), finite_coordinate(box.top),
                           finite_coordinate(box.right), finite_coordinate(box.bottom)};
    return finite;
}

static bool box_has_nan(const tl_box *box) {
    return tl_i_is_nan(box->left) || tl_i_is_nan(box->top) || tl_i_is_nan(box->right) ||
           tl_i_is_nan(box->bottom);
}

static void start_probe(solid_probe *probe, probe_kind kind, tl_box box, const tl_filter *filter) {
    static const tl_filter everything = {0, false, NULL, NULL};
    memset(probe, 0, sizeof *probe);
    probe->nowhere = box_has_nan(&box);
    box = finite_box(box);
    probe->visit.on_cell = tl_i_visit_cell;
    probe->visit.on_polygon = probe_polygon;
    probe->kind = kind;
    probe->filter = filter ? filter : &everything;
    probe->sweep.middle.x = (box.left + box.right) / 2;
    probe->sweep.middle.y = (box.top + box.bottom) / 2;
    probe->sweep.half.x = fabs(box.right - box.left) / 2;
    probe->sweep.half.y = fabs(box.bottom - box.top) / 2;
    probe->sweep.escaping = kind == PROBE_ESCAPE;
    probe->rank = HUGE_VAL;
}

static tl_hit run_probe(solid_probe *probe, const tl_colliders *colliders) {
    const tl_i_sweep *sweep = &probe->sweep;
    const tl_point end = {sweep->middle.x + sweep->motion.x, sweep->middle.y + sweep->motion.y};
    probe->best.class_name = "";
    probe->best.time = 1;
    if (probe->nowhere)
        return probe->best;
    probe->best.position = end;
    for (tl_layer number = 1; colliders && number <= colliders->level->layer_count; number++) {
        if (probe->filter->layer && probe->filter->layer != number)
            continue;
        const uint32_t traits = tl_i_traits_in_force(colliders->level, colliders, number);
        if (traits & TL_I_COLLIDING)
            probe_layer(probe, colliders->level, number, traits);
    }
    return probe->best;
}

/* Gives a hit the shortest way that takes a box out of every solid, since the way out of one
 * polygon often leads into the next. It tries the hit's own normal, and then straight up, aside and
 * down. */
static void find_way_out(const tl_colliders *colliders, tl_box box, const tl_filter *filter,
                         tl_hit *hit) {
    const double up = colliders->level->y_up ? 1 : -1;
    const double good_enough = hit->depth * 1.001; /* no way is shorter than out of the deepest */
    const tl_point ways[] = {hit->normal, {0, up}, {-1, 0}, {1, 0}, {0, -up}};
    double shortest = HUGE_VAL;
    hit->depth = 0;
    for (size_t i = 0; i < sizeof ways / sizeof ways[0] && shortest > good_enough; i++) {
        double distance = 0;
        for (uint32_t step = 0; step < ESCAPE_STEPS && distance < shortest; step++) {
            solid_probe probe;
            start_probe(&probe, PROBE_ESCAPE, box, filter);
            probe.sweep.motion = ways[i];
            probe.sweep.middle.x += ways[i].x * distance;
            probe.sweep.middle.y += ways[i].y * distance;
            if (run_probe(&probe, colliders).layer) {
                distance -= probe.rank; /* the rank is minus the time of leaving */
            } else {
                hit->depth = shortest = distance;
                hit->normal = ways[i];
            }
        }
    }
}

/* ---- The queries ---- */

tl_hit tl_solid_at(const tl_colliders *colliders, tl_point point, const tl_filter *filter) {
    solid_probe probe;
    start_probe(&probe, PROBE_POINT, tl_i_box_around(&point, 1), filter);
    return run_probe(&probe, colliders);
}

uint32_t tl_overlap_box(const tl_colliders *colliders, tl_box box, const tl_filter *filter,
                        tl_hit *hits, uint32_t capacity) {
    solid_probe probe;
    start_probe(&probe, PROBE_OVERLAP, box, filter);
    probe.hits = hits;
    probe.capacity = capacity;
    run_probe(&probe, colliders);
    const uint32_t stored = probe.count < capacity ? probe.count : capacity;
    const tl_hit *deepest = NULL;
    for (uint32_t i = 0; i < stored; i++)
        if (!hits[i].one_way && (!deepest || hits[i].depth > deepest->depth))
            deepest = &hits[i];
    if (!deepest)
        return probe.count;
    tl_hit way = *deepest;
    find_way_out(colliders, box, filter, &way);
    for (uint32_t i = 0; i < stored; i++)
        if (!hits[i].one_way) {
            hits[i].normal = way.normal;
            hits[i].depth = way.depth;
        }
    return probe.count;
}

tl_hit tl_sweep_box(const tl_colliders *colliders, tl_box box, tl_point motion,
                    const tl_filter *filter) {
    solid_probe probe;
    start_probe(&probe, PROBE_SWEEP, box, filter);
    const double part = limit_motion(&motion);
    probe.sweep.motion = motion;
    tl_hit hit = run_probe(&probe, colliders);
    if (hit.layer)
        hit.time *= part;
    if (probe.rank < 0 && !probe.sweep.thin)
        find_way_out(colliders, box, filter, &hit);
    return hit;
}

/* A ray that comes from endlessly far may also go endlessly far. */
static double ray_motion(double from, double to) {
    return fabs(from) > QUERY_LIMIT ? finite_coordinate(to) - finite_coordinate(from) : to - from;
}

tl_hit tl_cast_ray(const tl_colliders *colliders, tl_point from, tl_point to,
                   const tl_filter *filter) {
    const tl_point motion = {ray_motion(from.x, to.x), ray_motion(from.y, to.y)};
    return tl_sweep_box(colliders, tl_i_box_around(&from, 1), motion, filter);
}

tl_slide tl_slide_box(const tl_colliders *colliders, tl_box box, tl_point motion,
                      const tl_filter *filter) {
    limit_motion(&motion);
    tl_point rest = motion; /* what is still to go */
    tl_slide slide;
    memset(&slide, 0, sizeof slide);
    for (uint32_t i = 0; i < SLIDE_HITS; i++)
        slide.hits[i].class_name = "";
    while (slide.count < SLIDE_HITS && !box_has_nan(&box)) {
        const tl_hit hit =
            tl_sweep_box(colliders, tl_i_moved_box(&box, slide.motion), rest, filter);
        slide.motion.x += rest.x * hit.time + hit.normal.x * hit.depth;
        slide.motion.y += rest.y * hit.time + hit.normal.y * hit.depth;
        if (!hit.layer)
            break;
        slide.hits[slide.count++] = hit;
        /* What is left goes along the surface: its part into that is taken away. */
        const double inward = tl_i_min(rest.x * hit.normal.x + rest.y * hit.normal.y, 0);
        rest.x = (rest.x - hit.normal.x * inward) * (1 - hit.time);
        rest.y = (rest.y - hit.normal.y * inward) * (1 - hit.time);
        if (rest.x * motion.x + rest.y * motion.y <= 0)
            rest.x = rest.y = 0; /* it is wedged, and would only slide back */
    }
    return slide;
}
