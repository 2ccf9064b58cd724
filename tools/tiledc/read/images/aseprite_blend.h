/* Aseprite's blend modes. */
#ifndef TILEDC_ASEPRITE_BLEND_H
#define TILEDC_ASEPRITE_BLEND_H

#include "tiledc/level.h"

/* In the order in which a file numbers them. */
typedef enum ase_blend {
    ASE_NORMAL,
    ASE_MULTIPLY,
    ASE_SCREEN,
    ASE_OVERLAY,
    ASE_DARKEN,
    ASE_LIGHTEN,
    ASE_COLOR_DODGE,
    ASE_COLOR_BURN,
    ASE_HARD_LIGHT,
    ASE_SOFT_LIGHT,
    ASE_DIFFERENCE,
    ASE_EXCLUSION,
    ASE_HUE,
    ASE_SATURATION,
    ASE_COLOR,
    ASE_LUMINOSITY,
    ASE_ADDITION,
    ASE_SUBTRACT,
    ASE_DIVIDE,
    ASE_BLEND_COUNT
} ase_blend;

uint8_t multiply_alphas(uint8_t a, uint8_t b); /* a * b / 255, rounded */

bool is_separable(ase_blend mode); /* it treats red, green and blue each by itself */

/* Lays `count` pixels of `source` over those of `backdrop`. Both have straight alpha. */
void blend_pixels(tl_color *backdrop, const tl_color *source, size_t count, ase_blend mode,
                  uint8_t opacity);

#endif
