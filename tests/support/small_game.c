#include "support/small_game.h"

#include "support/system.h"

#include <string.h>

/* It is C and C++ at once. */
static const char game[] =
    "#include RUNTIME\n"
    "#include \"names.h\"\n"
    "#include <stdio.h>\n"
    "int main(void) {\n"
    "    tl_level *level = tl_open(\"level.bin\", NULL);\n"
    "    if (!level)\n"
    "        return 1;\n"
    "    printf(\"gid %u\", tl_gid_at(level, tl_layer_named(level, NAMES_LAYER_GROUND), 0, 0));\n"
    "    tl_close(level);\n"
    "}\n";

void put_game(const char *runtime_header) {
    must("rm -rf game && mkdir game && cp -R art map.tmx game");
    put_text("game/game.c", text("#define RUNTIME %s\n%s", runtime_header, game));
}

void save_after(const char *level, const char *name, const char *contents) {
    do
        put_text(name, contents);
    while (system_status(scratch(name)).modified <= system_status(scratch(level)).modified);
}

void assert_builds_what_changed(const char *build, const char *level, const char *level_step) {
    assert_contains(must("%s", build), "gid 1");
    assert_null(strstr(must("%s", build), level_step));

    save_after(level, "game/art/set.tsx", text("%s\n", get_bytes("art/set.tsx", NULL)));
    assert_contains(must("%s", build), level_step);
    assert_null(strstr(must("%s", build), level_step));

    save_after(level, "game/map.tmx", small_map("ground", 3));
    const char *rebuilt = must("%s", build);
    assert_contains(rebuilt, "gid 3");
    assert_null(strstr(rebuilt, "game.c"));

    save_after(level, "game/map.tmx", small_map("renamed", 3));
    const outcome broken = run("%s", build);
    assert_int_not_equal(broken.status, 0);
    assert_contains(text("%s%s", broken.out, broken.err), "NAMES_LAYER_GROUND");
}

void put_git_origin(void) {
    must("unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE; git init -q --bare origin && "
         "commit() { git --git-dir=origin --work-tree=\"$ROOT\" -c user.name=test "
         "-c user.email=test@example.invalid -c commit.gpgsign=false \"$@\"; } && "
         "commit add -A && commit commit -qnm all && commit tag release");
}
