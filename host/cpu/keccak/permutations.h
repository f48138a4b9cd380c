// Keccak-f[1600], compiled for each kind of processor.
#ifndef PQA_CPU_KECCAK_PERMUTATIONS_H
#define PQA_CPU_KECCAK_PERMUTATIONS_H

#include "cpu/keccak/keccak.h"

typedef struct {
    void (*one)(uint64_t *lanes);
    void (*four)(pqa_lane4 *lanes);
} keccak_permutations;

typedef enum { KECCAK_PORTABLE, KECCAK_AVX2, KECCAK_AVX512, KECCAK_VARIANTS } keccak_variant;

// NULL for a variant that this processor cannot run.
const keccak_permutations *pqa_keccak_variant(keccak_variant variant);

#endif
