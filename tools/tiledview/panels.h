/* The list of layers and settings on the left, and the text on the right and below. */
#ifndef TILEDVIEW_PANELS_H
#define TILEDVIEW_PANELS_H

#include "viewer.h"

void draw_panels(viewer *self);

double list_width(const viewer *self); /* 0 while it is hidden */
bool is_over_list(const viewer *self);
void scroll_list(viewer *self, int rows);
void click_list(viewer *self);

/* Describes what is under the pointer. */
void describe_hovered(viewer *self, text *out);

/* The setting that a key toggles, or SETTING_COUNT. */
setting setting_for_key(SDL_Keycode key);

#endif
