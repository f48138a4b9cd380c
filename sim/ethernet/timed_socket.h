// Takes the place of the library's socket, so that the library runs in a simulated board's time.
//
// First the library talks to the board, and all that it hears is recorded. Its own work takes no
// simulated time. Then it can be run again on the recording, at full speed, to find what that work
// costs. It does the same each time, since it has no other clock.
#ifndef PQA_SIM_ETHERNET_TIMED_SOCKET_H
#define PQA_SIM_ETHERNET_TIMED_SOCKET_H

#include "model.h"

// A datagram takes `latency_us` between the library and the wire, each way.
void pqa_timed_simulate(const pqa_model_calls *core, unsigned clock_khz, double latency_us);
// With `uses_kernel`, each datagram also crosses a pair of loopback sockets.
void pqa_timed_replay(bool uses_kernel);

typedef struct pqa_meters {
    double simulated_us;
    double bytes_to_board, bytes_from_board;
    double host_us; // real time, less that which the far end of the loopback took
} pqa_meters;

pqa_meters pqa_timed_meters(void);

#endif
