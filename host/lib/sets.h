// What the library knows of a set beyond its public descriptor. All of it comes from api/schemes/.
#ifndef PQA_SETS_H
#define PQA_SETS_H

#include <stdbool.h>

#include "pqaccel.h"

// In whole words. An attempt that takes more would run as a whole request.
enum { PQA_MOST_ATTEMPT_COIN_BYTES = 368 };

typedef struct pqa_draw {
    size_t start, len;
} pqa_draw;

// The coins of a single attempt, and which of them a verdict rejects.
typedef struct pqa_attempt_shape {
    size_t coin_bytes;    // 0 if the set's core has no single attempts at the operation
    pqa_draw first_draw;  // by DRAW_LIMIT
    pqa_draw second_draw; // by REFUSED
    size_t most_to_void;  // if not 0, the most in flight with a caller's coins
} pqa_attempt_shape;

typedef struct pqa_set_entry {
    pqa_set set;
    unsigned wire_id;
    // The operations of a core that lists this set.
    unsigned rtl_operations;
    // Not 0 if the core cannot hold the public key: this many operations may share one pass of the
    // key through kdi.
    size_t kdi_batch;
    // The coins of one encapsulation or signature, or 0 if it takes none or their count varies.
    size_t encaps_coin_bytes;
    size_t sign_coin_bytes;
    bool signs_without_coins;
    pqa_attempt_shape keygen_attempt, encaps_attempt, encrypt_attempt, sign_attempt;
    // Whether a private key can be well formed and yet not match the public key within it.
    bool needs_pairwise_check;
    // The bytes of a private key that are no secret. If it holds its public key, that comes first.
    size_t public_part_start;
    size_t public_part_end;
} pqa_set_entry;

// Whether this is a pointer that pqa_set_find() or pqa_set_at() gave.
bool pqa_set_is_known(const pqa_set *set);

static inline const pqa_set_entry *pqa_set_entry_of(const pqa_set *set) {
    return (const pqa_set_entry *)set;
}

#endif
