/* What goes to the standard error stream: diagnostics and progress. */
#ifndef TILEDC_MESSAGES_H
#define TILEDC_MESSAGES_H

#include "command/options.h"
#include "support/diagnostics.h"

/* Shows how work that takes a while gets on, if the stream is a terminal. */
void begin_progress(void);
void end_progress(void);

void print_diagnostics(const options *asked, const diagnostic_array *diagnostics);

#endif
