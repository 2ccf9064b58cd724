/* Our own process on POSIX systems: its arguments, terminal and signals. */
#include "support/posix/posix.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

char **system_start(char **arguments) {
#ifdef __GLIBC__
    /* By default each large block that is freed goes back to the kernel, and the next is faulted in
     * page by page. With these, freed memory is reused. */
    enum { LARGEST_REUSED = 32 << 20, MOST_KEPT = 256 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED);
    mallopt(M_TRIM_THRESHOLD, MOST_KEPT);
#endif
    return arguments;
}

bool system_errors_reach_terminal(void) {
    return isatty(STDERR_FILENO) == 1;
}

bool system_output_was_closed(void) {
    return errno == EPIPE;
}

unsigned long system_process_id(void) {
    return (unsigned long)getpid();
}

/* ---- Interrupts ---- */

/* A signal handler and a writing thread each set their own of these before they read the other's,
 * so at least one of them sees both. Whichever finds a signal and no writer ends the program. */
static atomic_int writer_count;   /* of the threads that may have a temporary file */
static atomic_int waiting_signal; /* or 0 */

static void end_if_interrupted(void) {
    const int number = waiting_signal;
    if (!number || writer_count)
        return;
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void note_interrupt(int number) {
    waiting_signal = number;
    end_if_interrupted();
}

void system_delay_interrupts(void) {
    writer_count++;
}

void system_allow_interrupts(void) {
    writer_count--;
    end_if_interrupted();
}

bool system_interrupt_is_waiting(void) {
    return waiting_signal != 0;
}

/* A signal that is ignored, as under nohup, stays so. */
static void handle_unless_ignored(int number, void (*handler)(int)) {
    struct sigaction earlier, action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    if (sigaction(number, NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void system_handle_signals(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    handle_unless_ignored(SIGINT, note_interrupt);
    handle_unless_ignored(SIGTERM, note_interrupt);
    handle_unless_ignored(SIGHUP, note_interrupt);
}

static void raise_terminate(int number) {
    (void)number;
    (void)raise(SIGTERM);
}

void system_terminate_on_hangup(void) {
    handle_unless_ignored(SIGHUP, raise_terminate);
}
