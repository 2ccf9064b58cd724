/* Makes a tileset from an image that is an input, so that no later stage needs anything new.
 *
 * A still image is a sheet of one tile, or of as many as its grid cuts. An Aseprite file with
 * frames or tags is a collection: first a tile for each frame, then an animated tile for all the
 * frames, and one for each tag.
 *
 *     id   0        1        2        3          4
 *          frame 1  frame 2  frame 3  1 2 3      "blink": 2 3
 *
 * With a grid, each of those is a run of tiles: one for each cell of the canvas. */
#include "read/images/inputs.h"

#include "read/images/aseprite.h"
#include "support/paths.h"
#include "values.h"

#include <string.h>

enum { MAX_TILE_SIDE = UINT16_MAX, MAX_TILES = 1 << 18, MAX_ANIMATION_STEPS = 1 << 20 };

/* Gives the tileset the grid of an image of this size. */
static void set_grid(tileset *set, const image_grid *grid, image_size size) {
    set->tile_width = grid->width ? grid->width : size.width;
    set->tile_height = grid->height ? grid->height : size.height;
    set->margin = grid->margin;
    set->spacing = grid->spacing;
    if (set->tile_width > MAX_TILE_SIDE || set->tile_height > MAX_TILE_SIDE)
        fail(set->place, "the image is %d by %d: cut it on a grid of at most %d pixels each way",
             size.width, size.height, MAX_TILE_SIDE);
    set->columns = (int32_t)sheet_tiles_along(set, size.width, set->tile_width);
    const int64_t count = set->columns * sheet_tiles_along(set, size.height, set->tile_height);
    if (count == 0)
        fail(set->place, "the image is %d by %d, too small for one tile of %d by %d", size.width,
             size.height, set->tile_width, set->tile_height);
    set->sheet_count = count < TL_GID_MASK ? (uint32_t)count : TL_GID_MASK;
}

/* ---- Animations ---- */

typedef ARRAY(tl_frame_record) step_array;

typedef struct animator {
    tileset *set;
    const ase_file *file;
    uint32_t cells;    /* of one frame */
    size_t steps_left; /* for all the animations of all the cells */
} animator;

/* The steps have the ids of each frame's first cell. */
static void add_step(animator *state, step_array *steps, int32_t frame, uint32_t duration) {
    if (state->steps_left < state->cells)
        fail(state->set->place, "the file's tags play more than %d frames in all",
             MAX_ANIMATION_STEPS);
    state->steps_left -= state->cells;
    ARRAY_ADD(*steps, (tl_frame_record){(uint32_t)frame * state->cells, duration});
}

/* A ping-pong turns round on a frame without showing it twice: 1 2 3 2 1 2 3. A tag that plays a
 * set number of times gets a last step of duration 0, which halts it. */
static step_array steps_of(animator *state, const ase_tag *tag) {
    const bool bounces = tag->direction == ASE_PING_PONG || tag->direction == ASE_PING_PONG_REVERSE;
    const bool goes_forward = tag->direction == ASE_FORWARD || tag->direction == ASE_PING_PONG;
    const int64_t length = tag->last - tag->first + 1, passes = tag->repeats ? tag->repeats : 1;
    const int64_t period = bounces && length > 1 ? 2 * (length - 1) : length;
    const int64_t count = !tag->repeats ? period
                          : bounces     ? 1 + passes * (length - 1)
                                        : passes * length;
    step_array steps = {0};
    int32_t frame = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t phase = i % period, offset = phase < length ? phase : period - phase;
        frame = (int32_t)(goes_forward ? tag->first + offset : tag->last - offset);
        add_step(state, &steps, frame, state->file->frames.items[frame].duration);
    }
    if (tag->repeats)
        add_step(state, &steps, frame, 0);
    return steps;
}

static properties properties_of(const ase_tag *tag) {
    static const char *const directions[] = {[ASE_FORWARD] = "forward",
                                             [ASE_REVERSE] = "reverse",
                                             [ASE_PING_PONG] = "pingpong",
                                             [ASE_PING_PONG_REVERSE] = "pingpong_reverse"};
    const property by_name[] = {
        {.name = "animation", .type = TL_TYPE_STRING, .text = tag->name},
        {.name = "direction", .type = TL_TYPE_STRING, .text = directions[tag->direction]},
        {.name = "repeats", .type = TL_TYPE_INT, .number = tag->repeats, .has_number = true}};
    return (properties){copy_bytes(by_name, sizeof by_name), LENGTH(by_name), LENGTH(by_name)};
}

