// The linker sends the library's calls of a few functions here. The library is not compiled anew.
#include "secrecy.h"

#include <sys/types.h>
#include <valgrind/memcheck.h>

#include "cpu/tests/src/inputs.h"

#define WRAPS(name) __asm__("__wrap_" #name)
#define ORIGINAL(name) __asm__("__real_" #name)

bool declassify(bool fact) WRAPS(pqa_make_public);
void declassify_bytes(const void *bytes, size_t len) WRAPS(pqa_make_bytes_public);
void classify_bytes(const void *bytes, size_t len) WRAPS(pqa_make_bytes_secret);
ssize_t secret_random(void *bytes, size_t len, unsigned flags) WRAPS(getrandom);
const pqa_cpu_scheme *find_with_adx(unsigned set_id, bool portable) WRAPS(pqa_cpu_scheme_find);
const pqa_cpu_scheme *find_scheme(unsigned set_id, bool portable) ORIGINAL(pqa_cpu_scheme_find);
const pqa_cpu_scheme *pqa_hppk_variant(unsigned set_id, bool portable);

planted_leak planted;

bool is_under_valgrind(void) {
    return RUNNING_ON_VALGRIND;
}

unsigned reports_so_far(void) {
    return VALGRIND_COUNT_ERRORS;
}

void mark_secret(const void *bytes, size_t len) {
    VALGRIND_MAKE_MEM_UNDEFINED(bytes, len);
}

void mark_public(const void *bytes, size_t len) {
    VALGRIND_MAKE_MEM_DEFINED(bytes, len);
}

bool holds_secret(const uint8_t *bytes, size_t len) {
    uint8_t undefined_bits = 0;
    for (size_t i = 0; i < len && !undefined_bits; i++)
        (void)VALGRIND_GET_VBITS(bytes + i, &undefined_bits, 1);
    return undefined_bits != 0;
}

void draw_secret(uint8_t *bytes, size_t len) {
    random_bytes(bytes, len);
    mark_secret(bytes, len);
}

ssize_t secret_random(void *bytes, size_t len, unsigned flags) {
    (void)flags;
    draw_secret(bytes, len);
    return (ssize_t)len;
}

bool declassify(bool fact) {
    if (planted != LEAK_OF_VERDICT)
        mark_public(&fact, sizeof fact);
    return fact;
}

void declassify_bytes(const void *bytes, size_t len) {
    mark_public(bytes, len);
}

void classify_bytes(const void *bytes, size_t len) {
    mark_secret(bytes, len);
}

// ---- Planted leaks ----

static const pqa_cpu_scheme *sound;

static pqa_cpu_result leaky_decaps(const void *key, uint8_t *ss, const uint8_t *ct) {
    static volatile uint8_t table[UINT8_MAX + 1];
    const pqa_cpu_result cause = sound->decaps(key, ss, ct);
    if (planted == LEAK_BY_ADDRESS)
        table[0] = table[ss[0]];
    if (planted == LEAK_BY_BRANCH && ss[0] & 1)
        table[0] = 1;
    return cause;
}

// Valgrind runs ADX but does not announce it, so the library alone would never choose that code.
const pqa_cpu_scheme *find_with_adx(unsigned set_id, bool portable) {
    static pqa_cpu_scheme leaky;
    const pqa_cpu_scheme *hppk = pqa_hppk_variant(set_id, portable);
    sound = hppk ? hppk : find_scheme(set_id, portable);
    if (planted == NO_LEAK)
        return sound;
    leaky = *sound;
    leaky.decaps = leaky_decaps;
    return &leaky;
}
