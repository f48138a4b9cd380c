// A board on a pseudo-terminal. This file is only the USB adapter: it turns the host's bytes into
// levels on the receive pin, and levels on the transmit pin into bytes.
//
// The clock stops while the link waits for the host, so the link's watchdog is told of each second
// that passes meanwhile. SIGUSR1 presses the reset button. SIGUSR2 lets a whole silence pass at
// once.
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/timerfd.h>
#include <termios.h>
#include <unistd.h>

#include "board_logic.h"
#include "pqa_frames.h"

#define DECLARE(core) extern const pqa_model_calls pqa_model_##core;
#define LIST(core) &pqa_model_##core,
PQA_SIM_CORES(DECLARE)
static const pqa_model_calls *const models[] = {PQA_SIM_CORES(LIST) NULL};

enum {
    FRAME_BITS = 10,
    // Longer than the reset synchroniser, and than a byte's way from the pin to the link's control.
    SETTLE_CYCLES = 16,
    PACKET_BYTES = 64,
    EXIT_USAGE = 2,
    EXIT_BROKEN = 3,
};

typedef struct {
    pqa_board *board;
    pqa_board_pins pins;
    int terminal;
    unsigned tx_cycle; // within the byte on the transmit pin, from 1; 0 between bytes
    unsigned tx_bits;
    size_t packet_len;
    uint8_t packet[PACKET_BYTES];
} adapter;

static volatile sig_atomic_t pressed, silenced, stopped;

static void on_signal(int number) {
    if (number == SIGUSR1)
        pressed = 1;
    else if (number == SIGUSR2)
        silenced = 1;
    else
        stopped = 1;
}

_Noreturn static void fail(const char *message) {
    fprintf(stderr, "virtual-board: %s\n", message);
    exit(EXIT_BROKEN);
}

// As on a real line, bytes that nobody has room for are lost.
static void flush_packet(adapter *self) {
    if (self->packet_len > 0 && write(self->terminal, self->packet, self->packet_len) < 0)
        perror("virtual-board: bytes for the host were lost");
    self->packet_len = 0;
}

static void watch_tx(adapter *self) {
    if (self->tx_cycle == 0 && self->pins.tx)
        return;
    if (self->tx_cycle++ % PQA_CLOCKS_PER_BIT == PQA_CLOCKS_PER_BIT / 2)
        self->tx_bits = self->tx_bits >> 1 | (unsigned)self->pins.tx << (FRAME_BITS - 1);
    if (self->tx_cycle < FRAME_BITS * PQA_CLOCKS_PER_BIT)
        return;
    self->tx_cycle = 0;
    if (self->tx_bits >> (FRAME_BITS - 1))
        self->packet[self->packet_len++] = (uint8_t)(self->tx_bits >> 1);
    if (self->packet_len == sizeof self->packet)
        flush_packet(self);
}

static void run(adapter *self, unsigned cycles) {
    pqa_error error;
    while (cycles-- > 0) {
        if (!pqa_board_cycle(self->board, &self->pins, &error))
            fail(error.text);
        if (!self->pins.reset)
            watch_tx(self);
    }
}

static void send_byte(adapter *self, uint8_t byte) {
    const unsigned bits = 1u << (FRAME_BITS - 1) | (unsigned)byte << 1;
    for (unsigned i = 0; i < FRAME_BITS; i++) {
        self->pins.rx = bits >> i & 1;
        run(self, PQA_CLOCKS_PER_BIT);
    }
}

static void run_until_listening(adapter *self) {
    do
        run(self, SETTLE_CYCLES);
    while (!self->pins.listening);
    flush_packet(self);
}

static void press_reset(adapter *self) {
    self->pins.reset = true;
    run(self, SETTLE_CYCLES);
    self->pins.reset = false;
    run_until_listening(self);
}

static void pass_seconds(adapter *self, unsigned seconds) {
    while (seconds-- > 0) {
        self->pins.second = true;
        run(self, 1);
        self->pins.second = false;
        run_until_listening(self);
    }
}

// The other end stays open too, so that the terminal outlives each host.
static int open_terminal(void) {
    struct termios mode;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
        fail("cannot open a pseudo-terminal");
    const char *path = ptsname(terminal);
    int other_end = path ? open(path, O_RDWR | O_NOCTTY) : -1;
    if (other_end < 0 || tcgetattr(other_end, &mode) != 0)
        fail("cannot open the pseudo-terminal's other end");
    cfmakeraw(&mode);
    if (tcsetattr(other_end, TCSANOW, &mode) != 0)
        fail("cannot set up the pseudo-terminal");
    printf("serial:%s\n", path);
    fflush(stdout);
    return terminal;
}

// Signals come only during the wait, so that none is missed just before it.
static sigset_t catch_signals(void) {
    static const int numbers[] = {SIGUSR1, SIGUSR2, SIGINT, SIGTERM};
    const struct sigaction action = {.sa_handler = on_signal};
    sigset_t caught, before;
    sigemptyset(&caught);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        sigaddset(&caught, numbers[i]);
        sigaction(numbers[i], &action, NULL);
    }
    sigprocmask(SIG_BLOCK, &caught, &before);
    return before;
}

static int start_timer(void) {
    static const struct itimerspec each_second = {.it_interval.tv_sec = 1, .it_value.tv_sec = 1};
    const int timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
    if (timer < 0 || timerfd_settime(timer, 0, &each_second, NULL) != 0)
        fail("cannot start a timer");
    return timer;
}

static void serve(adapter *self, const sigset_t *while_waiting) {
    const int timer = start_timer();
    while (!stopped) {
        uint8_t bytes[4096];
        struct pollfd watched[] = {{self->terminal, POLLIN, 0}, {timer, POLLIN, 0}};
        ssize_t len = 0;
        if (ppoll(watched, 2, NULL, while_waiting) > 0)
            len = read(self->terminal, bytes, sizeof bytes);
        // A signal that was sent before these bytes acts before them.
        ppoll(NULL, 0, &(struct timespec){0}, while_waiting);
        if (pressed)
            press_reset(self);
        if (silenced)
            pass_seconds(self, PQA_FRAME_SILENCE_SECONDS + 1);
        pressed = silenced = 0;
        // Several seconds count as one: this process was slow or stopped, and not the host.
        uint64_t seconds;
        if (read(timer, &seconds, sizeof seconds) > 0)
            pass_seconds(self, 1);
        for (ssize_t i = 0; i < len; i++)
            send_byte(self, bytes[i]);
        run_until_listening(self);
    }
    close(timer);
}

int main(int argc, char **argv) {
    const pqa_model_calls *const *model = models;
    while (*model && (argc != 2 || strcmp((*model)->core, argv[1]) != 0))
        model++;
    if (!*model) {
        fputs("usage: virtual-board CORE\nPrints a name for --device. The cores are:", stderr);
        for (model = models; *model; model++)
            fprintf(stderr, " %s", (*model)->core);
        fputc('\n', stderr);
        return EXIT_USAGE;
    }

    unsigned seed;
    pqa_error error;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed)
        fail("the operating system gave no random bytes");
    adapter self = {.board = pqa_board_create(*model, (int)(seed % INT_MAX) + 1, &error),
                    .pins = {.rx = true}};
    if (!self.board)
        fail(error.text);
    const sigset_t while_waiting = catch_signals();
    press_reset(&self);
    self.terminal = open_terminal();
    serve(&self, &while_waiting);
    pqa_board_destroy(self.board);
    return 0;
}
