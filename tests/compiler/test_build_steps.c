/* tiledc as a step of a build, under real Make and Ninja: depfiles, dates, headers and --watch. */
#include "command/watch.h"
#include "support/memory.h"
#include "support/system.h"

#include "support/cli_maps.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define STEP "tiledc map.tmx -o level.bin --header level.h --depfile level.d && echo RAN"

static bool runs_step(const char *tool) {
    return strstr(must("%s", tool), "RAN\n") != NULL;
}

static int64_t date_of(const char *name) {
    return system_status(scratch(name)).modified;
}

/* Rewrites a file until it is dated after the level, however coarse the disk's clock. */
static void save(const char *name, const char *contents, size_t size) {
    do
        put_bytes(name, contents, size);
    while (date_of(name) <= date_of("level.bin"));
}

static void save_again(const char *name) {
    size_t size = 0;
    const char *contents = get_bytes(name, &size);
    save(name, contents, size);
}

static void save_map(const char *contents) {
    save("map.tmx", contents, strlen(contents));
}

static void put_build_files(void) {
    put_text("Makefile", "level.bin: map.tmx Makefile\n\t@" STEP "\n-include level.d\n");
    put_text("build.ninja", "rule tiledc\n  command = " STEP "\n  description = step\n"
                            "  depfile = level.d\n  restat = 1\n"
                            "build level.bin | level.h: tiledc map.tmx\n");
}

static void assert_runs_once(const char *tool) {
    assert_true(runs_step(tool));
    assert_false(runs_step(tool));
}

static void the_depfile_lists_every_file_read(void **state) {
    (void)state;
    put_text("game.tiledproject", "{\"folders\":[],\"propertyTypes\":[]}");
    put_text("flags", "--project game.tiledproject");
    put_text("sign.tx", "<template><object name='sign'/></template>");
    put_text("lost.tsx", "<tileset name='lost' tilewidth='8' tileheight='8'>"
                         "<image source='lost.png' width='8' height='8'/></tileset>");
    put_text("other.tmx",
             MAP_START "<tileset firstgid='1' source='lost.tsx'/>"
                       "<objectgroup><object template='sign.tx'/></objectgroup></map>");
    must("tiledc map.tmx other.tmx @flags -o level.bin --depfile level.d");
    assert_contains(get_bytes("level.d", NULL),
                    text("level.bin: \\\n  %s \\\n  art/set.png \\\n  art/set.tsx \\\n"
                         "  game.tiledproject \\\n  lost.tsx \\\n  map.tmx \\\n  other.tmx \\\n"
                         "  sign.tx\n",
                         scratch("flags")));
}

static void a_step_runs_once_for_each_change(void **state) {
    static const char *const tools[] = {"make", "ninja"};
    for (size_t i = 0; i < LENGTH(tools); i++) {
        put_small_project(state);
        put_build_files();
        assert_runs_once(tools[i]);
        const uint64_t inode = system_status(scratch("level.bin")).inode;
        const int64_t header_date = date_of("level.h");

        save_again("art/set.png");
        assert_runs_once(tools[i]);
        assert_int_equal(system_status(scratch("level.bin")).inode, inode);
        save_map(small_map("ground", 3));
        assert_runs_once(tools[i]);
        assert_int_not_equal(system_status(scratch("level.bin")).inode, inode);
        assert_int_equal(date_of("level.h"), header_date);

        save_map(MAP_START "</map>");
        must("rm -r art");
        assert_runs_once(tools[i]);
    }
}

static void make_rests_after_its_own_prerequisites_change(void **state) {
    (void)state;
    put_build_files();
    assert_runs_once("make");
    save_again("Makefile");
    assert_runs_once("make");

    put_text("Makefile", "level.bin level.h: map.tmx\n\t@" STEP "\n");
    save_map(small_map("ground", 3));
    must("make level.bin level.h && make level.bin level.h");
    assert_false(runs_step("make level.bin level.h"));
}

