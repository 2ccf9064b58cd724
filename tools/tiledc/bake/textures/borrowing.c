/* Decides which pictures are left to the base, and gives them borrowed art words.
 *
 * A sheet whose file is unchanged borrows every picture that the base holds, with no look at any
 * pixel. A sheet that the author has changed is compared with the base's, picture by picture, so
 * that only the changed ones are stored. */
#include "bake/textures/atlas.h"
#include "sheets.h"
#include "support/memory.h"
#include "support/parallel.h"

#include "tiledc/draw.h"

#include <string.h>

/* The base's picture in the same column and row; or its count, if it has none there. */
static uint32_t picture_in_base(const picture_grid *pictures, uint32_t index) {
    const tl_sheet_label *label = &pictures->identity->in_base->label;
    const uint32_t columns = (uint32_t)pictures->columns, column = index % columns;
    const uint64_t there = (uint64_t)(index / columns) * label->columns + column;
    return column < label->columns && there < label->count ? (uint32_t)there : label->count;
}

static bool base_holds_picture(const document *doc, const sheet *owner, uint32_t index) {
    return tl_i_sheet_holds(doc->base, owner->grid.identity->in_base,
                            picture_in_base(&owner->grid, index));
}

/* ---- Comparing with the base's pixels ---- */

/* One of the author's sprites, and the base's sprite in its place. */
typedef struct sprite_pair {
    uint32_t sprite, picture; /* indices: into the atlas, and within the sheet */
    uint32_t art;             /* in the base */
} sprite_pair;

typedef ARRAY(sprite_pair) sprite_pair_array;

static uint32_t block_of(uint32_t art) {
    return (art & TL_ART_KIND) == TL_ART_SPRITE ? (art & TL_ART_BLOCK) >> TL_ART_BLOCK_SHIFT
                                                : UINT32_MAX;
}

static int compare_blocks(const void *left, const void *right) {
    return COMPARE(block_of(((const sprite_pair *)left)->art),
                   block_of(((const sprite_pair *)right)->art));
}

/* For the pictures that are still to be borrowed; by block, so that each is unpacked once. */
static sprite_pair_array pair_sprites(const tl_file *base, const sheet *owner) {
    sprite_pair_array pairs = {0};
    for (uint32_t i = 0; i < owner->grid.count; i++) {
        const uint32_t art =
            tl_i_sheet_art(base, owner->grid.identity->in_base, picture_in_base(&owner->grid, i));
        const bool is_sliced = (art & TL_ART_KIND) == TL_ART_SLICES;
        for (uint32_t j = 0; owner->borrowed[i] && j < owner->slices; j++)
            ARRAY_ADD(
                pairs,
                (sprite_pair){owner->first_sprite + i * owner->slices + j, i,
                              is_sliced ? *TL_RECORD(base, lists, (art & ~TL_ART_KIND) + j) : art});
    }
    ARRAY_SORT(pairs, compare_blocks);
    return pairs;
}

/* `block` is the unpacked block that `art` names, or NULL if that is blank or damaged. */
static bool equals_base_sprite(const tl_file *base, uint32_t art, const uint32_t *block,
                               const sprite *item, const uint32_t *pixels) {
    const size_t width = item->width, height = item->height;
    if (!block)
        return art == 0 && are_all_zero(pixels, width * height);
    const tl_block_record *record = TL_RECORD(base, blocks, block_of(art));
    const size_t slot = art & TL_ART_SLOT, stride = record->columns * (width + 2);
    if (record->width != width || record->height != height || slot >= record->count)
        return false;
    const uint32_t *corner = block + (slot / record->columns * (height + 2) + 1) * stride +
                             slot % record->columns * (width + 2) + 1;
    for (size_t y = 0; y < height; y++)
        if (memcmp(corner + y * stride, pixels + y * width, width * sizeof *pixels) != 0)
            return false;
    return true;
}

typedef struct borrower {
    const document *doc;
    atlas *all;
} borrower;

static void keep_changed_in_plane(const borrower *job, sheet *owner, const sprite_pair_array *pairs,
                                  size_t plane) {
    const tl_file *base = job->doc->base;
    const char *suffix = plane == COLOR_PLANE ? NULL : job->doc->companions.items[plane - 1];
    uint32_t *block = allocate_dirty(TL_UNPACK_BYTES, 1);
    uint32_t *pixels = allocate_dirty(SPRITE_PIXELS, sizeof *pixels);
    bool is_unpacked = false;
    for (size_t i = 0; i < pairs->count; i++) {
        const sprite_pair *pair = &pairs->items[i];
        if (i == 0 || compare_blocks(pair, pair - 1) != 0)
            is_unpacked =
                tl_unpack_companion_block(base, suffix, block_of(pair->art), TL_STRAIGHT, block);
        copy_sprite(job->all, pair->sprite, plane, pixels);
        if (!equals_base_sprite(base, pair->art, is_unpacked ? block : NULL,
                                &job->all->sprites.items[pair->sprite], pixels))
            owner->borrowed[pair->picture] = 0;
    }
    discard(pixels, SPRITE_PIXELS * sizeof *pixels);
    discard(block, TL_UNPACK_BYTES);
}

