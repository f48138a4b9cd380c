// The loops of HQC that gain from wide vectors. Timing and addresses depend only on the set.
#ifndef PQA_CPU_HQC_KERNELS_H
#define PQA_CPU_HQC_KERNELS_H

#include "cpu/arithmetic/limbs.h"
#include "pqa_set_table.h"

enum { HQC_VECTOR_BYTES = 32, HQC_RECIPROCAL_BITS = 40 };
// Room for the largest set, in whole vectors.
enum { HQC_LIST_ROOM = 160, HQC_MESSAGE_ROOM = 32, HQC_CHECK_ROOM = 64, HQC_WORD_ROOM = 96 };
enum { HQC_POLY_ROOM = 960 }; // limbs
// A product needs as much scratch memory as this many polynomials.
enum { HQC_SCRATCH_POLYS = 6 };

#define HQC_ALIGNED _Alignas(HQC_VECTOR_BYTES)

// The symbols are those of docs/schemes/hqc/formats.md.
typedef struct hqc_set {
    size_t n, w, r, k, n1, copies, t;
    size_t poly_bytes, code_bytes; // N and V
    // A polynomial is held in this many limbs, aligned as a vector, with zeros from bit n up.
    size_t limbs;
    uint32_t candidate_limit; // T
    uint64_t reciprocal;      // 2^40 / n, rounded up
    bool portable;            // whether to hash without extensions
    const struct hqc_kernels *kernels;
    // sum += a b, modulo X^n - 1.
    void (*add_product)(const struct hqc_set *set, limb *sum, const limb *a, const limb *b,
                        limb *scratch);
} hqc_set;

// A product splits into thirds, and those are halved until 3 or 5 blocks of 128 bits are left.
// So a third has 3 or 5 times a power of two blocks, whichever wastes less.
#define HQC_BLOCKS(n) (((n) + 383) / 384)
#define HQC_THIRD(n) (HQC_BLOCKS(n) <= 48 ? 48 : HQC_BLOCKS(n) <= 96 ? 96 : 160)
#define HQC_LIMBS(n) (6 * HQC_THIRD(n))

// Positions. All are below 65,535, which marks an empty place.
typedef struct hqc_list {
    HQC_ALIGNED uint16_t at[HQC_LIST_ROOM];
} hqc_list;

// The outer code's constants.
typedef struct hqc_code {
    HQC_ALIGNED uint8_t generator[HQC_CHECK_ROOM]; // g, without its leading 1
    HQC_ALIGNED uint8_t roots[HQC_CHECK_ROOM];     // alpha to alpha^2t
    // For each byte of the message, the z at which the error locator vanishes if that byte is
    // wrong, and z^(2t + 1).
    HQC_ALIGNED uint8_t points[HQC_MESSAGE_ROOM], scales[HQC_MESSAGE_ROOM];
} hqc_code;

typedef struct hqc_kernels {
    // Appends a position to a list of `count`, if the mask `wanted` is set, the position is new,
    // and the list has fewer than `weight`. Returns the new count. All but `weight` are secret.
    limb (*offer)(hqc_list *list, size_t weight, limb count, limb position, limb wanted);
    // Step 2 of noise_list.
    void (*replace_repeats)(hqc_list *list, size_t weight);
    // Writes the polynomial that has ones at the list's positions.
    void (*spread)(const hqc_set *set, limb *poly, const hqc_list *list, size_t weight);

    void (*prepare_code)(const hqc_set *set, hqc_code *code);
    void (*outer_encode)(const hqc_set *set, const hqc_code *code, uint8_t *word, const uint8_t *m);
    // With more than t wrong bytes, m means nothing.
    void (*outer_decode)(const hqc_set *set, const hqc_code *code, uint8_t *m, const uint8_t *word);
    // V bytes to n1.
    void (*inner_decode)(const hqc_set *set, uint8_t *word, const uint8_t *noisy);
} hqc_kernels;

// The code for a processor. Each level needs all that the one before it does.
typedef enum { HQC_PORTABLE, HQC_AVX2, HQC_VPCLMUL } hqc_level;

// These put their code into a set. The last two exist only on x86-64.
void pqa_hqc_use_portable(hqc_set *set);
void pqa_hqc_use_avx2(hqc_set *set);
void pqa_hqc_use_vpclmul(hqc_set *set);

#endif
