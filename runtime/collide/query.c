/* Point, box, ray and swept-box queries. They read cells, not regions, and so never lag an edit.
 *
 * A box against a piece is the box's middle against the piece grown by the box, which is convex: it
 * lies behind a plane for each edge of either. Hits are judged and ordered as if the box were a
 * little smaller on every side. That box stays clear of whatever the real one slides along, so it
 * never meets the seam between two tiles, or the tip of a slope.
 */
#include "internal.h"

#include <math.h>
#include <string.h>

typedef enum probe_kind { PROBE_POINT, PROBE_OVERLAP, PROBE_SWEEP, PROBE_ESCAPE } probe_kind;

typedef struct solid_probe {
    tl_i_visit visit; /* first, so that a visit leads back here */
    probe_kind kind;
    const tl_filter *filter;
    tl_point middle, half, motion; /* in the world */
    tl_transform to_world;
    tl_box start; /* in the layer, like the next */
    tl_point travel;
    double slop; /* how deep is only touching */
    bool thin;   /* it has no area, so it could slip into a seam: touching has to count */
    double rank; /* of the best hit: the lower, the earlier */
    tl_hit best, *hits;
    uint32_t count, capacity, object;
} solid_probe;

/* What the planes of one piece have in common. */
typedef struct probe_contact {
    bool missed;
    double enter, leave; /* the times between which it counts as behind them all */
    double time;         /* when it reaches the last of them */
    double rank, gap;    /* of the plane that it gets well behind last */
    double depth;        /* behind the nearest plane */
    tl_point normal, nearest;
} probe_contact;

/* `gap` is from the piece to the box, along `normal`. A plane that is no face only bounds it. */
static void cross_plane(const solid_probe *probe, probe_contact *contact, tl_point normal,
                        double gap, bool is_face) {
    const double speed = normal.x * probe->motion.x + normal.y * probe->motion.y;
    const double slop = probe->slop * (fabs(normal.x) + fabs(normal.y));
    const double bite = probe->thin ? -slop : probe->kind == PROBE_ESCAPE ? 0 : slop;
    const bool outside = gap >= -slop;
    if (is_face && -gap < contact->depth) {
        contact->depth = -gap;
        contact->nearest = normal;
    }
    if (fabs(speed) <= slop * 1e-6) {
        /* Right on the plane, a thin probe is inside a piece that lies to the right or below. */
        const tl_transform *to_world = &probe->to_world;
        const double across = normal.x * to_world->xx + normal.y * to_world->yx;
        const double down = normal.x * to_world->xy + normal.y * to_world->yy;
        contact->missed |=
            probe->thin ? gap > slop || (outside && across + down * 1e-6 > 0) : outside;
    } else if (speed > 0) {
        contact->missed |= outside;
        contact->leave = tl_i_least(contact->leave, (gap + bite) / -speed);
    } else if (outside) {
        const double rank = (gap + slop) / -speed;
        contact->enter = tl_i_most(contact->enter, (gap + bite) / -speed);
        contact->time = tl_i_most(contact->time, gap / -speed);
        if (is_face && rank > contact->rank) {
            contact->rank = rank;
            contact->gap = gap;
            contact->normal = normal;
        }
    }
}

static probe_contact touch_piece(const solid_probe *probe, const tl_i_piece *piece) {
    const tl_transform *to_world = &probe->to_world;
    const double hand = to_world->xx * to_world->yy < to_world->xy * to_world->yx ? -1 : 1;
    probe_contact contact = {false, 0, HUGE_VAL, 0, -1, 0, HUGE_VAL, {0, 0}, {0, 0}};
    tl_point points[TL_I_PIECE_POINTS] = {{0, 0}};
    for (uint32_t i = 0; i < piece->count; i++) {
        points[i] = tl_apply(to_world, piece->points[i]);
        points[i].x -= probe->middle.x;
        points[i].y -= probe->middle.y;
    }
    const tl_box box = tl_i_box_around(points, piece->count);
    const tl_point axes[4] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
    const double gaps[4] = {box.top - probe->half.y, -box.bottom - probe->half.y,
                            box.left - probe->half.x, -box.right - probe->half.x};
    bool faces[4] = {probe->half.x > 0, probe->half.x > 0, probe->half.y > 0, probe->half.y > 0};
    for (uint32_t i = 0, j = piece->count - 1; i < piece->count; j = i++) {
        const double x = hand * (points[i].x - points[j].x), y = hand * (points[i].y - points[j].y);
        if (x == 0 || y == 0) {
            faces[y == 0 ? x < 0 : 2 + (y > 0)] = true;
            continue;
        }
        const double length = sqrt(x * x + y * y);
        const tl_point normal = {y / length, -x / length};
        cross_plane(probe, &contact, normal,
                    -normal.x * points[i].x - normal.y * points[i].y -
                        fabs(normal.x) * probe->half.x - fabs(normal.y) * probe->half.y,
                    true);
    }
    for (uint32_t i = 0; i < 4 && !contact.missed; i++)
        cross_plane(probe, &contact, axes[i], gaps[i], faces[i]);
    contact.missed |= !(contact.enter < contact.leave);
    return contact;
}

