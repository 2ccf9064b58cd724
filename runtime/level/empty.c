/* Stand-ins for a NULL level or file. They hold nothing, so every look-up in them fails in the
 * usual way, and a call that describes something needs no second way to build its empty result. */
#include "internal.h"

/* The unions let both C and C++ fill a struct with zeros without naming its fields. */
static const union {
    uint8_t zeros[sizeof(tl_file)];
    tl_file file;
} empty_file = {{0}};

static const union {
    struct {
        const tl_file *file; /* the first field of a level */
        uint8_t zeros[sizeof(tl_level)];
    } fields;
    tl_level level;
} empty_level = {{&empty_file.file, {0}}};

const tl_file *tl_i_file_or_empty(const tl_file *file) {
    return file ? file : &empty_file.file;
}

const tl_level *tl_i_level_or_empty(const tl_level *level) {
    TL_I_ASSERT(empty_level.level.file == &empty_file.file);
    return level ? level : &empty_level.level;
}
