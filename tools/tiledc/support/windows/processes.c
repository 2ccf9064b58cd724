/* Runs other programs on Windows, with CreateProcessW(). */
#include "support/windows/win32.h"

#include "support/memory.h"
#include "support/paths.h"

#include <stdlib.h>
#include <string.h>

struct system_process {
    HANDLE handle;
    HANDLE job;    /* closing this, as Windows does when we end, kills the process */
    HANDLE errors; /* our end of the pipe from its standard error, or NULL */
};

const char *system_find_program(const char *own_name, const char *name) {
    (void)own_name;
    wchar_t own[LONGEST_PATH] = L"";
    GetModuleFileNameW(NULL, own, LONGEST_PATH);
    const char *beside = format_text("%s/%s.exe", path_folder(path_from_windows(own)), name);
    return system_status(beside).is_regular ? beside : name;
}

/* A program gets one line, and splits it as CommandLineToArgvW() does. There, backslashes are plain
 * unless a quote follows them: a\"b\ is written "a\\\"b\\". */
static void append_quoted(buffer *line, const char *word) {
    buffer_print(line, "\"");
    for (const char *at = word; *at; at++) {
        const char after_backslashes = at[strspn(at, "\\")];
        if (after_backslashes == '"' || after_backslashes == '\0')
            buffer_print(line, "\\");
        buffer_append(line, at, 1);
    }
    buffer_print(line, "\" ");
}

static bool create_process(const text_array *words, HANDLE errors, PROCESS_INFORMATION *created) {
    buffer line = {0};
    for (size_t i = 0; i < words->count; i++)
        append_quoted(&line, words->items[i]);
    wchar_t *wide = utf16_from_utf8(buffer_text(&line));
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = errors};
    /* Or a program lying among downloaded maps would come before the one on PATH. */
    SetEnvironmentVariableW(L"NoDefaultCurrentDirectoryInExePath", L"1");
    const bool started =
        CreateProcessW(NULL, wide, NULL, NULL, TRUE, 0, NULL, NULL, &start, created);
    set_errno_from_last_error();
    free(wide);
    return started;
}

static HANDLE end_with_us(HANDLE process) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
    return job;
}

const char *system_spawn(const text_array *words, bool capture_errors, system_process **process) {
    enum { PIPE_BYTES = 64 * 1024 };
    HANDLE read_end = NULL, write_end = GetStdHandle(STD_ERROR_HANDLE);
    if (capture_errors) {
        if (!CreatePipe(&read_end, &write_end, NULL, PIPE_BYTES))
            return "no pipe can be made";
        SetHandleInformation(write_end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    PROCESS_INFORMATION created;
    if (!create_process(words, write_end, &created))
        return system_failure();
    if (capture_errors)
        CloseHandle(write_end);
    CloseHandle(created.hThread);
    *process = NEW(system_process);
    **process = (system_process){created.hProcess, end_with_us(created.hProcess), read_end};
    return NULL;
}

bool system_read_errors(system_process *process, char *bytes, size_t capacity, size_t *count) {
    DWORD waiting = 0, got = 0;
    const bool open = PeekNamedPipe(process->errors, NULL, 0, NULL, &waiting, NULL) &&
                      (!waiting || ReadFile(process->errors, bytes, (DWORD)capacity, &got, NULL));
    *count = got;
    return open;
}

void system_kill(system_process *process) {
    TerminateProcess(process->handle, EXIT_FAILURE);
}

int system_await(system_process *process) {
    enum { HIGHEST_STATUS = 255 }; /* a crash gives the code of its exception */
    DWORD status = EXIT_FAILURE;
    WaitForSingleObject(process->handle, INFINITE);
    GetExitCodeProcess(process->handle, &status);
    CloseHandle(process->handle);
    CloseHandle(process->job);
    if (process->errors)
        CloseHandle(process->errors);
    return status <= HIGHEST_STATUS ? (int)status : EXIT_FAILURE;
}
