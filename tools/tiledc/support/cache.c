/* The entries form a linked list, and each owns a pool that holds its result and messages.
 *
 * Later stages complete the document in place, and so write to what a reader gave. Such an entry
 * takes a snapshot of its pool, and copies it back after each run, while nobody is waiting. That
 * needs no knowledge of what the bytes mean, and every pointer stays valid since nothing has moved.
 */
#include "support/cache.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/pools.h"
#include "support/table.h"

#include <stdlib.h>

typedef struct entry {
    pool memory; /* first, so that the current pool leads to its entry */
    struct entry *next;
    digest key;
    void *result;
    diagnostic_array diagnostics;
    system_counter uses;       /* in this run */
    system_counter objections; /* to keeping it: failures, and calls of do_not_cache() */
    bool was_needed;           /* by the last run that succeeded */
} entry;

static struct {
    bool is_on;
    digest context;
    table by_key;      /* the entries of earlier runs; only read while a run lasts */
    system_mutex lock; /* guards the list */
    entry *entries;
} cache = {.lock = SYSTEM_MUTEX_INIT};

bool is_caching(void) {
    return cache.is_on;
}

digest cache_key(const char *step_name) {
    digest key = cache.context;
    digest_add_text(&key, step_name);
    return key;
}

void do_not_cache(void) {
    entry *being_made = (entry *)current_pool();
    if (being_made)
        system_count_up(&being_made->objections, 1);
}

/* ---- One entry ---- */

typedef struct step_call {
    step_fn *step;
    void *argument;
    entry *made;
    result_use use;
} step_call;

static void call_step(void *argument) {
    const step_call *call = argument;
    call->made->result = call->step(call->argument);
    freeze_pool(&call->made->memory, call->use == RESULT_IS_CHANGED);
}

static entry *add_entry(digest key) {
    entry *added = calloc(1, sizeof *added);
    if (!added)
        fail_for_memory();
    open_pool(&added->memory);
    added->key = key;
    system_count_up(&added->uses, 1);
    system_lock(&cache.lock);
    added->next = cache.entries;
    cache.entries = added;
    system_unlock(&cache.lock);
    return added;
}

static void *make_entry(digest key, step_call call) {
    entry *made = call.made = add_entry(key);
    pool *outer = use_pool(&made->memory);
    const bool finished = attempt(call_step, &call, &made->diagnostics);
    if (!finished)
        do_not_cache();
    use_pool(outer);
    repeat_diagnostics(&made->diagnostics);
    if (!finished)
        abandon();
    return made->result;
}

void *cached(digest key, result_use use, step_fn *step, void *argument) {
    if (!cache.is_on)
        return step(argument);
    do_not_cache();
    const table_value *known = table_get(&cache.by_key, &key, sizeof key);
    entry *found = known ? known->pointer : NULL;
    const bool is_taken = found && system_count_up(&found->uses, 1) > 0 && use == RESULT_IS_CHANGED;
    if (!found || is_taken)
        return make_entry(key, (step_call){.step = step, .argument = argument, .use = use});
    repeat_diagnostics(&found->diagnostics);
    return found->result;
}

void *cached_by_status(const char *step_name, input_file file, step_fn *step, void *argument) {
    const file_status status = file.status;
    if (!cache.is_on || !(status.is_regular || status.is_folder) ||
        may_change_unseen(status, system_clock()))
        return step(argument);
    digest key = cache_key(step_name);
    const digest version = digest_of_status(status);
    digest_add(&key, &version, sizeof version);
    digest_add_text(&key, file.path);
    return cached(key, RESULT_IS_READ, step, argument);
}

/* ---- Runs ---- */

void begin_cached_run(digest context) {
    cache.is_on = true;
    cache.context = context;
}

static void drop_entry(entry **link) {
    entry *dropped = *link;
    *link = dropped->next;
    empty_pool(&dropped->memory);
    free(dropped);
}

void end_cached_run(bool succeeded) {
    cache.is_on = false;
    cache.by_key = (table){.borrows_keys = true}; /* in the pool of the next run */
    for (entry **link = &cache.entries; *link;) {
        entry *each = *link;
        const bool was_used = system_count_up(&each->uses, 0) > 0;
        each->uses = (system_counter){0};
        if (succeeded)
            each->was_needed = was_used;
        if (!(was_used || each->was_needed) || system_count_up(&each->objections, 0) > 0) {
            drop_entry(link);
            continue;
        }
        if (was_used)
            restore_pool(&each->memory);
        table_put(&cache.by_key, &each->key, sizeof each->key, NULL)->pointer = each;
        link = &each->next;
    }
}

void clear_cache(void) {
    cache.by_key = (table){0};
    while (cache.entries)
        drop_entry(&cache.entries);
}
