/* Decides which pictures are stored and which maps show them, and hands out their art words.
 * atlas.h lists the steps, and bake_textures() at the end of this file runs them. */
#include "bake/textures/atlas.h"
#include "sheets.h"
#include "stages.h"
#include "support/memory.h"
#include "support/table.h"
#include "usage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* One of a sheet's pictures. */
typedef struct picture {
    uint32_t sheet; /* a number; 0 if there are no pixels */
    uint32_t index;
} picture;

typedef struct tileset_pictures {
    uint32_t sheet;
    picture *tiles; /* beside the tileset's `tiles` */
} tileset_pictures;

typedef struct texture_baker {
    document *doc;
    atlas atlas;
    table sheet_numbers; /* by picture_grid */
    table slice_lists;   /* art words, by first sprite */
    uint64_t room;       /* what is left of the pixel limit */
    tileset_pictures *tilesets;
    word_array *shown;   /* sprites, for each map */
    uint32_t map_number; /* the map being walked; 0 while tiles are only being kept */
} texture_baker;

/* ---- Pictures ---- */

/* Maps that each embed the same tileset share one sheet. */
static uint32_t sheet_for(texture_baker *state, const picture_grid *pictures, place where) {
    if (!pictures->count || pictures->first.width <= 0 || pictures->first.height <= 0)
        return 0;
    table_value *number = table_put(&state->sheet_numbers, pictures, sizeof *pictures, NULL);
    if (!number->number) {
        if (cost_of_grid(pictures) > state->room)
            fail(where,
                 "the tiles cut from the images pass the limit of %" PRIu64
                 " bytes (--max-pixel-bytes)",
                 state->doc->settings->limits.pixel_bytes);
        state->room -= cost_of_grid(pictures);
        add_sheet(&state->atlas, pictures, where);
        number->number = state->atlas.sheets.count;
    }
    return (uint32_t)number->number;
}

static bool has_art(const image *from) {
    return from && from->identity && (from->pixels || from->identity->is_unchanged);
}

static picture_grid grid_of(const image *from, tl_rect area) {
    if (!has_art(from))
        return (picture_grid){0};
    return (picture_grid){from->identity, from->pixels, from->width, from->height,
                          area,           .columns = 1, .count = 1};
}

static int32_t repeated_length(int32_t length, bool repeats) {
    return repeats && length < TL_SLICE_SIZE ? TL_SLICE_SIZE / length * length : length;
}

/* A small image that repeats is stored several times over, so that few quads fill a view. */
static picture picture_of_layer(texture_baker *state, layer *holder) {
    const image *from = holder->image;
    if (!has_art(from))
        return (picture){0};
    const uint16_t flags = from->identity->is_never_repeated ? 0 : holder->flags;
    holder->tile_width = repeated_length(from->width, flags & TL_LAYER_REPEAT_X);
    holder->tile_height = repeated_length(from->height, flags & TL_LAYER_REPEAT_Y);
    picture_grid whole = grid_of(from, (tl_rect){0, 0, holder->tile_width, holder->tile_height});
    whole.repeats = holder->tile_width > from->width || holder->tile_height > from->height;
    return (picture){sheet_for(state, &whole, from->place), 0};
}

static tileset_pictures cut_tileset(texture_baker *state, const tileset *set) {
    tileset_pictures result = {.tiles = allocate(set->tiles.count, sizeof(picture))};
    const bool has_sheet = has_art(set->image);
    if (has_sheet) {
        picture_grid grid = grid_of(
            set->image, (tl_rect){set->margin, set->margin, set->tile_width, set->tile_height});
        grid.spacing = set->spacing;
        grid.columns = set->columns;
        grid.count = set->sheet_count;
        result.sheet = sheet_for(state, &grid, set->place);
        if (result.sheet && !state->atlas.sheets.items[result.sheet - 1].tileset)
            state->atlas.sheets.items[result.sheet - 1].tileset = set;
    }
    /* Tiled shows a tile that has fallen off its sheet as white. */
    const picture_grid white = {
        .first = {0, 0, set->tile_width, set->tile_height}, .columns = 1, .count = 1};
    for (size_t i = 0; i < set->tiles.count; i++) {
        const tile *member = &set->tiles.items[i];
        const picture_grid own = has_sheet ? white : grid_of(member->image, member->source);
        result.tiles[i] = member->id < set->sheet_count
                              ? (picture){result.sheet, member->id}
                              : (picture){sheet_for(state, &own, member->place), 0};
    }
    return result;
}

