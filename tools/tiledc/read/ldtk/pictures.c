/* The pictures of entities and the backgrounds of levels. Each of LDtk's ways of fitting an image
 * becomes the stretches of a mosaic. */
#include "read/ldtk/parts.h"

#include <math.h>
#include <string.h>

static const tl_box anywhere = {-4.0 * LDTK_SIZE_LIMIT, -4.0 * LDTK_SIZE_LIMIT,
                                4.0 * LDTK_SIZE_LIMIT, 4.0 * LDTK_SIZE_LIMIT};

/* ---- Entities ---- */

/* Corners keep their size, and what lies between them repeats. */
static void add_nine_slice(const ldtk_level *level, mosaic *picture, int which, interval crop,
                           interval target, const double borders[BORDER_COUNT]) {
    double before = fmax(borders[which == AXIS_X ? BORDER_LEFT : BORDER_TOP], 0),
           after = fmax(borders[which == AXIS_X ? BORDER_RIGHT : BORDER_BOTTOM], 0);
    axis *along = &picture->axes[which];
    add_stretch(along, (interval){crop.start, before}, (interval){target.start, before});
    add_copies(level, picture, which, (interval){crop.start + before, crop.length - before - after},
               (interval){target.start + before, target.length - before - after},
               target.start + before);
    add_stretch(along, (interval){end_of(crop) - after, after},
                (interval){end_of(target) - after, after});
}

static double scale_to_fit(ldtk_fit fit, const interval crop[2], const interval target[2],
                           int which) {
    double own = target[which].length / crop[which].length;
    const int across = which == AXIS_X ? AXIS_Y : AXIS_X;
    double other = target[across].length / crop[across].length;
    return fit == FIT_STRETCH  ? own
           : fit == FIT_INSIDE ? fmin(own, other)
           : fit == FIT_COVER  ? fmax(own, other)
                               : 1;
}

void add_entity_picture(ldtk_level *level, const node *entity, const object *item, layer *holder) {
    node part = node_child(entity, "__tile");
    const ldtk_sheet *sheet = find_definition(level->project, LDTK_SHEET, &part, "tilesetUid");
    const ldtk_entity_kind *kind = find_definition(level->project, LDTK_ENTITY, entity, "defUid");
    const interval crop[] = {{node_size(&part, "x"), node_size(&part, "w")},
                             {node_size(&part, "y"), node_size(&part, "h")}};
    const interval target[] = {{item->x, item->width}, {item->y, item->height}};
    if (!sheet || !sheet->image || !kind || crop[0].length == 0 || crop[1].length == 0)
        return;
    double pivot[2] = {0};
    read_numbers(entity, "__pivot", pivot, 2);
    mosaic picture = {0};
    tl_box bounds = {item->x, item->y, item->x + item->width, item->y + item->height};
    begin_mosaic(&picture, sheet, entity, kind->fit == FIT_UNCROPPED ? anywhere : bounds);
    picture.opacity = kind->opacity;
    add_property(&picture.properties, "ldtk.entity", number_value(TL_TYPE_OBJECT, item->id));
    for (int i = 0; i < AXIS_COUNT; i++) {
        double length = crop[i].length * scale_to_fit(kind->fit, crop, target, i);
        interval fitted = {target[i].start + pivot[i] * (target[i].length - length), length};
        if (kind->fit == FIT_NINE_SLICE)
            add_nine_slice(level, &picture, i, crop[i], target[i], kind->borders);
        else if (kind->fit == FIT_REPEAT)
            add_copies(level, &picture, i, crop[i], target[i], target[i].start);
        else
            add_stretch(&picture.axes[i], crop[i], fitted);
    }
    add_mosaic(level, &picture, holder);
}

/* ---- Backgrounds ---- */

void add_background(ldtk_level *level, const node *element, layer *holder) {
    ldtk_sheet sheet = {.image = read_ldtk_image(level->project, element, "bgRelPath")};
    if (!sheet.image)
        return;
    node fitting = node_child(element, "__bgPos");
    double area[4] = {0}, scale[2] = {1, 1}, corner[2] = {0};
    read_numbers(&fitting, "cropRect", area, 4);
    read_numbers(&fitting, "scale", scale, 2);
    read_numbers(&fitting, "topLeftPx", corner, 2);
    if (!fitting.handle)
        node_warn(WARN_MISSING_FILE, element, "bgRelPath",
                  "LDtk could not read the background image, so it has no place");
    mosaic picture = {0};
    begin_mosaic(&picture, &sheet, element, (tl_box){0, 0, level->size.x, level->size.y});
    for (int i = 0; i < AXIS_COUNT; i++) {
        interval crop = {area[i], area[i + 2]};
        if (!strcmp(node_peek(element, "bgPos"), "Repeat"))
            add_copies(level, &picture, i, crop, picture.axes[i].target_limit, corner[i]);
        else
            add_stretch(&picture.axes[i], crop, (interval){corner[i], crop.length * scale[i]});
    }
    add_mosaic(level, &picture, holder);
}
