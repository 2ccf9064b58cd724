/* Lists the templates that were inputs of a compile, for tiledc --dump. */
#include "internal.h"

#include <string.h>

/* TMPL has each template under its file name, and again without the extension. This takes the
 * first. */
bool tl_i_next_template(const tl_level *level, const tl_file *file, uint32_t *cursor,
                        tl_object *object) {
    while (*cursor < TL_COUNT(file, templates)) {
        const tl_key_record *key = TL_RECORD(file, templates, (*cursor)++);
        tl_i_object_state state;
        tl_i_compiled_object(file, key->value - 1, &state);
        *object = tl_i_object_in_pixels(level, TL_I_NONE, &state);
        const char *slash = strrchr(object->template_path, '/');
        if (strcmp(tl_i_string(file, key->key), slash ? slash + 1 : object->template_path) == 0)
            return true;
    }
    return false;
}
