/* Runs other programs on POSIX systems, with fork() and execvp(). */
#include "support/posix/posix.h"

#include "support/memory.h"
#include "support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#define END_WITH_PARENT() prctl(PR_SET_PDEATHSIG, SIGTERM)
#else
#define END_WITH_PARENT() (void)0
#endif

enum { READ_END, WRITE_END, NO_PIPE = -1 };

struct system_process {
    pid_t id;
    int errors; /* our end of the pipe from its standard error, or NO_PIPE */
};

const char *system_find_program(const char *own_name, const char *name) {
    const char *beside = format_text("%s/%s", path_folder(own_name), name);
    return strchr(own_name, '/') && access(beside, X_OK) == 0 ? beside : name;
}

static _Noreturn void become_program(char *const *words, const int ends[2]) {
    if (ends[WRITE_END] != NO_PIPE) {
        dup2(ends[WRITE_END], STDERR_FILENO);
        close(ends[READ_END]);
        close(ends[WRITE_END]);
    }
    END_WITH_PARENT();
    execvp(words[0], words);
    (void)fprintf(stderr, "cannot run %s: %s\n", path_name(words[0]), strerror(errno));
    _exit(EXIT_FAILURE);
}

const char *system_spawn(const text_array *words, bool capture_errors, system_process **process) {
    char **terminated = allocate(words->count + 1, sizeof *terminated);
    memcpy(terminated, words->items, words->count * sizeof *terminated);
    int ends[2] = {NO_PIPE, NO_PIPE};
    if (capture_errors && pipe(ends) != 0)
        return system_failure();
    const pid_t id = fork();
    if (id == 0)
        become_program(terminated, ends);
    if (id < 0)
        return system_failure();
    if (capture_errors) {
        close(ends[WRITE_END]);
        fcntl(ends[READ_END], F_SETFL, O_NONBLOCK);
    }
    *process = copy_bytes(&(system_process){id, ends[READ_END]}, sizeof **process);
    return NULL;
}

bool system_read_errors(system_process *process, char *bytes, size_t capacity, size_t *count) {
    const ssize_t got = read(process->errors, bytes, capacity);
    *count = got > 0 ? (size_t)got : 0;
    return got != 0;
}

void system_kill(system_process *process) {
    kill(process->id, SIGKILL);
}

int system_await(system_process *process) {
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    if (process->errors != NO_PIPE)
        close(process->errors);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