static void the_documented_rule_remakes_a_deleted_header(void **state) {
    (void)state;
    must("mkdir maps && mv art maps && mv map.tmx maps/town.tmx && echo 'int a;' > game.c && "
         "sed -n '/^```make/,/^```$/{/^```/!p;}' \"$ROOT/docs/build.md\" > Makefile");
    assert_contains(must("make game.o"), "game.c");
    must("rm level.h && make level.h && test -s level.h && make game.o");
    assert_null(strstr(must("make game.o"), "tiledc "));
    save_again("maps/town.tmx");
    const char *after_save = must("make game.o");
    assert_contains(after_save, "tiledc ");
    assert_null(strstr(after_save, "game.c"));
}

static void an_unchanged_output_keeps_its_date(void **state) {
    (void)state;
    must(STEP " && touch -t 200101010000 map.tmx art/* && touch -t 200201010000 level.*");
    const int64_t date = date_of("level.bin");
    must(STEP);
    assert_int_equal(date_of("level.bin"), date);
    assert_int_equal(date_of("level.h"), date);
    assert_int_equal(date_of("level.d"), date);
}

static void a_world_pattern_notices_a_new_map(void **state) {
    (void)state;
    put_text("all.world",
             "{\"type\":\"world\",\"patterns\":[{\"regexp\":\"m(\\\\d+)-(\\\\d+).tmx\","
             "\"multiplierX\":16,\"multiplierY\":8}]}");
    put_text("m0-0.tmx", small_map("ground", 1));
    put_text("Makefile", "level.bin:\n\t@tiledc all.world -o $@ --depfile level.d && echo RAN\n"
                         "-include level.d\n");
    assert_runs_once("make");
    do
        must("rm -f m1-0.tmx && cp m0-0.tmx m1-0.tmx");
    while (date_of(".") <= date_of("level.bin"));
    assert_runs_once("make");
    assert_contains(must("tiledc --dump level.bin"), "m1-0.tmx");
}

/* Ninja deletes the depfile after each run, and so dates the folder that the world searches. */
static void ninja_rests_with_a_pattern_world_in_its_own_folder(void **state) {
    static const char *const rules[] = {
        "rule tiledc\n  command = tiledc $in -o $out --depfile $out.d\n  depfile = $out.d\n"
        "  deps = gcc\n  restat = 1\nbuild level.bin: tiledc all.world\n",
        NULL, /* the documented one */
    };
    for (size_t i = 0; i < LENGTH(rules); i++) {
        /* From version 1.12, no step can rest there unless `builddir` is set. */
        if (rules[i] && run("ninja --version | grep -E '^1\\.(10|11)\\.'").status != 0)
            continue;
        put_small_project(state);
        put_text("all.world", "{\"patterns\":[{\"regexp\":\"m(.)(.).tmx\"}]}");
        put_text("build.ninja", rules[i] ? rules[i]
                                         : must("sed -n '/^```ninja/,/^```$/{/^```/!p;}' "
                                                "\"$ROOT/docs/build.md\" | "
                                                "sed 's,maps/town.tmx,all.world,'"));
        /* The pause lets the disk's clock move on before Ninja deletes the depfile. */
        must("sed '/command =/s/$/ \\&\\& sleep 0.02/' build.ninja > slow && mv slow build.ninja");
        must("mv map.tmx m00.tmx && ninja && ninja");
        assert_contains(must("ninja"), "no work to do");
        must("sleep 0.02 && cp -p m00.tmx m10.tmx && ninja");
        assert_contains(must("tiledc --dump level.bin"), "m10.tmx");
        must("ninja");
        assert_contains(must("ninja"), "no work to do");
    }
}

