// How words reach a core. A link moves them, and knows nothing of their meaning.
#ifndef PQA_DRIVER_LINK_H
#define PQA_DRIVER_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "driver/result.h"
#include "pqa_protocol.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "words are copied to and from bytes as they lie in memory, which needs a little-endian CPU"
#endif

// A field of a word, by its name in pqa_protocol.h.
#define PQA_PUT(field, value) ((uint64_t)(value) << PQA_##field##_LSB)
#define PQA_GET(field, word)                                                                       \
    ((uint32_t)((word) >> PQA_##field##_LSB & ((1ull << PQA_##field##_WIDTH) - 1)))

typedef enum { PQA_PDI, PQA_SDI, PQA_RDI, PQA_KDI, PQA_PDO, PQA_SDO, PQA_STREAMS } pqa_stream;

static inline bool pqa_stream_is_input(unsigned stream) {
    return stream < PQA_PDO;
}

// kdi is twice as wide as the others, so its words move in pairs, the first in the low half.
static inline size_t pqa_stream_words(unsigned stream) {
    return stream == PQA_KDI ? 2 : 1;
}

static inline size_t pqa_words_for(size_t len) {
    return (len + PQA_WIRE_WORD_BYTES - 1) / PQA_WIRE_WORD_BYTES;
}

// ---- Lanes ----

// The next words of one stream: `heads` words of framing, then a caller's bytes where they lie,
// then zeros. So no field is ever copied. The link moves words `moved` up to `count`.
typedef struct pqa_lane {
    uint64_t head[2];
    union {
        const uint8_t *source;
        uint8_t *target;
    };
    size_t len;
    size_t count;
    size_t moved;
    uint8_t heads;
    // Of an input: its final word ends the packet. Of an output: the packet's end has arrived.
    bool last;
} pqa_lane;

// Whether an input has a word to send, or an output has room for one.
static inline bool pqa_lane_is_open(const pqa_lane *lane, unsigned stream) {
    return lane->moved < lane->count && (pqa_stream_is_input(stream) || !lane->last);
}

// A small CPU has no unaligned loads, and its compiler would move every word byte by byte.
static inline bool pqa_is_aligned(const void *bytes) {
    return (uintptr_t)bytes % sizeof(uint32_t) == 0;
}

static inline uint64_t pqa_lane_word(const pqa_lane *lane, size_t index) {
    if (index < lane->heads)
        return lane->head[index];
    const size_t at = (index - lane->heads) * PQA_WIRE_WORD_BYTES;
    uint64_t word = 0;
    if (at + sizeof word <= lane->len && pqa_is_aligned(lane->source))
        __builtin_memcpy(&word, __builtin_assume_aligned(lane->source + at, 4), sizeof word);
    else
        for (size_t i = sizeof word; i-- > 0;)
            word = word << 8 | (at + i < lane->len ? lane->source[at + i] : 0);
    return word;
}

// Padding is dropped.
static inline void pqa_lane_set_word(pqa_lane *lane, size_t index, uint64_t word) {
    if (index < lane->heads) {
        lane->head[index] = word;
        return;
    }
    const size_t at = (index - lane->heads) * PQA_WIRE_WORD_BYTES;
    if (at + sizeof word <= lane->len && pqa_is_aligned(lane->target))
        __builtin_memcpy(__builtin_assume_aligned(lane->target + at, 4), &word, sizeof word);
    else
        for (size_t i = 0; i < sizeof word && at + i < lane->len; i++, word >>= 8)
            lane->target[at + i] = (uint8_t)word;
}

// ---- Links ----

typedef enum { PQA_SIGNAL_ABORT, PQA_SIGNAL_ZEROISE } pqa_signal;

typedef enum {
    PQA_CORE_IS_IDLE,
    PQA_CORE_IS_BUSY,
    PQA_CORE_IS_UNHEARD, // the link is still waiting for news
} pqa_core_state;

// No `exchange` takes much longer than this, whatever the core does.
#define PQA_EXCHANGE_MS 100u

typedef struct pqa_link pqa_link;

struct pqa_link {
    // Serves all streams at once, and may return whenever it likes. A word of sdo that left the
    // core after a status belongs to a later request, so it must be handed over in a later call.
    pqa_result (*exchange)(pqa_link *link, pqa_lane lanes[PQA_STREAMS], pqa_core_state *state);
    // Drops the words that are on their way in, and pulses an input of the core. The next
    // `exchange` sees its effect on the state.
    pqa_result (*signal)(pqa_link *link, pqa_signal signal);
};

#endif