/* A one-way piece stops what lands on it, unless it is the lower part of a stack. */
static bool one_way_stops(solid_probe *probe, const tl_i_piece *piece,
                          const probe_contact *contact) {
    const tl_i_visit *visit = &probe->visit;
    const tl_transform *to_world = &probe->to_world;
    const double down = contact->normal.x * to_world->xy + contact->normal.y * to_world->yy;
    if (!(down < -1e-6 * (fabs(to_world->xy) + fabs(to_world->yy))))
        return false;
    if (piece->object || !visit->tile.fills || visit->layer.grid.orientation != TL_ORTHOGONAL)
        return true;
    tl_i_solid_tile above;
    tl_i_solid_tile_init(
        &above, &visit->layer,
        tl_gid_at(visit->layer.level, visit->layer.number, visit->cell.x, visit->cell.y - 1), NULL,
        NULL);
    return !above.fills || above.material != piece->material;
}

static tl_hit describe_hit(const solid_probe *probe, const tl_i_piece *piece,
                           const probe_contact *contact) {
    const tl_i_visit *visit = &probe->visit;
    const tl_file *file = visit->layer.level->file;
    const tl_object_record *object = TL_RECORD(file, objects, piece->object - 1);
    const bool entered = contact->rank >= 0;
    tl_hit hit;
    memset(&hit, 0, sizeof hit);
    hit.layer = visit->layer.number;
    hit.cell = visit->cell;
    hit.gid = piece->object ? object->gid : visit->tile.gid;
    hit.object = object->id;
    hit.class_name = tl_i_string(file, piece->material >> TL_I_MATTER_SHIFT);
    hit.one_way = (piece->material & TL_I_MATTER_ONE_WAY) != 0;
    hit.time = contact->time;
    hit.position.x = probe->middle.x + probe->motion.x * hit.time;
    hit.position.y = probe->middle.y + probe->motion.y * hit.time;
    hit.normal = entered ? contact->normal : contact->nearest;
    const double speed = hit.normal.x * probe->motion.x + hit.normal.y * probe->motion.y;
    hit.depth = tl_i_most(0, entered ? (contact->gap / -speed - hit.time) * speed : contact->depth);
    return hit;
}

/* The pieces of one cell or object come together, and the deepest stands for them. */
static void list_overlap(solid_probe *probe, const tl_hit *hit, uint32_t object) {
    const tl_hit *last = &probe->best;
    const bool again = last->layer == hit->layer && probe->object == object &&
                       last->cell.x == hit->cell.x && last->cell.y == hit->cell.y;
    if (again && hit->depth <= last->depth)
        return;
    probe->count += !again;
    probe->best = *hit;
    probe->object = object;
    if (probe->count <= probe->capacity)
        probe->hits[probe->count - 1] = *hit;
}

static void probe_piece(tl_i_visit *visit, const tl_i_piece *piece) {
    solid_probe *probe = (solid_probe *)visit;
    const tl_filter *filter = probe->filter;
    const bool one_way = (piece->material & TL_I_MATTER_ONE_WAY) != 0;
    if (one_way && filter->skip_one_way)
        return;
    const probe_contact contact = touch_piece(probe, piece);
    if (probe->kind == PROBE_ESCAPE && (one_way || contact.rank >= 0))
        return;
    /* Starting inside comes before any entering, and the deepest first. */
    const double rank = probe->kind == PROBE_POINT    ? -(double)visit->layer.number
                        : probe->kind == PROBE_ESCAPE ? -contact.leave
                        : contact.rank >= 0           ? contact.rank
                                                      : -1 - contact.depth;
    if (contact.missed || contact.time > 1 ||
        (probe->kind != PROBE_OVERLAP && !(rank < probe->rank)) ||
        (one_way && probe->kind == PROBE_SWEEP && !one_way_stops(probe, piece, &contact)))
        return;
    const tl_hit hit = describe_hit(probe, piece, &contact);
    if (filter->accept && !filter->accept(filter->user, &hit))
        return;
    if (probe->kind == PROBE_OVERLAP) {
        list_overlap(probe, &hit, piece->object);
        return;
    }
    probe->rank = rank;
    probe->best = hit;
}