static picture picture_of_tile(const texture_baker *state, tile_ref used) {
    const tileset_pictures *pictures = &state->tilesets[used.tileset->index];
    if (used.id < used.tileset->sheet_count)
        return (picture){pictures->sheet, used.id};
    const tile *member = find_tile(used.tileset, used.id);
    return member ? pictures->tiles[member - used.tileset->tiles.items] : (picture){0};
}

static sheet *sheet_of(const texture_baker *state, picture which) {
    return &state->atlas.sheets.items[which.sheet - 1];
}

/* 0 unless the picture is left to the base. */
static uint32_t borrowed_art(const texture_baker *state, picture which) {
    const uint32_t *words = which.sheet ? sheet_of(state, which)->borrowed : NULL;
    return words ? words[which.index] : 0;
}

static tl_span sprites_of(const texture_baker *state, picture which) {
    if (!which.sheet)
        return (tl_span){0};
    const sheet *owner = sheet_of(state, which);
    return (tl_span){owner->first_sprite + which.index * owner->slices, owner->slices};
}

static sprite *original_of(const texture_baker *state, uint32_t index) {
    return &state->atlas.sprites.items[state->atlas.sprites.items[index].original];
}

/* ---- What is shown and kept ---- */

static void add_map(map_set *maps, uint32_t number) {
    if (maps->last == number)
        return;
    maps->hash = XXH3_64bits_withSeed(&number, sizeof number, maps->hash);
    maps->first = maps->first ? maps->first : number;
    maps->last = number;
}

static void keep_borrowed(texture_baker *state, picture which) {
    require_picture(state->doc, sheet_of(state, which), which.index);
    if (state->map_number)
        ARRAY_ADD(state->doc->maps.items[state->map_number - 1]->borrowed,
                  borrowed_art(state, which));
}

/* Keeps a picture's sprites, and notes that the map being walked shows them. */
static void keep_picture(texture_baker *state, picture which) {
    if (borrowed_art(state, which)) {
        keep_borrowed(state, which);
        return;
    }
    const tl_span span = sprites_of(state, which);
    for (uint32_t i = 0; i < span.count; i++) {
        sprite *item = &state->atlas.sprites.items[span.first + i];
        item->is_kept = true;
        if (state->map_number && item->last_map != state->map_number) {
            item->last_map = state->map_number;
            add_map(&sheet_of(state, which)->shown_by, state->map_number);
            ARRAY_ADD(state->shown[state->map_number - 1], span.first + i);
        }
    }
}

static void keep_tile(void *context, tile_ref used) {
    keep_picture(context, picture_of_tile(context, used));
}

/* A map with no layers is there for its tilesets, as when one of those is an input. */
static void require_tilesets(texture_baker *state, const map *owner) {
    for (size_t i = 0; i < owner->tilesets.count; i++) {
        const tileset *set = owner->tilesets.items[i].tileset;
        const tileset_pictures *pictures = &state->tilesets[set->index];
        if (pictures->sheet)
            require_sheet(state->doc, sheet_of(state, (picture){pictures->sheet, 0}));
        for (size_t j = 0; j < set->tiles.count; j++)
            if (pictures->tiles[j].sheet)
                require_sheet(state->doc, sheet_of(state, pictures->tiles[j]));
    }
}

static void keep_map(texture_baker *state, uint32_t index) {
    const map *owner = state->doc->maps.items[index];
    for (size_t i = 0; i < owner->layers.count; i++) {
        layer *holder = &owner->layers.items[i];
        state->map_number = holder->flags & TL_LAYER_NO_DRAW ? 0 : index + 1;
        visit_tiles(owner, holder, keep_tile, state);
        keep_picture(state, picture_of_layer(state, holder));
    }
    state->map_number = 0;
    if (!owner->layers.count)
        require_tilesets(state, owner);
}

/* False if the range holds no tile. */
static bool keep_range(texture_baker *state, tileset *set, uint64_t first, uint64_t last) {
    bool found = first < set->sheet_count;
    for (uint64_t id = first; id <= last && id < set->sheet_count; id++)
        visit_with_frames((tile_ref){set, (uint32_t)id}, keep_tile, state);
    for (size_t i = 0; i < set->tiles.count; i++) {
        const uint32_t id = set->tiles.items[i].id;
        if (id >= set->sheet_count && id >= first && id <= last) {
            visit_with_frames((tile_ref){set, id}, keep_tile, state);
            found = true;
        }
    }
    return found;
}

