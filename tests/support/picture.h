/* Draws levels with no display, through SDL2's `offscreen` driver, and compares the pictures. */
#ifndef TESTS_PICTURE_H
#define TESTS_PICTURE_H

#include "tiledc/gl.h"

typedef enum gl_api { DESKTOP_GL, EMBEDDED_GL } gl_api; /* 3.3 core and ES 3.0 */

/* Premultiplied RGBA, top row first. It lasts until the program ends, or free_picture(). */
typedef struct picture {
    int width, height;
    tl_color *pixels;
} picture;

/* Makes a context of that kind current, and gives its backend. Both are kept for later calls. */
tl_gl *use_gl(gl_api api);

/* Runs an array of cmocka tests in each kind of context. Their state is its backend. */
#define run_gl_tests(tests)                                                                        \
    (cmocka_run_group_tests_name("OpenGL 3.3 core", tests, set_up_desktop_gl, NULL) +              \
     cmocka_run_group_tests_name("OpenGL ES 3.0", tests, set_up_embedded_gl, NULL))
int set_up_desktop_gl(void **state);
int set_up_embedded_gl(void **state);
gl_api current_api(void);

/* A backend of the current context that never flattens layers. Also kept. */
tl_gl *quads_backend(void);

/* Replaces the current context with a new one, as if it had been lost. Its backends are restored.
 */
void lose_gl(void);

/* Finds the current context's functions. */
void *load_gl(const char *name);

/* Binds a new transparent RGBA8 framebuffer in place of the last. */
void begin_picture(int width, int height);

/* The same in any internal format, with `samples` of 0 for none. */
void begin_picture_as(int width, int height, unsigned format, int samples);

/* Reads that framebuffer. The test fails if GL has reported an error. */
picture end_picture(void);

/* All of the above for one view: by the given backend, or by that of use_gl(api). */
picture render_with(tl_gl *gl, const tl_level *level, const tl_view *view);
picture render(gl_api api, const tl_level *level, const tl_view *view);

/* The view whose top left is at a world point. */
tl_view view_from(double left, double top, int width, int height, double zoom);

void free_picture(picture *image);
tl_color pixel_at(const picture *image, int x, int y);

/* The largest difference in any channel. */
int color_distance(tl_color a, tl_color b);

/* How many pixels differ by more than `slack`. The sizes must be equal. */
int count_differences(const picture *a, const picture *b, int slack);

#endif
