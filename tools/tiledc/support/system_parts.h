/* What posix/ and windows/ supply for system.c, beyond system.h. Nothing else includes this.
 * A call that fails sets errno, on Windows too. */
#ifndef TILEDC_SYSTEM_PARTS_H
#define TILEDC_SYSTEM_PARTS_H

#include "support/system.h"

#include <stdio.h>

const char *system_failure(void); /* errno in words */

typedef enum open_mode {
    OPEN_TO_READ,
    OPEN_TO_WRITE, /* something that exists, such as a device */
    OPEN_TO_CREATE /* fails with EEXIST if the name is taken */
} open_mode;

FILE *system_open(const char *path, open_mode mode);
bool system_rename(const char *from, const char *to); /* replaces `to` in one step */

/* The file that a write to `path` reaches, which need not exist. NULL if links go round. */
const char *system_link_target(const char *path);

/* Visits each name in a folder, "." and ".." too, in any order. Takes nothing from the pool. */
typedef void name_visitor(const char *name, bool is_real_folder /* not a link */, void *context);
void system_visit_folder(const char *path, name_visitor *visit, void *context);

/* Between the first two calls an interrupt (Ctrl-C and the like) waits, so that the thread can
 * remove its temporary file. Any number of threads may do this at once. */
void system_delay_interrupts(void);
void system_allow_interrupts(void);
bool system_interrupt_is_waiting(void);

unsigned long system_process_id(void);

#endif
