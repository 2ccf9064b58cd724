/* What --watch keeps from one run to the next. The technique is memoization.
 *
 * Every run goes through the whole pipeline, as a clean build does, which is why it gives the same
 * bytes and messages. But its costly steps are pure functions, and each is called through cached()
 * with a digest of all that it depends on:
 *
 *     step                     the key stands for
 *     loading a file           its path, size and dates        read/files.c
 *     listing a folder         likewise                        read/tiled/project_search.c
 *     parsing a source         its bytes, path and project     read/source_file.c
 *     decoding an image        its bytes and colour keys       pixels.c
 *     hashing sprites          their sheet and how it is cut   bake/textures/sprites.c
 *     encoding a block         its sprites' hashes             bake/textures/blocks.c
 *
 * Nothing is ever invalidated: changed inputs give another key, and an entry that a run did not ask
 * for is dropped. Without --watch there is no cache, and cached() just calls the step. */
#ifndef TILEDC_CACHE_H
#define TILEDC_CACHE_H

#include "support/versions.h"

typedef enum result_use {
    RESULT_IS_READ,   /* nobody writes to it, so equal keys may share it */
    RESULT_IS_CHANGED /* later stages write to it; that is undone before it is given again */
} result_use;

typedef void *step_fn(void *argument);

/* Gives what `step` gives, and repeats its messages. If it fails, so does this. Any thread may
 * call.
 *
 * All that the step allocates becomes the entry. So its result and its messages may point only into
 * that, or into an entry that the key stands for. It must change nothing else that is needed. */
void *cached(digest key, result_use use, step_fn *step, void *argument);

/* For a step that only reads one file or folder, whose status was taken before. The step is just
 * called if that status could hide a change. Its result is only read. */
void *cached_by_status(const char *step_name, input_file file, step_fn *step, void *argument);

/* For a step that turns out to depend on more than its key: its result serves this run alone. A
 * step that calls cached() counts as such. Outside a step this does nothing. */
void do_not_cache(void);

bool is_caching(void); /* if not, keys need not be worked out */

/* A new key for the step of this name. */
digest cache_key(const char *step_name);

/* Turns the cache on for one run. `context` stands for what every step may depend on: the options.
 */
void begin_cached_run(digest context);

/* Call it after release_memory(). A run that failed may not have come to all that it needs, so then
 * the entries of the last one that succeeded stay too. */
void end_cached_run(bool succeeded);

void clear_cache(void);

#endif
