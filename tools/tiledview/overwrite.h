/* Keeps --png from destroying what a level is made of. */
#ifndef TILEDVIEW_OVERWRITE_H
#define TILEDVIEW_OVERWRITE_H

#include "options.h"

/* A picture may replace only a PNG, and none that any map of `file` uses. Says why not. */
bool may_write_picture(const tl_file *file, const options *chosen);

#endif
