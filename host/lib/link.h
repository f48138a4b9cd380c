// Keeps the streams of one core moving: feeds it coins, times it out, and brings it back to idle.
#ifndef PQA_LINK_H
#define PQA_LINK_H

#include "engine.h"
#include "transport.h"

typedef struct pqa_link {
    pqa_transport *transport;
    pqa_context *context;
    pqa_lane lanes[PQA_STREAMS];
    size_t capacity[PQA_STREAMS];
    pqa_coins *coins; // NULL when the instruction takes none
    size_t coins_offered;
} pqa_link;

// Empties the lanes for a new instruction, with room for this many words in each but rdi.
pqa_status pqa_link_prepare(pqa_link *link, const size_t words[PQA_STREAMS], pqa_coins *coins);

// Sends the words in pdi, which do not end the packet, and empties that lane.
pqa_status pqa_link_send(pqa_link *link);

// Sends the rest, and receives up to the status word and, if that is a success, any secret output.
pqa_status pqa_link_complete(pqa_link *link, bool has_secret_out);

// Pulses a signal, waits until the core is idle, and discards what it still had to say.
pqa_status pqa_link_signal(pqa_link *link, pqa_signal signal, uint32_t timeout_ms,
                           pqa_error *error);

// Wipes the lanes that carry secrets.
void pqa_link_wipe(pqa_link *link);

void pqa_link_close(pqa_link *link);

#endif
