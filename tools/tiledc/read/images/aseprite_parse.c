/* Parses an Aseprite file: a header, then frames, each of which is a list of chunks.
 *
 * All reading goes through a cursor. One that runs out gives zeros and remembers that it did, so a
 * chunk is checked once, at its end. No count in the file is trusted: each item that is stored
 * takes up bytes of the file, so time and memory are in proportion to its size. */
#include "read/images/aseprite.h"

#include "support/memory.h"
#include "support/table.h"
#include "support/text.h"

#include <string.h>

enum { HEADER_SIZE = 128, FILE_MAGIC = 0xA5E0, FRAME_MAGIC = 0xF1FA, DEFAULT_DURATION = 100 };

enum {
    CHUNK_OLD_PALETTE = 0x0004,
    CHUNK_SIX_BIT_PALETTE = 0x0011,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_TAGS = 0x2018,
    CHUNK_PALETTE = 0x2019,
    CHUNK_TILESET = 0x2023
};

enum { FILE_HAS_LAYER_OPACITY = 1, FILE_ISOLATES_GROUPS = 2 };
enum { LAYER_VISIBLE = 1, LAYER_BACKGROUND = 8, LAYER_REFERENCE = 64 };
enum { TILESET_LINKS_FILE = 1, TILESET_HAS_TILES = 2, TILESET_ZERO_IS_EMPTY = 4 };
enum { COLOR_HAS_NAME = 1 };

static const char cut_short[] = "it is cut short";

/* ---- Bytes ---- */

typedef struct cursor {
    ase_bytes left;
    bool ran_out;
} cursor;

static ase_bytes take(cursor *in, size_t count) {
    in->ran_out |= count > in->left.count;
    const ase_bytes taken = {in->left.first, in->ran_out ? 0 : count};
    in->left.first += taken.count;
    in->left.count -= taken.count;
    return taken;
}

static uint32_t take_little_endian(cursor *in, size_t size) {
    const ase_bytes bytes = take(in, size);
    uint32_t number = 0;
    for (size_t i = 0; i < bytes.count; i++)
        number |= (uint32_t)bytes.first[i] << 8 * i;
    return number;
}

static uint8_t take_u8(cursor *in) {
    return (uint8_t)take_little_endian(in, 1);
}

static uint16_t take_u16(cursor *in) {
    return (uint16_t)take_little_endian(in, 2);
}

static uint32_t take_u32(cursor *in) {
    return take_little_endian(in, 4);
}

static ase_bytes take_string(cursor *in) {
    return take(in, take_u16(in));
}

/* A frame or a chunk. It begins with its size, which includes those four bytes. */
static cursor take_block(cursor *in) {
    const uint32_t size = take_u32(in);
    in->ran_out |= size < sizeof size;
    return (cursor){.left = take(in, size - sizeof size)};
}

/* A byte that is not UTF-8 becomes a question mark. */
static const char *text_of(ase_bytes string) {
    char *text = copy_text((const char *)string.first, string.count);
    for (char *at = text; *at;) {
        uint32_t code;
        const size_t length = decode_utf8(at, &code);
        if (!length)
            *at = '?';
        at += length;
    }
    return text;
}

/* ---- The header ---- */

typedef struct parser {
    ase_file *file;
    uint16_t frame_count, default_duration;
    bool has_layer_opacity;
    uint32_t groups[ASE_MAX_GROUP_DEPTH]; /* the indices of those that are open, outermost first */
    size_t group_count;
    tl_color *palette;    /* the current one */
    bool palette_is_used; /* by an earlier frame, so that a change needs a copy */
    bool has_new_palette; /* old palette chunks are then only there for old programs */
    table cel_indices;    /* by frame and layer */
} parser;