/* An animated tile's own picture is that of its first step. */
static void add_animation(animator *state, const ase_tag *tag) {
    const step_array steps = steps_of(state, tag);
    const properties described = properties_of(tag);
    for (uint32_t cell = 0; cell < state->cells; cell++) {
        tile made = state->set->tiles.items[steps.items[0].id + cell];
        made.id = (uint32_t)state->set->tiles.count;
        made.properties = described;
        for (size_t i = 0; i < steps.count; i++)
            ARRAY_ADD(made.frames,
                      (tl_frame_record){steps.items[i].id + cell, steps.items[i].duration});
        ARRAY_ADD(state->set->tiles, made);
    }
}

/* As in any collection, each tile has an image of its own, though all have the same contents. */
static void add_frame_tiles(const animator *state, const image *frames) {
    tileset *set = state->set;
    for (size_t i = 0; i < state->file->frames.count; i++) {
        const tl_cell corner = frame_sheet_corner(state->file, i);
        for (int32_t cell = 0; cell < (int32_t)state->cells; cell++) {
            const tl_rect area = {
                corner.x + set->margin + cell % set->columns * (set->tile_width + set->spacing),
                corner.y + set->margin + cell / set->columns * (set->tile_height + set->spacing),
                set->tile_width, set->tile_height};
            ARRAY_ADD(set->tiles, (tile){.id = (uint32_t)set->tiles.count,
                                         .place = set->place,
                                         .probability = 1,
                                         .image = copy_bytes(frames, sizeof *frames),
                                         .source = area});
        }
    }
}

/* Turns the sheet of the first frame into the collection of all frames and animations. */
static void animate(tileset *set, const ase_file *file, const buffer *bytes) {
    animator state = {set, file, set->sheet_count, MAX_ANIMATION_STEPS};
    if ((uint64_t)state.cells * (file->frames.count + 1 + file->tags.count) > MAX_TILES)
        fail(set->place, "the file's frames and tags make more than %d tiles", MAX_TILES);
    const image frames = {.embedded = frame_sheet_of(bytes), .place = set->place};
    image_size size;
    const char *problem = measure_image(&frames.embedded, &size);
    if (problem)
        fail(set->place, "the image cannot be read: %s", problem);
    add_frame_tiles(&state, &frames);
    add_animation(&state, &(ase_tag){.name = "", .last = (uint16_t)(file->frames.count - 1)});
    for (size_t i = 0; i < file->tags.count; i++)
        add_animation(&state, &file->tags.items[i]);
    set->image = NULL;
    set->flags |= TL_TILESET_COLLECTION;
    set->sheet_count = 0;
    set->columns = set->margin = set->spacing = 0;
}

/* ---- Inputs ---- */

void read_image_input(reader *in, buffer bytes) {
    const source origin = source_at(in->path, in->named_at, NULL);
    const place where = {copy_bytes(&origin, sizeof origin), 0};
    image_size size;
    const char *problem = measure_image(&bytes, &size);
    if (problem)
        fail(where, "the image cannot be read: %s", problem);
    image *sheet = NEW(image);
    *sheet = (image){.file = {in->path, path_name(in->path)}, .place = where};
    tileset *set = NEW(tileset);
    *set = (tileset){
        .path = in->path, .place = where, .flags = TL_TILESET_IMAGE_INPUT, .image = sheet};
    set_grid(set, &in->grid, size);
    if (is_aseprite(&bytes)) {
        ase_file file;
        problem = parse_aseprite(&bytes, &file);
        if (problem)
            fail(where, "the image cannot be read: it is an Aseprite file, but %s", problem);
        if (file.frames.count > 1 || file.tags.count > 0)
            animate(set, &file, &bytes);
    }
    discard(bytes.items, bytes.capacity);
    in->tileset = set;
}

void list_image_inputs(document *doc, reader *const *inputs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (inputs[i]->kind != FILE_IMAGE)
            continue;
        tileset *set = inputs[i]->tileset;
        set->name = path_relative(doc->root, set->path);
        while (strncmp(set->name, "../", 3) == 0)
            set->name += 3;
        add_file_tileset(doc, set);
    }
}
