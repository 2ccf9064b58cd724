/* Our own process on Windows: its arguments, console and interrupts. */
#include "support/windows/win32.h"

#include "support/diagnostics.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>

/* ---- The console ---- */

/* The console belongs to the shell, so what is changed here is put back at the end. */
static struct {
    UINT earlier_code_page; /* 0 if we write to no console */
    DWORD earlier_mode;
    bool takes_escapes;
} console;

static void restore_console(void) {
    (void)fflush(stdout);
    (void)fflush(stderr);
    if (console.earlier_code_page)
        SetConsoleOutputCP(console.earlier_code_page);
    if (console.takes_escapes)
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), console.earlier_mode);
}

static bool is_console(HANDLE stream) {
    DWORD mode;
    return GetConsoleMode(stream, &mode);
}

static void prepare_console(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    if (is_console(errors) || is_console(GetStdHandle(STD_OUTPUT_HANDLE))) {
        console.earlier_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
    console.takes_escapes =
        GetConsoleMode(errors, &console.earlier_mode) &&
        SetConsoleMode(errors, console.earlier_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    (void)atexit(restore_console);
}

bool system_errors_reach_terminal(void) {
    return console.takes_escapes;
}

/* The C library reports it as EINVAL. A write to a pipe has no other way to fail. */
bool system_output_was_closed(void) {
    return GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE;
}

/* No CR before each LF. The buffer keeps the bytes of a character together, as a console needs. */
static void pass_bytes_through(FILE *stream) {
    (void)_setmode(_fileno(stream), _O_BINARY);
    (void)setvbuf(stream, NULL, _IOFBF, BUFSIZ);
}

/* ---- Starting ---- */

/* main()'s own arguments are in the user's code page, which loses characters. */
char **system_start(char **arguments) {
    pass_bytes_through(stdout);
    pass_bytes_through(stderr);
    prepare_console();
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    arguments = wide ? calloc((size_t)count + 1, sizeof *arguments) : NULL;
    if (!arguments)
        fail_for_memory();
    for (int i = 0; i < count; i++)
        arguments[i] = utf8_from_utf16(wide[i]);
    LocalFree(wide);
    return arguments;
}

unsigned long system_process_id(void) {
    return GetCurrentProcessId();
}

/* ---- Interrupts ---- */

/* Each thread that may have a temporary file holds this lock shared. Windows runs the handler on a
 * thread of its own, which takes the lock for good, and so waits for them and admits no more. */
static SRWLOCK writers = SRWLOCK_INIT;
static system_counter interrupt_count;

static BOOL WINAPI handle_interrupt(DWORD kind) {
    (void)kind;
    system_count_up(&interrupt_count, 1);
    AcquireSRWLockExclusive(&writers);
    restore_console();
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

void system_handle_signals(void) {
    SetConsoleCtrlHandler(handle_interrupt, TRUE);
}

void system_delay_interrupts(void) {
    AcquireSRWLockShared(&writers);
}

void system_allow_interrupts(void) {
    ReleaseSRWLockShared(&writers);
}

bool system_interrupt_is_waiting(void) {
    return system_count_up(&interrupt_count, 0) != 0;
}

/* Windows ends a program as soon as it has heard that its console is closing. */
void system_terminate_on_hangup(void) {
}