static void keep_wang_tiles(texture_baker *state, tileset *set) {
    for (size_t i = 0; i < set->wang_sets.count; i++) {
        const wang_set *terrain = &set->wang_sets.items[i];
        for (size_t j = 0; j < terrain->tiles.count; j++)
            visit_with_frames((tile_ref){set, terrain->tiles.items[j].id}, keep_tile, state);
    }
}

/* Reads `separator` and a number, if `*text` begins with them. */
static bool read_id_after(char separator, const char **text, uint64_t *id) {
    const char *at = *text;
    if (at[0] != separator || at[1] < '0' || at[1] > '9')
        return false;
    char *end;
    *id = strtoull(at + 1, &end, 10);
    *text = end;
    return true;
}

/* Reads "", ":ID" or ":ID-ID". */
static bool read_ids(const char *text, uint64_t *first, uint64_t *last) {
    *first = 0;
    *last = UINT32_MAX;
    if (read_id_after(':', &text, first) && !read_id_after('-', &text, last))
        *last = *first;
    return !*text && *first <= *last;
}

static void keep_listed(texture_baker *state, const char *entry) {
    bool matched = false;
    for (size_t i = 0; i < state->doc->tilesets.count; i++) {
        tileset *set = state->doc->tilesets.items[i];
        const char *name = set->name ? set->name : "";
        uint64_t first, last;
        if (strncmp(entry, name, strlen(name)) == 0 &&
            read_ids(entry + strlen(name), &first, &last))
            matched |= keep_range(state, set, first, last);
    }
    if (!matched)
        warn(WARN_UNUSED_RULE, NOWHERE,
             "--keep \"%s\" names no tileset's tiles; its form is TILESET[:ID[-ID]]", entry);
}

static void choose_sprites(texture_baker *state) {
    const document *doc = state->doc;
    state->shown = allocate(doc->maps.count, sizeof *state->shown);
    for (uint32_t i = 0; i < doc->maps.count; i++)
        keep_map(state, i);
    index_maps_of_sprites(&state->atlas, state->shown, doc->maps.count);
    for (size_t i = 0; i < doc->tilesets.count; i++)
        keep_wang_tiles(state, doc->tilesets.items[i]);
    for (size_t i = 0; i < doc->file_tilesets.count; i++)
        keep_range(state, doc->file_tilesets.items[i], 0, UINT32_MAX);
    for (size_t i = 0; i < doc->settings->keep.count; i++)
        keep_listed(state, doc->settings->keep.items[i]);
    for (size_t i = 0; !doc->settings->strip_unused && i < state->atlas.sprites.count; i++) {
        sprite *item = &state->atlas.sprites.items[i];
        item->is_kept = !item->is_borrowed;
    }
}

/* ---- Art words ---- */

/* By --strip-unused, in whole or in part. */
static bool is_dropped(const texture_baker *state, picture which) {
    const tl_span span = sprites_of(state, which);
    for (uint32_t i = 0; i < span.count; i++) {
        const sprite *item = original_of(state, span.first + i);
        if (!item->is_blank && !item->is_kept)
            return true;
    }
    return false;
}

/* A sliced picture gets a list of its slices' art words, which is made once. */
static uint32_t sliced_art(texture_baker *state, tl_span span) {
    word_array *slices = &state->doc->textures.slices;
    bool is_new, is_stored = false;
    table_value *art = table_put(&state->slice_lists, &span.first, sizeof span.first, &is_new);
    for (uint32_t i = 0; is_new && i < span.count; i++)
        is_stored |= original_of(state, span.first + i)->is_kept;
    if (is_stored) {
        art->number = TL_ART_SLICES | slices->count;
        for (uint32_t i = 0; i < span.count; i++)
            ARRAY_ADD(*slices, original_of(state, span.first + i)->art);
    }
    return (uint32_t)art->number;
}

static uint32_t art_of(texture_baker *state, picture which) {
    if (!which.sheet)
        return 0;
    if (borrowed_art(state, which))
        return borrowed_art(state, which);
    if (is_dropped(state, which))
        return unstored_art(state->doc, sheet_of(state, which), which.index);
    const tl_span span = sprites_of(state, which);
    return span.count > 1 ? sliced_art(state, span) : original_of(state, span.first)->art;
}

