// A board behind a loopback socket. Each datagram crosses the PHY's pins as a whole frame, byte by
// byte. The program at 127.0.0.N is host N of the board's network.
//
// The clock stops while nothing happens, so the link is told of each second that passes meanwhile.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "board_process.h"
#include "card.h"

enum {
    CLOCK_KHZ = 80000,
    // Longer than both reset synchronisers, and than a second's way to the wipe.
    SETTLE_TICKS = 64,
    // How long the clock runs on after a frame: until any news has gone, or for a busy core. That
    // may be waiting for its host, and if not, the host's next request gives it more time.
    IDLE_TICKS = 2 * PQA_UDP_PATIENCE_CYCLES,
    BUSY_TICKS = 32768,
    LOOPBACK_NETWORK = INADDR_LOOPBACK & ~UINT8_MAX,
};

typedef struct {
    pqa_ethernet_logic *logic;
    pqa_ethernet_pins pins;
    pqa_card card;
    int socket;
    unsigned quiet_ticks;
} board;

// As on a real cable, a datagram that nobody has room for is lost.
static void pass_out(const board *self, const pqa_datagram *datagram) {
    const struct sockaddr_in host = {.sin_family = AF_INET,
                                     .sin_port = htons(datagram->port),
                                     .sin_addr = {htonl(LOOPBACK_NETWORK | datagram->host)}};
    (void)sendto(self->socket, datagram->bytes, datagram->len, 0, (const struct sockaddr *)&host,
                 sizeof host);
}

static void pass_in(board *self) {
    pqa_datagram datagram;
    struct sockaddr_in host = {0};
    socklen_t host_len = sizeof host;
    const ssize_t len = recvfrom(self->socket, datagram.bytes, sizeof datagram.bytes, MSG_TRUNC,
                                 (struct sockaddr *)&host, &host_len);
    const uint32_t number = ntohl(host.sin_addr.s_addr) ^ LOOPBACK_NETWORK;
    if (len < 0 || (size_t)len > sizeof datagram.bytes || number > UINT8_MAX)
        return;
    datagram.host = (uint8_t)number;
    datagram.port = ntohs(host.sin_port);
    datagram.len = (size_t)len;
    pqa_card_send(&self->card, &datagram);
}

static void run(board *self, unsigned ticks) {
    pqa_ethernet_pins *pins = &self->pins;
    while (ticks-- > 0) {
        pqa_error error;
        pqa_datagram datagram;
        if (pqa_card_tick(&self->card, pins, &datagram))
            pass_out(self, &datagram);
        if (!pqa_ethernet_tick(self->logic, pins, &error))
            pqa_board_fail(error.text);
        const bool is_active = pins->rx.valid || pins->tx.valid || pins->wiping;
        self->quiet_ticks = is_active ? 0 : self->quiet_ticks + 1;
    }
}

// A wipe is over long before a real host's next request could come.
static void settle(board *self) {
    do
        run(self, SETTLE_TICKS);
    while (self->pins.wiping || !pqa_card_is_free(&self->card));
}

static void press_reset(board *self) {
    self->pins.reset = true;
    run(self, SETTLE_TICKS);
    self->pins.reset = false;
    settle(self);
}

static int open_socket(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t len = sizeof address;
    const int opened = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    if (opened < 0 || bind(opened, (struct sockaddr *)&address, len) != 0 ||
        getsockname(opened, (struct sockaddr *)&address, &len) != 0)
        pqa_board_fail("cannot open a loopback socket");
    printf("udp:127.0.0.1:%u\n", ntohs(address.sin_port));
    fflush(stdout);
    return opened;
}

static void serve(board *self) {
    for (;;) {
        const bool is_quiet = self->quiet_ticks >= (self->pins.busy ? BUSY_TICKS : IDLE_TICKS);
        const pqa_board_events events = pqa_board_wait(self->socket, is_quiet);
        if (events.stops)
            return;
        if (events.presses_reset)
            press_reset(self);
        for (unsigned i = 0; i < events.seconds; i++) {
            self->pins.second = true;
            settle(self);
        }
        if (events.has_input)
            pass_in(self);
        settle(self);
    }
}

int main(int argc, char **argv) {
    pqa_error error;
    const pqa_model_calls *model = pqa_board_model(argc == 2 ? argv[1] : "");
    board self = {.logic = pqa_ethernet_create(model, CLOCK_KHZ, pqa_board_seed(), &error),
                  .socket = -1};
    if (!self.logic)
        pqa_board_fail(error.text);
    pqa_board_catch_events();
    press_reset(&self);
    self.socket = open_socket();
    serve(&self);
    close(self.socket);
    pqa_ethernet_destroy(self.logic);
    return 0;
}
