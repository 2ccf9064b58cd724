#include "support/system.h"

#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <iconv.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char *reason(void) {
    char text[128] = "unknown error";
    (void)strerror_r(errno, text, sizeof text);
    return copy_text(text, strlen(text));
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec);
}

file_status system_status(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (file_status){0};
    return (file_status){
        .device = (uint64_t)status.st_dev,
        .inode = status.st_ino,
        .size = (uint64_t)status.st_size,
        .modified = nanoseconds(status.st_mtim),
        .changed = nanoseconds(status.st_ctim),
        .exists = true,
        .is_regular = S_ISREG(status.st_mode),
        .is_folder = S_ISDIR(status.st_mode),
    };
}

const char *system_real_path(const char *path) {
    char *real = realpath(path, NULL);
    if (real)
        add_cleanup(free, real);
    return real;
}

const char *system_current_folder(void) {
    const char *folder = system_real_path(".");
    if (!folder)
        fail(NOWHERE, "cannot find the current folder: %s", reason());
    return folder;
}

static void close_folder(void *folder) {
    closedir(folder);
}

text_array system_list_folder(const char *path) {
    text_array names = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    cleanup *closing = add_cleanup(close_folder, folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            ARRAY_ADD(names, copy_text(entry->d_name, strlen(entry->d_name)));
    }
    run_cleanup(closing);
    ARRAY_SORT(names, compare_texts);
    return names;
}

size_t system_count_names(const char *folder, bool (*counts)(const char *name)) {
    DIR *listing = opendir(folder);
    if (!listing)
        return 0;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += counts(entry->d_name);
    closedir(listing);
    return count;
}

bool system_pattern_matches(const char *pattern) {
    glob_t found = {0};
    const bool matches = glob(pattern, GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return matches;
}

/* Gives how many bytes came before the end of the file, or -1. */
static ssize_t read_fully(int descriptor, uint8_t *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        const ssize_t got = read(descriptor, bytes + done, size - done);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return -1;
        done += got > 0 ? (size_t)got : 0;
    }
    return (ssize_t)done;
}

const char *system_read(const char *path, uint64_t limit, buffer *contents) {
    struct stat status;
    if (stat(path, &status) != 0)
        return reason();
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if ((uint64_t)status.st_size > limit)
        return format_text("it has %llu bytes, over the limit of %llu",
                           (unsigned long long)status.st_size, (unsigned long long)limit);
    *contents = (buffer){0};
    ARRAY_RESERVE(*contents, (size_t)status.st_size + 1);
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return reason();
    const ssize_t size = read_fully(descriptor, contents->items, (size_t)status.st_size);
    const char *problem = size < 0 ? reason() : NULL;
    close(descriptor);
    contents->count = size < 0 ? 0 : (size_t)size;
    buffer_text(contents);
    return problem;
}

static bool holds(const char *path, uint64_t file_size, const byte_range *ranges, size_t count) {
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += ranges[i].size;
    const int descriptor = size == file_size ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    bool equal = true;
    uint8_t part[64 * 1024];
    for (size_t i = 0; i < count; i++) {
        for (size_t done = 0; equal && done < ranges[i].size; done += sizeof part) {
            const size_t left = ranges[i].size - done;
            const size_t length = left < sizeof part ? left : sizeof part;
            equal = read_fully(descriptor, part, length) == (ssize_t)length &&
                    memcmp(part, (const uint8_t *)ranges[i].bytes + done, length) == 0;
        }
    }
    close(descriptor);
    return equal;
}

static const char *write_and_close(int descriptor, const byte_range *ranges, size_t count) {
    FILE *file = fdopen(descriptor, "wb");
    const char *problem = file ? NULL : reason();
    for (size_t i = 0; !problem && i < count; i++)
        if (ranges[i].size && fwrite(ranges[i].bytes, ranges[i].size, 1, file) != 1)
            problem = reason();
    const bool closed = (file ? fclose(file) : close(descriptor)) == 0;
    return closed || problem ? problem : reason();
}

#define INTERRUPTED "the run was interrupted"

/* Each side sets its own of these before it reads the other's, so one always sees both. */
static atomic_int writer_count; /* of the threads that may have a temporary file */
static atomic_int interruption; /* the signal that is waiting for them */

