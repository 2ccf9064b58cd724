/* The part of system.h that is the same everywhere: listing folders, and reading and replacing
 * whole files. It is built on ISO C's streams and the few calls of system_parts.h. */
#include "support/system_parts.h"

#include "support/memory.h"
#include "support/paths.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* ---- Folders ---- */

typedef struct folder_scan {
    bool (*is_wanted)(const char *name);
    folder_listing found;
} folder_scan;

static void add_name(const char *name, bool is_real_folder, void *context) {
    folder_scan *scan = context;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return;
    if (!scan->is_wanted || scan->is_wanted(name))
        ARRAY_ADD(scan->found.names, duplicate_text(name));
    if (is_real_folder)
        ARRAY_ADD(scan->found.subfolders, duplicate_text(name));
}

folder_listing system_scan_folder(const char *path, bool (*is_wanted)(const char *name)) {
    folder_scan scan = {.is_wanted = is_wanted};
    system_visit_folder(path, add_name, &scan);
    ARRAY_SORT(scan.found.names, compare_texts);
    ARRAY_SORT(scan.found.subfolders, compare_texts);
    return scan.found;
}

text_array system_list_folder(const char *path) {
    return system_scan_folder(path, NULL).names;
}

/* ---- Reading ---- */

const char *system_read(const char *path, uint64_t limit, buffer *contents) {
    const file_status status = system_status(path);
    if (!status.exists)
        return system_failure();
    if (!status.is_regular)
        return "it is not a regular file";
    if (status.size > limit)
        return format_text("it has %" PRIu64 " bytes, over the limit of %" PRIu64, status.size,
                           limit);
    *contents = (buffer){0};
    ARRAY_RESERVE(*contents, (size_t)status.size + 1);
    FILE *file = system_open(path, OPEN_TO_READ);
    if (!file)
        return system_failure();
    contents->count = fread(contents->items, 1, (size_t)status.size, file);
    const char *problem = ferror(file) ? system_failure() : NULL;
    (void)fclose(file);
    buffer_text(contents);
    return problem;
}

static bool starts_with_ranges(const char *path, const byte_range *ranges, size_t count) {
    FILE *file = system_open(path, OPEN_TO_READ);
    if (!file)
        return false;
    bool equal = true;
    uint8_t part[64 * 1024];
    for (size_t i = 0; i < count; i++) {
        for (size_t done = 0; equal && done < ranges[i].size; done += sizeof part) {
            const size_t left = ranges[i].size - done;
            const size_t length = left < sizeof part ? left : sizeof part;
            equal = fread(part, 1, length, file) == length &&
                    memcmp(part, (const uint8_t *)ranges[i].bytes + done, length) == 0;
        }
    }
    (void)fclose(file);
    return equal;
}

bool system_file_starts_with(const char *path, const char *start) {
    return system_status(path).is_regular &&
           starts_with_ranges(path, &(byte_range){start, strlen(start)}, 1);
}

/* ---- Replacing ---- */

static uint64_t total_size(const byte_range *ranges, size_t count) {
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += ranges[i].size;
    return size;
}

static const char *write_and_close(FILE *file, const byte_range *ranges, size_t count) {
    char gathered[128 * 1024]; /* a pack has thousands of small ranges */
    (void)setvbuf(file, gathered, _IOFBF, sizeof gathered);
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < count; i++)
        if (ranges[i].size && fwrite(ranges[i].bytes, ranges[i].size, 1, file) != 1)
            problem = system_failure();
    const bool closed = fclose(file) == 0;
    return closed || problem ? problem : system_failure();
}

static const char interrupted[] = "the run was interrupted";

static const char *write_and_rename(const char *target, const byte_range *ranges, size_t count) {
    static system_counter names_tried;
    const char *temporary;
    FILE *file;
    do {
        temporary = format_text("%s/.tiledc-%lu-%" PRIu64, path_folder(target), system_process_id(),
                                system_count_up(&names_tried, 1));
        file = system_open(temporary, OPEN_TO_CREATE);
    } while (!file && errno == EEXIST);
    if (!file)
        return system_failure();
    const char *problem = write_and_close(file, ranges, count);
    if (!problem && system_interrupt_is_waiting())
        problem = interrupted;
    if (!problem && !system_rename(temporary, target))
        problem = system_failure();
    if (problem)
        system_remove(temporary);
    return problem;
}

static void allow_interrupts(void *unused) {
    (void)unused;
    system_allow_interrupts();
}

const char *system_replace(const char *path, const byte_range *ranges, size_t count,
                           bool *changed) {
    const file_status old = system_status(path);
    *changed = !old.is_regular || old.size != total_size(ranges, count) ||
               !starts_with_ranges(path, ranges, count);
    if (!*changed)
        return NULL;
    if (old.exists && !old.is_regular) { /* such as /dev/null, which must not be renamed over */
        FILE *file = system_open(path, OPEN_TO_WRITE);
        return file ? write_and_close(file, ranges, count) : system_failure();
    }
    const char *target = system_link_target(path);
    if (!target)
        return system_failure();
    cleanup *allowing = add_cleanup(allow_interrupts, NULL);
    system_delay_interrupts();
    const char *problem =
        system_interrupt_is_waiting() ? interrupted : write_and_rename(target, ranges, count);
    run_cleanup(allowing);
    return problem;
}
