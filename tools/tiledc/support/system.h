/* Every call to the operating system. Those that can fail give NULL, or else the reason. */
#ifndef TILEDC_SYSTEM_H
#define TILEDC_SYSTEM_H

#include "support/array.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct file_status {
    uint64_t device, inode, size;
    int64_t modified, changed; /* in system_clock() time; a rename counts as a change */
    bool exists, is_regular, is_folder;
} file_status;

file_status system_status(const char *path); /* follows links */
const char *system_current_folder(void);
const char *system_real_path(const char *path);   /* the path itself, or NULL if it leads nowhere */
text_array system_list_folder(const char *path);  /* sorted names; none if it cannot be read */
bool system_pattern_matches(const char *pattern); /* any file, as in a shell */

/* Takes nothing from the pool, so it may be called without end. */
size_t system_count_names(const char *folder, bool (*counts)(const char *name));

/* Reads a regular file of at most `limit` bytes. A NUL, not counted, follows the contents. */
const char *system_read(const char *path, uint64_t limit, buffer *contents);

typedef struct byte_range {
    const void *bytes;
    size_t size;
} byte_range;

/* Writes beside `path` and renames, so that a failed or killed run leaves the earlier file whole. A
 * file that already holds these bytes is left alone, and `changed` says which it was. */
const char *system_replace(const char *path, const byte_range *ranges, size_t count, bool *changed);
const char *system_touch(const char *path);
const char *system_make_folder(const char *path); /* it may exist already */

/* Makes a closed pipe and the limit on a file's size fail a write, instead of ending the program.
 * An interrupt still ends it, but only once system_replace() has removed its temporary files. */
void system_handle_signals(void);

typedef enum conversion_result {
    CONVERSION_DONE,
    CONVERSION_UNKNOWN_ENCODING,
    CONVERSION_INVALID_BYTES,
} conversion_result;

/* Turns bytes of a named encoding ("UTF-8", "UTF-16LE", "ISO-8859-1"...; any case) into UTF-8 in a
 * new buffer, after which comes a NUL that is not counted. A byte order mark stays, as U+FEFF. With
 * CONVERSION_INVALID_BYTES, `text` holds all that came before the first invalid sequence. */
conversion_result system_to_utf8(const char *encoding, const void *bytes, size_t size,
                                 buffer *text);

/* ---- Threads ---- */

#ifdef _WIN32
typedef struct system_mutex {
    void *state; /* an SRWLOCK, spelled out so that windows.h stays in one folder */
} system_mutex;
typedef struct system_condition {
    void *state; /* a CONDITION_VARIABLE */
} system_condition;
typedef struct system_counter {
    volatile long long value;
} system_counter;
#define SYSTEM_MUTEX_INIT                                                                          \
    { 0 }
#define SYSTEM_CONDITION_INIT                                                                      \
    { 0 }
#else
#include <pthread.h>
typedef pthread_mutex_t system_mutex;
typedef pthread_cond_t system_condition;
typedef struct system_counter {
    _Atomic uint64_t value;
} system_counter;
#define SYSTEM_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define SYSTEM_CONDITION_INIT PTHREAD_COND_INITIALIZER
#endif

/* A mutex starts as SYSTEM_MUTEX_INIT, needs no destroying, and is not recursive. */
void system_lock(system_mutex *mutex);
void system_unlock(system_mutex *mutex);
void system_wait(system_condition *condition, system_mutex *held); /* may wake for no reason */
void system_wake_all(system_condition *condition);

/* Adds atomically, wrapping round, and gives the earlier value. A zeroed counter is 0. */
uint64_t system_count_up(system_counter *counter, uint64_t amount);

bool system_is_terminal(int descriptor);
unsigned system_core_count(void);
void system_use_huge_pages(void *memory, size_t size); /* where the system has them */
int64_t system_clock(void);                            /* nanoseconds since 1970 */
double system_seconds(void);                           /* monotonic */
void system_sleep(double seconds);

#endif
