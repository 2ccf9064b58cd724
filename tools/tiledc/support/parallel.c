/* Helpers are started on demand and then kept. A caller works on its own tasks, and waits only for
 * those that a helper has begun: on a busy build machine, waiting for a thread to be scheduled at
 * all takes longer than compiling a small map. */
#include "support/parallel.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/system.h"

#include <pthread.h>

/* The readers recurse, and some systems give threads little stack. */
enum { STACK_BYTES = 8 << 20 };

typedef struct job {
    struct job *older; /* among those with tasks left to begin */
    uint64_t number;
    const char *label;
    task_fn *task;
    void *context;
    diagnostic_array *diagnostics; /* by each task */
    size_t count, begun, done;
    bool failed;
} job;

typedef struct step {
    job *job;
    size_t index;
} step;

/* The lock guards all of this and the jobs. Only a task runs without it. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    job *newest;
    uint64_t job_count;
    unsigned threads, helpers, busy_helpers;
    progress_fn *show_progress;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

void set_thread_count(unsigned count) {
    pthread_mutex_lock(&pool.lock);
    pool.threads = count;
    pthread_mutex_unlock(&pool.lock);
}

void set_progress(progress_fn *progress) {
    pthread_mutex_lock(&pool.lock);
    pool.show_progress = progress;
    pthread_mutex_unlock(&pool.lock);
}

static void run_step(void *argument) {
    const step *self = argument;
    self->job->task(self->job->context, self->index);
}

static void take_step(job *work) {
    step self = {work, work->begun++};
    if (work->begun == work->count) {
        job **link = &pool.newest;
        while (*link != work)
            link = &(*link)->older;
        *link = work->older;
    }
    pthread_mutex_unlock(&pool.lock);
    const bool finished = attempt(run_step, &self, &work->diagnostics[self.index]);
    pthread_mutex_lock(&pool.lock);
    work->failed |= !finished;
    work->done++;
    if (work->label && pool.show_progress)
        pool.show_progress(work->label, work->done, work->count);
    if (work->done == work->count && work->count > 1)
        pthread_cond_broadcast(&pool.changed);
}

static void *help(void *unused) {
    (void)unused;
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (!pool.newest || pool.busy_helpers + 1 >= pool.threads)
            pthread_cond_wait(&pool.changed, &pool.lock);
        pool.busy_helpers++;
        take_step(pool.newest);
        pool.busy_helpers--;
    }
    return NULL;
}

static bool start_helper(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                         pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED) == 0 &&
                         pthread_create(&thread, &attributes, help, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void call_helpers(size_t wanted) {
    if (!pool.threads)
        pool.threads = system_core_count();
    pthread_cond_broadcast(&pool.changed);
    while (pool.helpers + 1 < pool.threads && pool.helpers - pool.busy_helpers < wanted &&
           start_helper())
        pool.helpers++;
}

static void finish_job(job *work) {
    pthread_mutex_lock(&pool.lock);
    work->number = pool.job_count++;
    work->older = pool.newest;
    pool.newest = work;
    if (work->count > 1)
        call_helpers(work->count - 1);
    while (work->done < work->count) {
        if (work->begun < work->count)
            take_step(work);
        else if (pool.newest && pool.newest->number > work->number) /* older ones would nest deep */
            take_step(pool.newest);
        else
            pthread_cond_wait(&pool.changed, &pool.lock);
    }
    pthread_mutex_unlock(&pool.lock);
}

void parallel_for(const char *label, size_t count, task_fn *task, void *context) {
    if (count == 0)
        return;
    job work = {.label = label, .task = task, .context = context, .count = count};
    work.diagnostics = allocate(count, sizeof *work.diagnostics);
    finish_job(&work);
    for (size_t i = 0; i < count; i++)
        repeat_diagnostics(&work.diagnostics[i]);
    discard(work.diagnostics, count * sizeof *work.diagnostics);
    if (work.failed)
        abandon();
}
