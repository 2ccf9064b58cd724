/* tiledview: shows a level in a window, or writes a picture of it. */
#include "message.h"
#include "options.h"
#include "picture.h"
#include "scene.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    options chosen = parse_options(argc, argv);
    scene shown;
    tl_error error;
    if (!open_scene(&shown, chosen.input, chosen.map, &error)) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    bool done = chosen.png ? write_picture(&shown, &chosen) : complain("give --png OUT");
    close_scene(&shown, NULL);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
