/* The clock, and the frame that an animated tile shows. No tile keeps any state: its frame is a
 * function of the level's time, so all cells of a tile are in step, as in Tiled. */
#include "internal.h"

#include <math.h>

/* Whole milliseconds are counted exactly, so rounding never grows with the time played. */
static void clock_add(tl_level *level, double seconds) {
    const double limit = 4e15, sum = level->fraction + seconds * 1000;
    if (!(fabs(sum) < limit))
        return;
    const double whole = floor(sum);
    level->fraction = sum - whole;
    level->milliseconds += (int64_t)whole;
    if (level->milliseconds < 0 || level->milliseconds > (int64_t)limit) {
        level->milliseconds = 0;
        level->fraction = 0;
    }
}

void tl_advance(tl_level *level, double seconds) {
    if (!level)
        return;
    clock_add(level, seconds * level->speed);
}

void tl_set_time(tl_level *level, double seconds) {
    if (!level)
        return;
    level->milliseconds = 0;
    level->fraction = 0;
    clock_add(level, seconds);
}

void tl_set_speed(tl_level *level, double speed) {
    if (!level)
        return;
    level->speed = speed;
}

double tl_time(const tl_level *level) {
    if (!level)
        return 0;
    return ((double)level->milliseconds + level->fraction) / 1000;
}

tl_i_tile tl_i_shown_since(const tl_level *level, const tl_i_tile *tile, int64_t start) {
    if (tile->record->frames.count == 0)
        return *tile;
    /* As in Tiled, a frame still shows at the very moment when it ends. A nanosecond's grace keeps
     * that true of times such as 0.1 s, which a double cannot hold. */
    uint64_t time = (uint64_t)(level->milliseconds - (start <= level->milliseconds ? start : 0));
    if (time > 0 && level->fraction < 1e-6)
        time--;
    if (tile->record->period)
        time %= tile->record->period;
    const tl_span frames = TL_SPAN(tile->file, frames, tile->record->frames);
    uint32_t id = tile->id;
    for (uint32_t i = 0; i < frames.count; i++) {
        const tl_frame_record *frame = TL_HOT_RECORD(tile->file, frames, frames.first + i);
        id = frame->id;
        if (frame->duration == 0 || time < frame->duration)
            break;
        time -= frame->duration;
    }
    return tl_i_tile_in(tile->file, tile, id);
}

tl_i_tile tl_i_shown(const tl_level *level, const tl_i_tile *tile) {
    return tl_i_shown_since(level, tile, 0);
}

int64_t tl_i_milliseconds(double seconds) {
    const double limit = 4e15, rounded = floor(seconds * 1000 + 0.5);
    return fabs(rounded) < limit ? (int64_t)rounded : 0;
}

uint32_t tl_current_frame(const tl_level *level, uint32_t gid) {
    if (!level)
        return 0;
    const tl_i_tile tile = tl_i_tile_of(level, gid);
    return gid - tile.id + tl_i_shown(level, &tile).id;
}
