/* Shows and hides objects, and sets the parts of a state that loading and runtime/objects share. */
#include "object_store.h"

/* What Tiled hides is often just an invisible wall, and stays solid. */
void tl_i_set_state_visible(tl_i_object_state *state, bool visible) {
    const uint8_t flags = state->record.flags;
    state->record.flags = (uint8_t)(visible ? flags & ~TL_OBJECT_HIDDEN : flags | TL_OBJECT_HIDDEN);
    if (!state->solid_is_set)
        state->solid =
            visible || TL_RECORD(state->file, objects, state->origin)->flags & TL_OBJECT_HIDDEN;
}

bool tl_set_object_visible(tl_level *level, uint32_t id, bool visible) {
    tl_i_object_state state;
    const uint32_t index = tl_i_read_object(level, id, &state);
    if (index == TL_I_NONE)
        return false;
    tl_i_set_state_visible(&state, visible);
    return tl_i_change_object(level, index, &state);
}

void tl_i_name_spawned_state(tl_i_object_state *state, uint32_t id, tl_layer layer) {
    state->record.id = id;
    state->record.layer = layer;
    state->record.flags &= (uint8_t)~TL_OBJECT_RENUMBERED;
    state->exists = true;
}
