/* Hot reloading: switches a level to a newer build of its file.
 *
 * A game may call this every frame, so an unchanged file is recognised by the checksum in its
 * header alone. That is sound only if the level's own bytes match their checksum. Otherwise a file
 * that was read while half written, whose header is already the final one, would be kept for good.
 */
#include "internal.h"
#include "map_names.h"
#include "successor.h"

#include <string.h>

bool tl_i_read_checksum(const tl_allocator *allocator, const char *path, uint64_t *checksum) {
    tl_file head;
    memset(&head, 0, sizeof head);
    head.allocator = *allocator;
    const bool has_header = tl_i_load_copy(&head, path, sizeof(tl_header_record), NULL) &&
                            head.size == sizeof(tl_header_record);
    *checksum = has_header ? tl_i_checksum(head.bytes) : 0;
    tl_i_unload(&head);
    return has_header;
}

/* A copy was verified when it was made, and a mapping shows what is on the disk. That leaves bytes
 * which the game read itself, and those are verified once. */
static bool reload_own_bytes_are_whole(tl_level *level) {
    if (level->file->storage != TL_I_BORROWED)
        return true;
    if (!level->borrowed_bytes_verified)
        level->borrowed_bytes_verified = tl_file_verify(level->file, NULL);
    return level->borrowed_bytes_verified;
}

static tl_reloaded reload_switch(tl_level *level, const tl_file *file, tl_error *error) {
    uint32_t index;
    if (!file || !tl_i_find_same_map(level, file, &index, error))
        return TL_RELOAD_FAILED;
    tl_i_retain_file(file); /* first, since only the level's old file may be keeping it open */
    tl_i_unbind(level);
    tl_i_bind(level, file, index);
    tl_place(level, &level->placement); /* the bottom left may have moved */
    level->feed_start = ++level->revision;
    return TL_RELOAD_DONE;
}

static tl_file *reload_read_copy(const tl_file *old, const char *path, tl_error *error) {
    const tl_file_desc desc = {path, NULL, 0, true, old->allocator};
    tl_file *copy =
        old->base ? tl_file_open_over(&desc, old->base, error) : tl_file_open(&desc, error);
    return copy ? tl_i_share_successor(old, copy, error) : NULL;
}

tl_reloaded tl_reload(tl_level *level, const char *path, tl_error *error) {
    if (!level) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "no level", NULL);
        return TL_RELOAD_FAILED;
    }
    uint64_t checksum;
    const bool has_header = tl_i_read_checksum(&level->file->allocator, path, &checksum);
    if (has_header && checksum == level->file->own_checksum && reload_own_bytes_are_whole(level))
        return TL_RELOAD_UNCHANGED;
    tl_file *file = has_header ? tl_i_find_successor(level->file, checksum) : NULL;
    if (!file)
        file = reload_read_copy(level->file, path, error);
    const tl_reloaded result = reload_switch(level, file, error);
    tl_file_close(file);
    return result;
}

tl_reloaded tl_reload_from(tl_level *level, const tl_file *file, tl_error *error) {
    if (!level) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "no level", NULL);
        return TL_RELOAD_FAILED;
    }
    if (file && file->checksum == level->file->checksum && reload_own_bytes_are_whole(level))
        return TL_RELOAD_UNCHANGED;
    /* A level is freed by its file's allocator, whichever file that is by then. */
    const tl_allocator *own = &level->file->allocator;
    if (file && (file->allocator.resize != own->resize || file->allocator.user != own->user)) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "the file has another allocator than the level", NULL);
        return TL_RELOAD_FAILED;
    }
    return reload_switch(level, file, error);
}
