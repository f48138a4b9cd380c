#include "cpu/keccak/permutations.h"

#include "cpu/wipe_stack.h"

enum { ROUNDS = 24 };

static const uint64_t round_constants[ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};
static const unsigned rho_offsets[PQA_KECCAK_LANES] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 25")
#define ROTATE(lane, bits) ((lane) << (bits) | (lane) >> (64 - (bits)) % 64)

#define LANE uint64_t
#define NAMED(name) name##_one
#include "cpu/keccak/rounds.h"

static void portable_one(uint64_t *lanes) {
    permute_one(lanes);
}

static void portable_four(pqa_lane4 *lanes) {
    for (unsigned way = 0; way < PQA_KECCAK_WAYS; way++) {
        uint64_t state[PQA_KECCAK_LANES];
        for (unsigned i = 0; i < PQA_KECCAK_LANES; i++) {
            state[i] = lanes[i][way];
        }
        portable_one(state);
        for (unsigned i = 0; i < PQA_KECCAK_LANES; i++) {
            lanes[i][way] = state[i];
        }
    }
}

#ifdef __x86_64__

#define LANE pqa_lane4
#define NAMED(name) name##_four
#include "cpu/keccak/rounds.h" // NOLINT(readability-duplicate-include)

// BMI has an and-not, and a rotation that keeps its source.
__attribute__((target("bmi,bmi2"))) static void bmi_one(uint64_t *lanes) {
    permute_one(lanes);
}

__attribute__((target("avx2"))) static void avx2_four(pqa_lane4 *lanes) {
    permute_four(lanes);
}

// AVX-512 adds rotations, logic of three inputs and 16 more registers, which pqa_wipe_stack() does
// not reach.
__attribute__((target("avx512vl"))) PQA_ZERO_REGISTERS static void avx512_four(pqa_lane4 *lanes) {
    permute_four(lanes);
}

#endif

const keccak_permutations *pqa_keccak_variant(keccak_variant variant) {
    static const keccak_permutations portable = {portable_one, portable_four};
#ifdef __x86_64__
    static const keccak_permutations avx2 = {bmi_one, avx2_four}, avx512 = {bmi_one, avx512_four};
    const bool has_bmi = __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (variant == KECCAK_AVX2 && has_bmi && __builtin_cpu_supports("avx2")) {
        return &avx2;
    }
    if (variant == KECCAK_AVX512 && PQA_CAN_ZERO_REGISTERS && has_bmi &&
        __builtin_cpu_supports("avx512vl")) {
        return &avx512;
    }
#endif
    return variant == KECCAK_PORTABLE ? &portable : NULL;
}
