/* Opening, reloading and loading saves after maps in other folders have come or gone. */
#include "edit/saves.h"
#include "support/editing.h"

#include <stdlib.h>
#include <string.h>

/* Compiles maps, given as "town/inn caves/pit", into `output`. Each has that path as its class.
 * They share one sheet, so that nothing but their names tells them apart. */
static tl_file *pack(const char *output, const char *maps) {
    put_sheet("t.png", 8, 8, 4, 2);
    const char *inputs = "";
    for (const char *at = maps; *at; at += strspn(at, " ")) {
        const char *path = text("%.*s", (int)strcspn(at, " "), at), *up = "../";
        for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
            up = text("../%s", up);
        const char *name = text("maps/%s%s", path, strchr(path, '.') ? "" : ".tmx");
        put_text(name, text("<map class='%s' orientation='orthogonal' width='1' height='1' "
                            "tilewidth='8' tileheight='8'><tileset firstgid='1' name='t' "
                            "tilewidth='8' tileheight='8'><image source='%st.png'/></tileset>"
                            "<layer name='a' width='1' height='1'><data encoding='csv'>1</data>"
                            "</layer></map>",
                            path, up));
        inputs = text("%s %s", inputs, name);
        at += strlen(path);
    }
    assert_int_equal(run("tiledc %s -o %s", inputs, output).status, 0);
    return tl_file_open(&(tl_file_desc){.path = scratch(output), .copy = true}, NULL);
}

/* The class of the map that a name opens, or the error. */
static const char *opened(const tl_file *file, const char *name) {
    tl_error error;
    tl_level *level = tl_level_open(file, name, &error);
    const char *result = text("%s", level ? tl_map_of(level).class_name : error.message);
    tl_close(level);
    return result;
}

static void a_name_may_have_more_or_fewer_folders(void **state) {
    (void)state;
    tl_file *file = pack("a.bin", "town/inn town/shop caves/shop caves/pit.xml caves/pit hall");
    assert_string_equal(opened(file, "inn"), "town/inn");
    assert_string_equal(opened(file, "inn.tmx"), "town/inn");
    assert_string_equal(opened(file, "maps/town/inn"), "town/inn");
    assert_string_equal(opened(file, "maps/hall.tmx"), "hall");
    assert_string_equal(opened(file, "caves/pit.xml"), "caves/pit.xml");
    assert_contains(opened(file, "shop"), "several maps fit the name");
    assert_contains(opened(file, "caves/pit"), "several maps fit the name");
    assert_contains(opened(file, "nn"), "no such map");
    assert_contains(opened(file, ""), "no such map");
    assert_contains(opened(file, "caves/inn"), "no such map");
    assert_contains(opened(file, "caves/hall"), "no such map");
    tl_file_close(file);

    file = pack("a.bin", "town/inn inn");
    assert_string_equal(opened(file, "inn"), "inn");
    tl_file_close(file);
}

static saved_edits save_of(const tl_file *file, const char *name) {
    tl_level *level = tl_level_open(file, name, NULL);
    assert_true(tl_set_gid(level, 1, 0, 0, 7));
    return save_and_close(level);
}

/* Cuts a save's first section down to the map's name, as 1.0 wrote it. */
static void forget_witnesses(saved_edits *save) {
    uint8_t *length_at = save->bytes + TL_I_SAVE_CHECKED_FROM + 2, *name = length_at + 4;
    const uint32_t kept = (uint32_t)strlen((const char *)name) + 1;
    uint32_t length;
    memcpy(&length, length_at, sizeof length);
    memmove(name + kept, name + length, save->size - (size_t)(name + length - save->bytes));
    memcpy(length_at, &kept, sizeof kept);
    save->size -= length - kept;
    seal_save(save->bytes, save->size);
}

/* The classes of the maps that take a save, even with take_rest. */
static const char *takers(const tl_file *file, saved_edits save) {
    const char *classes = "";
    for (uint32_t i = 0; i < tl_map_count(file); i++) {
        tl_level *level = tl_level_open(file, tl_map_at(file, i).name, NULL);
        const tl_load_options options = {.take_rest = true};
        const bool loaded = tl_load_edits(level, save.bytes, save.size, &options, NULL);
        assert_int_equal(tl_gid_at(level, 1, 0, 0), loaded ? 7 : 1);
        if (loaded)
            classes = text("%s%s", classes, tl_map_of(level).class_name);
        tl_close(level);
    }
    return classes;
}

#define MANY "town/a town/b town/c town/d town/e town/f town/g town/h town/i"

