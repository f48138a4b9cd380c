// NTRU's second form of private key, with F as trits, which the golden model does not load.
#ifndef PQA_VERIFY_NTRU_TRITS_H
#define PQA_VERIFY_NTRU_TRITS_H

#include "fuzz.h"

// `sk` must be valid.
buffer list_to_trits(const pqa_set *set, buffer sk);
// Returns false if the tag or the trits are not those of a key.
bool trits_to_list(buffer sk, const pqa_set *set, buffer long_sk);

#endif
