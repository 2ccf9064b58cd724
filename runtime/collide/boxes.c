/* Merges boxes of one material: first those of equal height that touch side by side, and then those
 * of equal width that touch end on.
 *
 *     [a][b]  [e]        [a  b]  [e]        +----+  [e]
 *     [c][d]       ->    [c  d]       ->    +----+
 */
#include "builder.h"

static int compare_box_rows(const void *a, const void *b) {
    const tl_i_solid_box *left = (const tl_i_solid_box *)a, *right = (const tl_i_solid_box *)b;
    if (left->material != right->material)
        return left->material < right->material ? -1 : 1;
    double order = left->box.top - right->box.top;
    if (order == 0)
        order = left->box.bottom - right->box.bottom;
    if (order == 0)
        order = left->box.left - right->box.left;
    return (order > 0) - (order < 0);
}

/* Merges boxes that lie side by side, then swaps x and y, so that a second call merges stacks. */
static void merge_box_rows(tl_i_list *list) {
    tl_i_solid_box *boxes = (tl_i_solid_box *)list->items;
    uint32_t kept = 0;
    tl_i_sort(list, sizeof *boxes, compare_box_rows);
    for (uint32_t i = 0; i < list->count;) {
        const uint32_t material = boxes[i].material;
        tl_box box = boxes[i].box;
        while (++i < list->count && boxes[i].material == material && boxes[i].box.top == box.top &&
               boxes[i].box.bottom == box.bottom && boxes[i].box.left <= box.right)
            box.right = tl_i_max(box.right, boxes[i].box.right);
        const tl_i_solid_box swapped = {{box.top, box.left, box.bottom, box.right}, material};
        boxes[kept++] = swapped;
    }
    list->count = kept;
}

void tl_i_put_merged_boxes(tl_i_builder *builder) {
    const tl_i_solid_box *boxes = (const tl_i_solid_box *)builder->boxes.items;
    merge_box_rows(&builder->boxes);
    merge_box_rows(&builder->boxes);
    for (uint32_t i = 0; i < builder->boxes.count; i++)
        tl_i_put_box(builder, &boxes[i].box, boxes[i].material, 0);
    builder->boxes.count = 0;
}

void tl_i_put_tile_polygons(tl_i_builder *builder, uint32_t count) {
    const tl_i_polygon *polygons = (const tl_i_polygon *)builder->polygons.items;
    for (uint32_t i = 0; i < count; i++) {
        const tl_i_solid_box box = {polygons[i].bounds, polygons[i].material};
        if (polygons[i].foreign || polygons[i].count < 3)
            continue;
        if (tl_i_polygon_is_box(&polygons[i]))
            *TL_I_APPEND(builder, &builder->boxes, tl_i_solid_box) = box;
        else if (!polygons[i].copied)
            tl_i_put_polygon(builder, &polygons[i]);
    }
    tl_i_put_merged_boxes(builder);
}