/* Aims the visit at the part of the way between two times, and gives the cells that could be met.
 */
static tl_rect aim_probe(solid_probe *probe, double from, double to) {
    tl_i_visit *visit = &probe->visit;
    const double x = probe->travel.x * from, y = probe->travel.y * from;
    const tl_box box = {probe->start.left + x, probe->start.top + y, probe->start.right + x,
                        probe->start.bottom + y};
    visit->box = box;
    visit->motion.x = probe->travel.x * (to - from);
    visit->motion.y = probe->travel.y * (to - from);
    const tl_box swept = {
        box.left + tl_i_least(visit->motion.x, 0), box.top + tl_i_least(visit->motion.y, 0),
        box.right + tl_i_most(visit->motion.x, 0), box.bottom + tl_i_most(visit->motion.y, 0)};
    return tl_i_cells_reaching(&visit->layer.grid, &visit->layer.reach, &swept);
}

/* Halves a long way, so that what is empty or lies beyond a hit is never looked at. */
static void probe_cells(solid_probe *probe, double from, double to, double outer_size) {
    const tl_i_solid_layer *layer = &probe->visit.layer;
    const tl_rect cells = aim_probe(probe, from, to), chunks = tl_i_chunks_of(cells);
    const double size = (double)cells.width + cells.height;
    tl_cell at = {chunks.x, chunks.y};
    if (size <= 16 || size > outer_size * 0.8) {
        tl_i_visit_cells(&probe->visit, cells);
    } else if (tl_i_seek_chunk(layer->level, layer->number, chunks, &at)) {
        const double middle = (from + to) / 2;
        probe_cells(probe, from, middle, size);
        if (probe->rank >= middle)
            probe_cells(probe, middle, to, size);
    }
}

static void probe_layer(solid_probe *probe, const tl_level *level, tl_layer number,
                        const tl_i_collision_layer *state) {
    tl_i_visit *visit = &probe->visit;
    const tl_transform to_world = tl_i_layer_to_world(level, number),
                       to_layer = tl_i_invert(&to_world);
    /* Not a step of the lattice, or rounding would decide whether a rise of one step is a wall. */
    const double slop = sqrt(fabs(to_world.xx * to_world.yy - to_world.xy * to_world.yx)) / 60;
    const tl_point middle = probe->middle, half = probe->half, motion = probe->motion;
    const tl_box box = {middle.x - half.x - slop, middle.y - half.y - slop,
                        middle.x + half.x + slop, middle.y + half.y + slop};
    const tl_cell none = {0, 0};
    probe->to_world = to_world;
    probe->thin = half.x <= slop || half.y <= slop;
    probe->slop = probe->thin ? slop / 16384 : slop;
    probe->start = tl_i_apply_box(&to_layer, &box);
    probe->travel.x = to_layer.xx * motion.x + to_layer.xy * motion.y;
    probe->travel.y = to_layer.yx * motion.x + to_layer.yy * motion.y;
    tl_i_solid_layer_init(&visit->layer, level, number, state->traits);
    visit->tile.gid = 0;
    visit->cell = none;
    if (visit->layer.record->kind == TL_TILE_LAYER) {
        probe_cells(probe, 0, 1, probe->kind == PROBE_SWEEP ? HUGE_VAL : 0);
    } else if (visit->layer.record->kind == TL_OBJECT_LAYER) {
        aim_probe(probe, 0, 1);
        tl_i_visit_objects(visit, state);
    }
}

static void start_probe(solid_probe *probe, probe_kind kind, tl_box box, const tl_filter *filter) {
    static const tl_filter everything = {0, false, NULL, NULL};
    memset(probe, 0, sizeof *probe);
    probe->visit.meet = probe_piece;
    probe->kind = kind;
    probe->filter = filter ? filter : &everything;
    probe->middle.x = (box.left + box.right) / 2;
    probe->middle.y = (box.top + box.bottom) / 2;
    probe->half.x = fabs(box.right - box.left) / 2;
    probe->half.y = fabs(box.bottom - box.top) / 2;
    probe->rank = HUGE_VAL;
}