static const char *parse_header(parser *state, cursor *in) {
    ase_file *file = state->file;
    cursor header = {.left = take(in, HEADER_SIZE)};
    if (in->ran_out)
        return cut_short;
    take(&header, 6); /* the file's size and signature */
    state->frame_count = take_u16(&header);
    file->size.width = take_u16(&header);
    file->size.height = take_u16(&header);
    const uint16_t depth = take_u16(&header);
    const uint32_t flags = take_u32(&header);
    const uint16_t duration = take_u16(&header);
    take(&header, 8);
    file->transparent_index = take_u8(&header);
    if (depth != ASE_INDEXED && depth != ASE_GREY && depth != ASE_RGBA)
        return format_text("it has %d bits a pixel, and not 8, 16 or 32", depth);
    if (!state->frame_count || !file->size.width || !file->size.height)
        return "it has no pixels";
    file->depth = (ase_depth)depth;
    file->isolates_groups = flags & FILE_ISOLATES_GROUPS;
    state->has_layer_opacity = flags & FILE_HAS_LAYER_OPACITY;
    state->default_duration = duration ? duration : DEFAULT_DURATION;
    return NULL;
}

/* ---- Layers and cels ---- */

/* A layer at depth N is in the last group at depth N - 1. */
static const char *add_layer(parser *state, ase_layer added, uint16_t depth) {
    ase_file *file = state->file;
    if (depth > state->group_count)
        return "a layer is inside no group";
    state->group_count = depth;
    for (size_t i = 0; i < depth; i++)
        file->layers.items[state->groups[i]].descendants++;
    if (depth > 0 && !file->layers.items[state->groups[depth - 1]].is_shown)
        added.is_shown = false;
    if (added.kind == ASE_GROUP) {
        if (depth == ASE_MAX_GROUP_DEPTH)
            return format_text("its groups are more than %d deep", ASE_MAX_GROUP_DEPTH);
        state->groups[state->group_count++] = (uint32_t)file->layers.count;
    }
    ARRAY_ADD(file->layers, added);
    return NULL;
}

static const char *parse_layer(parser *state, cursor *in) {
    const uint16_t flags = take_u16(in), kind = take_u16(in), depth = take_u16(in);
    take(in, 4); /* a size that nothing uses */
    const uint16_t blend = take_u16(in);
    const uint8_t opacity = take_u8(in);
    take(in, 3);
    const ase_bytes name = take_string(in);
    if (kind > ASE_TILEMAP_LAYER)
        return format_text("layer \"%s\" is of the unknown type %d", text_of(name), kind);
    if (blend >= ASE_BLEND_COUNT)
        return format_text("layer \"%s\" has the unknown blend mode %d", text_of(name), blend);
    ase_layer added = {.kind = (ase_layer_kind)kind,
                       .blend = (ase_blend)blend,
                       .opacity = state->has_layer_opacity ? opacity : UINT8_MAX,
                       .is_shown = (flags & LAYER_VISIBLE) && !(flags & LAYER_REFERENCE),
                       .is_background = flags & LAYER_BACKGROUND,
                       .tileset = kind == ASE_TILEMAP_LAYER ? take_u32(in) : 0};
    if (state->file->depth == ASE_GREY && !is_separable(added.blend))
        added.blend = ASE_NORMAL; /* as in Aseprite, since grey has no hue */
    return add_layer(state, added, depth);
}

static const char *parse_picture(cursor *in, ase_cel_kind kind, ase_picture *picture) {
    picture->kind = kind;
    picture->width = take_u16(in);
    picture->height = take_u16(in);
    if (kind == ASE_TILEMAP) {
        const uint16_t bits = take_u16(in);
        if (bits != 8 && bits != 16 && bits != 32)
            return format_text("a tilemap has %d bits a tile, and not 8, 16 or 32", bits);
        picture->tile_bytes = (uint8_t)(bits / 8);
        picture->id_mask = take_u32(in);
        picture->flip_x_mask = take_u32(in);
        picture->flip_y_mask = take_u32(in);
        picture->flip_diagonal_mask = take_u32(in);
        take(in, 10);
    }
    picture->data = in->left;
    return NULL;
}

typedef struct cel_key {
    uint16_t frame, layer;
} cel_key;

