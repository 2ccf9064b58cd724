#include "compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

static text joined(const char *start, size_t length, const char *end) {
    text path = {0};
    add_bytes(&path, start, length);
    add_bytes(&path, end, strlen(end));
    return path;
}

static bool make_folder(compiler *self) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    self->folder = joined(parent, strlen(parent), "/tiledview-XXXXXX");
    if (!mkdtemp(self->folder.letters)) {
        complain("cannot make a folder in %s: %s", parent, strerror(errno));
        free_text(&self->folder);
        return false;
    }
    self->output = joined(self->folder.letters, self->folder.length, "/level.bin");
    return true;
}

/* Runs in the child. The tiledc beside this program comes before any on PATH. */
static _Noreturn void become_tiledc(const compiler *self, const options *chosen, bool watch) {
    size_t extra = 0, count = 0;
    while (chosen->compiler_arguments[extra])
        extra++;
    const char **arguments = allocate(extra + 6, sizeof *arguments);
    const char *slash = strrchr(chosen->program, '/');
    text beside = joined(chosen->program, slash ? (size_t)(slash - chosen->program) : 0, "/tiledc");
    arguments[count++] = "tiledc";
    arguments[count++] = chosen->input;
    arguments[count++] = "-o";
    arguments[count++] = self->output.letters;
    if (watch)
        arguments[count++] = "--watch";
    memcpy(arguments + count, chosen->compiler_arguments, extra * sizeof *arguments);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* so that it never outlives a viewer that was killed */
#endif
    execvp(slash && access(beside.letters, X_OK) == 0 ? beside.letters : "tiledc",
           (char **)arguments);
    complain("cannot run tiledc, which compiles %s: %s", chosen->input, strerror(errno));
    _exit(EXIT_FAILURE);
}

bool start_compiler(compiler *self, const options *chosen, bool watch) {
    int ends[2];
    if (!make_folder(self))
        return false;
    if (watch && pipe(ends) != 0)
        return complain("cannot run tiledc: %s", strerror(errno));
    pid_t process = fork();
    if (process == 0) {
        if (watch) {
            dup2(ends[1], STDERR_FILENO);
            close(ends[0]);
            close(ends[1]);
        }
        become_tiledc(self, chosen, watch);
    }
    if (process < 0)
        return complain("cannot run tiledc: %s", strerror(errno));
    if (watch) {
        close(ends[1]);
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        self->pipe = ends[0];
    }
    self->process = process;
    return true;
}

int await_compiler(compiler *self) {
    int status = 0;
    while (waitpid(self->process, &status, 0) < 0 && errno == EINTR)
        continue;
    self->process = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

/* tiledc ends each compile with a line of its own that says what it is watching. */
static bool ends_compile(const char *line) {
    return strncmp(line, "tiledc: ", 8) == 0 && strstr(line, "watching");
}

static compiler_news take_line(compiler *self) {
    if (ends_compile(self->line.letters)) {
        free_text(&self->messages);
        self->messages = self->unread;
        self->unread = (text){0};
        return COMPILER_SPOKE;
    }
    fputs(self->line.letters, stderr);
    add_bytes(&self->unread, self->line.letters, self->line.length);
    return COMPILER_SILENT;
}

compiler_news hear_compiler(compiler *self) {
    compiler_news news = COMPILER_SILENT;
    char bytes[4096];
    ssize_t count;
    while ((count = read(self->pipe, bytes, sizeof bytes)) > 0)
        for (ssize_t i = 0; i < count; i++) {
            add_bytes(&self->line, &bytes[i], 1);
            if (bytes[i] != '\n')
                continue;
            news = take_line(self) == COMPILER_SPOKE ? COMPILER_SPOKE : news;
            free_text(&self->line);
        }
    return count == 0 ? COMPILER_ENDED : news;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void stop_compiler(compiler *self) {
    if (self->process) {
        kill(self->process, SIGKILL);
        await_compiler(self);
    }
    if (self->pipe)
        close(self->pipe);
    if (self->folder.length)
        nftw(self->folder.letters, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    text *texts[] = {&self->folder, &self->output, &self->line, &self->unread, &self->messages};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        free_text(texts[i]);
    *self = (compiler){0};
}
