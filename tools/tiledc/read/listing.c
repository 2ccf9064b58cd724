/* Once every file is read: lists the maps and worlds in the document, and names them. A map is
 * listed once, where an input or a world first names it. */
#include "read/reader.h"
#include "support/paths.h"
#include "support/system.h"

#include <assert.h>
#include <string.h>

/* ---- Listing ---- */

static void add_maps(document *doc, reader *in) {
    if (in->listed)
        return;
    in->listed = true;
    in->first_map = (uint32_t)doc->maps.count;
    for (size_t i = 0; i < in->maps.count; i++)
        ARRAY_ADD(doc->maps, in->maps.items[i]);
    for (size_t i = 0; i < in->worlds.count; i++) {
        const world_layout *world = &in->worlds.items[i];
        for (size_t j = 0; j < world->members.count; j++)
            world->members.items[j].map += in->first_map;
        ARRAY_ADD(doc->worlds, *world);
    }
}

/* A map has one position in each world, and its own is that in the first. */
static void add_world(document *doc, const reader *world) {
    world_layout layout = {.path = world->path};
    for (size_t i = 0; i < world->references.count; i++) {
        const reference *entry = &world->references.items[i];
        reader *in = entry->target;
        if (in->kind != FILE_MAP) {
            if (in->kind) /* an input too, so it was read as what it is */
                warn_of_non_map_in_world(entry->place, in->path, in->kind);
            continue;
        }
        if (in->last_world == world) {
            assert(in->last_member < layout.members.count);
            const world_member *first = &layout.members.items[in->last_member];
            if (!entry->by_pattern && (first->x != entry->x || first->y != entry->y))
                warn(WARN_BAD_WORLD, entry->place,
                     "%s already has another position in this world, which it keeps",
                     brief_path(in->path));
            continue;
        }
        if (!in->last_world) {
            in->maps.items[0]->world_x = entry->x;
            in->maps.items[0]->world_y = entry->y;
        }
        in->last_world = world;
        in->last_member = layout.members.count;
        add_maps(doc, in);
        ARRAY_ADD(layout.members, (world_member){in->first_map, entry->x, entry->y});
    }
    ARRAY_ADD(doc->worlds, layout);
}

static bool is_image_or_template(const reader *in) {
    return in->kind == FILE_IMAGE || in->kind == FILE_TEMPLATE;
}

/* A game reaches images and templates through a level, so those alone get an empty map. Gives
 * whether they did. */
static bool add_map_for_images(document *doc, reader *const *inputs, size_t count) {
    for (size_t i = 0; i < count && !doc->maps.count; i++) {
        if (!is_image_or_template(inputs[i]))
            continue;
        map *empty = NEW(map);
        *empty =
            (map){.path = inputs[i]->path, .name = "images", .tile_width = 1, .tile_height = 1};
        ARRAY_ADD(doc->maps, empty);
        return true;
    }
    return false;
}

/* ---- Naming ---- */

/* An LDtk world goes by its identifier, after its project's path if another world has that too. */
static void name_worlds(const document *doc) {
    table uses = {0};
    for (size_t i = 0; i < doc->worlds.count; i++) {
        const char *name = doc->worlds.items[i].name;
        if (name)
            table_put(&uses, name, strlen(name), NULL)->number++;
    }
    for (size_t i = 0; i < doc->worlds.count; i++) {
        world_layout *world = &doc->worlds.items[i];
        const char *path = path_relative(doc->root, world->path);
        if (!world->name)
            world->name = path;
        else if (table_get(&uses, world->name, strlen(world->name))->number > 1)
            world->name = format_text("%s/%s", path_without_extension(path), world->name);
    }
}

/* Levels of several LDtk projects may share a name. Each then gets its project's path before it. */
static void qualify_level_names(const document *doc) {
    table uses = {0};
    for (size_t i = 0; i < doc->maps.count; i++)
        if (doc->maps.items[i]->name)
            table_put(&uses, doc->maps.items[i]->name, strlen(doc->maps.items[i]->name), NULL)
                ->number++;
    for (size_t i = 0; i < doc->maps.count; i++) {
        map *level = doc->maps.items[i];
        if (level->name && table_get(&uses, level->name, strlen(level->name))->number > 1)
            level->name =
                format_text("%s/%s", path_without_extension(path_relative(doc->root, level->path)),
                            level->name);
    }
}

/* Images and templates move the root only if they are all, so that adding one renames no map. */
static void name_maps(document *doc, reader *const *inputs, size_t input_count, bool only_images) {
    const char *root = path_folder(doc->maps.items[0]->path);
    for (size_t i = 0; i < input_count; i++)
        if (only_images || !is_image_or_template(inputs[i]))
            root = path_common_folder(root, path_folder(inputs[i]->path));
    for (size_t i = 0; i < doc->maps.count; i++)
        root = path_common_folder(root, path_folder(doc->maps.items[i]->path));
    for (size_t i = 0; i < doc->settings->input_folders.count; i++)
        root = path_common_folder(root, doc->settings->input_folders.items[i]);
    doc->root =
        doc->settings->root ? path_join_local(system_current_folder(), doc->settings->root) : root;
    doc->real_root = system_real_path(doc->root);
    qualify_level_names(doc);
    for (size_t i = 0; i < doc->maps.count; i++)
        if (!doc->maps.items[i]->name)
            doc->maps.items[i]->name = path_relative(doc->root, doc->maps.items[i]->path);
}

void list_maps_and_worlds(document *doc, reader *const *inputs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (inputs[i]->kind == FILE_WORLD)
            add_world(doc, inputs[i]);
        else
            add_maps(doc, inputs[i]);
    }
    const bool only_images = add_map_for_images(doc, inputs, count);
    if (!doc->maps.count && error_count())
        abandon();
    if (!doc->maps.count)
        fail(NOWHERE, "the inputs hold no map");
    name_maps(doc, inputs, count, only_images);
    name_worlds(doc);
}