/* ---- Choosing ---- */

/* Until number_borrowed() has run, `borrowed` holds 1 for each picture that is. */
static void choose_borrowed(void *context, size_t index) {
    const borrower *job = context;
    sheet *owner = &job->all->sheets.items[index];
    const picture_grid *pictures = &owner->grid;
    const sheet_identity *identity = pictures->identity;
    if (!identity || !identity->in_base)
        return;
    const tl_sheet_label *label = &identity->in_base->label;
    const bool same_size =
        label->width == pictures->first.width && label->height == pictures->first.height;
    if (identity->is_unchanged && (!same_size || label->count != pictures->count ||
                                   label->columns != (uint32_t)pictures->columns))
        fail(NOWHERE, "--base %s: the level is damaged: SHET", job->doc->settings->base);
    if (!same_size)
        return;
    owner->borrowed = allocate(pictures->count, sizeof *owner->borrowed);
    for (uint32_t i = 0; i < pictures->count; i++) {
        const uint32_t there = picture_in_base(pictures, i);
        if (!pictures->pixels)
            owner->borrowed[i] = true;
        else if (identity->is_unchanged)
            owner->borrowed[i] = tl_i_sheet_holds(job->doc->base, identity->in_base, there);
        else /* a blank tile is no sign that the two are the same art */
            owner->borrowed[i] = tl_i_sheet_art(job->doc->base, identity->in_base, there) != 0;
    }
    if (identity->is_unchanged)
        return;
    const sprite_pair_array pairs = pair_sprites(job->doc->base, owner);
    for (size_t plane = 0; plane < job->all->plane_count; plane++)
        if (has_plane(pictures, plane))
            keep_changed_in_plane(job, owner, &pairs, plane);
}

static void number_borrowed(atlas *all, sheet *owner, textures *out) {
    const tl_sheet_label *label = &owner->grid.identity->in_base->label;
    const tl_borrowed_sheet_record *last = out->borrowed.count ? ARRAY_LAST(out->borrowed) : NULL;
    const uint32_t first_art = last ? last->first_art + last->label.count : 1;
    if (label->count > ~TL_ART_KIND - first_art)
        fail(NOWHERE, "the tilesets have too many tiles for one level file");
    bool borrows = owner->grid.identity->is_unchanged;
    for (uint32_t i = 0; i < owner->grid.count; i++) {
        if (!owner->borrowed[i])
            continue;
        borrows = true;
        owner->borrowed[i] = first_art + picture_in_base(&owner->grid, i);
        for (uint32_t j = 0; j < owner->slices; j++)
            all->sprites.items[owner->first_sprite + i * owner->slices + j].is_borrowed = true;
    }
    if (!borrows)
        return;
    ARRAY_ADD(out->borrowed, (tl_borrowed_sheet_record){.first_art = first_art, .label = *label});
    owner->borrowed_sheet = (uint32_t)out->borrowed.count;
}

void borrow_pictures(atlas *all, document *doc) {
    parallel_for(NULL, all->sheets.count, choose_borrowed, &(borrower){doc, all});
    for (size_t i = 0; i < all->sheets.count; i++)
        if (all->sheets.items[i].borrowed)
            number_borrowed(all, &all->sheets.items[i], &doc->textures);
}

/* ---- What the file needs of its base ---- */

void require_sheet(document *doc, const sheet *owner) {
    if (owner->borrowed_sheet)
        doc->textures.borrowed.items[owner->borrowed_sheet - 1].flags |= TL_BORROWED_REQUIRED;
}

void require_picture(document *doc, sheet *owner, uint32_t index) {
    require_sheet(doc, owner);
    ARRAY_ADD(doc->textures.needed, owner->borrowed[index]);
    if (base_holds_picture(doc, owner, index) || owner->lack_was_reported)
        return;
    owner->lack_was_reported = true;
    const tl_i_sheet_name *name = &owner->grid.identity->name;
    report(owner->place,
           "tileset \"%s\": the base lacks tile %u, which --strip-unused dropped, and the image "
           "\"%s\" is not on the disk",
           name->owner, index, name->path);
}

/* A picture that the file does not store is worth borrowing too, since a later base may hold it. */
uint32_t unstored_art(const document *doc, const sheet *owner, uint32_t index) {
    if (!owner->borrowed_sheet || !owner->grid.identity->is_unchanged)
        return 0;
    return doc->textures.borrowed.items[owner->borrowed_sheet - 1].first_art + index;
}
