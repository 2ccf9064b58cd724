#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MIN_ROUNDS = 3, MAX_ROUNDS = 1000 };

double bench_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int compare_values(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_percentile(double *values, size_t count, double share) {
    if (count == 0)
        return 0;
    qsort(values, count, sizeof *values, compare_values);
    return values[(size_t)(share * (double)(count - 1) + 0.49)];
}

double bench_time(bench_fn *work, void *argument, double budget) {
    double times[MAX_ROUNDS];
    size_t rounds = 0, calls = 1;
    for (const double end = bench_now() + budget;
         rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && bench_now() < end);) {
        const double start = bench_now();
        for (size_t i = 0; i < calls; i++)
            work(argument);
        const double took = bench_now() - start;
        if (took < 1e-4) /* too short for the clock */
            calls *= 2;
        else
            times[rounds++] = took / (double)calls;
    }
    return bench_percentile(times, rounds, 0.5);
}

/* The words travel in variables, so the shell takes none of them as code. */
static const char *as_variables(const char *const *arguments) {
    const char *line = "";
    for (size_t i = 0; arguments[i]; i++) {
        setenv(text("WORD%zu", i), arguments[i], 1);
        line = text("%s \"$WORD%zu\"", line, i);
    }
    return line;
}

bench_cost bench_command(const char *const *arguments, const char *output, double budget) {
    const char *line = as_variables(arguments);
    bench_cost cost = {0};
    double times[MAX_ROUNDS];
    size_t rounds = 0;
    for (const double end = bench_now() + budget;
         !cost.failed && (rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && bench_now() < end));) {
        if (output)
            unlink(scratch(output));
        const outcome done = run("\"$TILEDC_BUILD/tests/bench/measure\"%s", line);
        char *rest;
        times[rounds++] = strtod(done.out, &rest);
        cost.peak_bytes = strtod(rest, NULL);
        cost.failed = done.status != 0;
    }
    cost.seconds = bench_percentile(times, rounds, 0.5);
    return cost;
}

const char *bench_duration(double seconds) {
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    size_t unit = 0;
    for (; seconds < 0.9995 && unit < 3; unit++)
        seconds *= 1000;
    return text("%.3g %s", seconds, units[unit]);
}

void bench_heading(const char *title) {
    printf("\n| %s | tiledc | Baseline | Ratio |\n|---|---|---|---|\n", title);
}

void bench_row(const char *what, double seconds, const char *baseline, double baseline_seconds) {
    const double ratio = baseline_seconds / seconds;
    if (baseline)
        printf("| %s | %s | %s: %s | %.*f× |\n", what, bench_duration(seconds), baseline,
               bench_duration(baseline_seconds), ratio < 10 ? 2 : 0, ratio);
    else
        printf("| %s | %s | | |\n", what, bench_duration(seconds));
    (void)fflush(stdout);
}

void bench_figure(const char *what, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("| %s | ", what);
    vprintf(format, arguments);
    printf(" | | |\n");
    va_end(arguments);
    (void)fflush(stdout);
}
