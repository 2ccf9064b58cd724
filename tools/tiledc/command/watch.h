/* --watch: the wait between one compile and the next. */
#ifndef TILEDC_WATCH_H
#define TILEDC_WATCH_H

#include "document.h"

typedef struct watcher watcher; /* outlasts release_memory() */

/* Begins to watch what a run read. It takes over from `earlier`, which may be NULL. A change after
 * `since`, the system_clock() time at which the run began, counts even if it is over. */
watcher *watch_files(watcher *earlier, const input_file_array *files,
                     const project_folder_array *folders, int64_t since);

/* Returns once one of the files has changed, appeared or gone, or one of the folders has gained a
 * project or a place for one, and the save seems to be over. */
void wait_for_change(watcher *self);

void stop_watching(watcher *self);

#endif
