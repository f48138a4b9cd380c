// Speaks the hardware API to one core, over any link. docs/integrate/driver.md is the manual.
//
// It is freestanding: it has no heap, operating system or global state, and needs only memcpy() and
// memset(). The caller brings every buffer, the clock and the random bytes.
#ifndef PQA_DRIVER_H
#define PQA_DRIVER_H

#include "driver/link.h"
#include "driver/shapes.h"

typedef struct pqa_input {
    const uint8_t *data;
    size_t len;
} pqa_input;

typedef struct pqa_output {
    uint8_t *data;
    size_t len;
} pqa_output;

typedef enum {
    PQA_KEY_IN_SLOT,      // an earlier request loaded it, or the opcode needs none
    PQA_KEY_WITH_REQUEST, // `key` travels with this request, on a core that has_with_key
    PQA_KEY_ON_KDI,       // `key` is streamed, on a core that has no public slot
    PQA_KEY_KEPT,         // KEYGEN leaves the private key in its slot, on a core that has_keep_key
} pqa_key_place;

// One instruction. Zero it, and fill in what its opcode's shape needs, each buffer with exactly the
// set's size. The request and its buffers are the driver's until it is collected or cancelled.
typedef struct pqa_request {
    pqa_wire_opcode opcode;
    pqa_key_place key_place;
    uint8_t set_id;
    uint8_t further_items; // encapsulations beyond the first, on a core that has batches
    bool message_goes_on;  // see pqa_driver_feed()
    bool tries_once;       // a single attempt, on a core that has them; set fixed_coin_bytes too
    bool needs_no_coins;   // a SIGN of a set whose signatures are not random
    pqa_input key;
    pqa_input message; // to sign or verify
    pqa_input input;   // a key to load, a ciphertext, a signature, or a message to encrypt
    pqa_input coins;   // with no data, they come from the system
    // How many coins the operation takes, if that never varies. Else 0, and no later request starts
    // before this one has ended, since the core may read coins ahead.
    size_t fixed_coin_bytes;
    // They may be partly written after any result but PQA_RESULT_OK.
    pqa_output public_out;
    pqa_output secret_out;

    // The driver sets the rest.
    pqa_wire_cause cause;
    uint32_t cycles;
    uint32_t coin_bytes;
    bool overlaps; // the core may start the next request before this one's status
    struct pqa_request *next;
} pqa_request;

static inline bool pqa_request_takes_coins(const pqa_request *request) {
    return pqa_shape_of(request->opcode)->takes_coins && !request->needs_no_coins;
}

typedef struct pqa_system {
    void *context;
    // Any steady count of milliseconds. It may wrap.
    uint32_t (*now_ms)(void *context);
    // Gives `len` fresh random bytes, or NULL. They must stay until the next call, and are the
    // caller's to wipe. Only a request that takes coins and brings none needs this.
    const uint8_t *(*random)(void *context, size_t len);
} pqa_system;

// The most that `random` is asked for at once.
#define PQA_RANDOM_BYTES 256u

// How far one stream has got.
typedef struct pqa_cursor {
    pqa_request *request; // of an input
    size_t offset;
    uint8_t step;
} pqa_cursor;

typedef struct pqa_driver {
    pqa_lane lanes[PQA_STREAMS];
    pqa_cursor cursors[PQA_STREAMS];
    // What IDENTIFY gave: a word with the IDENTITY fields, and a bit for each set.
    uint64_t identity[PQA_WIRE_IDENTITY_BYTES / PQA_WIRE_WORD_BYTES];
    uint64_t bad_word;
    pqa_link *link;
    const pqa_system *system;
    pqa_request *oldest;
    pqa_request *youngest;
    uint32_t timeout_ms; // the longest that the core may stay silent; change it at any time
    pqa_result fault;    // stands until an abort or a zeroise
} pqa_driver;

// Zeroises the core, since an earlier host may have left its keys, and asks what it is. The link
// and the system must outlive the driver.
pqa_result pqa_driver_open(pqa_driver *driver, pqa_link *link, const pqa_system *system,
                           uint32_t timeout_ms);

// How many requests the core works on at once.
unsigned pqa_driver_depth(const pqa_driver *driver);
bool pqa_driver_has_set(const pqa_driver *driver, uint8_t set_id);
// Whether some set of the core has the opcode. A core that does not say is taken to have them all.
bool pqa_driver_has_opcode(const pqa_driver *driver, pqa_wire_opcode opcode);

// Queues a request behind any number of others, and returns at once. Words move only in the two
// calls below. One request more than the core's depth keeps it fed.
pqa_result pqa_driver_submit(pqa_driver *driver, pqa_request *request);

// Moves the words of all requests until the oldest has its answer, and gives its result. The
// request, which *request receives unless that is NULL, is then the caller's again.
pqa_result pqa_driver_collect(pqa_driver *driver, pqa_request **request);

// Sends a piece of a message that is too long to hold. Submit the request alone, with
// `message_goes_on`. Then, for each piece but the last, point `message` at it and call this; its
// length must be a multiple of 8. Last, clear the flag, fill in the rest, and collect.
pqa_result pqa_driver_feed(pqa_driver *driver);

// Cancels every request, and waits until the core has wiped its working memory and, for a zeroise,
// its keys.
pqa_result pqa_driver_signal(pqa_driver *driver, pqa_signal signal);

#endif
