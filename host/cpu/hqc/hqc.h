// HQC-KEM v5.1.0 on the CPU. docs/schemes/hqc/formats.md has the algorithms and their symbols.
#ifndef PQA_CPU_HQC_H
#define PQA_CPU_HQC_H

#include "cpu/hqc/kernels.h"
#include "cpu/keccak/keccak.h"
#include "cpu/scheme.h"

typedef struct hqc_public_key {
    HQC_ALIGNED limb h[HQC_POLY_ROOM], s[HQC_POLY_ROOM];
    hqc_code code;
    uint8_t hash[PQA_HQC_SEED_BYTES]; // H(ek)
} hqc_public_key;

typedef struct hqc_private_key {
    hqc_public_key public_key;
    HQC_ALIGNED limb y[HQC_POLY_ROOM];
    uint8_t sigma[HQC_MESSAGE_ROOM];
} hqc_private_key;

// ---- sets.c ----

// The highest that this processor can run.
hqc_level pqa_hqc_best_level(void);
// `set_id` must name a set of HQC.
hqc_set pqa_hqc_set(unsigned set_id, hqc_level level);
// NULL for a number that names no set of HQC.
const pqa_cpu_scheme *pqa_hqc_find(unsigned set_id, bool portable);

// ---- sampling.c. Each reads on from a sponge that has been padded. ----

void pqa_hqc_key_lists(const hqc_set *set, hqc_list *y, hqc_list *x, pqa_sponge *stream);
void pqa_hqc_noise_list(const hqc_set *set, hqc_list *list, pqa_sponge *stream);

// ---- kem.c. These leave secrets on the stack, and in `work`. ----

// The memory that an operation needs beside the stack, in polynomials.
enum { HQC_WORK_POLYS = 3 + HQC_SCRATCH_POLYS };

pqa_cpu_result pqa_hqc_keygen(const hqc_set *set, limb *work, uint8_t *pk, uint8_t *sk,
                              pqa_coin_source *coins);
pqa_cpu_result pqa_hqc_public_of_private(const hqc_set *set, limb *work, uint8_t *pk,
                                         const uint8_t *sk);
pqa_cpu_result pqa_hqc_load_public(const hqc_set *set, hqc_public_key *key, const uint8_t *pk);
pqa_cpu_result pqa_hqc_load_private(const hqc_set *set, limb *work, hqc_private_key *key,
                                    const uint8_t *sk);
pqa_cpu_result pqa_hqc_encaps(const hqc_set *set, limb *work, const hqc_public_key *key,
                              uint8_t *ct, uint8_t *ss, pqa_coin_source *coins);
pqa_cpu_result pqa_hqc_decaps(const hqc_set *set, limb *work, const hqc_private_key *key,
                              uint8_t *ss, const uint8_t *ct);

#endif
