#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static volatile sig_atomic_t first_signal;
static _Atomic(pqa_device *) watched;

static void ask_to_stop(int number);

// Without SA_RESTART, a read or write that waits comes back with EINTR.
static void install(int number) {
    struct sigaction action = {.sa_handler = ask_to_stop};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

static void ask_to_stop(int number) {
    if (!first_signal)
        first_signal = number;
    pqa_device_interrupt(watched); // NOLINT(bugprone-signal-handler): it only sets a flag
    // A wait that begins just after the last look at the flag would never end. This wakes it.
    install(SIGALRM);
    alarm(1);
}

static bool is_left_alone(int number) {
    // These do not end a process.
    static const int harmless[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    // After these the program cannot go on.
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    bool is_listed = false;
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        is_listed |= number == harmless[i];
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        is_listed |= number == faults[i];
    // One that is ignored, as under nohup, stays so.
    struct sigaction now;
    return is_listed || sigaction(number, NULL, &now) != 0 || now.sa_handler != SIG_DFL;
}

void signals_catch(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (int number = 1; number <= SIGRTMAX; number++)
        if (!is_left_alone(number))
            install(number);
}

void signals_watch(pqa_device *device) {
    watched = device;
    if (first_signal)
        pqa_device_interrupt(device);
}

bool signals_ask_to_stop(void) {
    return first_signal != 0;
}

void signals_obey(void) {
    if (!first_signal)
        return;
    signal(first_signal, SIG_DFL);
    raise(first_signal);
}
