/* Shows and hides objects. The overlay has a bit for each, set where it differs from the file. */
#include "internal.h"

void tl_i_toggle_object(tl_level *level, uint32_t position) {
    const tl_object_record *object =
        TL_RECORD(level->file, objects, level->map.objects.first + position);
    level->overlay->toggled[position / 8] ^= (uint8_t)(1 << position % 8);
    tl_i_post_object(level, object->layer, object->id);
}

uint32_t tl_i_object_position(const tl_level *level, uint32_t id) {
    const tl_object object = tl_object_with_id(level, id);
    return object.shape == TL_NO_OBJECT ? TL_I_NONE : object.index - level->map.objects.first;
}

bool tl_set_object_visible(tl_level *level, uint32_t id, bool visible) {
    if (!tl_i_begin_edits(level))
        return false;
    const uint32_t position = tl_i_object_position(level, id);
    if (position >= level->map.objects.count)
        return false;
    if (tl_i_object_visible(level, level->map.objects.first + position) == visible)
        return true;
    if (!tl_i_prepare_object(level, position))
        return false;
    tl_i_toggle_object(level, position);
    return true;
}
