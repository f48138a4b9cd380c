// A serial port: raw, locked, and never blocking for longer than it is told to.
#ifndef PQA_SERIAL_PORT_H
#define PQA_SERIAL_PORT_H

#include "error.h"

typedef struct pqa_port {
    int descriptor;
    unsigned baud;
    char name[96]; // for messages
} pqa_port;

// Opens PATH or PATH@BAUD.
pqa_status pqa_port_open(pqa_port *port, pqa_error *error, const char *name);

// Waits up to `wait_ms` until bytes can move, then moves those that can, in both directions. Each
// length goes in as the most to move, and comes out as what was moved.
pqa_status pqa_port_move(pqa_port *port, pqa_error *error, const uint8_t *out, size_t *out_len,
                         uint8_t *in, size_t *in_len, unsigned wait_ms);

void pqa_port_close(pqa_port *port);

#endif
