#include "saves.h"

tl_i_identity tl_i_identity_of(const tl_level *level, int table, uint32_t number) {
    const tl_file *file = level->file;
    tl_i_identity identity = {0, 0, "", ""};
    if (table == TL_I_SAVE_LAYERS) {
        const tl_layer_record *layer = tl_i_layer(level, number);
        identity.kind = layer->kind;
        identity.id = layer->id;
        identity.path = tl_i_string(file, layer->path);
    } else {
        const tl_tileset_record *set = tl_i_tileset(level, number);
        identity.name = tl_i_string(file, set->name);
        identity.path = tl_i_string(file, set->path);
        if (!*identity.path)
            identity.path = tl_i_image(file, set->image).path;
    }
    return identity;
}
