/* A fork-join thread pool. Each parallel_for() is a job of numbered tasks. Jobs with tasks left to
 * begin form a stack, and idle workers take from the newest, so nested loops finish first.
 *
 * Workers are started on demand and then kept. A caller runs its own tasks too, and waits only for
 * those that a worker has begun: on a busy build machine, waiting for a thread to be scheduled at
 * all takes longer than compiling a small map. */
#include "support/parallel.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/system.h"

#include <assert.h>

/* The readers recurse, and some systems give threads little stack. */
enum { STACK_BYTES = 8 << 20 };

/* done <= begun <= count, and the job is on the stack exactly while begun < count. */
typedef struct job {
    struct job *older; /* the next on the stack */
    uint64_t number;
    const char *label;
    task_fn *task;
    void *context;
    diagnostic_array *diagnostics; /* by each task */
    size_t count, begun, done;
    bool failed;
} job;

typedef struct task_call {
    job *job;
    size_t index;
} task_call;

/* The lock guards all of this and the jobs. Only a task runs without it. */
static struct {
    system_mutex lock;
    system_condition changed;
    job *newest;
    uint64_t job_count;
    unsigned threads, workers, busy_workers;
    progress_fn *show_progress;
} pool = {.lock = SYSTEM_MUTEX_INIT, .changed = SYSTEM_CONDITION_INIT};

void set_thread_count(unsigned count) {
    system_lock(&pool.lock);
    pool.threads = count;
    system_unlock(&pool.lock);
}

void set_progress(progress_fn *progress) {
    system_lock(&pool.lock);
    pool.show_progress = progress;
    system_unlock(&pool.lock);
}

static void call_task(void *argument) {
    const task_call *self = argument;
    self->job->task(self->job->context, self->index);
}

/* Called with the lock held, which it releases while the task runs. */
static void run_next_task(job *work) {
    assert(work->done <= work->begun && work->begun < work->count);
    task_call self = {work, work->begun++};
    if (work->begun == work->count) {
        job **link = &pool.newest;
        while (*link != work)
            link = &(*link)->older;
        *link = work->older;
    }
    system_unlock(&pool.lock);
    const bool finished = attempt(call_task, &self, &work->diagnostics[self.index]);
    system_lock(&pool.lock);
    work->failed |= !finished;
    work->done++;
    if (work->label && pool.show_progress)
        pool.show_progress(work->label, work->done, work->count);
    if (work->done == work->count && work->count > 1)
        system_wake_all(&pool.changed);
}

static void serve_jobs(void) {
    system_lock(&pool.lock);
    for (;;) {
        while (!pool.newest || pool.busy_workers + 1 >= pool.threads)
            system_wait(&pool.changed, &pool.lock);
        pool.busy_workers++;
        run_next_task(pool.newest);
        pool.busy_workers--;
    }
}

static void wake_workers(size_t wanted) {
    static const thread_plan worker = {serve_jobs, STACK_BYTES};
    if (!pool.threads)
        pool.threads = system_core_count();
    system_wake_all(&pool.changed);
    while (pool.workers + 1 < pool.threads && pool.workers - pool.busy_workers < wanted &&
           system_start_thread(&worker))
        pool.workers++;
}

/* While it waits, the caller helps with newer jobs only. Taking on an older one, whose tasks start
 * jobs like this, could nest calls without limit. */
static void finish_job(job *work) {
    system_lock(&pool.lock);
    work->number = pool.job_count++;
    work->older = pool.newest;
    pool.newest = work;
    if (work->count > 1)
        wake_workers(work->count - 1);
    while (work->done < work->count) {
        if (work->begun < work->count)
            run_next_task(work);
        else if (pool.newest && pool.newest->number > work->number)
            run_next_task(pool.newest);
        else
            system_wait(&pool.changed, &pool.lock);
    }
    system_unlock(&pool.lock);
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
