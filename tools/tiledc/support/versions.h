/* Telling whether a file has changed from its status, without reading it. */
#ifndef TILEDC_VERSIONS_H
#define TILEDC_VERSIONS_H

#include "support/digest.h"
#include "support/system.h"

/* A file that a run read or missed, and its status just before. A game has thousands, and asking
 * the system about each again would be much of a rebuild. */
typedef struct input_file {
    const char *path; /* absolute */
    file_status status;
} input_file;

typedef ARRAY(input_file) input_file_array;

/* Stands for a file's identity, size and dates. */
digest digest_of_status(file_status status);

/* Files are dated by a coarse clock. So a file that was changed a moment before `time`, a
 * system_clock() time, could change again and keep its status. Git calls that "racily clean". */
bool may_change_unseen(file_status status, int64_t time);

#endif
