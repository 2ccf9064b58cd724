/* The window: its events, and following the file. */
#ifndef TILEDVIEW_WINDOW_H
#define TILEDVIEW_WINDOW_H

#include "options.h"

/* Runs until the user closes it. Gives the exit status. */
int run_window(const options *chosen, bool is_source);

#endif
