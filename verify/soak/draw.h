// Random requests. Every choice comes from the one generator that seed_inputs() starts.
#ifndef PQA_SOAK_DRAW_H
#define PQA_SOAK_DRAW_H

#include "call.h"
#include "cpu/tests/src/inputs.h"

static inline bool one_in(size_t chances) {
    return random_below(chances) == 0;
}

// `counterpart` is the other key of the pair, on the cpu device, which makes the ciphertexts and
// signatures. A third of them are then damaged, and without the key they are random.
request draw_request(pqa_wire_opcode opcode, const pqa_set *set, pqa_device *cpu,
                     pqa_key *counterpart);

// A request whose coins are random and enough.
request draw_sound_request(pqa_wire_opcode opcode, const pqa_set *set, size_t count);

// Gives each item its own copy of a key, and damages a quarter of the copies.
void add_keys(request *asked, buffer key);

// Changes a bit, a stretch or everything.
void damage(uint8_t *bytes, size_t len);

#endif
