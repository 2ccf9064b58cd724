/* --png: draws the scene into a file, with no window. */
#ifndef TILEDVIEW_PICTURE_H
#define TILEDVIEW_PICTURE_H

#include "options.h"
#include "scene.h"

bool write_picture(scene *shown, const options *chosen);

#endif
