/* Telling whether a file has changed from its status, without reading it. */
#ifndef TILEDC_VERSIONS_H
#define TILEDC_VERSIONS_H

#include "support/digest.h"
#include "support/system.h"

/* Stands for a file's identity, size and dates. */
digest digest_of_status(file_status status);

/* Files are dated by a coarse clock. So a file that was changed a moment before `time`, a
 * system_clock() time, could change again and keep its status. Git calls that "racily clean". */
bool may_change_unseen(file_status status, int64_t time);

#endif
