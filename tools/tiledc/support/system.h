/* Everything that the tools ask of the operating system. posix/ and windows/ each implement it, and
 * a build takes one of the two; system.c holds what can be written once for both.
 *
 * On every system, text is UTF-8 and paths have forward slashes. A call that can fail gives NULL,
 * or else the reason. Text that a call gives comes from the pool (memory.h), unless it says not. */
#ifndef TILEDC_SYSTEM_H
#define TILEDC_SYSTEM_H

#include "support/array.h"

#include <stdbool.h>
#include <stdint.h>

/* ---- Starting ---- */

/* Call this first. It gives main()'s arguments as UTF-8, ending with NULL and lasting for good, and
 * makes the standard streams pass on the bytes that are written to them. */
char **system_start(char **arguments);

/* Makes a closed pipe and the limit on a file's size fail a write, instead of ending the program.
 * An interrupt still ends it, but only once system_replace() has removed its temporary files. */
void system_handle_signals(void);

/* Makes the closing of the terminal raise SIGTERM, for a program that tidies up on that. */
void system_terminate_on_hangup(void);

bool system_errors_reach_terminal(void); /* one that understands escape sequences */

/* Just after a write to the standard output has failed: whether its reader had closed the pipe. */
bool system_output_was_closed(void);

/* ---- Paths ---- */

/* Whether users write paths with backslashes, drives and //server/share, and their shell leaves
 * wildcards to the program. */
bool system_has_windows_paths(void);
bool system_may_ignore_case(void); /* whether disks usually find "A.png" when asked for "a.png" */

/* A path as the user typed it, in the form that paths.h takes. */
const char *system_typed_path(const char *path);

const char *system_current_folder(void);
const char *system_real_path(const char *path); /* with links followed; NULL if it leads nowhere */

/* ---- Files and folders ---- */

typedef struct file_status {
    uint64_t device, inode, size; /* the first two identify the file, under any name */
    int64_t modified, changed;    /* in system_clock() time; a rename counts as a change */
    bool exists, is_regular, is_folder;
    bool may_be_link; /* false if the path's last name is known to be no link */
} file_status;

file_status system_status(const char *path); /* follows links; takes nothing from the pool */

/* Both are sorted, and empty if the folder cannot be read. */
typedef struct folder_listing {
    text_array names;      /* those that `is_wanted` accepts; all if that is NULL */
    text_array subfolders; /* all, but for links to folders */
} folder_listing;

folder_listing system_scan_folder(const char *path, bool (*is_wanted)(const char *name));
text_array system_list_folder(const char *path); /* all its names */

/* Reads a regular file of at most `limit` bytes. A NUL, not counted, follows the contents. */
const char *system_read(const char *path, uint64_t limit, buffer *contents);

/* Whether it is a regular file whose first bytes are those of `start`. */
bool system_file_starts_with(const char *path, const char *start);

/* Writes beside `path` and renames, so that a failed or killed run leaves the earlier file whole. A
 * file that already holds these bytes is left alone, and `changed` says which it was. */
const char *system_replace(const char *path, const byte_range *ranges, size_t count, bool *changed);
const char *system_touch(const char *path);
void system_remove(const char *path);             /* a file or an empty folder, if it can */
const char *system_make_folder(const char *path); /* it may exist already */

/* Makes a new folder, whose name starts with `prefix`, where temporary files belong. Sets `path`
 * after a failure too. */
const char *system_make_temporary_folder(const char *prefix, const char **path);

/* ---- Notice of saves ----
 *
 * This only shortens a wait: macOS and network drives give no notice, and a notice may be about any
 * file in the folders. */

/* Asks for notice of saves in these folders, not below them. Earlier ones may still give it. */
void system_watch_folders(const text_array *folders);

/* Sleeps for `seconds`, or gives true as soon as there is notice of a save since the last call. */
bool system_await_save(double seconds);

/* ---- Text encodings ---- */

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

typedef struct thread_plan {
    void (*run)(void);
    size_t stack_bytes;
} thread_plan;

bool system_start_thread(const thread_plan *plan); /* nobody joins it; `plan` must outlive it */
unsigned system_core_count(void);

/* ---- Time ---- */

int64_t system_clock(void);  /* nanoseconds since 1970 */
double system_seconds(void); /* monotonic */
void system_sleep(double seconds);

/* ---- Other programs ---- */

typedef struct system_process system_process;

/* The path of the program of this name that lies beside ours, or else the name itself, to be
 * sought on PATH. `own_name` is the first of main()'s arguments. */
const char *system_find_program(const char *own_name, const char *name);

/* Starts the program that the first word names. No shell reads the words. With `capture_errors`,
 * its standard error goes to system_read_errors(). On Linux and Windows it cannot outlive us. */
const char *system_spawn(const text_array *words, bool capture_errors, system_process **process);

/* Stores what it has written since the last call, without waiting, and sets `count` to how much
 * that is. False once it can write no more. */
bool system_read_errors(system_process *process, char *bytes, size_t capacity, size_t *count);

void system_kill(system_process *process);
int system_await(system_process *process); /* gives its exit status, and ends the use of it */

#endif
