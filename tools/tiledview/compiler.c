/* tiledc runs as a child process, so that the viewer shows exactly what a build would get and
 * survives whatever the compile does. In a window it runs with --watch: the viewer sees the output
 * file change, and reads the messages from a pipe. */
#include "compiler.h"

#include "support/memory.h"

#include <stdio.h>
#include <string.h>

static text_array command_for(const compiler *self, const options *chosen, bool watch) {
    text_array words = {0};
    ARRAY_ADD(words, system_find_program(chosen->program, "tiledc"));
    /* To tiledc, a word that starts with one of these is not the name of a file. */
    const bool needs_folder = chosen->input[0] == '@' || chosen->input[0] == '-';
    ARRAY_ADD(words, needs_folder ? format_text("./%s", chosen->input) : chosen->input);
    ARRAY_ADD(words, "-o");
    ARRAY_ADD(words, self->output);
    if (chosen->base)
        ARRAY_ADD(words, format_text("--base=%s", chosen->base));
    if (watch)
        ARRAY_ADD(words, "--watch");
    for (size_t i = 0; i < chosen->compiler_arguments.count; i++)
        ARRAY_ADD(words, chosen->compiler_arguments.items[i]);
    return words;
}

bool start_compiler(compiler *self, const options *chosen, bool watch) {
    const char *folder = NULL;
    const char *problem = system_make_temporary_folder("tiledview-", &folder);
    if (problem)
        return complain("cannot make the folder %s: %s", folder, problem);
    self->folder = folder;
    self->output = format_text("%s/level.bin", folder);
    const text_array command = command_for(self, chosen, watch);
    problem = system_spawn(&command, watch, &self->process);
    return !problem || complain("cannot run tiledc, which compiles %s: %s", chosen->input, problem);
}

int await_compiler(compiler *self) {
    const int status = system_await(self->process);
    self->process = NULL;
    return status;
}

/* Under --watch, tiledc ends each compile with "tiledc: up to date; watching for changes" or
 * "tiledc: failed; watching for changes". */
static bool ends_compile(const char *line) {
    return !strncmp(line, "tiledc: ", strlen("tiledc: ")) && strstr(line, "; watching for changes");
}

/* Gives whether the line ended a compile. */
static bool take_line(compiler *self) {
    const bool ended = ends_compile(self->line.letters);
    if (ended) {
        free_text(&self->messages);
        self->messages = self->pending_messages;
        self->pending_messages = (text){0};
    } else {
        fputs(self->line.letters, stderr);
        fflush(stderr);
        add_bytes(&self->pending_messages, self->line.letters, self->line.length);
    }
    free_text(&self->line);
    return ended;
}

compiler_event poll_compiler(compiler *self) {
    compiler_event event = COMPILER_NO_EVENT;
    char bytes[4096];
    size_t count;
    do {
        if (!system_read_errors(self->process, bytes, sizeof bytes, &count))
            return COMPILER_ENDED;
        for (size_t i = 0; i < count; i++) {
            add_bytes(&self->line, &bytes[i], 1);
            if (bytes[i] == '\n' && take_line(self))
                event = COMPILER_COMPILED;
        }
    } while (count);
    return event;
}

/* A compiler that was killed may have left a temporary file beside the output. */
static void remove_folder(const char *folder) {
    const text_array names = system_list_folder(folder);
    for (size_t i = 0; i < names.count; i++)
        system_remove(format_text("%s/%s", folder, names.items[i]));
    system_remove(folder);
}

void stop_compiler(compiler *self) {
    if (self->process) {
        system_kill(self->process);
        await_compiler(self);
    }
    if (self->folder)
        remove_folder(self->folder);
    free_text(&self->line);
    free_text(&self->pending_messages);
    free_text(&self->messages);
    *self = (compiler){0};
}
