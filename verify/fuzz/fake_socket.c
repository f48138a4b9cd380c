#include "fake_socket.h"

#include "driver/link.h"
#include "udp_socket.h"

static fake_board far_end;
static uint64_t now_us;

void socket_reset(fake_board board) {
    far_end = board;
    now_us = 0;
}

// The stamps soon wrap.
pqa_status pqa_socket_open(pqa_socket *self, pqa_error *error, const char *name) {
    (void)error, (void)name;
    CHECK(far_end.hear);
    *self = (pqa_socket){.first_stamp = UINT32_MAX - 4, .name = "udp:fake"};
    return PQA_OK;
}

void pqa_socket_close(pqa_socket *self) {
    (void)self;
}

pqa_status pqa_socket_send(pqa_socket *self, pqa_error *error, const void *data, size_t len) {
    (void)self, (void)error;
    far_end.hear((pqa_bytes){data, len});
    return PQA_OK;
}

pqa_status pqa_socket_receive(pqa_socket *self, pqa_error *error, void *data, size_t room,
                              size_t *len, uint64_t wait_us) {
    (void)self, (void)error;
    CHECK(wait_us <= PQA_EXCHANGE_MS * UINT64_C(1000));
    *len = far_end.say(data, room);
    now_us += *len > 0 ? 1 : wait_us;
    return PQA_OK;
}

uint64_t pqa_socket_now_us(void) {
    return now_us;
}
