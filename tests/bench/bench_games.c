/* Whole games: a clean build against other loaders, and --watch against the clean build.
 *
 *     bench_games [FOLDER...]
 *
 * A game is the .tmx files below a folder; with none, a generated world stands in. Its sources are
 * copied first, since they are saved over. GAME_PEERS lists the loaders, as in peers.h. */
#include "compile.h" /* before cmocka, which has a fail() of its own */

#include "bench/bench.h"
#include "bench/maps.h"
#include "bench/peers.h"
#include "support/memory.h"
#include "support/paths.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAVES = 15 };

/* Names in the scratch folder. The file "maps" lists the maps, one a line. */
typedef struct game {
    size_t map_count;
    const char *map;   /* the one that is saved */
    const char *sheet; /* its first PNG; may be NULL */
} game;

/* ---- Copying a game ---- */

static text_array lines_of(const char *lines) {
    text_array all = {0};
    for (size_t length; *lines; lines += length + 1) {
        length = strcspn(lines, "\n");
        ARRAY_ADD(all, copy_text(lines, length));
    }
    return all;
}

static const char *copy_of(const char *path) {
    return text("game%s", path);
}

static const char *first_sheet(const map *owner) {
    for (size_t i = 0; i < owner->tilesets.count; i++) {
        const image *sheet = owner->tilesets.items[i].tileset->image;
        if (sheet && sheet->pixels && sheet->file.path && strstr(sheet->file.path, ".png"))
            return copy_of(sheet->file.path);
    }
    return NULL;
}

/* The copy lies in a git work tree, as most games do, so that its rule is checked too. */
static game copy_game(const char *folder) {
    setenv("GAME", system_real_path(folder), 1);
    settings asked = default_settings();
    asked.inputs = lines_of(run("find \"$GAME\" -name '*.tmx' | LC_ALL=C sort").out);
    compilation built;
    if (!compile_sources(&asked, &built, &(diagnostic_array){0}))
        fail_msg("%s does not compile", folder);
    run("rm -rf game; mkdir -p game/.git");
    for (size_t i = 0; i < built.doc.files.count; i++) {
        buffer bytes;
        if (!system_read(built.doc.files.items[i].path, UINT32_MAX, &bytes))
            put_bytes(copy_of(built.doc.files.items[i].path), bytes.items, bytes.count);
    }
    buffer list = {0};
    for (size_t i = 0; i < asked.inputs.count; i++)
        buffer_print(&list, "%s\n", copy_of(asked.inputs.items[i]));
    put_text("maps", buffer_text(&list));
    const map *middle = built.doc.maps.items[built.doc.maps.count / 2];
    const game copy = {asked.inputs.count, copy_of(middle->path), first_sheet(middle)};
    release_memory();
    return copy;
}

/* ---- Saving under --watch ---- */

static void save_map(const game *copy, int number) {
    static const char *original;
    original = number ? original : get_bytes(copy->map, NULL);
    const int start = (int)(strstr(original, "<map") - original + (int)strlen("<map"));
    put_text(copy->map,
             text("%.*s parallaxoriginx=\"%d\"%s", start, original, number + 1, original + start));
}

static void retouch_sheet(const game *copy, int number) {
    int width, height;
    uint8_t *pixels = (uint8_t *)get_png(copy->sheet, &width, &height);
    memcpy(pixels, &(tl_color){(uint8_t)number, 1, 2, 255}, sizeof(tl_color));
    put_png("retouched.png", width, height, pixels);
    if (rename(scratch("retouched.png"), scratch(copy->sheet)) != 0)
        fail_msg("cannot replace %s", copy->sheet);
}

static void await_run(FILE *messages) {
    char line[4096];
    while (fgets(line, sizeof line, messages) && !strstr(line, "watching for changes"))
        continue;
    if (!strstr(line, "up to date"))
        fail_msg("--watch failed");
}

/* From the end of a save to the line that says that the new file is in place. The old one is held
 * open, as a running game holds it. Otherwise the line would also wait while the system frees it.
 */
static double time_saves(const game *copy, FILE *messages, void (*save)(const game *, int)) {
    double times[SAVES];
    for (int i = 0; i < SAVES; i++) {
        system_sleep(0.06);
        FILE *old = fopen(scratch("out.bin"), "rb");
        save(copy, i);
        const double start = bench_now();
        await_run(messages);
        times[i] = bench_now() - start;
        if (!old || fclose(old) != 0)
            abort();
    }
    return bench_percentile(times, SAVES, 0.5);
}

static void time_watching(const game *copy, double clean_seconds) {
    setenv("SCRATCH", scratch("."), 1);
    // NOLINTNEXTLINE(cert-env33-c): the command is constant
    FILE *messages = popen("cd \"$SCRATCH\" && echo $$ && "
                           "exec \"$TILEDC_BUILD/tiledc\" @inputs -o out.bin --watch 2>&1",
                           "r");
    char process[32];
    if (!messages || !fgets(process, sizeof process, messages))
        abort();
    await_run(messages);
    bench_row("  --watch, from saving a map", time_saves(copy, messages, save_map),
              "the clean build", clean_seconds);
    if (copy->sheet)
        bench_row("  --watch, from saving a sheet", time_saves(copy, messages, retouch_sheet),
                  "the clean build", clean_seconds);
    kill((pid_t)strtol(process, NULL, 10), SIGTERM);
    pclose(messages);
}

static void time_game(const char *name, const char *folder) {
    const game copy = copy_game(folder);
    const size_t left_out = drop_maps_that_peers_refuse("maps");
    const peer_time peer = fastest_game_peer("maps");
    run("sed \"s/'/'\\\\\\\\''/g; s/.*/'&'/\" maps > inputs"); /* in quotes, for an @FILE */
    const bench_cost clean =
        bench_command((const char *[]){"tiledc", "@inputs", "-o", "out.bin", NULL}, "out.bin", 2);
    if (clean.failed)
        fail_msg("the copy of %s does not compile", folder);
    bench_row(text("%s, %zu of %zu maps (peak %.0f MB)", name, copy.map_count - left_out,
                   copy.map_count, clean.peak_bytes / 1e6),
              clean.seconds, peer.name, peer.seconds);
    time_watching(&copy, clean.seconds);
}

int main(int argc, char **argv) {
    bench_heading("A whole game");
    if (argc < 2) {
        write_world(1000);
        time_game("A generated world", scratch("."));
    }
    for (int i = 1; i < argc; i++)
        time_game(argv[i], argv[i]);
    return 0;
}
