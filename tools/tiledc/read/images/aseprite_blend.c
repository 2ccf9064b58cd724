/* Blends as in the W3C's "Compositing and Blending Level 1": the mode mixes the source's colour
 * with the backdrop's, and the mixture is then composited by Porter and Duff's "source over".
 * Aseprite adds three modes, and has its own weight for the mixture on a translucent backdrop. */
#include "read/images/aseprite_blend.h"

#include <math.h>

enum { CHANNELS = 3, OPAQUE = 255 };

/* Red, green and blue, from 0 to 1. */
typedef struct rgb {
    double channel[CHANNELS];
} rgb;

uint8_t multiply_alphas(uint8_t a, uint8_t b) {
    return (uint8_t)((a * b + OPAQUE / 2) / OPAQUE);
}

bool is_separable(ase_blend mode) {
    return mode != ASE_HUE && mode != ASE_SATURATION && mode != ASE_COLOR && mode != ASE_LUMINOSITY;
}

/* ---- Separable modes ---- */

static double screen(double below, double above) {
    return below + above - below * above;
}

static double hard_light(double below, double above) {
    return above <= 0.5 ? below * 2 * above : screen(below, 2 * above - 1);
}

static double soft_light(double below, double above) {
    if (above <= 0.5)
        return below - (1 - 2 * above) * below * (1 - below);
    const double lifted = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : sqrt(below);
    return below + (2 * above - 1) * (lifted - below);
}

/* At most 1, and 0 / 0 is 0. */
static double capped_ratio(double dividend, double divisor) {
    if (dividend <= 0)
        return 0;
    return dividend < divisor ? dividend / divisor : 1;
}

static double mix_channel(ase_blend mode, double below, double above) {
    switch (mode) {
    case ASE_MULTIPLY:
        return below * above;
    case ASE_SCREEN:
        return screen(below, above);
    case ASE_OVERLAY:
        return hard_light(/*below=*/above, /*above=*/below);
    case ASE_DARKEN:
        return fmin(below, above);
    case ASE_LIGHTEN:
        return fmax(below, above);
    case ASE_COLOR_DODGE:
        return capped_ratio(below, 1 - above);
    case ASE_COLOR_BURN:
        return 1 - capped_ratio(1 - below, above);
    case ASE_HARD_LIGHT:
        return hard_light(below, above);
    case ASE_SOFT_LIGHT:
        return soft_light(below, above);
    case ASE_DIFFERENCE:
        return fabs(below - above);
    case ASE_EXCLUSION:
        return below + above - 2 * below * above;
    case ASE_ADDITION:
        return fmin(below + above, 1);
    case ASE_SUBTRACT:
        return fmax(below - above, 0);
    case ASE_DIVIDE:
        return capped_ratio(below, above);
    default:
        return above;
    }
}

/* ---- Modes that take hue, saturation and luminosity each from one of the two colours ---- */

static double lowest(rgb color) {
    return fmin(color.channel[0], fmin(color.channel[1], color.channel[2]));
}

static double saturation_of(rgb color) {
    return fmax(color.channel[0], fmax(color.channel[1], color.channel[2])) - lowest(color);
}

static double luminosity_of(rgb color) {
    return 0.3 * color.channel[0] + 0.59 * color.channel[1] + 0.11 * color.channel[2];
}

static rgb with_saturation(rgb color, double saturation) {
    const double low = lowest(color), range = saturation_of(color);
    for (int i = 0; i < CHANNELS; i++)
        color.channel[i] = range > 0 ? (color.channel[i] - low) * saturation / range : 0;
    return color;
}

/* Keeps each channel's distance from the luminosity, unless one would leave the range from 0 to 1.
 * Then all the distances shrink alike. */
static rgb with_luminosity(rgb color, double luminosity) {
    const double old = luminosity_of(color);
    double scale = 1;
    for (int i = 0; i < CHANNELS; i++) {
        const double distance = color.channel[i] - old;
        const double room = distance < 0 ? luminosity : 1 - luminosity;
        if (distance != 0 && fabs(distance) * scale > room)
            scale = room / fabs(distance);
    }
    for (int i = 0; i < CHANNELS; i++)
        color.channel[i] = luminosity + (color.channel[i] - old) * scale;
    return color;
}

static rgb mix_colors(ase_blend mode, rgb below, rgb above) {
    switch (mode) {
    case ASE_HUE:
        return with_luminosity(with_saturation(above, saturation_of(below)), luminosity_of(below));
    case ASE_SATURATION:
        return with_luminosity(with_saturation(below, saturation_of(above)), luminosity_of(below));
    case ASE_COLOR:
        return with_luminosity(above, luminosity_of(below));
    case ASE_LUMINOSITY:
        return with_luminosity(below, luminosity_of(above));
    default:
        for (int i = 0; i < CHANNELS; i++)
            above.channel[i] = mix_channel(mode, below.channel[i], above.channel[i]);
        return above;
    }
}

/* ---- Compositing ---- */

static rgb rgb_of(tl_color color) {
    return (rgb){{color.r / 255.0, color.g / 255.0, color.b / 255.0}};
}

/* The source's colour under a mode. The mixture counts in full on an opaque backdrop and not at all
 * on a clear one. Between those, Aseprite's exports give it the weight below. */
static tl_color apply_mode(ase_blend mode, tl_color backdrop, tl_color source) {
    const rgb plain = rgb_of(source), mixed = mix_colors(mode, rgb_of(backdrop), plain);
    const double cover = backdrop.a / 255.0, weight = screen(cover, cover * source.a / 255.0);
    uint8_t bytes[CHANNELS];
    for (int i = 0; i < CHANNELS; i++) {
        const double value = plain.channel[i] + (mixed.channel[i] - plain.channel[i]) * weight;
        bytes[i] = (uint8_t)(fmin(fmax(value, 0), 1) * 255 + 0.5);
    }
    return (tl_color){bytes[0], bytes[1], bytes[2], source.a};
}

/* Rounds toward `from`, so that normal layers give the very bytes that Aseprite exports. */
static uint8_t move_toward(uint8_t from, uint8_t to, int part, int whole) {
    return (uint8_t)(from + (to - from) * part / whole);
}

static tl_color source_over(tl_color backdrop, tl_color source) {
    const int alpha = backdrop.a + source.a - multiply_alphas(backdrop.a, source.a);
    return (tl_color){move_toward(backdrop.r, source.r, source.a, alpha),
                      move_toward(backdrop.g, source.g, source.a, alpha),
                      move_toward(backdrop.b, source.b, source.a, alpha), (uint8_t)alpha};
}

void blend_pixels(tl_color *backdrop, const tl_color *source, size_t count, ase_blend mode,
                  uint8_t opacity) {
    for (size_t i = 0; i < count; i++) {
        tl_color color = source[i];
        color.a = multiply_alphas(color.a, opacity);
        if (color.a == 0)
            continue;
        if (mode != ASE_NORMAL)
            color = apply_mode(mode, backdrop[i], color);
        backdrop[i] = color.a == OPAQUE ? color : source_over(backdrop[i], color);
    }
}
