// Runs one request at a time on a core in mapped registers: the AXI4-Lite wrapper's, or those of
// the DMA engine of docs/integrate/litex.md.
//
// It is for a small CPU, on which the rounds of driver.h's queue take longer than most operations.
// Use one or the other on a core, not both.
#ifndef PQA_DRIVER_DIRECT_H
#define PQA_DRIVER_DIRECT_H

#include "driver/driver.h"

// Bytes that fill whole words of a stream: a word of framing, or a field where it lies.
typedef struct pqa_piece {
    uint8_t *bytes;
    size_t len;
} pqa_piece;

// The most pieces that a request has, on all streams together.
#define PQA_PIECES 16u

// Where the words around an answer's fields land. None is secret.
typedef struct pqa_answer_words {
    uint64_t public_header, secret_header, status;
} pqa_answer_words;

// Zero it, and set the members before `has_dma`. A DMA engine must be able to read it.
typedef struct pqa_direct {
    volatile uint32_t *base; // the registers, in memory that keeps the order of accesses
    const pqa_system *system;
    uint32_t timeout_ms; // the longest that a whole request may take
    pqa_answer_words *answer;
    // Makes the CPU see what a DMA engine wrote. NULL if the data cache is coherent, or `answer`
    // and all outputs lie outside it. A cache that is not coherent must write through.
    void (*invalidate_cache)(void);

    bool has_dma;
    bool is_unfit;                   // the request has a buffer that cannot be moved
    uint64_t public_due, secret_due; // the headers that the answer must have
    uint64_t instruction, headers[3], secret_header;
    // Without DMA: the pieces that each stream has yet to move.
    struct {
        pqa_piece *next, *end;
    } streams[PQA_STREAMS];
    pqa_piece pieces[PQA_PIECES];
} pqa_direct;

// Finds which registers these are before it writes to them, and zeroises the core.
pqa_result pqa_direct_open(pqa_direct *direct);

// Runs a request to its end. Every buffer must be aligned to 4 bytes, and have at most
// PQA_WIRE_SEGMENT_BYTES, or 16 MB for a key on kdi. With DMA it must lie in the first 4 GB.
//
// Unless the core has given its whole answer, this aborts it. So on every return the buffers are
// the caller's again, and the next request may follow.
pqa_result pqa_direct_run(pqa_direct *direct, pqa_request *request);

// Waits until the core has wiped its working memory and, for a zeroise, its keys.
pqa_result pqa_direct_signal(pqa_direct *direct, pqa_signal signal);

#endif
