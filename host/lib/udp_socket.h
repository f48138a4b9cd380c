// All that the udp device asks of the operating system. The fuzzer and `make ethernet-rates` bring
// their own.
#ifndef PQA_UDP_SOCKET_H
#define PQA_UDP_SOCKET_H

#include "error.h"

typedef struct pqa_socket {
    int descriptor;
    uint32_t first_stamp; // random
    char name[sizeof "udp:255.255.255.255:65535"];
} pqa_socket;

// The socket hears only HOST[:PORT], and cannot send through a gateway. Opening sends nothing.
pqa_status pqa_socket_open(pqa_socket *self, pqa_error *error, const char *name);
void pqa_socket_close(pqa_socket *self);

// A datagram that the kernel has no room for counts as sent, and lost.
pqa_status pqa_socket_send(pqa_socket *self, pqa_error *error, const void *data, size_t len);

// Waits at most `wait_us` for a datagram, and cuts it to `room`. *len is 0 if none came.
pqa_status pqa_socket_receive(pqa_socket *self, pqa_error *error, void *data, size_t room,
                              size_t *len, uint64_t wait_us);

// A steady clock, which goes on while the machine is suspended, as the board's does.
uint64_t pqa_socket_now_us(void);

#endif
