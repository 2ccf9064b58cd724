/* How Tiled spells the values of its enums. Each list is indexed by the runtime's enum, and ends
 * with NULL, as find_name() wants. */
#ifndef TILEDC_TILED_NAMES_H
#define TILEDC_TILED_NAMES_H

extern const char *const orientation_names[];  /* tl_orientation */
extern const char *const render_order_names[]; /* tl_render_order */
extern const char *const blend_names[];        /* tl_blend */
extern const char *const alignment_names[];    /* tl_alignment */

/* These stand for flags: the second name means that the flag is set. */
extern const char *const draw_order_names[];  /* TL_LAYER_INDEX_ORDER */
extern const char *const render_size_names[]; /* TL_TILESET_GRID_SIZED */
extern const char *const fill_mode_names[];   /* TL_TILESET_KEEP_ASPECT */

#endif
