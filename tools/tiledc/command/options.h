/* The command line, parsed and checked, and the help that describes it. */
#ifndef TILEDC_OPTIONS_H
#define TILEDC_OPTIONS_H

#include "settings.h"
#include "support/digest.h"

#include <stdio.h>

typedef enum dump_kind {
    DUMP_NONE,
    DUMP_SUMMARY,
    DUMP_JSON,
    DUMP_TERRAIN,
    DUMP_COLLIDERS
} dump_kind;

typedef struct options {
    settings settings;
    const char *output, *depfile, *header, *atlas_folder, *map;
    dump_kind dump;
    uint64_t threads;
    bool check, watch, json_diagnostics;
    bool short_help, full_help, version;
    const char *source_option;   /* the last one given of those that only a compile heeds */
    const char *folder;          /* the current one */
    text_array option_files;     /* each @FILE, as given */
    text_array searched_folders; /* absolute, from expand_folders() */
    text_array passed_over;      /* likewise: the .json and .xml files in them that are not maps */
    digest options_digest;       /* of every option and its value, but not of the inputs */
    bool unreadable;             /* parsing failed at one of those, through no fault of usage */
} options;

/* `words` leaves out the program's name, and ends with NULL. Leaves through fail() on bad usage. */
void parse_options(options *parsed, char *const *words);

/* An absolute path as messages and depfiles spell it: relative to the current folder, unless the
 * user gave the first input as an absolute path. */
const char *shown_path(const options *asked, const char *path);

void print_short_help(FILE *stream);
void print_full_help(FILE *stream);

#endif