static void end_if_interrupted(void) {
    const int number = interruption;
    if (!number || writer_count)
        return;
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void note_interrupt(int number) {
    interruption = number;
    end_if_interrupted();
}

static void stop_writing(void *unused) {
    (void)unused;
    writer_count--;
    end_if_interrupted();
}

void system_handle_signals(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction earlier, action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < LENGTH(interrupts); i++) /* nohup has one ignored, and it stays so */
        if (sigaction(interrupts[i], NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN)
            sigaction(interrupts[i], &action, NULL);
}

static const char *write_and_rename(const char *target, const byte_range *ranges, size_t count) {
    for (unsigned try = 0;; try++) {
        const char *temporary =
            format_text("%s/.tiledc-%ld-%u", path_folder(target), (long)getpid(), try);
        const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno == EEXIST)
            continue;
        if (descriptor < 0)
            return reason();
        const char *problem = write_and_close(descriptor, ranges, count);
        if (!problem && interruption)
            problem = INTERRUPTED;
        if (!problem && rename(temporary, target) != 0)
            problem = reason();
        if (problem)
            unlink(temporary);
        return problem;
    }
}

/* The file that a write to `path` reaches, which need not exist. NULL if links go round. */
static const char *follow_links(const char *path) {
    enum { MOST_LINKS = 40 };
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            return path;
        const char *next = copy_text(target, (size_t)length);
        path = *next == '/' ? next : format_text("%s/%s", path_folder(path), next);
    }
    errno = ELOOP;
    return NULL;
}

const char *system_replace(const char *path, const byte_range *ranges, size_t count,
                           bool *changed) {
    const file_status old = system_status(path);
    *changed = !old.is_regular || !holds(path, old.size, ranges, count);
    if (!*changed)
        return NULL;
    if (old.exists && !old.is_regular) { /* such as /dev/null, which must not be renamed over */
        const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor < 0 ? reason() : write_and_close(descriptor, ranges, count);
    }
    const char *target = follow_links(path);
    if (!target)
        return reason();
    cleanup *writing = add_cleanup(stop_writing, NULL);
    writer_count++;
    const char *problem = interruption ? INTERRUPTED : write_and_rename(target, ranges, count);
    run_cleanup(writing);
    return problem;
}

const char *system_touch(const char *path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0 ? NULL : reason();
}

const char *system_make_folder(const char *path) {
    return system_status(path).is_folder || mkdir(path, 0777) == 0 ? NULL : reason();
}

static void close_converter(void *converter) {
    iconv_close(converter);
}

/* The text passes through UTF-16, a block at a time. That rules out code points past U+10FFFF,
 * which glibc copies from UTF-8 to UTF-8 without complaint. */
conversion_result system_to_utf8(const char *encoding, const void *bytes, size_t size,
                                 buffer *text) {
    *text = (buffer){0};
    iconv_t decoder = iconv_open("UTF-16LE", encoding);
    if ((intptr_t)decoder == -1)
        return CONVERSION_UNKNOWN_ENCODING;
    cleanup *closing_decoder = add_cleanup(close_converter, decoder);
    iconv_t encoder = iconv_open("UTF-8", "UTF-16LE");
    if ((intptr_t)encoder == -1)
        fail_for_memory();
    cleanup *closing_encoder = add_cleanup(close_converter, encoder);

    ARRAY_RESERVE(*text, size + 1);
    char *unread = (char *)bytes;
    bool decoded, has_more;
    do {
        char utf16[16 * 1024], utf8[sizeof utf16 / 2 * 3];
        char *utf16_end = utf16, *utf16_start = utf16, *utf8_end = utf8;
        size_t utf16_room = sizeof utf16, utf8_room = sizeof utf8;
        decoded = iconv(decoder, &unread, &size, &utf16_end, &utf16_room) != (size_t)-1;
        has_more = !decoded && errno == E2BIG;
        size_t utf16_size = sizeof utf16 - utf16_room;
        (void)iconv(encoder, &utf16_start, &utf16_size, &utf8_end, &utf8_room); /* all fits */
        buffer_append(text, utf8, sizeof utf8 - utf8_room);
    } while (has_more);
    run_cleanup(closing_encoder);
    run_cleanup(closing_decoder);
    buffer_text(text);
    return decoded ? CONVERSION_DONE : CONVERSION_INVALID_BYTES;
}

void system_lock(system_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void system_unlock(system_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void system_wait(system_condition *condition, system_mutex *held) {
    pthread_cond_wait(condition, held);
}

void system_wake_all(system_condition *condition) {
    pthread_cond_broadcast(condition);
}

uint64_t system_count_up(system_counter *counter, uint64_t amount) {
    return atomic_fetch_add(&counter->value, amount);
}

bool system_is_terminal(int descriptor) {
    return isatty(descriptor) == 1;
}

unsigned system_core_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

void system_use_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)memory - lead, lead + size, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)size;
#endif
}

int64_t system_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void system_sleep(double seconds) {
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}
