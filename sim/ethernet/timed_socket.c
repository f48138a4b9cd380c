#include "timed_socket.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

#include "board_process.h"
#include "card.h"
#include "udp_socket.h"

enum { RESET_TICKS = 64, HOST = 1, HOST_PORT = 50000 };

typedef struct {
    uint64_t tick; // at which it reaches the far side, or at which a recorded wait ended
    pqa_datagram datagram;
} entry;

typedef struct {
    entry *entries;
    size_t first, end, room;
} queue;

static pqa_ethernet_logic *logic; // NULL in a replay
static pqa_ethernet_pins pins;
static pqa_card card;
static uint64_t tick, latency_ticks;
static queue to_board, to_host, recording;
static bool has_kernel;
static int near_end, far_end;
static double far_us;

static entry *push(queue *self) {
    if (self->end == self->room) {
        self->room = 2 * self->room + 1;
        entry *entries = realloc(self->entries, self->room * sizeof *entries);
        if (!entries)
            pqa_board_fail("out of memory");
        self->entries = entries;
    }
    return &self->entries[self->end++];
}

static const pqa_datagram *pop_if_due(queue *self) {
    const bool is_due = self->first < self->end && self->entries[self->first].tick <= tick;
    return is_due ? &self->entries[self->first++].datagram : NULL;
}

// ---- The board ----

static void run_tick(void) {
    const pqa_datagram *due = pqa_card_is_free(&card) ? pop_if_due(&to_board) : NULL;
    if (due)
        pqa_card_send(&card, due);
    pqa_datagram received;
    if (pqa_card_tick(&card, &pins, &received))
        *push(&to_host) = (entry){tick + latency_ticks, received};
    pqa_error error;
    if (!pqa_ethernet_tick(logic, &pins, &error))
        pqa_board_fail(error.text);
    tick++;
}

void pqa_timed_simulate(const pqa_model_calls *core, unsigned clock_khz, double latency_us) {
    pqa_error error;
    logic = pqa_ethernet_create(core, clock_khz, 1, &error);
    if (!logic)
        pqa_board_fail(error.text);
    latency_ticks = (uint64_t)(latency_us * PQA_TICKS_PER_US);
    for (unsigned i = 0; i < 2 * RESET_TICKS || pins.wiping; i++) {
        pins.reset = i < RESET_TICKS;
        run_tick();
    }
    tick = 0;
}

static const entry *simulate_wait(uint64_t wait_us) {
    const uint64_t end = tick + wait_us * PQA_TICKS_PER_US;
    const pqa_datagram *came;
    while (!(came = pop_if_due(&to_host)) && tick < end)
        run_tick();
    entry *recorded = push(&recording);
    *recorded = (entry){tick, came ? *came : (pqa_datagram){0}};
    return recorded;
}

// ---- The replay ----

static double real_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void open_loopback(void) {
    int *const ends[] = {&near_end, &far_end};
    struct sockaddr_in addresses[2];
    bool is_open = true;
    for (size_t i = 0; i < 2; i++) {
        socklen_t len = sizeof addresses[i];
        addresses[i] = (struct sockaddr_in){AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        *ends[i] = socket(AF_INET, SOCK_DGRAM, 0);
        is_open = is_open && *ends[i] >= 0 &&
                  bind(*ends[i], (struct sockaddr *)&addresses[i], len) == 0 &&
                  getsockname(*ends[i], (struct sockaddr *)&addresses[i], &len) == 0;
    }
    for (size_t i = 0; i < 2; i++)
        if (!is_open || connect(*ends[i], (struct sockaddr *)&addresses[!i], sizeof *addresses))
            pqa_board_fail("cannot open a pair of loopback sockets");
}

void pqa_timed_replay(bool uses_kernel) {
    if (logic) {
        pqa_ethernet_destroy(logic);
        open_loopback();
    }
    logic = NULL;
    has_kernel = uses_kernel;
    tick = recording.first = 0;
}

static void check_moved(ssize_t moved, size_t len) {
    if (moved < 0 || (size_t)moved != len)
        pqa_board_fail("the loopback lost a datagram");
}

pqa_meters pqa_timed_meters(void) {
    return (pqa_meters){(double)tick / PQA_TICKS_PER_US, (double)card.bytes_to_board,
                        (double)card.bytes_from_board, real_us() - far_us};
}

// ---- What the library calls ----

pqa_status pqa_socket_open(pqa_socket *self, pqa_error *error, const char *name) {
    (void)error;
    *self = (pqa_socket){0};
    snprintf(self->name, sizeof self->name, "udp:%s", name);
    return PQA_OK;
}

void pqa_socket_close(pqa_socket *self) {
    (void)self;
}

pqa_status pqa_socket_send(pqa_socket *self, pqa_error *error, const void *data, size_t len) {
    (void)self, (void)error;
    if (logic) {
        entry *sent = push(&to_board);
        *sent = (entry){tick + latency_ticks, {.host = HOST, .port = HOST_PORT, .len = len}};
        memcpy(sent->datagram.bytes, data, len);
    } else if (has_kernel) {
        uint8_t bin[PQA_UDP_MOST_BYTES];
        check_moved(send(near_end, data, len, 0), len);
        far_us -= real_us();
        check_moved(recv(far_end, bin, sizeof bin, 0), len);
        far_us += real_us();
    }
    return PQA_OK;
}

pqa_status pqa_socket_receive(pqa_socket *self, pqa_error *error, void *data, size_t room,
                              size_t *len, uint64_t wait_us) {
    (void)self, (void)error;
    if (!logic && recording.first == recording.end)
        pqa_board_fail("the replay has strayed from the recording");
    const entry *came = logic ? simulate_wait(wait_us) : &recording.entries[recording.first++];
    tick = came->tick;
    *len = came->datagram.len < room ? came->datagram.len : room;
    if (has_kernel && *len > 0) {
        far_us -= real_us();
        check_moved(send(far_end, came->datagram.bytes, *len, 0), *len);
        far_us += real_us();
        check_moved(recv(near_end, data, room, 0), *len);
    } else {
        memcpy(data, came->datagram.bytes, *len);
    }
    return PQA_OK;
}

uint64_t pqa_socket_now_us(void) {
    return tick / PQA_TICKS_PER_US;
}
