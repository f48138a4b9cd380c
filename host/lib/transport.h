// How words reach a core. A transport moves them and knows nothing of their meaning.
#ifndef PQA_TRANSPORT_H
#define PQA_TRANSPORT_H

#include <stdbool.h>

#include "error.h"

typedef enum { PQA_PDI, PQA_SDI, PQA_RDI, PQA_KDI, PQA_PDO, PQA_SDO, PQA_STREAMS } pqa_stream;

static inline bool pqa_stream_is_input(unsigned stream) {
    return stream < PQA_PDO;
}

// kdi is twice as wide as the others, so its words move in pairs, the first in the low half.
static inline size_t pqa_stream_words(unsigned stream) {
    return stream == PQA_KDI ? 2 : 1;
}

// The words of one stream. The transport moves words[moved] onwards, up to `count`.
typedef struct pqa_lane {
    uint64_t *words;
    size_t count;
    size_t moved;
    // Of an input: its final word ends the packet. Of an output: the packet's end has arrived, and
    // the transport takes no more.
    bool last;
} pqa_lane;

typedef enum { PQA_SIGNAL_ABORT, PQA_SIGNAL_ZEROISE } pqa_signal;

typedef struct pqa_transport pqa_transport;

// No `exchange` takes much longer than this, whatever the core does.
#define PQA_EXCHANGE_MS 100

struct pqa_transport {
    // Serves all streams at once. Returns as soon as the driver has something to do, which is when
    // an input has run dry or an output is full or complete. Coins that the core did not take
    // before the end of `pdo` are dropped. `busy` receives the core's output of that name.
    pqa_status (*exchange)(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS], bool *busy,
                           pqa_error *error);
    // Drops the words that are on their way in, and pulses an input of the core. The next
    // `exchange` sees its effect on `busy`.
    pqa_status (*signal)(pqa_transport *transport, pqa_signal signal, pqa_error *error);
    void (*close)(pqa_transport *transport);
};

#endif
