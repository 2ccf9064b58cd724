/* Timing and reporting for the benchmarks. */
#ifndef TESTS_BENCH_H
#define TESTS_BENCH_H

#include "support/testing.h"

#include <stdbool.h>

typedef void bench_fn(void *argument);

double bench_now(void); /* wall seconds */

/* The median wall seconds of a call, over about `budget` seconds and at least three rounds. */
double bench_time(bench_fn *work, void *argument, double budget);

typedef struct bench_cost {
    double seconds;    /* the median, process start included */
    double peak_bytes; /* resident */
    bool failed;
} bench_cost;

/* Runs a program, found on PATH with the build folder first, in the scratch folder and with its
 * output dropped. `output`, unless NULL, is removed before each run. */
bench_cost bench_command(const char *const *arguments, const char *output, double budget);

double bench_percentile(double *values, size_t count, double share); /* sorts them */

/* Rows of a Markdown table. `baseline` may be NULL; the ratio is its time over ours. */
void bench_heading(const char *title);
void bench_row(const char *what, double seconds, const char *baseline, double baseline_seconds);
void bench_figure(const char *what, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *bench_duration(double seconds); /* such as "1.25 ms" */

#endif
