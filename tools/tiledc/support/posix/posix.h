/* Each file of this folder includes this first. It asks the C library for POSIX.1-2008, and holds
 * the differences between Linux and macOS. */
#ifndef TILEDC_POSIX_H
#define TILEDC_POSIX_H

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the library's own names */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1 /* or glibc hides the types of a folder's entries */
#endif
#ifndef _DARWIN_C_SOURCE
#define _DARWIN_C_SOURCE 1 /* or macOS hides those, mkdtemp() and the count of cores */
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "support/system_parts.h"

#ifdef __APPLE__
#define MODIFIED_TIME st_mtimespec
#define CHANGED_TIME st_ctimespec
#define DISKS_IGNORE_CASE true
#else
#define MODIFIED_TIME st_mtim
#define CHANGED_TIME st_ctim
#define DISKS_IGNORE_CASE false
#endif

#include <time.h>

static inline int64_t nanoseconds_of(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec);
}

#endif
