// Checks that every operation wipes and frees the memory that it allocates, and reports a lack of
// it. The linker sends the calls of aligned_alloc and free here.
#include <stdio.h>
#include <stdlib.h>

#include "cpu/hqc/hqc.h"
#include "cpu/tests/src/inputs.h"

void *lend(size_t alignment, size_t len) __asm__("__wrap_aligned_alloc");
void take_back(void *memory) __asm__("__wrap_free");

enum { ROOM = 16384 };

static HQC_ALIGNED uint8_t heap[HQC_WORK_POLYS * HQC_POLY_ROOM * LIMB_BYTES];
static bool is_exhausted;
static size_t lent;

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "%s\n", what);
        exit(EXIT_FAILURE);
    }
}

void *lend(size_t alignment, size_t len) {
    require(alignment == HQC_VECTOR_BYTES && len <= sizeof heap, "an unexpected allocation");
    lent = is_exhausted ? 0 : len;
    return is_exhausted ? NULL : memset(heap, UINT8_MAX, len);
}

void take_back(void *memory) {
    require(memory == heap, "other memory was freed");
    while (lent > 0) {
        require(heap[--lent] == 0, "memory was freed and not wiped");
    }
}

static void expect(pqa_cpu_result expected, pqa_cpu_result result) {
    require(result == expected, "an operation gave another result");
    require(lent == 0, "memory was not freed");
}

static void try_operations(const pqa_cpu_scheme *cpu, pqa_cpu_result expected) {
    static hqc_private_key key;
    static uint8_t random[ROOM], pk[ROOM], sk[ROOM], ct[ROOM], ss[ROOM];
    random_bytes(random, sizeof random);
    buffer_coins coins = coins_from(random, sizeof random);
    expect(expected, cpu->keygen(pk, sk, &coins.source));
    expect(expected, cpu->public_of_private(pk, sk));
    expect(expected, cpu->load_private(&key, sk));
    expect(expected, cpu->encaps(&key.public_key, ct, ss, &coins.source));
    expect(expected, cpu->decaps(&key, ss, ct));
}

int main(void) {
#define ID(id, ...) id,
    static const unsigned ids[] = {PQA_HQC_SETS(ID)};
    seed_inputs(1, 0);
    for (size_t i = 0; i < 2 * sizeof ids / sizeof *ids; i++) {
        const pqa_cpu_scheme *cpu = pqa_hqc_find(ids[i / 2], i % 2);
        is_exhausted = false;
        try_operations(cpu, PQA_CPU_OK);
        is_exhausted = true;
        try_operations(cpu, PQA_CPU_NO_MEMORY);
    }
    return EXIT_SUCCESS;
}
