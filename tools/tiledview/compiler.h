/* Runs tiledc on a source, with its output in a temporary folder. */
#ifndef TILEDVIEW_COMPILER_H
#define TILEDVIEW_COMPILER_H

#include "options.h"
#include "support/system.h"
#include "text.h"

/* A zeroed one has not been started. */
typedef struct compiler {
    const char *folder, *output;
    system_process *process; /* NULL once it has ended */
    text line;               /* the part of a line that has arrived */
    text pending_messages;   /* whole lines, of the compile that is under way */
    text messages;           /* of the latest compile that has ended */
} compiler;

/* With `watch` it goes on compiling until stopped. Stop it after a failure too. */
bool start_compiler(compiler *self, const options *chosen, bool watch);

/* Waits for it to end. Gives its exit status. */
int await_compiler(compiler *self);

typedef enum compiler_event { COMPILER_NO_EVENT, COMPILER_COMPILED, COMPILER_ENDED } compiler_event;

/* For a watching compiler: passes on its messages, and updates `messages` whenever a compile has
 * ended, well or badly. Never waits. */
compiler_event poll_compiler(compiler *self);

/* Also removes the output. Does nothing to a zeroed compiler. */
void stop_compiler(compiler *self);

#endif
