/* The part of a painter that is the same for every library: paint_LIBRARY [VARIANT] */
#include "painter.h"

#include <stdio.h>

void require(bool holds, const char *condition, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: %s is false\n", file, line, condition);
    exit(1);
}

int count_unlike(const tl_color *a, const tl_color *b) {
    int count = 0;
    for (int i = 0; i < PICTURE_PIXELS; i++)
        count += abs(a[i].r - b[i].r) > 2 || abs(a[i].g - b[i].g) > 2 || abs(a[i].b - b[i].b) > 2;
    return count;
}

static bool paint(tl_adapter *adapter, const tl_level *level, const paint_job *job) {
    if (!job->in_bands)
        return tl_adapter_draw(adapter, level, &job->view);
    tl_view behind = job->view, sorted = job->view, front = job->view;
    behind.pass = TL_PASS_BEHIND;
    sorted.pass = TL_PASS_SORTED;
    front.pass = TL_PASS_FRONT;
    return tl_adapter_draw(adapter, level, &behind) &&
           tl_adapter_begin_bands(adapter, level, &sorted) &&
           tl_adapter_draw_band(adapter, job->sprite.y) &&
           tl_adapter_draw_sprites(adapter, level, &sorted, &job->sprite, 1) &&
           tl_adapter_draw_band(adapter, HUGE_VAL) && tl_adapter_draw(adapter, level, &front);
}

int main(int argc, char **argv) {
    static tl_color pixels[PICTURE_PIXELS];
    tl_adapter *adapter = open_library(argc > 1 ? argv[1] : "");
    tl_level *level = tl_open("sample.bin", NULL);
    FILE *jobs = fopen("jobs.bin", "rb"), *pictures = fopen("pictures.bin", "wb");
    REQUIRE(adapter && level && jobs && pictures);
    check_library(adapter, level);
    for (paint_job job; fread(&job, sizeof job, 1, jobs) == 1;) {
        REQUIRE(tl_reload(level, job.path, NULL) != TL_RELOAD_FAILED);
        tl_set_time(level, job.time);
        begin_painting();
        const bool painted = paint(adapter, level, &job);
        require(painted, tl_adapter_error(adapter)->message, __FILE__, __LINE__);
        end_painting(pixels);
        REQUIRE(fwrite(pixels, sizeof pixels, 1, pictures) == 1);
    }
    REQUIRE(fclose(jobs) == 0 && fclose(pictures) == 0);
    tl_adapter_destroy(adapter);
    tl_close(level);
    return 0;
}
