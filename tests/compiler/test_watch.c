/* --watch against clean builds. A small game is saved in random ways, good and bad, while one
 * compiler watches it. After each save, its file and messages must become a clean build's. */
#include "support/testing.h"

#include "support/portable.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAP_COUNT = 4, SIDE = 4, SHEET_SIDE = 32 };

static uint64_t seed;

static uint32_t below(uint32_t limit) {
    return random_below(&seed, limit);
}

/* Editors save in place, or beside the file and then over it. */
static void save_bytes(const char *name, const void *bytes, size_t size) {
    put_bytes(below(2) ? name : "saving", bytes, size);
    (void)rename(scratch("saving"), scratch(name));
}

static void save(const char *name, const char *contents) {
    save_bytes(name, contents, strlen(contents));
}

/* ---- The game ---- */

static const char *random_cells(void) {
    const char *cells = text("%u", below(9));
    for (int i = 1; i < SIDE * SIDE; i++)
        cells = text("%s,%u", cells, below(40) ? below(13) : 90); /* 90 has no tile: a warning */
    return cells;
}

/* Blank lines move what follows, and so the positions in its messages. */
static void save_xml_map(const char *name) {
    save(name,
         text("<map version=\"1.10\" orientation=\"orthogonal\" width=\"4\" height=\"4\" "
              "tilewidth=\"16\" tileheight=\"16\" class=\"door\">%s\n"
              " <tileset firstgid=\"1\" source=\"../set.tsx\"/>\n"
              " <tileset firstgid=\"5\" name=\"inner\" tilewidth=\"16\" tileheight=\"16\"%s>\n"
              "  <image source=\"../b.png\"%s/>\n"
              "  <tile id=\"0\"><objectgroup><object id=\"1\" template=\"../box.tx\"/>"
              "</objectgroup></tile>\n"
              " </tileset>\n"
              " <tileset firstgid=\"9\" source=\"../%s\"/>\n"
              " <layer id=\"1\" name=\"ground\" width=\"4\" height=\"4\"><properties>"
              "<property name=\"collision\" type=\"bool\" value=\"true\"/></properties>"
              "<data encoding=\"csv\">%s</data></layer>\n"
              " <objectgroup id=\"2\" name=\"things\">\n"
              "  <object id=\"1\" template=\"../chest.tx\" x=\"%u\"/>\n"
              "  <object id=\"%u\" type=\"door\" gid=\"2\"><properties><property name=\"side\" "
              "propertytype=\"side\" type=\"int\" value=\"1\"/></properties></object>\n"
              " </objectgroup>\n</map>\n",
              below(2) ? "\n" : "", below(4) ? "" : " objectalignment=\"nowhere\"",
              below(4) ? "" : " trans=\"ff0000\"", below(4) ? "other.tsj" : "set.tsx",
              random_cells(), below(64), 1 + below(3)));
}

static void save_json_map(const char *name) {
    save(name, text("{\"type\":\"map\",\"version\":\"1.10\",\"orientation\":\"orthogonal\","
                    "\"width\":4,\"height\":4,\"tilewidth\":16,\"tileheight\":16,\"tilesets\":["
                    "{\"firstgid\":1,\"source\":\"../set.tsx\"},{\"firstgid\":5,\"name\":\"own\","
                    "\"tilewidth\":16,\"tileheight\":8,\"image\":\"../a.png\"}],\"layers\":[{"
                    "\"type\":\"tilelayer\",\"name\":\"ground\",\"width\":4,\"height\":4,"
                    "\"data\":[%s]},{\"type\":\"imagelayer\",\"image\":\"../b.png\"}]}",
                    random_cells()));
}

static const char *random_map_name(void) {
    return text("game/%s/map_%u_0.tmx", below(2) ? "maps" : "land", below(MAP_COUNT));
}

static void save_map(const char *name) {
    (below(4) ? save_xml_map : save_json_map)(name);
}

