/* The readers, --set and the dump all spell these the same way. */
#include "tiled_names.h"

#include "tiledc/level.h"

const char *const orientation_names[] = {
    [TL_ORTHOGONAL] = "orthogonal", [TL_ISOMETRIC] = "isometric", [TL_STAGGERED] = "staggered",
    [TL_HEXAGONAL] = "hexagonal",   [TL_OBLIQUE] = "oblique",     NULL};

const char *const render_order_names[] = {[TL_RIGHT_DOWN] = "right-down",
                                          [TL_RIGHT_UP] = "right-up",
                                          [TL_LEFT_DOWN] = "left-down",
                                          [TL_LEFT_UP] = "left-up",
                                          NULL};

const char *const blend_names[] = {
    [TL_BLEND_NORMAL] = "normal",         [TL_BLEND_ADD] = "add",
    [TL_BLEND_MULTIPLY] = "multiply",     [TL_BLEND_SCREEN] = "screen",
    [TL_BLEND_OVERLAY] = "overlay",       [TL_BLEND_DARKEN] = "darken",
    [TL_BLEND_LIGHTEN] = "lighten",       [TL_BLEND_COLOR_DODGE] = "color-dodge",
    [TL_BLEND_COLOR_BURN] = "color-burn", [TL_BLEND_HARD_LIGHT] = "hard-light",
    [TL_BLEND_SOFT_LIGHT] = "soft-light", [TL_BLEND_DIFFERENCE] = "difference",
    [TL_BLEND_EXCLUSION] = "exclusion",   NULL};

const char *const alignment_names[] = {[TL_ALIGN_UNSPECIFIED] = "unspecified",
                                       [TL_ALIGN_TOP_LEFT] = "topleft",
                                       [TL_ALIGN_TOP] = "top",
                                       [TL_ALIGN_TOP_RIGHT] = "topright",
                                       [TL_ALIGN_LEFT] = "left",
                                       [TL_ALIGN_CENTER] = "center",
                                       [TL_ALIGN_RIGHT] = "right",
                                       [TL_ALIGN_BOTTOM_LEFT] = "bottomleft",
                                       [TL_ALIGN_BOTTOM] = "bottom",
                                       [TL_ALIGN_BOTTOM_RIGHT] = "bottomright",
                                       NULL};

const char *const draw_order_names[] = {"topdown", "index", NULL};

const char *const render_size_names[] = {"tile", "grid", NULL};

const char *const fill_mode_names[] = {"stretch", "preserve-aspect-fit", NULL};
