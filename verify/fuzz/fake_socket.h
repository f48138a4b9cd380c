// Takes the place of the udp device's socket and clock, so that no target can reach a network.
#ifndef PQA_VERIFY_FAKE_SOCKET_H
#define PQA_VERIFY_FAKE_SOCKET_H

#include "fuzz.h"

typedef struct {
    void (*hear)(pqa_bytes request);
    // Gives the length of the next reply, or 0 to let the host's wait run out.
    size_t (*say)(uint8_t *reply, size_t room);
} fake_board;

void socket_reset(fake_board board);

#endif