static void assert_follows(const char *tool, const char *name, bool rests) {
    put_small_project(NULL);
    put_build_files();
    put_sheet(name, 8, 8, 1, 1);
    const char *spelled = "";
    for (const char *at = name; *at; at++)
        spelled = text("%s&#%d;", spelled, *at);
    put_text("map.tmx",
             text(MAP_START "<imagelayer><image source='%s'/></imagelayer></map>", spelled));
    assert_true(runs_step(tool));
    if (runs_step(tool) && rests)
        fail_msg("%s never rests with \"%s\"", tool, name);
    save_again(name);
    if (!runs_step(tool))
        fail_msg("%s misses a change to \"%s\"", tool, name);
    if (strchr(name, '='))
        return; /* such a name gets no empty rule */
    assert_int_equal(remove(scratch(name)), 0);
    assert_contains(run("%s 2>&1", tool).out, "error: ");
    assert_contains(run("%s 2>&1", tool).out, "map.tmx:");
    assert_null(get_bytes("run", NULL));
}

static void awkward_names_stay_names(void **state) {
    (void)state;
    static const char *const everywhere[] = {
        "a b#c$d%e.png",
        "1:2 (copy) [3].png",
        "a=b.png",
        "=.png",
        "100% (50%).png",
        "$(shell touch run).png",
        "include",
        ".IGNORE",
        "~",
    };
    /* Ninja has no spelling for these, or only since lately. */
    static const char *const in_make[] = {"Bob's & co.png", "a;touch run", "a|b.png",
                                          "a\n\ttouch run", "a*.png",      "ends in &"};
    for (size_t i = 0; i < LENGTH(everywhere); i++) {
        assert_follows("make", everywhere[i], true);
        assert_follows("ninja", everywhere[i], true);
    }
    for (size_t i = 0; i < LENGTH(in_make); i++)
        assert_follows("make", in_make[i], true);
    assert_follows("ninja", "Bob's.png", false);
}

static void a_name_is_not_taken_for_a_pattern(void **state) {
    (void)state;
    put_text("tiles1.png", "");
    assert_follows("make", "tiles[1].png", true);
    assert_follows("ninja", "tiles[1].png", false);
}

static void a_name_with_no_spelling_is_reported(void **state) {
    (void)state;
    assert_contains(must("cp map.tmx 'a;b' && tiledc 'a;b' -o level.bin --depfile level.d 2>&1"),
                    "warning: the depfile cannot spell the name");
}

static void make_follows_awkward_outputs_and_folders(void **state) {
    (void)state;
    put_text("all.world", "{\"patterns\":[{\"regexp\":\"m(.)(.).tmx\"}]}");
    must("mkdir 'maps (old)' && mv map.tmx m00.tmx && mv all.world art m00.tmx 'maps (old)'");
    put_text("Makefile", "OUT = cpu=arm.bin\n-include level.d\n$(OUT):\n"
                         "\t@tiledc maps*/all.world -o $@ --depfile level.d && echo RAN\n");
    assert_runs_once("make");
    do
        must("touch maps*/art/set.png");
    while (date_of("maps (old)/art/set.png") <= date_of("cpu=arm.bin"));
    assert_runs_once("make");
}

static void cmake_reads_the_depfile_too(void **state) {
    (void)state;
    put_text("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(game NONE)\n"
                               "add_custom_command(OUTPUT level.bin DEPFILE level.d COMMAND " STEP
                               ")\nadd_custom_target(level ALL DEPENDS level.bin)\n");
    put_sheet("100% grass.png", 8, 8, 1, 1);
    put_text("map.tmx",
             MAP_START "<imagelayer><image source='100% grass.png'/></imagelayer></map>");
    must("cmake -G 'Unix Makefiles' .");
    assert_runs_once("make");
    save_again("100% grass.png");
    assert_runs_once("make");
}

static void parallel_runs_do_not_disturb_each_other(void **state) {
    (void)state;
    put_text("other.tmx", small_map("other", 3));
    must("tiledc map.tmx -o a.bin && tiledc other.tmx -o b.bin");
    const outcome done =
        run("for i in 1 2 3 4 5 6; do tiledc map.tmx -o $i.bin & "
            "tiledc map.tmx -o both.bin & tiledc other.tmx -o both.bin & done; wait");
    assert_string_equal(done.err, "");
    must("for i in 1 2 3 4 5 6; do cmp a.bin $i.bin || exit; done; "
         "cmp -s a.bin both.bin || cmp b.bin both.bin");
    assert_string_equal(must("find . -name '.tiledc*'"), "");
}

