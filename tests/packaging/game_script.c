#include "game_script.h"

#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

void start_scripted_play(play *p, bool with_mod) {
    assert_int_equal(run("cp \"$TILEDC_BUILD\"/samples/game/*.bin .").status, 0);
    const tl_file_desc files[] = {{.path = scratch("game.bin"), .copy = true},
                                  {.path = scratch("cellar.bin"), .copy = true}};
    tl_error error;
    *p = (play){.save_path = scratch("game.save")};
    if (!start_play(p, files, with_mod ? 2 : 1, &error))
        fail_msg("%s", error.message);
}

void run_script(play *p, const char *script) {
    while (*script) {
        const int length = (int)strcspn(script, " ");
        const char *word = text("%.*s", length, script);
        assert_contains(" left right up down rewind wait use save load ", text(" %s ", word));
        const buttons input = {.left = strcmp(word, "left") == 0,
                               .right = strcmp(word, "right") == 0,
                               .up = strcmp(word, "up") == 0,
                               .down = strcmp(word, "down") == 0,
                               .rewind = strcmp(word, "rewind") == 0,
                               .use = strcmp(word, "use") == 0,
                               .save = strcmp(word, "save") == 0,
                               .load = strcmp(word, "load") == 0};
        char *end;
        long steps = strtol(script + length, &end, 10);
        if (end == script + length)
            steps = 1;
        while (steps--)
            step_play(p, input);
        script = end + strspn(end, " ");
    }
}

picture draw_scripted_play(const play *p) {
    enum { WIDTH = 1280, HEIGHT = 720 };
    tl_gl *gl = use_gl(DESKTOP_GL);
    begin_picture(WIDTH, HEIGHT);
    draw_play(p, gl, WIDTH, HEIGHT);
    return end_picture();
}

picture draw_readme_scene(void) {
    play p;
    start_scripted_play(&p, false);
    run_script(&p, "up 12 right 88 down 18 use wait 9");
    p.message_steps = 0;
    const picture scene = draw_scripted_play(&p);
    tl_game_close(p.game);
    return scene;
}