static void sort_without_repeats(word_array *words) {
    sort_words(words);
    size_t count = 0;
    for (size_t i = 0; i < words->count; i++)
        if (i == 0 || words->items[i] != words->items[count - 1])
            words->items[count++] = words->items[i];
    words->count = count;
}

static void give_tileset_art(texture_baker *state, tileset *set) {
    const tileset_pictures *pictures = &state->tilesets[set->index];
    for (uint32_t id = 0; pictures->sheet && id < set->sheet_count; id++)
        ARRAY_ADD(set->art, art_of(state, (picture){pictures->sheet, id}));
    for (size_t i = 0; i < set->tiles.count; i++)
        set->tiles.items[i].art = art_of(state, pictures->tiles[i]);
}

/* Also lists the blocks that hold the sprites which the map shows. */
static void give_map_art(texture_baker *state, map *owner, word_array shown) {
    for (size_t i = 0; i < owner->image_layers.count; i++) {
        layer *holder = owner->image_layers.items[i];
        holder->art = art_of(state, picture_of_layer(state, holder));
    }
    size_t count = 0;
    for (size_t i = 0; i < shown.count; i++) {
        const uint32_t art = original_of(state, shown.items[i])->art;
        if (art) /* else it is blank */
            shown.items[count++] = (art & TL_ART_BLOCK) >> TL_ART_BLOCK_SHIFT;
    }
    shown.count = count;
    sort_without_repeats(&shown);
    owner->blocks = shown;
    sort_without_repeats(&owner->borrowed);
}

/* Lists a sheet for the files that may be compiled over this one. */
static void list_sheet(texture_baker *state, uint32_t number) {
    const sheet *owner = &state->atlas.sheets.items[number - 1];
    const picture_grid *pictures = &owner->grid;
    if (!pictures->identity || is_unreadable(pictures))
        return;
    stored_sheet listed = {.identity = pictures->identity, .tileset = owner->tileset};
    listed.record =
        (tl_sheet_record){.label = {.width = pictures->first.width,
                                    .height = pictures->first.height,
                                    .columns = (uint32_t)pictures->columns,
                                    .count = pictures->count},
                          .image_width = pictures->image_width,
                          .image_height = pictures->image_height,
                          .art = owner->tileset ? 0 : art_of(state, (picture){number, 0})};
    for (uint32_t i = 0; i < pictures->count; i++) {
        if (!is_dropped(state, (picture){number, i}))
            continue;
        while (listed.dropped.count * 32 < pictures->count)
            ARRAY_ADD(listed.dropped, 0);
        listed.dropped.items[i / 32] |= 1u << i % 32;
    }
    ARRAY_ADD(state->doc->textures.sheets, listed);
}

void bake_textures(document *doc) {
    if (doc->settings->no_textures)
        return;
    texture_baker state = {.doc = doc, .room = doc->settings->limits.pixel_bytes};
    state.atlas.plane_count = 1 + doc->companions.count;
    state.atlas.originals.borrows_keys = true;
    state.tilesets = allocate(doc->tilesets.count, sizeof *state.tilesets);
    for (size_t i = 0; i < doc->tilesets.count; i++)
        state.tilesets[i] = cut_tileset(&state, doc->tilesets.items[i]);
    for (size_t i = 0; i < doc->maps.count; i++)
        for (size_t j = 0; j < doc->maps.items[i]->image_layers.count; j++)
            picture_of_layer(&state, doc->maps.items[i]->image_layers.items[j]);

    if (doc->base)
        borrow_pictures(&state.atlas, doc);
    choose_sprites(&state);
    pack_in_batches(&state.atlas, doc);
    check_remaining_images(doc); /* those too small for any tile */
    match_dropped_sprites(&state.atlas);
    lay_out_blocks(&state.atlas, doc->settings->page_size, &doc->textures);

    for (size_t i = 0; i < doc->tilesets.count; i++)
        give_tileset_art(&state, doc->tilesets.items[i]);
    for (size_t i = 0; i < doc->maps.count; i++)
        give_map_art(&state, doc->maps.items[i], state.shown[i]);
    sort_without_repeats(&doc->textures.needed);
    for (uint32_t i = 0; !doc->base && i < state.atlas.sheets.count; i++)
        list_sheet(&state, i + 1);
}
