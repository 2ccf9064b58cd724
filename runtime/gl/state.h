/* The game's GL state, which a call borrows and gives back. state.c explains how. */
#ifndef TL_GL_STATE_H
#define TL_GL_STATE_H

#include "../tiledc/gl.h"

enum {
    TL_I_GL_SWITCHES = 22,       /* rows of gl_switches in state.c */
    TL_I_GL_UNPACK_SETTINGS = 7, /* rows of gl_unpack_settings */
    TL_I_GL_UNITS = 2            /* texture units that the backend may use */
};

/* All that every draw sets. The numbers are as glGetIntegerv() gives them. */
typedef struct tl_i_gl_pipeline {
    bool switches[TL_I_GL_SWITCHES];
    bool blend; /* not among the switches, because it changes from batch to batch */
    int program, vertex_array, array_buffer;
    int source_rgb, destination_rgb, source_alpha, destination_alpha;
    int equation_rgb, equation_alpha;
    int viewport[4], color_mask[4];
    int polygon_mode[2]; /* front and back */
} tl_i_gl_pipeline;

typedef struct tl_i_gl_unit {
    bool borrowed;
    int texture_2d, sampler;
} tl_i_gl_unit;

/* What the call in progress has borrowed, with the values to leave behind. Between calls it is
 * all zero. */
typedef struct tl_i_gl_state {
    bool pipeline_borrowed, units_borrowed, unpacking_borrowed;
    tl_i_gl_pipeline pipeline;
    int active_texture;
    tl_i_gl_unit units[TL_I_GL_UNITS];
    int unpack_buffer, unpack_settings[TL_I_GL_UNPACK_SETTINGS];
} tl_i_gl_state;

/* Sets the pipeline for drawing a view. The program, the vertex array, the array buffer and
 * blending are then the caller's to set. Call it at most once before tl_i_gl_give_back(). */
void tl_i_gl_borrow_pipeline(tl_gl *gl, const tl_view *view);

/* Makes a texture unit the active one and unbinds its sampler. The caller may then bind a 2D
 * texture. */
void tl_i_gl_borrow_unit(tl_gl *gl, unsigned unit);

/* Makes uploads read tightly packed rows from the CPU's memory. */
void tl_i_gl_borrow_unpacking(tl_gl *gl);

void tl_i_gl_give_back(tl_gl *gl);

#endif
