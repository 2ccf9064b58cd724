/* Errors are exceptions, built on setjmp() and longjmp(). attempt() is the "try": it pushes a frame
 * on its thread's stack of them. fail() is the "throw": it adds its message to the innermost frame
 * and jumps back there. Nothing needs freeing on the way, since memory belongs to the pool. */
#include "support/diagnostics.h"

#include "support/memory.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct frame {
    jmp_buf exit;
    diagnostic_array *diagnostics;
    size_t errors;
} frame;

static THREAD_LOCAL frame *current;

/* Outside any attempt() there is nowhere to jump to, so the message ends the program. */
static frame *current_frame(const char *message) {
    if (!current) {
        (void)fprintf(stderr, "tiledc: error: %s\n", message);
        exit(1);
    }
    return current;
}

static void add(diagnostic entry) {
    frame *innermost = current_frame(entry.message);
    ARRAY_ADD(*innermost->diagnostics, entry);
    innermost->errors += entry.severity == SEVERITY_ERROR;
}

#define ADD_FORMATTED(level, kind)                                                                 \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *message = format_text_v(format, arguments);                                        \
    va_end(arguments);                                                                             \
    add((diagnostic){level, where, message, kind})

void warn(warning_kind kind, place where, const char *format, ...) {
    ADD_FORMATTED(SEVERITY_WARNING, kind);
}

void report(place where, const char *format, ...) {
    ADD_FORMATTED(SEVERITY_ERROR, NO_WARNING);
}

void fail(place where, const char *format, ...) {
    ADD_FORMATTED(SEVERITY_ERROR, NO_WARNING);
    abandon();
}

void fail_for_memory(void) {
    static THREAD_LOCAL bool failing; /* the message needs memory too */
    if (failing)
        current = NULL;
    failing = true;
    (void)current_frame("out of memory");
    add((diagnostic){SEVERITY_ERROR, NOWHERE, "out of memory", NO_WARNING});
    failing = false;
    abandon();
}

void abandon(void) {
    longjmp(current_frame("the work was abandoned")->exit, 1);
}

/* This is separate from attempt() because a longjmp() leaves undefined any local variable that its
 * target function has changed since setjmp(). */
static bool run_in(frame *inner, void (*work)(void *), void *argument) {
    if (setjmp(inner->exit))
        return false;
    work(argument);
    return true;
}

bool attempt(void (*work)(void *), void *argument, diagnostic_array *diagnostics) {
    frame *const outer = current;
    frame inner = {.diagnostics = diagnostics
                                      ? diagnostics
                                      : current_frame("no attempt is under way")->diagnostics};
    current = &inner;
    const bool finished = run_in(&inner, work, argument);
    current = outer;
    if (!diagnostics)
        outer->errors += inner.errors;
    return finished;
}

void repeat_diagnostics(const diagnostic_array *diagnostics) {
    for (size_t i = 0; i < diagnostics->count; i++)
        add(diagnostics->items[i]);
}

size_t error_count(void) {
    return current ? current->errors : 0;
}
