// A link of driver/link.h that has an operating system beneath it: it words its own failures, and
// is closed in the end.
#ifndef PQA_TRANSPORT_H
#define PQA_TRANSPORT_H

#include "driver/link.h"
#include "error.h"

typedef struct pqa_transport pqa_transport;

// The first two members are those of pqa_link. `exchange` gives PQA_ERR_KEY_LOST if the core has
// been reset or has wiped itself, and then moves nothing until the next signal.
struct pqa_transport {
    pqa_status (*exchange)(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS],
                           pqa_core_state *state, pqa_error *error);
    pqa_status (*signal)(pqa_transport *transport, pqa_signal signal, pqa_error *error);
    void (*close)(pqa_transport *transport);
};

#endif
