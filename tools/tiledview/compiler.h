/* Runs tiledc on a source, with its output in a temporary folder. */
#ifndef TILEDVIEW_COMPILER_H
#define TILEDVIEW_COMPILER_H

#include "options.h"
#include "text.h"

#include <sys/types.h>

typedef struct compiler {
    text folder, output;
    pid_t process;     /* 0 once it has ended */
    int pipe;          /* its standard error */
    text line, unread; /* from a compile that is still under way */
    text messages;     /* of the latest one */
} compiler;

/* With `watch` it goes on compiling until stopped. Stop it after a failure too. */
bool start_compiler(compiler *self, const options *chosen, bool watch);

/* Waits for it to end. Gives its exit status. */
int await_compiler(compiler *self);

typedef enum compiler_news { COMPILER_SILENT, COMPILER_SPOKE, COMPILER_ENDED } compiler_news;

/* For a watching compiler: passes on what it has said, and updates `messages`. Never waits. */
compiler_news hear_compiler(compiler *self);

/* Also removes the output. Does nothing to a zeroed compiler. */
void stop_compiler(compiler *self);

#endif