static void save_tileset(const char *name) {
    save(name, text("<tileset version=\"1.10\" name=\"set\" tilewidth=\"16\" tileheight=\"16\" "
                    "margin=\"%u\"><image source=\"%s.png\"/>"
                    "<tile id=\"1\" type=\"door\"><properties><property name=\"n\" value=\"%u\"/>"
                    "</properties></tile></tileset>",
                    below(8) == 0, below(3) ? "a" : "b", below(100)));
}

static void save_json_tileset(const char *name) {
    save(name,
         text("{\"type\":\"tileset\",\"version\":\"1.10\",\"name\":\"other\",\"tilewidth\":16,"
              "\"tileheight\":16,\"image\":\"a.png\",\"tiles\":[{\"id\":0,\"animation\":[{"
              "\"tileid\":%u,\"duration\":100}]}]}",
              below(4)));
}

static void save_chest(const char *name) {
    save(name, text("<template><tileset firstgid=\"1\" source=\"set.tsx\"/>"
                    "<object name=\"chest%u\" gid=\"%u\" type=\"door\"/></template>",
                    below(10), 1 + below(4)));
}

static void save_box(const char *name) {
    save(name, text("<template><object width=\"%u\" height=\"16\"/></template>", 1 + below(16)));
}

/* Most saves change one pixel, and keep the file's size or nearly. */
static void save_image(const char *name) {
    uint8_t pixels[SHEET_SIDE * SHEET_SIDE * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % 4 == 0 || i % 4 == 3 ? 255 : (uint8_t)(i / 2048 * 80);
    pixels[below(sizeof pixels)] = (uint8_t)below(256);
    put_png("drawing.png", SHEET_SIDE, below(6) ? SHEET_SIDE : SHEET_SIDE / 2, pixels);
    size_t size;
    const char *bytes = get_bytes("drawing.png", &size);
    save_bytes(name, bytes, size);
}

static void save_project(const char *name) {
    save(name, text("{\"folders\":[\".\"],%s\"propertyTypes\":["
                    "{\"type\":\"enum\",\"name\":\"side\",\"storageType\":\"int\","
                    "\"values\":[\"left\",\"right%u\"]},"
                    "{\"type\":\"class\",\"name\":\"door\",\"useAs\":[\"object\",\"tile\",\"map\"],"
                    "\"members\":[{\"name\":\"hp\",\"type\":\"int\",\"value\":%s}]}]}",
                    below(2) ? "\"objectTypesFile\":\"types.xml\"," : "", below(10),
                    below(4) ? text("%u", below(100)) : "\"many\""));
}

static void save_object_types(const char *name) {
    save(name, text("<objecttypes><objecttype name=\"%s\"><property name=\"age\" type=\"int\" "
                    "default=\"%u.5\"/></objecttype></objecttypes>",
                    below(2) ? "door" : "key", below(100)));
}

static void save_world(const char *name) {
    save(name, text("{\"type\":\"world\",\"maps\":[{\"fileName\":\"../maps/map_%u_0.tmx\",\"x\":%u,"
                    "\"y\":0},{\"fileName\":\"%s\"}],\"patterns\":[{\"regexp\":"
                    "\"map_(\\\\d)_(\\\\d)\",\"multiplierX\":%u}]}",
                    below(MAP_COUNT), below(500), below(4) ? "map_0_0.tmx" : "../set.tsx",
                    64 + below(2)));
}

static void save_options(const char *name) {
    static const char *const choices[] = {"",
                                          "",
                                          "--strip-unused",
                                          "--no-textures",
                                          "--no-project",
                                          "--companion _n",
                                          "--root game",
                                          "--set tile:*:cost=2",
                                          "--set object:door:open=true",
                                          "--max-cell-bytes 300 --threads 1",
                                          "--images game/a.png",
                                          "game/set.tsx"};
    const uint32_t count = sizeof choices / sizeof *choices;
    save(name, text("%s %s\n", choices[below(count)],
                    below(2) ? "game/maps game/land/all.world" : "game/land/all.world game/maps"));
}

typedef struct game_file {
    const char *name;
    void (*save)(const char *name);
} game_file;

static const game_file files[] = {{"game/set.tsx", save_tileset},
                                  {"game/other.tsj", save_json_tileset},
                                  {"game/chest.tx", save_chest},
                                  {"game/box.tx", save_box},
                                  {"game/a.png", save_image},
                                  {"game/a_n.png", save_image},
                                  {"game/b.png", save_image},
                                  {"game/game.tiled-project", save_project},
                                  {"game/types.xml", save_object_types},
                                  {"game/land/all.world", save_world},
                                  {"game/land/map_0_0.tmx", save_map},
                                  {"game/maps/map_0_0.tmx", save_map},
                                  {"options", save_options}};
enum { FILE_COUNT = sizeof files / sizeof *files };

/* ---- The watching compiler ---- */

static pid_t compiler;

static int start_watching(void **state) {
    (void)state;
    seed = 16;
    assert_int_equal(run("rm -rf game *.bin; mkdir -p game/maps game/land").status, 0);
    for (size_t i = 0; i < FILE_COUNT; i++)
        files[i].save(files[i].name);
    put_text("log", "");
    compiler = (pid_t)strtol(
        run("tiledc @options -o watched.bin --watch >> log 2>&1 & echo $!").out, NULL, 10);
    assert_true(compiler > 0);
    return 0;
}

static int stop_watching(void **state) {
    (void)state;
    return kill(compiler, SIGTERM);
}

/* The messages of the last run, with the line that ends it. */
static const char *last_run(void) {
    static const char ending[] = "watching for changes\n";
    const char *start = get_bytes("log", NULL);
    for (const char *end; (end = strstr(start, ending)) && end[strlen(ending)];)
        start = end + strlen(ending);
    return start;
}

static bool files_are_equal(const char *a, const char *b) {
    size_t size_a, size_b;
    const char *bytes_a = get_bytes(a, &size_a), *bytes_b = get_bytes(b, &size_b);
    return bytes_a && bytes_b && size_a == size_b && !memcmp(bytes_a, bytes_b, size_a);
}

/* Gives whether the build succeeds. */
static bool await_clean_result(void) {
    const outcome clean = run("tiledc @options -o clean.bin");
    const char *wanted = text("%stiledc: %s; watching for changes\n", clean.err,
                              clean.status ? "failed" : "up to date");
    for (long pause = 1000000; pause < 1000000000; pause += pause / 16) { /* 16 seconds in all */
        if (!strcmp(last_run(), wanted) &&
            (clean.status || files_are_equal("watched.bin", "clean.bin"))) {
            return clean.status == 0;
        }
        nanosleep(&(struct timespec){0, pause}, NULL);
    }
    assert_string_equal(last_run(), wanted);
    fail_msg("the watched file is not the clean build's");
    return false;
}

/* ---- Saves ---- */

static void damage(const game_file *file) {
    size_t size;
    const char *bytes = get_bytes(file->name, &size);
    if (below(2))
        assert_int_equal(unlink(scratch(file->name)), 0);
    else if (file->save != save_options)
        save_bytes(file->name, bytes, size / 2);
}

static void rename_or_delete_map(void) {
    const char *name = random_map_name();
    if (strstr(name, "map_0"))
        return;
    if (below(2))
        (void)rename(scratch(name), scratch(random_map_name()));
    else
        (void)unlink(scratch(name));
}

static void each_save_gives_a_clean_builds_file_and_messages(void **state) {
    (void)state;
    enum { SAVES = 200 };
    int successes = 0, failures = 0;
    const game_file *damaged = NULL;
    for (int i = 0; i < SAVES; i++) {
        *(await_clean_result() ? &successes : &failures) += 1;
        const game_file *file = &files[below(FILE_COUNT)];
        const uint32_t choice = below(10);
        if (damaged && choice < 6) {
            damaged->save(damaged->name);
            damaged = NULL;
        } else if (!damaged && choice == 0) {
            damage(damaged = file);
        } else if (choice == 6) {
            rename_or_delete_map();
        } else if (choice > 6) {
            save_map(random_map_name());
        } else {
            file->save(file->name);
        }
    }
    assert_true(successes > SAVES / 2);
    assert_true(failures > SAVES / 20);
}

static long resident_pages(void) {
    return strtol(run("cut -d ' ' -f 2 /proc/%ld/statm", (long)compiler).out, NULL, 10);
}

/* Each version of the map takes about 100 pages, so keeping even a tenth of them would show. */
static void memory_does_not_grow_with_saves(void **state) {
    (void)state;
    enum { SAVES = 150, WARM_UP = 30, SPARE_PAGES = 1000, PADDING = 200000 };
    if (HAS_ADDRESS_SANITIZER || resident_pages() == 0) /* it holds freed memory back */
        skip();
    long warm = 0;
    for (int i = 0; i < SAVES; i++) {
        const bool is_bad = i % 50 >= 30;
        save("game/maps/large.tmx",
             text("<map version=\"1.10\" orientation=\"orthogonal\" tilewidth=\"8\" "
                  "tileheight=\"8\" class=\"%0*d\"><layer name=\"%d\" width=\"1\" height=\"1\">"
                  "<data encoding=\"csv\">%s</data></layer></map>",
                  PADDING, i, i, is_bad ? "x" : "0"));
        await_clean_result();
        if (i == WARM_UP)
            warm = resident_pages();
    }
    assert_in_range(resident_pages(), 1, warm + SPARE_PAGES);
}

static int count_runs(void) {
    return (int)strtol(run("grep -c 'watching for changes' log").out, NULL, 10);
}

static void await_maps(uint32_t count, const char *class_name) {
    for (int tries = 0; tries < 1600; tries++) {
        tl_level *level = tl_open(scratch("own/game.bin"), NULL);
        const bool is_there = level && tl_map_count(tl_file_of(level)) == count &&
                              !strcmp(tl_map_of(level).class_name, class_name);
        tl_close(level);
        nanosleep(&(struct timespec){0, is_there ? 300000000 : 10000000}, NULL);
        if (is_there) /* and any needless run has had its time */
            return;
    }
    fail_msg("--watch missed a save");
}

static const char *map_of_class(const char *name) {
    return text("<map orientation='orthogonal' tilewidth='8' tileheight='8' class='%s'/>", name);
}

static void an_output_in_a_searched_folder_causes_no_further_run(void **state) {
    (void)state;
    run("rm -rf own; mkdir own");
    put_text("own/a.tmx", map_of_class("first"));
    put_text("own/b.xml", "<notes/>");
    compiler =
        (pid_t)strtol(run("tiledc own -o own/game.bin --watch > log 2>&1 & echo $!").out, NULL, 10);
    await_maps(1, "first");
    const int runs = count_runs();
    put_text("saving", map_of_class("second"));
    assert_int_equal(rename(scratch("saving"), scratch("own/a.tmx")), 0);
    await_maps(1, "second");
    assert_int_equal(count_runs(), runs + 1);

    put_text("own/b.xml", map_of_class("third"));
    await_maps(2, "second");
}

static void a_project_in_a_new_folder_is_found(void **state) {
    (void)state;
    run("rm -rf own; mkdir -p own/.git own/maps");
    put_text("own/maps/a.tmx", map_of_class("room"));
    compiler = (pid_t)strtol(
        run("tiledc own/maps/a.tmx -o own/game.bin --watch > log 2>&1 & echo $!").out, NULL, 10);
    await_maps(1, "room");
    put_text("own/tiled/p.tiled-project",
             "{\"folders\":[\"../maps\"],\"propertyTypes\":[{\"type\":\"class\",\"name\":\"room\","
             "\"useAs\":[\"map\"],\"members\":[{\"name\":\"hp\",\"type\":\"int\",\"value\":7}]}]}");
    const outcome found = run("for i in $(seq 160); do tiledc --dump own/game.bin | grep -q hp && "
                              "exit; sleep 0.1; done; false");
    assert_int_equal(found.status, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start_watching, stop_watching)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_save_gives_a_clean_builds_file_and_messages),
        TEST(memory_does_not_grow_with_saves),
        cmocka_unit_test_teardown(an_output_in_a_searched_folder_causes_no_further_run,
                                  stop_watching),
        cmocka_unit_test_teardown(a_project_in_a_new_folder_is_found, stop_watching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
