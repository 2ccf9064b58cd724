/* The sections of a level file while they are being filled. */
#ifndef TILEDC_OUTPUT_H
#define TILEDC_OUTPUT_H

#include "stages.h"
#include "support/table.h"

#include "shared.h"

struct output {
    const document *doc;
    buffer sections[TL_I_SECTION_COUNT];
    table shared[TL_I_SECTION_COUNT]; /* from the hash of a run of records to its first record */
    table written; /* from the address and length of an array in the document to its first record */
    table long_texts;    /* from the address of a text to its string */
    table tileset_lists; /* from a span of tileset refs to the number of the first map with it */
    table paths;         /* from an absolute path to the string of its relative one */
    ARRAY(struct layer_cells) cells; /* from write_cells() */
    uint32_t first_slice;            /* where the textures' slices begin in LIST */
};

extern const uint16_t section_strides[TL_I_SECTION_COUNT]; /* the size of each one's record */

_Noreturn void fail_for_size(void);

/* Appends records. output_share() gives the span of an equal run instead, if it has seen one. */
tl_span output_add(output *out, tl_i_section_id id, const void *records, size_t count);
tl_span output_share(output *out, tl_i_section_id id, const void *records, size_t count);
#define OUTPUT_ADD(out, name, records, count) output_add(out, tl_i_section_##name, records, count)
#define OUTPUT_SHARE(out, name, records, count)                                                    \
    output_share(out, tl_i_section_##name, records, count)

/* A record that was written. The pointer lasts until its section grows. */
#define OUTPUT_AT(out, name, index)                                                                \
    ((tl_i_record_##name *)(void *)(out)->sections[tl_i_section_##name].items + (index))
#define OUTPUT_COUNT(out, name)                                                                    \
    ((uint32_t)((out)->sections[tl_i_section_##name].count / sizeof(tl_i_record_##name)))

uint32_t output_string(output *out, const char *text);
uint32_t output_path(output *out, const char *path);  /* made relative to the root */
uint32_t output_art(const output *out, uint32_t art); /* for each word from bake_textures() */
float output_real(double value, place where);

/* A reference to a file, with no absolute path of this machine left in it. */
typedef struct stored_reference {
    uint32_t path;        /* a string */
    const char *authored; /* not stored yet, since --strip-origins leaves it out */
} stored_reference;

stored_reference output_reference(output *out, file_ref file, bool was_read);

tl_span write_properties(output *out, const properties *set);
uint32_t write_image(output *out, const image *picture);
uint32_t write_tileset(output *out, const tileset *set);
void write_map(output *out, const map *from);
void complete_map(output *out, uint32_t index, const uint32_t *tileset_indices);
void write_sheets(output *out, const uint32_t *tileset_indices);
void write_base(output *out);
void write_file_tilesets(output *out, const uint32_t *tileset_indices);
void write_templates(output *out);
void write_map_names(output *out);
void write_worlds(output *out);
tl_span write_objects(output *out, const layer *holder, tl_layer number);
void link_cells(output *out); /* into the layers' records */
tl_layer_record write_layer_basics(output *out, const layer *from);

/* Gives the value for tl_wang_set_record.rules. Equal sets get equal values. */
uint32_t write_wang_rules(output *out, const wang_set *set);

#endif
