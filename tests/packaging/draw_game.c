/* Draws the README's picture of the sample game: draw_game OUTPUT.png */
#include "game_script.h"

#include <stb_image_write.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    const picture scene = draw_readme_scene();
    return stbi_write_png(argv[1], scene.width, scene.height, 4, scene.pixels, 0) ? 0 : 1;
}
