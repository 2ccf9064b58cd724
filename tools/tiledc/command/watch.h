/* --watch: the wait between one compile and the next. */
#ifndef TILEDC_WATCH_H
#define TILEDC_WATCH_H

#include "document.h"

/* Returns once one of the files has changed, appeared or gone, or one of the folders has gained a
 * project, and all have then been still for a moment. A change after `since`, a system_clock()
 * time, counts even if it is over. */
void wait_for_change(const text_array *files, const project_folder_array *folders, int64_t since);

#endif
