// A verifier refuses nearly every random signature however wrong its arithmetic is. So the test of
// extreme signatures needs a key under which they are valid.
#ifndef PQA_CPU_TESTS_FORGE_H
#define PQA_CPU_TESTS_FORGE_H

#include "inputs.h"

// Changes each p'_0j of pk so that the first point of sig satisfies the verifier's equation.
// Does nothing if H = 0 mod p.
void fit_key_to_signature(uint8_t *pk, const uint8_t *sig, const uint8_t *digest,
                          const test_set *set);

#endif