/* A link leads to a cel that has been read, whose own link has been followed. So none can cycle. */
static const char *follow_link(const parser *state, cursor *in, ase_cel *cel) {
    const cel_key key = {take_u16(in), cel->layer};
    const table_value *index = table_get(&state->cel_indices, &key, sizeof key);
    if (!index)
        return "a cel is linked to one that no earlier frame has";
    cel->picture = state->file->cels.items[index->number].picture;
    return NULL;
}

static const char *parse_cel(parser *state, cursor *in) {
    ase_file *file = state->file;
    ase_cel cel = {.layer = take_u16(in)};
    cel.x = (int16_t)take_u16(in);
    cel.y = (int16_t)take_u16(in);
    cel.opacity = take_u8(in);
    const uint16_t kind = take_u16(in);
    cel.z_index = (int16_t)take_u16(in);
    take(in, 5);
    if (cel.layer >= file->layers.count)
        return "a cel belongs to no layer";
    if (kind > ASE_TILEMAP)
        return format_text("a cel is of the unknown type %d", kind);
    const char *problem = kind == ASE_LINKED ? follow_link(state, in, &cel)
                                             : parse_picture(in, (ase_cel_kind)kind, &cel.picture);
    if (problem)
        return problem;
    const ase_layer_kind holder =
        cel.picture.kind == ASE_TILEMAP ? ASE_TILEMAP_LAYER : ASE_IMAGE_LAYER;
    if (file->layers.items[cel.layer].kind != holder)
        return "a cel is in a layer of another type";
    const cel_key key = {(uint16_t)file->frames.count, cel.layer};
    table_put(&state->cel_indices, &key, sizeof key, NULL)->number = file->cels.count;
    ARRAY_ADD(file->cels, cel);
    return NULL;
}

static void parse_tileset(parser *state, cursor *in) {
    ase_tileset set = {.id = take_u32(in)};
    const uint32_t flags = take_u32(in);
    set.tile_count = take_u32(in);
    set.tile_width = take_u16(in);
    set.tile_height = take_u16(in);
    take(in, 16);
    take_string(in);
    if (flags & TILESET_LINKS_FILE)
        take(in, 8);
    set.has_tiles = flags & TILESET_HAS_TILES;
    set.zero_is_empty = flags & TILESET_ZERO_IS_EMPTY;
    if (set.has_tiles)
        set.data = take(in, take_u32(in));
    ARRAY_ADD(state->file->tilesets, set);
}

/* ---- Palettes. Any frame may change colours, which then hold from that frame on. ---- */

static void set_color(parser *state, uint64_t index, tl_color color) {
    if (index >= ASE_PALETTE_SIZE || state->file->depth != ASE_INDEXED)
        return;
    if (state->palette_is_used)
        state->palette = copy_bytes(state->palette, ASE_PALETTE_SIZE * sizeof *state->palette);
    state->palette_is_used = false;
    state->palette[index] = color;
}

static uint8_t take_channel(cursor *in, bool has_six_bits) {
    const uint8_t value = take_u8(in);
    return (uint8_t)(has_six_bits ? value << 2 | value >> 4 : value);
}

static tl_color take_opaque_color(cursor *in, bool has_six_bits) {
    tl_color color = {.a = UINT8_MAX};
    color.r = take_channel(in, has_six_bits);
    color.g = take_channel(in, has_six_bits);
    color.b = take_channel(in, has_six_bits);
    return color;
}

static void parse_palette(parser *state, cursor *in) {
    take(in, 4); /* its length */
    const uint32_t first = take_u32(in), last = take_u32(in);
    take(in, 8);
    for (uint64_t index = first; index <= last && !in->ran_out; index++) {
        const uint16_t flags = take_u16(in);
        tl_color color = take_opaque_color(in, false);
        color.a = take_u8(in);
        if (flags & COLOR_HAS_NAME)
            take_string(in);
        set_color(state, index, color);
    }
    state->has_new_palette = true;
}

static void parse_old_palette(parser *state, cursor *in, bool has_six_bits) {
    uint64_t index = 0;
    for (uint16_t runs = take_u16(in); runs > 0 && !in->ran_out; runs--) {
        index += take_u8(in);
        const uint8_t length = take_u8(in);
        for (int i = 0; i < (length ? length : ASE_PALETTE_SIZE); i++)
            set_color(state, index++, take_opaque_color(in, has_six_bits));
    }
}