static tl_hit run_probe(solid_probe *probe, const tl_colliders *colliders) {
    const tl_point end = {probe->middle.x + probe->motion.x, probe->middle.y + probe->motion.y};
    probe->best.class_name = "";
    probe->best.time = 1;
    probe->best.position = end;
    if (!(fabs(end.x) + fabs(end.y) + probe->half.x + probe->half.y < HUGE_VAL))
        return probe->best;
    for (tl_layer number = 1; number <= colliders->layers.count; number++) {
        const tl_i_collision_layer *state =
            (const tl_i_collision_layer *)colliders->layers.items + (number - 1);
        if (state->traits & TL_I_COLLIDING &&
            (!probe->filter->layer || probe->filter->layer == number))
            probe_layer(probe, colliders->level, number, state);
    }
    return probe->best;
}

/* Gives a hit the shortest way that takes a box out of every solid, since the way out of one piece
 * often leads into the next. It tries the hit's own normal, and then straight up, aside and down.
 */
static void find_way_out(const tl_colliders *colliders, tl_box box, const tl_filter *filter,
                         tl_hit *hit) {
    const double up = colliders->level->y_up ? 1 : -1, least = hit->depth;
    const tl_point ways[5] = {hit->normal, {0, up}, {-1, 0}, {1, 0}, {0, -up}};
    double shortest = HUGE_VAL;
    hit->depth = 0;
    for (uint32_t i = 0; i < 5 && shortest > least * 1.001; i++) {
        double distance = 0;
        for (uint32_t step = 0; step < 8 && distance < shortest; step++) {
            solid_probe probe;
            start_probe(&probe, PROBE_ESCAPE, box, filter);
            probe.motion = ways[i];
            probe.middle.x += ways[i].x * distance;
            probe.middle.y += ways[i].y * distance;
            if (run_probe(&probe, colliders).layer) {
                distance -= probe.rank;
            } else {
                hit->depth = shortest = distance;
                hit->normal = ways[i];
            }
        }
    }
}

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
    /* An endless way is one that is longer than any map. */
    probe.motion.x = fabs(motion.x) == HUGE_VAL ? copysign(1e10, motion.x) : motion.x;
    probe.motion.y = fabs(motion.y) == HUGE_VAL ? copysign(1e10, motion.y) : motion.y;
    tl_hit hit = run_probe(&probe, colliders);
    if (probe.rank < 0 && !probe.thin)
        find_way_out(colliders, box, filter, &hit);
    return hit;
}

tl_hit tl_cast_ray(const tl_colliders *colliders, tl_point from, tl_point to,
                   const tl_filter *filter) {
    const tl_point motion = {to.x - from.x, to.y - from.y};
    return tl_sweep_box(colliders, tl_i_box_around(&from, 1), motion, filter);
}

tl_slide tl_slide_box(const tl_colliders *colliders, tl_box box, tl_point motion,
                      const tl_filter *filter) {
    tl_point rest = motion;
    tl_slide slide;
    memset(&slide, 0, sizeof slide);
    for (uint32_t i = 0; i < 4; i++)
        slide.hits[i].class_name = "";
    while (slide.count < 4) {
        const tl_box moved = {box.left + slide.motion.x, box.top + slide.motion.y,
                              box.right + slide.motion.x, box.bottom + slide.motion.y};
        const tl_hit hit = tl_sweep_box(colliders, moved, rest, filter);
        slide.motion.x += rest.x * hit.time + hit.normal.x * hit.depth;
        slide.motion.y += rest.y * hit.time + hit.normal.y * hit.depth;
        if (!hit.layer)
            break;
        slide.hits[slide.count++] = hit;
        const double inward = tl_i_least(rest.x * hit.normal.x + rest.y * hit.normal.y, 0);
        rest.x = (rest.x - hit.normal.x * inward) * (1 - hit.time);
        rest.y = (rest.y - hit.normal.y * inward) * (1 - hit.time);
        if (rest.x * motion.x + rest.y * motion.y <= 0)
            rest.x = rest.y = 0; /* it is wedged, and would only slide back */
    }
    return slide;
}
