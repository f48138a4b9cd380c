// Tables 1 and 2 of the SMES paper: its three multiply-adds and its three inversions, beside the
// library's. The paper's inversions are here only to be timed, since they are not constant-time.
#include <immintrin.h>

#include "cpu/gf31/kernels.h"
#include "measure/workload.h"
#include "study.h"

#define Q ((uint64_t)GF31_Q)

// ---- Multiply-add ----

// Enough independent chains of x = x * factor + addend to hide the latency of each step.
enum {
    CHAINS = 8,
    VECTOR_LANES = 4,
    STEPS = 2048,
    LAZY_WIDTH = 16,
    LAZY_TERMS = 256,
    LAZY_CALLS = 16
};

typedef struct {
    uint64_t factor, addend;
    uint64_t results[CHAINS * VECTOR_LANES];
} chains;

// The naive way is the % operator. `opaque` keeps the compiler from using vectors for either.
INLINE void run_scalar(chains *self, bool is_naive) {
    uint64_t x[CHAINS];
    UNROLL for (size_t i = 0; i < CHAINS; i++) x[i] = i;
    for (size_t step = 0; step < STEPS; step++) {
        UNROLL for (size_t i = 0; i < CHAINS; i++) {
            uint64_t sum = opaque(x[i]) * self->factor + self->addend;
            uint64_t folded = (sum & Q) + (sum >> 31);
            x[i] = is_naive ? sum % Q : (folded & Q) + (folded >> 31);
        }
    }
    UNROLL for (size_t i = 0; i < CHAINS; i++) self->results[i] = x[i] % Q;
}

static void naive(void *context) {
    run_scalar(context, true);
}

static void shift_and_add(void *context) {
    run_scalar(context, false);
}

// The paper's Algorithm 1, with the addend.
__attribute__((target("avx2"))) static void vectorised(void *context) {
    chains *self = context;
    const __m256i q = _mm256_set1_epi64x(GF31_Q);
    const __m256i factor = _mm256_set1_epi64x((int64_t)self->factor);
    const __m256i addend = _mm256_set1_epi64x((int64_t)self->addend);
    __m256i x[CHAINS];
    UNROLL for (int i = 0; i < CHAINS; i++) x[i] =
        _mm256_set_epi64x(3, 2, 1, 0) + (int64_t)VECTOR_LANES * i;
    for (size_t step = 0; step < STEPS; step++) {
        UNROLL for (size_t i = 0; i < CHAINS; i++) {
            __m256i sum = _mm256_mul_epu32(x[i], factor) + addend;
            __m256i folded = (sum & q) + _mm256_srli_epi64(sum, 31);
            x[i] = _mm256_min_epu32(folded, _mm256_sub_epi32(folded, q));
        }
    }
    memcpy(self->results, x, sizeof x);
}

static void lazy(void *context) {
    const gf31 *tile = context;
    GF31_ALIGNED sums[LAZY_WIDTH];
    for (size_t call = 0; call < LAZY_CALLS; call++)
        pqa_gf31_avx2()->combine(sums, NULL, LAZY_WIDTH, tile, LAZY_WIDTH, tile, LAZY_TERMS);
}

static pqa_status multiply_add_table(study *self) {
    static const char *const columns[] = {"this CPU", "paper", NULL};
    static const char *const names[] = {"naive", "shift-and-add", "avx2", "the library's, from L1"};
    const double counts[] = {CHAINS * STEPS, CHAINS * STEPS, CHAINS * STEPS * VECTOR_LANES,
                             LAZY_CALLS * LAZY_WIDTH * LAZY_TERMS};
    chains work[3];
    for (size_t i = 0; i < 3; i++)
        work[i] = (chains){.factor = opaque(1234567891), .addend = opaque(1987654321)};
    GF31_ALIGNED tile[LAZY_WIDTH * LAZY_TERMS] = {0};
    study_rival rivals[] = {{naive, &work[0], 0},
                            {shift_and_add, &work[1], 0},
                            {vectorised, &work[2], 0},
                            {lazy, tile, 0}};
    study_time(self, rivals, 4, 0);
    for (size_t i = 1; i < 3; i++)
        if (memcmp(work[0].results, work[i].results, CHAINS * sizeof(uint64_t)) != 0)
            return PQA_FAIL(self->error, PQA_ERR_DEVICE, "mismatch: the %s multiply-add is wrong",
                            names[i]);

    study_begin_table(self, "table_1", "Table 1: cycles for a multiply-add", columns);
    for (size_t i = 0; i < 4; i++)
        study_row(self, "gf31", names[i],
                  (double[]){rivals[i].cycles / counts[i], study_quoted("gf31", names[i])});
    return PQA_OK;
}

