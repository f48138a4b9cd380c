// SMES, in the symbols of docs/schemes/smes/formats.md. The operations are those of scheme.h with
// the set as a first argument. They leave secrets on the stack, which sets.c wipes.
#ifndef PQA_CPU_SMES_H
#define PQA_CPU_SMES_H

#include "cpu/gf31/eliminate.h"
#include "cpu/scheme.h"

enum { SMES_MAX_S = 9, SMES_MAX_N = SMES_MAX_S * SMES_MAX_S, SMES_MAX_M = 2 * SMES_MAX_N };
// Each has room for a constant term.
enum { SMES_N_ROOM = GF31_PADDED(SMES_MAX_N + 1), SMES_M_ROOM = GF31_PADDED(SMES_MAX_M + 1) };
enum { SMES_HASH_BYTES = 32, SMES_MAX_BATCH = 8 };

typedef struct smes_set {
    size_t s, n, m;
    size_t padded_n, padded_m;
    const gf31_kernels *kernels;
} smes_set;

// The elements of the loaded keys, whose layouts public_key.c and private_key.c give.
#define SMES_PUBLIC_ELEMENTS(n) (((n) + 1) * ((n) + 2) / 2 * GF31_PADDED(2 * (n)))
#define SMES_PRIVATE_ELEMENTS(n) ((3 * (n) + 1) * (GF31_PADDED(2 * (n)) + GF31_PADDED(n)))

// Never inlined, even across files: a frame that merged with its caller's would escape the wipe.
#define SMES_OPERATION __attribute__((noinline)) pqa_cpu_result

pqa_cpu_result pqa_smes_load_public(const smes_set *set, void *key, const uint8_t *pk);
pqa_cpu_result pqa_smes_load_private(const smes_set *set, void *key, const uint8_t *sk);
pqa_cpu_result pqa_smes_keygen(const smes_set *set, uint8_t *pk, uint8_t *sk,
                               pqa_coin_source *coins);
pqa_cpu_result pqa_smes_public_of_private(const smes_set *set, uint8_t *pk, const uint8_t *sk);
pqa_cpu_result pqa_smes_encaps(const smes_set *set, const void *key, size_t count, uint8_t *ct,
                               uint8_t *ss, pqa_coin_source *coins);
pqa_cpu_result pqa_smes_decaps(const smes_set *set, const void *key, uint8_t *ss,
                               const uint8_t *ct);
pqa_cpu_result pqa_smes_apply_map(const smes_set *set, const void *key, uint8_t *c,
                                  const uint8_t *x);
pqa_cpu_result pqa_smes_invert_map(const smes_set *set, const void *key, uint8_t *preimages,
                                   const uint8_t *c);

// H_0 and H_1 of n stored elements.
void pqa_smes_hash(uint8_t *tag, uint8_t *secret, const uint8_t *x, size_t n);

// As pqa_cpu_scheme_find, for this family's sets.
const pqa_cpu_scheme *pqa_smes_find(unsigned set_id, bool portable);

#endif
