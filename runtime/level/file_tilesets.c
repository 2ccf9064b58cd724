/* Finds file-wide tilesets, and templates, by path.
 *
 * A game names an image from a folder of its own choice, which is seldom the root. So FNAM is an
 * index of file names alone, and among the few tilesets with the wanted one, the best is the one
 * whose folders agree furthest, counting from the end:
 *
 *     wanted                "images/abed/base.png"
 *     fits best          "../images/abed/base.png"
 *     fits                         "abed/base.png"
 *     does not fit      "../images/annie/base.png"
 */
#include "file_tilesets.h"
#include "map_names.h"

#include <string.h>

#define TL_I_PERFECT_FIT SIZE_MAX

typedef struct split_path {
    const char *folders, *file_name; /* the folders end where the file's name begins */
} split_path;

static bool is_path_separator(char c) {
    return c == '/' || c == '\\';
}

/* Leaves out any "/", "./" and "../" at the start. */
static split_path split_at_file_name(const char *path) {
    for (size_t dots = strspn(path, "."); dots <= 2 && is_path_separator(path[dots]);) {
        path += dots + 1;
        dots = strspn(path, ".");
    }
    split_path split = {path, path};
    for (; *path; path++)
        if (is_path_separator(*path))
            split.file_name = path + 1;
    return split;
}

/* 0 unless the folders of one path are the last folders of the other. Otherwise it is higher the
 * more of them there are, and among equals, higher if neither path has any more. */
static size_t folder_fit(split_path a, split_path b) {
    const char *left = a.file_name, *right = b.file_name;
    for (; left > a.folders && right > b.folders; left--, right--)
        if (left[-1] != right[-1] && !(is_path_separator(left[-1]) && is_path_separator(right[-1])))
            return 0;
    if ((left > a.folders && !is_path_separator(left[-1])) ||
        (right > b.folders && !is_path_separator(right[-1])))
        return 0;
    const size_t shared = (size_t)(a.file_name - left);
    return 2 * shared + (left == a.folders && right == b.folders ? 2 : 1);
}

const char *tl_i_file_tileset_path(const tl_level *level, uint32_t number) {
    const tl_file *file = tl_i_tileset_file(level, number);
    const tl_tileset_record *set = tl_i_tileset(level, number);
    const char *path = tl_i_tileset_source(file, set);
    return *path ? path : tl_i_string(file, set->name);
}

/* 0 if a path in `file`, which has the wanted file name, does not fit. */
static size_t stored_path_fit(const tl_level *level, const tl_i_tileset_query *query,
                              const tl_file *file, const char *path) {
    const split_path own = split_at_file_name(path), wanted = split_at_file_name(query->path);
    if (file == level->file && query->saved_map) {
        /* The map shows how the root has moved, so a namesake in another folder is not taken. */
        if (tl_i_hash_path_from_map(query->saved_map, query->path) ==
            tl_i_hash_path_from_map(tl_i_string(file, level->map.name), path))
            return TL_I_PERFECT_FIT;
        return strcmp(own.folders, wanted.folders) == 0 ? folder_fit(own, wanted) : 0;
    }
    if (strcmp(path, query->path) == 0)
        return TL_I_PERFECT_FIT;
    return file == query->exact_in ? 0 : folder_fit(own, wanted);
}

static size_t tileset_fit(const tl_level *level, const tl_i_tileset_query *query, uint32_t number) {
    if (query->only_images && !(tl_i_tileset(level, number)->flags & TL_TILESET_IMAGE_INPUT))
        return 0;
    return stored_path_fit(level, query, tl_i_tileset_file(level, number),
                           tl_i_file_tileset_path(level, number));
}

typedef struct best_fit {
    size_t fit;
    uint32_t number; /* 0 if there is none, or if several fit equally well */
} best_fit;

static void weigh_fit(best_fit *best, size_t fit, uint32_t number) {
    if (fit < best->fit || fit == 0)
        return;
    best->number = fit > best->fit ? number : 0;
    best->fit = fit;
}

static best_fit best_tileset_in(const tl_level *level, const tl_file *file,
                                const tl_i_tileset_query *query) {
    const tl_span all = {0, TL_COUNT(file, file_tileset_names)};
    const tl_span keys = tl_i_find(file, tl_i_section_file_tileset_names, all,
                                   split_at_file_name(query->path).file_name, 0);
    best_fit best = {0, 0};
    for (uint32_t i = 0; i < keys.count; i++) {
        const uint32_t number = TL_RECORD(file, file_tileset_names, keys.first + i)->value;
        weigh_fit(&best, tileset_fit(level, query, number), number);
    }
    return best;
}

/* Of two that fit equally well, a file's own comes before its base's. */
uint32_t tl_i_find_file_tileset(const tl_level *level, const tl_i_tileset_query *query) {
    if (!query->path)
        return 0;
    const tl_file *base = tl_i_tileset_file(level, TL_FILE_ZONE);
    const best_fit own = best_tileset_in(level, level->file, query);
    if (base == level->file)
        return own.number;
    const best_fit inherited = best_tileset_in(level, base, query);
    return inherited.fit > own.fit ? inherited.number : own.number;
}

static best_fit best_template_in(const tl_level *level, const tl_file *file,
                                 const tl_i_tileset_query *query) {
    const split_path wanted = split_at_file_name(query->path);
    const tl_span all = {0, TL_COUNT(file, templates)};
    const tl_span keys = tl_i_find(file, tl_i_section_templates, all, wanted.file_name, 0);
    best_fit best = {0, 0};
    for (uint32_t i = 0; i < keys.count; i++) {
        const uint32_t number = TL_RECORD(file, templates, keys.first + i)->value;
        const char *path = tl_i_string(file, TL_RECORD(file, objects, number - 1)->template_path);
        if (number - 1 < TL_COUNT(file, objects))
            weigh_fit(&best, stored_path_fit(level, query, file, path), number);
    }
    return best;
}

uint32_t tl_i_find_template(const tl_level *level, const char *path, const char *saved_map,
                            const tl_file **file) {
    const tl_i_tileset_query query = {path, false, NULL, saved_map};
    const tl_file *base = tl_i_tileset_file(level, TL_FILE_ZONE);
    const best_fit own = best_template_in(level, level->file, &query);
    const best_fit inherited = best_template_in(level, base, &query);
    *file = inherited.fit > own.fit ? base : level->file;
    return (inherited.fit > own.fit ? inherited.number : own.number) - 1;
}

const char *tl_i_animation_name(const tl_file *file, const tl_tile_record *tile) {
    if (tile->frames.count == 0)
        return NULL;
    return tl_prop_string(tl_i_props(file, tile->properties), TL_I_ANIMATION_NAME, NULL);
}

uint32_t tl_i_find_animation(const tl_level *level, uint32_t tileset, const char *name) {
    const tl_file *file = tl_i_tileset_file(level, tileset);
    const tl_span tiles = TL_SPAN(file, tiles, tl_i_tileset(level, tileset)->tiles);
    for (uint32_t i = 0; i < tiles.count; i++) {
        const tl_tile_record *tile = TL_RECORD(file, tiles, tiles.first + i);
        const char *own = tl_i_animation_name(file, tile);
        if (own && strcmp(own, name) == 0)
            return tile->id;
    }
    return TL_I_NONE;
}
