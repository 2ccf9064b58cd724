/* tiledview shows a level in a window (window.c), or writes a picture of it (picture.c). An input
 * that is not a compiled level goes through tiledc first (compiler.c). */
#include "compiler.h"
#include "options.h"
#include "picture.h"
#include "support/memory.h"
#include "window.h"

#include <stdlib.h>

/* Takes over `file`, which is NULL if `error` says why it did not open. */
static int save_picture(tl_file *file, const options *chosen, tl_error *error) {
    scene shown;
    bool saved = open_scene(&shown, file, chosen->map, 0, error) ? write_picture(&shown, chosen)
                                                                 : complain("%s", error->message);
    close_scene(&shown, NULL);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* The level is copied, since Windows cannot remove a file that is mapped. */
static int save_picture_of_source(const options *chosen) {
    compiler tiledc = {0};
    tl_error error;
    int status = start_compiler(&tiledc, chosen, false) ? await_compiler(&tiledc) : EXIT_FAILURE;
    const tl_file_desc output = {.path = tiledc.output, .copy = true};
    tl_file *file = status == EXIT_SUCCESS ? open_level_file(&output, chosen->base, &error) : NULL;
    stop_compiler(&tiledc);
    return status == EXIT_SUCCESS ? save_picture(file, chosen, &error) : status;
}

static int show(const options *chosen) {
    tl_error error;
    tl_file *file = open_level_file(&(tl_file_desc){.path = chosen->input}, chosen->base, &error);
    if (!file && error.status == TL_ERROR_FOREIGN)
        return chosen->png ? save_picture_of_source(chosen) : run_window(chosen, true);
    if (!file) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    if (chosen->compiler_arguments.count) {
        complain("the file is compiled already, so tiledc's options do not apply");
        tl_file_close(file);
        return EXIT_USAGE;
    }
    if (chosen->png)
        return save_picture(file, chosen, &error);
    tl_file_close(file);
    return run_window(chosen, false);
}

int main(int argc, char **argv) {
    (void)argc;
    const options chosen = parse_options(system_start(argv));
    const int status = show(&chosen);
    release_memory();
    return status;
}
