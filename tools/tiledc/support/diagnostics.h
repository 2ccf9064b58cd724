/* Errors and warnings. They are collected while a run lasts, and printed at its end. */
#ifndef TILEDC_DIAGNOSTICS_H
#define TILEDC_DIAGNOSTICS_H

#include "support/array.h"
#include "support/warnings.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct source source;

typedef struct position {
    uint32_t line, column; /* from 1; 0 if unknown */
    const char *pointer;   /* a JSON pointer, or NULL */
} position;

/* Where something came from. Cheap to keep: the position is only worked out for a message. */
typedef struct place {
    const source *source; /* NULL for the command line */
    uintptr_t node;       /* whatever the source's `locate` understands; 0 is the whole file */
} place;

#define NOWHERE ((place){NULL, 0})

struct source {
    const char *path;                                       /* absolute */
    place named_at;                                         /* the reference that led here */
    position (*locate)(const source *self, uintptr_t node); /* may be NULL */
    const char *work_tree; /* the git work tree that the files it names must lie in, or NULL */
};

typedef enum severity { SEVERITY_WARNING, SEVERITY_ERROR } severity;

typedef struct diagnostic {
    severity severity;
    place place;
    const char *message; /* raw: whoever prints it escapes it */
    warning_kind kind;   /* NO_WARNING for what is always an error */
} diagnostic;

typedef ARRAY(diagnostic) diagnostic_array;

/* A message begins with what it is about, as in `layer "ground": 3 cells are missing`. */
void warn(warning_kind kind, place where, const char *format, ...) PRINTF_LIKE(3, 4);
void report(place where, const char *format, ...) PRINTF_LIKE(2, 3); /* an error; work goes on */
_Noreturn void fail(place where, const char *format, ...) PRINTF_LIKE(2, 3);

_Noreturn void fail_for_memory(void);

/* Leaves for the nearest attempt() with no further message. */
_Noreturn void abandon(void);

/* Runs `work`, adding its messages to `diagnostics`; NULL passes them on to the enclosing attempt.
 * False if it ended through fail() or abandon(). */
bool attempt(void (*work)(void *), void *argument, diagnostic_array *diagnostics);

void repeat_diagnostics(const diagnostic_array *diagnostics); /* adds them to the current attempt */
size_t error_count(void);                                     /* in the current attempt */

#endif