static void the_header_names_maps_layers_classes_and_enums(void **state) {
    (void)state;
    put_text("game.tiled-project",
             "{\"folders\":[\".\"],\"propertyTypes\":["
             "{\"name\":\"Facing\",\"type\":\"enum\",\"storageType\":\"string\","
             "\"values\":[\"North\",\"SouthEast\"]},"
             "{\"name\":\"Hits\",\"type\":\"enum\",\"storageType\":\"int\",\"valuesAsFlags\":true,"
             "\"values\":[\"fire\",\"ice\",\"acid\"]},"
             "{\"name\":\"Unused\",\"type\":\"class\",\"members\":[]}]}");
    put_text("rooms/boss room.tmx",
             MAP_START "<group id='4' name='Back'><objectgroup id='9' name='ground'>"
                       "<object type='Enemy'/><object type='Enemy'/></objectgroup></group></map>");
    must("tiledc map.tmx 'rooms/boss room.tmx' --header game.h");
    assert_string_equal(must("grep '^#' game.h"),
                        "#define GAME_MAP_MAP \"map.tmx\"\n"
                        "#define GAME_MAP_ROOMS_BOSS_ROOM \"rooms/boss room.tmx\"\n"
                        "#define GAME_MAP_MAP_LAYER_ID_GROUND 7u\n"
                        "#define GAME_MAP_ROOMS_BOSS_ROOM_LAYER_ID_BACK 4u\n"
                        "#define GAME_MAP_ROOMS_BOSS_ROOM_LAYER_ID_BACK_GROUND 9u\n"
                        "#define GAME_LAYER_BACK \"Back\"\n"
                        "#define GAME_LAYER_BACK_GROUND \"Back/ground\"\n"
                        "#define GAME_LAYER_GROUND \"ground\"\n"
                        "#define GAME_CLASS_ENEMY \"Enemy\"\n"
                        "#define GAME_CLASS_UNUSED \"Unused\"\n"
                        "#define GAME_ENUM_FACING \"Facing\"\n"
                        "#define GAME_ENUM_FACING_NORTH 0\n"
                        "#define GAME_ENUM_FACING_SOUTH_EAST 1\n"
                        "#define GAME_ENUM_HITS \"Hits\"\n"
                        "#define GAME_ENUM_HITS_FIRE 0x1\n"
                        "#define GAME_ENUM_HITS_ICE 0x2\n"
                        "#define GAME_ENUM_HITS_ACID 0x4\n");
}

static void the_header_and_the_dump_name_images_and_templates(void **state) {
    (void)state;
    put_sheet("icons/key.png", 4, 4, 1, 1);
    put_text("foes/bat.tx", "<template><object name='bat' type='Flier' width='2' height='3'>"
                            "<properties><property name='hp' type='int' value='3'/></properties>"
                            "</object></template>");
    must("tiledc map.tmx foes/bat.tx --images icons -o game.bin --header game.h");
    assert_string_equal(must("grep -E '_(IMAGE|TEMPLATE|CLASS)_' game.h"),
                        "#define GAME_IMAGE_ICONS_KEY \"icons/key.png\"\n"
                        "#define GAME_TEMPLATE_FOES_BAT \"foes/bat.tx\"\n"
                        "#define GAME_CLASS_FLIER \"Flier\"\n");
    const char *listed = "\n\ntemplates, for every map\n"
                         "  template \"foes/bat.tx\", object \"bat\": rectangle, size 2,3, "
                         "class \"Flier\"\n"
                         "    .hp: int = 3 (from template \"foes/bat.tx\")\n\n";
    assert_contains(must("tiledc --dump game.bin"), listed);
    assert_contains(must("tiledc --dump map.tmx --base game.bin"), listed);
}

