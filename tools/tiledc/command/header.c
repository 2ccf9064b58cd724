/* Writes one #define for each map, layer, image, template, class, enum and enum value. For
 * level.h:
 *
 *     #define LEVEL_MAP_TOWN "town.tmx"
 *     #define LEVEL_MAP_TOWN_LAYER_ID_GROUND 1u
 *     #define LEVEL_CLASS_ENEMY "Enemy"
 *
 * Users' names become identifiers of capitals, digits and underscores, and strings are escaped. */
#include "command/header.h"

#include "support/memory.h"
#include "support/paths.h"
#include "support/table.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

typedef struct header {
    buffer text;
    const char *prefix;
    table identifiers; /* to the last suffix that was tried after each */
} header;

/* "bossRoom 2" gives BOSS_ROOM_2. A byte past ASCII gives its hex digits, so that names in any
 * script stay apart whatever others come and go. */
static const char *identifier_of(const char *name) {
    buffer result = {0};
    bool gap = false;
    unsigned char previous = 0;
    for (const unsigned char *at = (const unsigned char *)name; *at; previous = *at++) {
        gap |= (islower(previous) && isupper(*at)) || (previous > LAST_ASCII) != (*at > LAST_ASCII);
        if (*at <= LAST_ASCII && !isalnum(*at)) {
            gap = true;
            continue;
        }
        if (gap && result.count)
            buffer_print(&result, "_");
        gap = false;
        buffer_print(&result, *at > LAST_ASCII ? "%02X" : "%c",
                     *at > LAST_ASCII ? *at : toupper(*at));
    }
    return result.count ? buffer_text(&result) : "UNNAMED";
}

/* Begins the definition of STEM_NAME, or of STEM_NAME_2 and so on if that is taken. */
static const char *define(header *out, const char *stem, const char *name) {
    const char *wanted = format_text("%s_%s", stem, identifier_of(name)), *identifier = wanted;
    for (;;) {
        bool added = false;
        table_put(&out->identifiers, identifier, strlen(identifier), &added);
        if (added)
            break;
        const size_t clashes = ++table_get(&out->identifiers, wanted, strlen(wanted))->number;
        identifier = format_text("%s_%zu", wanted, clashes + 1);
    }
    buffer_print(&out->text, "#define %s ", identifier);
    return identifier;
}

static const char *define_string(header *out, const char *kind, const char *name,
                                 const char *value) {
    const char *identifier = define(out, format_text("%s_%s", out->prefix, kind), name);
    buffer_print(&out->text, "\"");
    for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
        /* Question marks could form trigraphs. */
        buffer_print(&out->text,
                     !isprint(*at)          ? "\\%03o"
                     : strchr("\"\\?", *at) ? "\\%c"
                                            : "%c",
                     *at);
    }
    buffer_print(&out->text, "\"\n");
    return identifier;
}

/* Sorted and each once, so that the header changes only when the set of names does. */
static void define_strings(header *out, const char *kind, text_array names) {
    ARRAY_SORT(names, compare_texts);
    for (size_t i = 0; i < names.count; i++)
        if (!i || strcmp(names.items[i - 1], names.items[i]) != 0)
            define_string(out, kind, names.items[i], names.items[i]);
}

static void define_maps(header *out, const document *doc) {
    text_array identifiers = {0}, paths = {0};
    buffer_print(&out->text, "\n/* Maps, for tl_level_open(). */\n");
    for (size_t i = 0; i < doc->maps.count; i++) {
        const char *name = doc->maps.items[i]->name;
        ARRAY_ADD(identifiers, define_string(out, "MAP", path_without_extension(name), name));
    }
    buffer_print(&out->text,
                 "\n/* Ids, for tl_layer_with_id(). They are not tl_layer numbers. */\n");
    for (size_t i = 0; i < doc->maps.count; i++) {
        const map *owner = doc->maps.items[i];
        for (size_t j = 0; j < owner->layers.count; j++) {
            const char *path = layer_path(owner, &owner->layers.items[j]);
            ARRAY_ADD(paths, path);
            define(out, format_text("%s_LAYER_ID", identifiers.items[i]), path);
            buffer_print(&out->text, "%uu\n", owner->layers.items[j].id);
        }
    }
    buffer_print(&out->text, "\n/* The layers of any map, for tl_layer_named(). */\n");
    define_strings(out, "LAYER", paths);
}

