#define _GNU_SOURCE
#include "board_process.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "pqa_frames.h"

#define DECLARE(core) extern const pqa_model_calls pqa_model_##core;
#define LIST(core) &pqa_model_##core,
PQA_SIM_CORES(DECLARE)
static const pqa_model_calls *const models[] = {PQA_SIM_CORES(LIST) NULL};

enum { EXIT_USAGE = 2, EXIT_BROKEN = 3 };

static volatile sig_atomic_t pressed, silenced, stopped;
static sigset_t while_waiting;
static int timer;

void pqa_board_fail(const char *message) {
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    exit(EXIT_BROKEN);
}

const pqa_model_calls *pqa_board_model(const char *core) {
    for (const pqa_model_calls *const *model = models; *model; model++)
        if (strcmp((*model)->core, core) == 0)
            return *model;
    fprintf(stderr, "usage: %s CORE\nPrints a name for --device. The cores are:",
            program_invocation_short_name);
    for (const pqa_model_calls *const *model = models; *model; model++)
        fprintf(stderr, " %s", (*model)->core);
    fputc('\n', stderr);
    exit(EXIT_USAGE);
}

int pqa_board_seed(void) {
    unsigned seed;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed)
        pqa_board_fail("the operating system gave no random bytes");
    return (int)(seed % INT_MAX) + 1;
}

static void on_signal(int number) {
    if (number == SIGUSR1)
        pressed = 1;
    else if (number == SIGUSR2)
        silenced = 1;
    else
        stopped = 1;
}

void pqa_board_catch_events(void) {
    static const int numbers[] = {SIGUSR1, SIGUSR2, SIGINT, SIGTERM};
    static const struct itimerspec each_second = {.it_interval.tv_sec = 1, .it_value.tv_sec = 1};
    const struct sigaction action = {.sa_handler = on_signal};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        sigaddset(&caught, numbers[i]);
        sigaction(numbers[i], &action, NULL);
    }
    sigprocmask(SIG_BLOCK, &caught, &while_waiting);
    timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
    if (timer < 0 || timerfd_settime(timer, 0, &each_second, NULL) != 0)
        pqa_board_fail("cannot start a timer");
}

pqa_board_events pqa_board_wait(int input, bool may_sleep) {
    static const struct timespec no_time = {0};
    struct pollfd watched[] = {{input, POLLIN, 0}, {timer, POLLIN, 0}};
    ppoll(watched, 2, may_sleep ? NULL : &no_time, &while_waiting);
    // A signal that was sent before the input acts before it.
    ppoll(NULL, 0, &no_time, &while_waiting);
    // Several seconds count as one: this process was slow or stopped, and not the host.
    uint64_t seconds;
    const bool has_ticked = watched[1].revents && read(timer, &seconds, sizeof seconds) > 0;
    const pqa_board_events events = {
        .stops = stopped,
        .presses_reset = pressed,
        .seconds = (silenced ? PQA_FRAME_SILENCE_SECONDS + 1 : 0) + has_ticked,
        .has_input = watched[0].revents != 0,
    };
    pressed = silenced = 0;
    return events;
}