// ---- Inversion, of an x that is not 0 ----

static uint64_t euclid(uint64_t x) {
    uint32_t larger = GF31_Q, smaller = (uint32_t)x;
    int64_t previous = 0, current = 1;
    while (smaller > 1) {
        uint32_t quotient = larger / smaller, remainder = larger % smaller;
        int64_t next = previous - quotient * current;
        larger = smaller, smaller = remainder;
        previous = current, current = next;
    }
    return (uint64_t)(current < 0 ? current + GF31_Q : current);
}

// Keeps value = coefficient * x while it removes the factors of 2.
static void make_odd(uint64_t *value, uint64_t *coefficient) {
    for (; *value % 2 == 0; *value /= 2)
        *coefficient = (*coefficient + *coefficient % 2 * Q) / 2;
}

static uint64_t binary_euclid(uint64_t x) {
    uint64_t u = x, v = Q, a = 1, b = 0;
    for (;;) {
        make_odd(&u, &a);
        make_odd(&v, &b);
        if (u == 1 || v == 1)
            return u == 1 ? a : b;
        if (u > v)
            u -= v, a = a >= b ? a - b : a + Q - b;
        else
            v -= u, b = b >= a ? b - a : b + Q - a;
    }
}

// The paper's Algorithm 2, after Thomas, Keller and Larsen: dividing by 2^e is a rotation. Its
// lines 9 and 10 print a - b and y - z where the method has a and y.
static uint64_t rotating(uint64_t x) {
    uint64_t a = 1, b = 0, y = x, z = Q;
    for (;;) {
        int e = __builtin_ctzll(y);
        y >>= e;
        a <<= 31 - e;
        a = (a & Q) + (a >> 31);
        a = (a & Q) + (a >> 31);
        if (y == 1)
            return a;
        uint64_t next_a = a + b, next_y = y + z;
        b = a, z = y;
        a = next_a, y = next_y;
    }
}

static uint64_t fermat(uint64_t x) {
    gf31 inverse = gf31_invert(gf31_reduce((int64_t)x));
    return (uint32_t)(inverse + (inverse >> 31 & GF31_Q));
}

// So many inputs that a branch predictor cannot learn them.
enum { INVERSIONS = 8192, INVERSION_RUNS = 21 };

typedef struct {
    uint64_t (*invert)(uint64_t x);
    const uint32_t *inputs;
    bool is_wrong;
} inversions;

// Each input waits for the last result, as a pivot does.
static void invert_all(void *context) {
    inversions *self = context;
    uint64_t one = 1;
    for (size_t i = 0; i < INVERSIONS; i++) {
        uint64_t x = (uint64_t)self->inputs[i] + (one >> 63);
        one = self->invert(x);
        self->is_wrong |= one * x % Q != 1;
    }
}

static pqa_status inversion_table(study *self) {
    static const char *const columns[] = {"this CPU", "paper", NULL};
    static const char *const names[] = {"eea", "beea", "rra", "the library's, constant-time"};
    uint32_t inputs[INVERSIONS];
    workload_fill((uint8_t *)inputs, sizeof inputs, 2);
    for (size_t i = 0; i < INVERSIONS; i++)
        inputs[i] = 1 + inputs[i] % (GF31_Q - 1);
    inversions work[] = {{euclid, inputs, false},
                         {binary_euclid, inputs, false},
                         {rotating, inputs, false},
                         {fermat, inputs, false}};
    study_rival rivals[4];
    for (size_t i = 0; i < 4; i++)
        rivals[i] = (study_rival){invert_all, &work[i], 0};
    study_time(self, rivals, 4, INVERSION_RUNS);

    study_begin_table(self, "table_2", "Table 2: cycles for an inversion", columns);
    for (size_t i = 0; i < 4; i++) {
        if (work[i].is_wrong)
            return PQA_FAIL(self->error, PQA_ERR_DEVICE, "mismatch: the inversion %s is wrong",
                            names[i]);
        study_row(self, "gf31", names[i],
                  (double[]){rivals[i].cycles / INVERSIONS, study_quoted("gf31", names[i])});
    }
    return PQA_OK;
}

pqa_status study_field(study *self) {
    pqa_status status = multiply_add_table(self);
    return status == PQA_OK ? inversion_table(self) : status;
}