static void any_name_gives_a_unique_identifier_and_no_code(void **state) {
    (void)state;
    put_text("map.tmx", MAP_START "<group name='a b'/><group name='a-b'/><group name='a b 2'/>"
                                  "<group name=''/><group name='!'/><group name='草1'/>"
                                  "<group name='x&#10;#error */ &quot; ?\?/ \\'/></map>");
    put_text("show.c", "#include <stdio.h>\n#include \"1 st.h\"\n#include \"1 st.h\"\n"
                       "#define L(name) LEVEL_1_ST_LAYER_##name \"|\"\n"
                       "int main(void) { fputs(L(A_B) L(A_B_2) L(A_B_3) L(UNNAMED) L(UNNAMED_2)"
                       " L(E88D89_1) L(X_ERROR), stdout); }\n");
    assert_string_equal(must("tiledc map.tmx --header '1 st.h' && "
                             "cc -std=c99 -pedantic -Wall -Werror show.c -o show && ./show"),
                        "a b|a b 2|a-b||!|草1|x\n#error */ \" ?\?/ \\|");
}

static void watch_follows_saves_and_outlives_bad_ones(void **state) {
    (void)state;
    put_text("second", small_map("second", 1));
    put_text("third", small_map("third", 1));
    put_text("project",
             "{\"folders\":[\".\"],\"propertyTypes\":[{\"name\":\"Door\",\"type\":\"class\"}]}");
    put_text("watch.sh",
             "tiledc map.tmx -o level.bin --header level.h --watch 2> log &\n"
             "trap \"kill $!\" EXIT\n"
             "await() {\n"
             "    for try in $(seq 1200); do eval \"$1\" && return; sleep 0.05; done\n"
             "    echo \"never: $1\"; cat log; exit 1\n"
             "}\n"
             "shows() { tiledc --dump level.bin | grep -q \"layer \\\"$1\"; }\n"
             "await 'shows ground'\n"
             "cat second > map.tmx; await 'shows second'\n"
             "echo '<map' > map.tmx; await 'tail -n 1 log | grep -q failed'\n"
             "shows second || exit\n"
             "mv art/set.png away; mv third map.tmx; await 'grep -q set.png log'\n"
             "mv away art/set.png; await 'shows third'\n"
             "await 'tail -n 1 log | grep -q \"up to date\"'\n"
             "mv project game.tiled-project; await 'grep -q LEVEL_CLASS_DOOR level.h'\n");
    must("sh watch.sh");
}

static void a_save_during_a_compile_is_not_missed(void **state) {
    (void)state;
    const int64_t compile_began = system_clock();
    put_text("map.tmx", small_map("late", 1));
    input_file_array files = {0};
    ARRAY_ADD(files, (input_file){.path = scratch("map.tmx")});
    alarm(60); /* ends a wait that would be for ever */
    watcher *watching = watch_files(NULL, &files, &(project_folder_array){0}, compile_began);
    wait_for_change(watching);
    stop_watching(watching);
    assert_true(alarm(0) > 0);
    release_memory();
}

#define TEST(name) cmocka_unit_test_setup(name, put_small_project)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_depfile_lists_every_file_read),
        TEST(a_step_runs_once_for_each_change),
        TEST(make_rests_after_its_own_prerequisites_change),
        TEST(the_documented_rule_remakes_a_deleted_header),
        TEST(an_unchanged_output_keeps_its_date),
        TEST(a_world_pattern_notices_a_new_map),
        TEST(ninja_rests_with_a_pattern_world_in_its_own_folder),
        TEST(awkward_names_stay_names),
        TEST(a_name_is_not_taken_for_a_pattern),
        TEST(a_name_with_no_spelling_is_reported),
        TEST(make_follows_awkward_outputs_and_folders),
        TEST(cmake_reads_the_depfile_too),
        TEST(parallel_runs_do_not_disturb_each_other),
        TEST(the_header_names_maps_layers_classes_and_enums),
        TEST(the_header_and_the_dump_name_images_and_templates),
        TEST(any_name_gives_a_unique_identifier_and_no_code),
        TEST(watch_follows_saves_and_outlives_bad_ones),
        TEST(a_save_during_a_compile_is_not_missed),
    };
    leave_outer_make();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
