/* A fork-join thread pool. Each parallel_for() is a job of numbered tasks. Jobs with tasks left to
 * begin form a stack, and idle workers take from the newest, so nested loops finish first.
 *
 * Workers are started on demand and then kept. A caller runs its own tasks too, and waits only for
 * those that a worker has begun: on a busy build machine, waiting for a thread to be scheduled at
 * all takes longer than compiling a small map. */
#include "support/parallel.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/pools.h"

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
    pool *memory;                  /* the caller's current pool, which its tasks take from too */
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
    unsigned limit, workers, busy_workers;
    progress_fn *show_progress;
} threads = {.lock = SYSTEM_MUTEX_INIT, .changed = SYSTEM_CONDITION_INIT};

void set_thread_count(unsigned count) {
    system_lock(&threads.lock);
    threads.limit = count;
    system_unlock(&threads.lock);
}

/* Called with the lock held. */
static unsigned settled_limit(void) {
    if (!threads.limit)
        threads.limit = system_core_count();
    return threads.limit;
}

unsigned thread_count(void) {
    system_lock(&threads.lock);
    const unsigned count = settled_limit();
    system_unlock(&threads.lock);
    return count;
}

void set_progress(progress_fn *progress) {
    system_lock(&threads.lock);
    threads.show_progress = progress;
    system_unlock(&threads.lock);
}

void report_progress(const char *label, size_t done, size_t count) {
    system_lock(&threads.lock);
    if (threads.show_progress)
        threads.show_progress(label, done, count);
    system_unlock(&threads.lock);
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
        job **link = &threads.newest;
        while (*link != work)
            link = &(*link)->older;
        *link = work->older;
    }
    system_unlock(&threads.lock);
    pool *own_memory = use_pool(work->memory);
    const bool finished = attempt(call_task, &self, &work->diagnostics[self.index]);
    use_pool(own_memory);
    system_lock(&threads.lock);
    work->failed |= !finished;
    work->done++;
    if (work->label && threads.show_progress)
        threads.show_progress(work->label, work->done, work->count);
    if (work->done == work->count && work->count > 1)
        system_wake_all(&threads.changed);
}

static void serve_jobs(void) {
    system_lock(&threads.lock);
    for (;;) {
        while (!threads.newest || threads.busy_workers + 1 >= threads.limit)
            system_wait(&threads.changed, &threads.lock);
        threads.busy_workers++;
        run_next_task(threads.newest);
        threads.busy_workers--;
    }
}

static void wake_workers(size_t wanted) {
    static const thread_plan worker = {serve_jobs, STACK_BYTES};
    const unsigned limit = settled_limit();
    system_wake_all(&threads.changed);
    while (threads.workers + 1 < limit && threads.workers - threads.busy_workers < wanted &&
           system_start_thread(&worker))
        threads.workers++;
}

/* While it waits, the caller helps with newer jobs only. Taking on an older one, whose tasks start
 * jobs like this, could nest calls without limit. */
static void finish_job(job *work) {
    system_lock(&threads.lock);
    work->number = threads.job_count++;
    work->older = threads.newest;
    threads.newest = work;
    if (work->count > 1)
        wake_workers(work->count - 1);
    while (work->done < work->count) {
        if (work->begun < work->count)
            run_next_task(work);
        else if (threads.newest && threads.newest->number > work->number)
            run_next_task(threads.newest);
        else
            system_wait(&threads.changed, &threads.lock);
    }
    system_unlock(&threads.lock);
}

void parallel_for(const char *label, size_t count, task_fn *task, void *context) {
    if (count == 0)
        return;
    job work = {.label = label, .task = task, .context = context, .count = count};
    work.memory = current_pool();
    work.diagnostics = allocate(count, sizeof *work.diagnostics);
    finish_job(&work);
    for (size_t i = 0; i < count; i++)
        repeat_diagnostics(&work.diagnostics[i]);
    discard(work.diagnostics, count * sizeof *work.diagnostics);
    if (work.failed)
        abandon();
}
