/* tiledview: shows a level in a window, or writes a picture of it. */
#include "compiler.h"
#include "options.h"
#include "picture.h"
#include "window.h"

#include <stdlib.h>

static tl_file *map_file(const char *path, tl_error *error) {
    return tl_file_open(&(tl_file_desc){.path = path}, error);
}

/* Takes over `file`. */
static int save_picture(tl_file *file, const options *chosen, tl_error *error) {
    scene shown;
    bool saved = open_scene(&shown, file, chosen->map, 0, error) ? write_picture(&shown, chosen)
                                                                 : complain("%s", error->message);
    close_scene(&shown, NULL);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int save_picture_of_source(const options *chosen) {
    compiler tiledc = {0};
    tl_error error;
    int status = start_compiler(&tiledc, chosen, false) ? await_compiler(&tiledc) : EXIT_FAILURE;
    tl_file *file = status == EXIT_SUCCESS ? map_file(tiledc.output.letters, &error) : NULL;
    stop_compiler(&tiledc);
    return status == EXIT_SUCCESS ? save_picture(file, chosen, &error) : status;
}

int main(int argc, char **argv) {
    options chosen = parse_options(argc, argv);
    tl_error error;
    tl_file *file = map_file(chosen.input, &error);
    if (!file && error.status == TL_ERROR_FOREIGN)
        return chosen.png ? save_picture_of_source(&chosen) : run_window(&chosen, true);
    if (!file || chosen.compiler_arguments[0]) {
        complain("%s", file ? "the file is compiled already, so tiledc's options do not apply"
                            : error.message);
        tl_file_close(file);
        return file ? EXIT_USAGE : EXIT_FAILURE;
    }
    if (chosen.png)
        return save_picture(file, &chosen, &error);
    tl_file_close(file);
    return run_window(&chosen, false);
}