/* ---- Tags ---- */

static uint16_t at_most(uint16_t value, uint16_t limit) {
    return value < limit ? value : limit;
}

/* A tag may reach past the last frame, once frames have been deleted. */
static void parse_tags(parser *state, cursor *in) {
    uint16_t count = take_u16(in);
    take(in, 8);
    for (; count > 0 && !in->ran_out; count--) {
        ase_tag tag = {.first = take_u16(in)};
        tag.last = at_most(take_u16(in), state->frame_count - 1);
        tag.first = at_most(tag.first, tag.last);
        const uint8_t direction = take_u8(in);
        tag.direction = direction <= ASE_PING_PONG_REVERSE ? (ase_direction)direction : ASE_FORWARD;
        tag.repeats = take_u16(in);
        take(in, 10); /* spare bytes, and a colour */
        tag.name = text_of(take_string(in));
        ARRAY_ADD(state->file->tags, tag);
    }
}

/* ---- Frames ---- */

static const char *parse_chunk(parser *state, cursor *in) {
    const uint16_t type = take_u16(in);
    const char *problem = NULL;
    switch (type) {
    case CHUNK_LAYER:
        problem = parse_layer(state, in);
        break;
    case CHUNK_CEL:
        problem = parse_cel(state, in);
        break;
    case CHUNK_TILESET:
        parse_tileset(state, in);
        break;
    case CHUNK_TAGS:
        parse_tags(state, in);
        break;
    case CHUNK_PALETTE:
        parse_palette(state, in);
        break;
    case CHUNK_OLD_PALETTE:
    case CHUNK_SIX_BIT_PALETTE:
        if (!state->has_new_palette)
            parse_old_palette(state, in, type == CHUNK_SIX_BIT_PALETTE);
        break;
    default:
        break; /* colour profiles, slices and user data change no pixel */
    }
    return in->ran_out ? format_text("a chunk of type 0x%04X is cut short", type) : problem;
}

static const char *parse_frame(parser *state, cursor *in) {
    ase_file *file = state->file;
    if (take_u16(in) != FRAME_MAGIC)
        return format_text("frame %zu is damaged", file->frames.count + 1);
    const uint16_t short_count = take_u16(in), duration = take_u16(in);
    take(in, 2);
    const uint32_t long_count = take_u32(in);
    ase_frame frame = {.duration = duration ? duration : state->default_duration,
                       .first_cel = file->cels.count};
    for (uint32_t left = long_count ? long_count : short_count; left > 0; left--) {
        cursor chunk = take_block(in);
        const char *problem =
            in->ran_out ? "a chunk reaches past the end of its frame" : parse_chunk(state, &chunk);
        if (problem)
            return problem;
    }
    frame.cel_count = file->cels.count - frame.first_cel;
    frame.palette = state->palette;
    state->palette_is_used = true;
    state->has_new_palette = false;
    ARRAY_ADD(file->frames, frame);
    return NULL;
}

bool is_aseprite(const buffer *bytes) {
    cursor in = {.left = {bytes->items, bytes->count}};
    take(&in, 4);
    return take_u16(&in) == FILE_MAGIC;
}

const char *measure_aseprite(const buffer *bytes, image_size *size) {
    ase_file file = {0};
    const char *problem =
        parse_header(&(parser){.file = &file}, &(cursor){.left = {bytes->items, bytes->count}});
    *size = file.size;
    return problem;
}

const char *parse_aseprite(const buffer *bytes, ase_file *file) {
    *file = (ase_file){.byte_count = bytes->count};
    parser state = {.file = file, .palette = allocate(ASE_PALETTE_SIZE, sizeof(tl_color))};
    cursor in = {.left = {bytes->items, bytes->count}};
    const char *problem = parse_header(&state, &in);
    while (!problem && file->frames.count < state.frame_count) {
        cursor frame = take_block(&in);
        problem = in.ran_out ? cut_short : parse_frame(&state, &frame);
    }
    return problem;
}
