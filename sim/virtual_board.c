// A board on a pseudo-terminal. This file is only the USB adapter: it turns the host's bytes into
// levels on the receive pin, and levels on the transmit pin into bytes.
//
// The clock stops while the link waits for the host, so the link's watchdog is told of each second
// that passes meanwhile.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "board_logic.h"
#include "board_process.h"

enum {
    FRAME_BITS = 10,
    // Longer than the reset synchroniser, and than a byte's way from the pin to the link's control.
    SETTLE_CYCLES = 16,
    PACKET_BYTES = 64,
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
            pqa_board_fail(error.text);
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
        pqa_board_fail("cannot open a pseudo-terminal");
    const char *path = ptsname(terminal);
    int other_end = path ? open(path, O_RDWR | O_NOCTTY) : -1;
    if (other_end < 0 || tcgetattr(other_end, &mode) != 0)
        pqa_board_fail("cannot open the pseudo-terminal's other end");
    cfmakeraw(&mode);
    if (tcsetattr(other_end, TCSANOW, &mode) != 0)
        pqa_board_fail("cannot set up the pseudo-terminal");
    printf("serial:%s\n", path);
    fflush(stdout);
    return terminal;
}

static void serve(adapter *self) {
    pqa_board_events events;
    while (events = pqa_board_wait(self->terminal, true), !events.stops) {
        uint8_t bytes[4096];
        const ssize_t len = events.has_input ? read(self->terminal, bytes, sizeof bytes) : 0;
        if (events.presses_reset)
            press_reset(self);
        pass_seconds(self, events.seconds);
        for (ssize_t i = 0; i < len; i++)
            send_byte(self, bytes[i]);
        run_until_listening(self);
    }
}

int main(int argc, char **argv) {
    pqa_error error;
    const pqa_model_calls *model = pqa_board_model(argc == 2 ? argv[1] : "");
    adapter self = {.board = pqa_board_create(model, pqa_board_seed(), &error),
                    .pins = {.rx = true}};
    if (!self.board)
        pqa_board_fail(error.text);
    pqa_board_catch_events();
    press_reset(&self);
    self.terminal = open_terminal();
    serve(&self);
    pqa_board_destroy(self.board);
    return 0;
}