static void saves_and_reloads_find_their_map_or_none(void **state) {
    (void)state;
    static const struct {
        const char *before, *name, *after;
        const char *taker, *taker_of_first_version; /* NULL where that cannot know */
    } cases[] = {
        {"town/inn town/shop", "inn", "town/inn town/shop caves/pit", "town/inn", "town/inn"},
        {"town/inn caves/pit", "town/inn", "town/inn", "town/inn", "town/inn"},
        {"town/inn town/shop", "inn", "caves/inn town/inn town/shop", "town/inn", ""},
        {"town/inn town/shop", "inn", "inn town/inn town/shop", "town/inn", "town/inn"},
        {"town/inn", "inn", "inn town/inn", "town/inn", "town/inn"},
        {"inn", "inn", "town/inn inn", "inn", "inn"},
        {"town/inn", "inn", "caves/inn town/inn", "", ""},
        {"town/inn inn", "inn", "town/inn inn", "inn", "inn"},
        {"town/inn inn", "town/inn", "town/inn inn", "town/inn", "town/inn"},
        {"town/inn inn", "town/inn", "inn", "", NULL},
        {"town/inn inn", "inn", "town/inn", "", NULL},
        {"town/inn caves/inn", "town/inn", "caves/inn", "", NULL},
        {"town/inn town/shop caves/inn", "town/inn", "town/inn town/shop", "town/inn", "town/inn"},
        {"town/inn town/shop caves/inn", "caves/inn", "town/inn town/shop", "", NULL},
        {"town/inn town/shop", "inn", "town/shop town/old/inn", "", NULL},
        {"town/inn " MANY, "inn", "caves/inn town/inn " MANY, "town/inn", ""},
        {"caves/inn caves/a " MANY " town/inn", "caves/inn", "town/inn " MANY, "", NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tl_file *before = pack("a.bin", cases[i].before), *after = pack("b.bin", cases[i].after);
        saved_edits save = save_of(before, cases[i].name);
        assert_string_equal(text("%zu %s", i, takers(after, save)),
                            text("%zu %s", i, cases[i].taker));
        assert_string_equal(takers(before, save), opened(before, cases[i].name));
        forget_witnesses(&save);
        if (cases[i].taker_of_first_version)
            assert_string_equal(takers(after, save), cases[i].taker_of_first_version);
        assert_string_equal(takers(before, save), opened(before, cases[i].name));

        tl_level *level = tl_level_open(before, cases[i].name, NULL);
        const bool reloaded = tl_reload(level, scratch("b.bin"), NULL) != TL_RELOAD_FAILED;
        assert_string_equal(reloaded ? tl_map_of(level).class_name : "", cases[i].taker);
        tl_close(level);
        free(save.bytes);
        tl_file_close(before);
        tl_file_close(after);
    }
}

static void a_renamed_map_takes_its_save_by_its_former_name(void **state) {
    (void)state;
    tl_file *before = pack("a.bin", "inn"), *after = pack("b.bin", "tavern");
    const saved_edits save = save_of(before, NULL);
    assert_string_equal(takers(after, save), "");
    tl_level *level = tl_level_open(after, NULL, NULL);
    const char *const names[] = {"", "in", "shop", "inn", "inn.tmx"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const tl_load_options options = {.former_name = names[i]};
        assert_int_equal(tl_load_edits(level, save.bytes, save.size, &options, NULL), i >= 3);
    }
    assert_int_equal(tl_gid_at(level, 1, 0, 0), 7);
    tl_close(level);
    free(save.bytes);
    tl_file_close(before);
    tl_file_close(after);
}

static void put_ldtk(const char *project) {
    put_text(text("%s.ldtk", project),
             text("{\"jsonVersion\": \"1.5.3\", \"worldLayout\": \"Free\", \"defaultGridSize\": 8,"
                  " \"defs\": {}, \"levels\": [{\"identifier\": \"Start\", \"iid\": \"%s-1\","
                  " \"pxWid\": 8, \"pxHei\": 8, \"layerInstances\": []}, {\"identifier\": \"%s\","
                  " \"iid\": \"%s-2\", \"pxWid\": 8, \"pxHei\": 8, \"layerInstances\": []}]}",
                  project, project, project));
}

static void an_ldtk_level_is_known_when_its_name_is_qualified(void **state) {
    (void)state;
    put_ldtk("main");
    put_ldtk("bonus");
    tl_level *alone = compile("main.ldtk"), *both = compile("bonus.ldtk main.ldtk");
    assert_contains(opened(tl_file_of(both), "Start"), "several maps fit the name");
    const saved_edits save = save_edits(alone);
    const char *const names[] = {"bonus/Start", "main/Start"};
    for (int is_same = 0; is_same < 2; is_same++) {
        tl_level *level = tl_level_open(tl_file_of(both), names[is_same], NULL);
        const saved_edits own = save_edits(level);
        const tl_status wanted = is_same ? TL_OK : TL_ERROR_NOT_FOUND;
        assert_int_equal(load_status(level, save.bytes, save.size), wanted);
        assert_int_equal(load_status(alone, own.bytes, own.size), wanted);
        free(own.bytes);
        tl_close(level);
    }
    free(save.bytes);
    tl_close(alone);
    tl_close(both);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_may_have_more_or_fewer_folders),
        cmocka_unit_test(saves_and_reloads_find_their_map_or_none),
        cmocka_unit_test(a_renamed_map_takes_its_save_by_its_former_name),
        cmocka_unit_test(an_ldtk_level_is_known_when_its_name_is_qualified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
