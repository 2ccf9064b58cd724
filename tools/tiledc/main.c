/* tiledc compiles Tiled maps into one level file. A run parses the command line, compiles
 * (compile.c holds the pipeline) or inspects, writes the outputs, and prints its messages last.
 * --watch repeats the run whenever an input changes, and support/cache.h spares it what the change
 * did not touch. */
#include "command/file_kinds.h"
#include "command/folders.h"
#include "command/guard.h"
#include "command/inspect.h"
#include "command/messages.h"
#include "command/options.h"
#include "command/outputs.h"
#include "command/watch.h"
#include "compile.h"
#include "support/cache.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "warning_levels.h"

#include <errno.h>
#include <string.h>

enum { EXIT_DONE, EXIT_BAD_INPUT, EXIT_BAD_USAGE };

/* One pass through the command line. --watch makes many. */
typedef struct run {
    char *const *words;
    options asked;
    input_file_array inputs; /* every file read or missed */
    project_folder_array project_folders;
    diagnostic_array diagnostics;
} run;

static void parse(void *argument) {
    run *job = argument;
    parse_options(&job->asked, job->words);
}

static void note_input(run *job, const char *path) {
    const char *absolute = path_join_local(job->asked.folder, path);
    ARRAY_ADD(job->inputs, (input_file){absolute, system_status(absolute)});
}

static void note_inputs(run *job, const text_array *paths) {
    for (size_t i = 0; i < paths->count; i++)
        note_input(job, paths->items[i]);
}

/* The first of the inputs that is a compiled level, or NULL. */
static const char *find_level_file(const text_array *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        if (is_level_file(inputs->items[i]))
            return inputs->items[i];
    return NULL;
}

static void work_on_level_file(run *job, const char *path) {
    const options *asked = &job->asked;
    note_inputs(job, &asked->settings.inputs);
    source *file = NEW(source);
    file->path = path_join_local(asked->folder, path);
    const place where = {file, 0};
    if (asked->output || asked->header)
        fail(where, "this is a compiled level: give the maps that it came from");
    if (asked->settings.inputs.count > 1)
        fail(where, "a compiled level must be the only input");
    buffer bytes = {0};
    const char *reason = system_read(path, UINT32_MAX, &bytes);
    if (reason)
        fail(where, "cannot read the level: %s", reason);
    inspect_level(asked, &bytes, where, &job->inputs);
}

/* A level among several inputs is the one thing to say. It is looked for only after a failure,
 * which spares opening each of a game's maps twice. */
static void blame_level_file(run *job) {
    const char *level_file = find_level_file(&job->asked.settings.inputs);
    if (!level_file)
        return;
    job->diagnostics.count = 0;
    work_on_level_file(job, level_file);
}

static void expand_inputs(void *asked) {
    expand_folders(asked);
}

static void work_on_sources(run *job) {
    const bool expanded = attempt(expand_inputs, &job->asked, NULL);
    note_inputs(job,
                &job->asked.searched_folders); /* --watch waits for an empty folder's first map */
    if (!expanded)
        abandon();
    const options *asked = &job->asked;
    compilation result;
    set_thread_count((unsigned)asked->threads);
    if (asked->watch) {
        digest context = asked->options_digest;
        digest_add_text(&context, asked->folder);
        begin_cached_run(context);
    }
    if (!asked->json_diagnostics)
        begin_progress();
    const bool compiled = compile_sources(&asked->settings, &result, &job->diagnostics);
    end_progress();
    for (size_t i = 0; i < result.doc.files.count; i++)
        ARRAY_ADD(job->inputs, result.doc.files.items[i]);
    job->project_folders = result.doc.project_folders;
    if (!compiled) {
        blame_level_file(job);
        abandon();
    }
    guard_outputs(asked, &job->inputs);
    if (asked->dump || asked->atlas_folder) {
        const buffer bytes = join_ranges(&result.level);
        inspect_level(asked, &bytes, NOWHERE, &job->inputs);
    }
    write_outputs(asked, &result, &job->inputs);
}

static void work(void *argument) {
    run *job = argument;
    const text_array *inputs = &job->asked.settings.inputs;
    const char *level_file = inputs->count == 1 ? find_level_file(inputs) : NULL;
    if (job->asked.full_help)
        print_full_help(stdout);
    else if (job->asked.short_help)
        print_short_help(stdout);
    else if (job->asked.version)
        puts("tiledc " TL_VERSION);
    else if (level_file)
        work_on_level_file(job, level_file);
    else
        work_on_sources(job);
}

/* A reader that closes the pipe has seen all that it wants, and needs no message. */
static void flush_output(void *unused) {
    (void)unused;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    if (system_output_was_closed())
        abandon();
    fail(NOWHERE, "cannot write to the standard output: %s", strerror(errno));
}

/* For the warnings that come after the compile, about its outputs. */
static void apply_levels(void *argument) {
    run *job = argument;
    if (!apply_warning_levels(&job->asked.settings, &job->diagnostics))
        abandon();
}

static void print_messages(void *argument) {
    const run *job = argument;
    print_diagnostics(&job->asked, &job->diagnostics);
}

static int execute(run *job) {
    int status = EXIT_DONE;
    const bool parsed = attempt(parse, job, &job->diagnostics);
    note_inputs(job, &job->asked.option_files);
    if (job->asked.settings.base)
        note_input(job, job->asked.settings.base);
    if (!parsed)
        status = job->asked.unreadable ? EXIT_BAD_INPUT : EXIT_BAD_USAGE;
    else if (!attempt(work, job, &job->diagnostics))
        status = EXIT_BAD_INPUT;
    note_inputs(job, &job->asked.passed_over); /* for --watch alone: no depfile lists these */
    if (!attempt(apply_levels, job, &job->diagnostics))
        status = status == EXIT_DONE ? EXIT_BAD_INPUT : status;
    if (!attempt(flush_output, NULL, &job->diagnostics))
        status = EXIT_BAD_INPUT;

    diagnostic_array ignored = {0}; /* a failure to report has nowhere to go */
    attempt(print_messages, job, &ignored);
    if (status == EXIT_BAD_USAGE && !job->asked.json_diagnostics)
        print_short_help(stderr);
    return status;
}

int main(int argc, char **argv) {
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); /* whole lines, when parallel runs share it */
    argv = system_start(argv);
    system_handle_signals();
    watcher *watching = NULL;
    for (;;) {
        const int64_t started = system_clock();
        run job = {.words = argc > 0 ? argv + 1 : argv};
        const int status = execute(&job);
        /* Once begun, watching outlives a bad save of an @FILE too. */
        if (!watching && (!job.asked.watch || status == EXIT_BAD_USAGE || !job.inputs.count)) {
            release_memory();
            clear_cache();
            return status;
        }
        watching = watch_files(watching, &job.inputs, &job.project_folders, started);
        if (!job.asked.json_diagnostics)
            fprintf(stderr, "tiledc: %s; watching for changes\n", status ? "failed" : "up to date");
        fflush(stderr);
        release_memory();
        end_cached_run(status == EXIT_DONE);
        wait_for_change(watching);
    }
}
