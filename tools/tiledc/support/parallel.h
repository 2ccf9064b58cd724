/* Work on all cores. */
#ifndef TILEDC_PARALLEL_H
#define TILEDC_PARALLEL_H

#include <stddef.h>

typedef void task_fn(void *context, size_t index);

/* Calls `task` for each index below `count`, in any order. Their diagnostics come out in index
 * order. If any of them fails, this abandons once the rest are done. A call inside a task takes
 * whichever threads are idle. `label` names the work for progress, or is NULL. */
void parallel_for(const char *label, size_t count, task_fn *task, void *context);

void set_thread_count(unsigned count); /* 0 means one a core */
unsigned thread_count(void);

/* Called from any thread, one at a time, as labelled work goes on. */
typedef void progress_fn(const char *label, size_t done, size_t count);
void set_progress(progress_fn *progress);
void report_progress(const char *label, size_t done, size_t count); /* for other loops */

#endif
