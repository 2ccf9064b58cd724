#include "support/parallel.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/system.h"

#include <pthread.h>
#include <stdatomic.h>

/* The readers recurse, and some systems give threads little stack. */
enum { STACK_BYTES = 8 << 20, MAX_HELPERS = 255 };

typedef struct job {
    const char *label;
    size_t count;
    task_fn *task;
    void *context;
    diagnostic_array *said; /* by each task */
    atomic_size_t next;
    atomic_bool failed;
    size_t done; /* under progress_lock */
} job;

typedef struct step {
    job *job;
    size_t index;
} step;

static unsigned wanted_threads;
static atomic_int busy_helpers;
static progress_fn *show_progress;
static pthread_mutex_t progress_lock = PTHREAD_MUTEX_INITIALIZER;

void set_thread_count(unsigned count) {
    wanted_threads = count;
}

void set_progress(progress_fn *progress) {
    show_progress = progress;
}

static void run_step(void *argument) {
    const step *self = argument;
    self->job->task(self->job->context, self->index);
}

static bool take_step(job *work) {
    step self = {work, atomic_fetch_add(&work->next, 1)};
    if (self.index >= work->count)
        return false;
    if (!attempt(run_step, &self, &work->said[self.index]))
        work->failed = true;
    if (work->label && show_progress) {
        pthread_mutex_lock(&progress_lock);
        show_progress(work->label, ++work->done, work->count);
        pthread_mutex_unlock(&progress_lock);
    }
    return true;
}

static void *help(void *work) {
    while (take_step(work))
        continue;
    busy_helpers--;
    return NULL;
}

static bool start_helper(job *work, int threads, pthread_t *thread) {
    bool started = false;
    pthread_attr_t attributes;
    if (++busy_helpers < threads && pthread_attr_init(&attributes) == 0) {
        started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                  pthread_create(thread, &attributes, help, work) == 0;
        pthread_attr_destroy(&attributes);
    }
    if (!started)
        busy_helpers--;
    return started;
}

static unsigned core_count;

static void count_cores(void) {
    core_count = system_core_count();
}

void parallel_for(const char *label, size_t count, task_fn *task, void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, count_cores);
    const int threads = (int)(wanted_threads ? wanted_threads : core_count);
    job work = {.label = label, .count = count, .task = task, .context = context};
    work.said = allocate(count, sizeof *work.said);

    pthread_t helpers[MAX_HELPERS];
    size_t started = 0;
    do {
        while (started < MAX_HELPERS && work.next + started + 1 < count &&
               start_helper(&work, threads, &helpers[started]))
            started++;
    } while (take_step(&work));

    busy_helpers--; /* while this thread waits, a task may have its core */
    for (size_t i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
    busy_helpers++;

    for (size_t i = 0; i < count; i++)
        repeat_diagnostics(&work.said[i]);
    discard(work.said, count * sizeof *work.said);
    if (work.failed)
        abandon();
}