/* A file's constant leaves out the extension of its path from the root. */
static void define_files(header *out, const char *kind, const char *comment, text_array paths) {
    if (paths.count)
        buffer_print(&out->text, "\n/* %s */\n", comment);
    ARRAY_SORT(paths, compare_texts);
    for (size_t i = 0; i < paths.count; i++)
        define_string(out, kind, path_without_extension(paths.items[i]), paths.items[i]);
}

static void define_images_and_templates(header *out, const document *doc) {
    text_array images = {0}, templates = {0};
    for (size_t i = 0; i < doc->file_tilesets.count; i++)
        if (doc->file_tilesets.items[i]->flags & TL_TILESET_IMAGE_INPUT)
            ARRAY_ADD(images, doc->file_tilesets.items[i]->name);
    for (size_t i = 0; i < doc->templates.count; i++)
        ARRAY_ADD(templates,
                  path_relative(doc->root, doc->templates.items[i].instance.template_path));
    define_files(out, "IMAGE", "Images, for tl_image_gid().", images);
    define_files(out, "TEMPLATE", "Templates, for tl_spawn_object().", templates);
}

static void note_class(text_array *names, const char *name) {
    if (name && *name)
        ARRAY_ADD(*names, name);
}

static void note_layer_classes(text_array *names, const layer *holder) {
    note_class(names, holder->class_name);
    for (size_t i = 0; i < holder->objects.count; i++)
        note_class(names, holder->objects.items[i].class_name);
}

static void note_tileset_classes(text_array *names, const tileset *set) {
    note_class(names, set->class_name);
    for (size_t i = 0; i < set->tiles.count; i++) {
        note_class(names, set->tiles.items[i].class_name);
        if (set->tiles.items[i].shapes)
            note_layer_classes(names, set->tiles.items[i].shapes);
    }
    for (size_t i = 0; i < set->wang_sets.count; i++) {
        const wang_set *wang = &set->wang_sets.items[i];
        note_class(names, wang->class_name);
        for (size_t j = 0; j < wang->colors.count; j++)
            note_class(names, wang->colors.items[j].class_name);
    }
}

static void define_classes(header *out, const document *doc) {
    text_array names = {0};
    for (size_t i = 0; i < doc->maps.count; i++) {
        const map *owner = doc->maps.items[i];
        note_class(&names, owner->class_name);
        for (size_t j = 0; j < owner->layers.count; j++)
            note_layer_classes(&names, &owner->layers.items[j]);
    }
    for (size_t i = 0; i < doc->tilesets.count; i++)
        note_tileset_classes(&names, doc->tilesets.items[i]);
    for (size_t i = 0; i < doc->templates.count; i++)
        note_class(&names, doc->templates.items[i].instance.class_name);
    for (size_t i = 0; i < doc->projects.count; i++) {
        const project *types = doc->projects.items[i];
        for (size_t j = 0; j < types->types.count; j++)
            if (!types->types.items[j].is_enum)
                note_class(&names, types->types.items[j].name);
    }
    buffer_print(&out->text, "\n/* Classes, for tl_objects_of_class() and class_name. */\n");
    define_strings(out, "CLASS", names);
}

static void define_enum(header *out, const custom_type *type) {
    enum { FLAG_BITS = 32 };
    const char *stem = define_string(out, "ENUM", type->name, type->name);
    for (size_t i = 0; i < type->values.count && (!type->as_flags || i < FLAG_BITS); i++) {
        define(out, stem, type->values.items[i]);
        if (type->as_flags)
            buffer_print(&out->text, "0x%x\n", 1u << i);
        else
            buffer_print(&out->text, "%zu\n", i);
    }
}

static void define_enums(header *out, const document *doc) {
    buffer_print(&out->text, "\n/* Enums, and their values as tl_prop_int() gives them. */\n");
    for (size_t i = 0; i < doc->projects.count; i++) {
        const project *types = doc->projects.items[i];
        for (size_t j = 0; j < types->types.count; j++)
            if (types->types.items[j].is_enum)
                define_enum(out, &types->types.items[j]);
    }
}

buffer make_header(const document *doc, const char *path) {
    header out = {.prefix = identifier_of(path_without_extension(path_name(path)))};
    if (isdigit((unsigned char)out.prefix[0]) || !strcmp(out.prefix, "TL"))
        out.prefix = format_text("LEVEL_%s", out.prefix);
    buffer_print(&out.text, HEADER_MARK " It may be included twice. */\n");
    define_maps(&out, doc);
    define_images_and_templates(&out, doc);
    define_classes(&out, doc);
    define_enums(&out, doc);
    return out.text;
}
