// Repeats a call on the golden model, which shares no code with either device.
#ifndef PQA_SOAK_REFERENCE_H
#define PQA_SOAK_REFERENCE_H

#include "call.h"
#include "golden.h"

// One of the two, or neither if the model refuses the key.
struct reference_key {
    golden_public_key *public_key;
    golden_private_key *private_key;
};

reference_key load_reference_key(const pqa_set *set, pqa_key_kind kind, const uint8_t *bytes);
void free_reference_key(reference_key *key);

// Names the first part of an answer that the model does not give, or returns NULL. The call must
// have ended with PQA_OK or PQA_REFUSED.
const char *find_difference_from_reference(const request *asked, const answer *given);

#endif
