// usage: secrets SET...
// Runs each operation that handles secrets on a stack of its own, with two different secrets, and
// fails if the two stacks differ afterwards.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "cpu/ntru/ntru.h"
#include "inputs.h"
#include "pqa_set_table.h"

enum { STACK_BYTES = 163840, KEY_BYTES = 2400000, PAINT = 0x5a };
enum {
    KEYGEN,
    LOAD_PRIVATE,
    ENCAPS_OR_SIGN,
    DECAPS,
    BATCH,
    INVERT,
    MAP,
    ENCRYPT,
    DECRYPT,
    SHORTEN,
    CHECK,
    STEPS
};
static const char *const step_names[] = {
    "keygen", "load_private", "encaps or sign", "decaps",  "batch", "invert",
    "map",    "encrypt",      "decrypt",        "shorten", "check"};

static const pqa_cpu_scheme *cpu;
static unsigned cpu_set_id;
static int step;
static pqa_cpu_result cause;
static buffer_coins coins;
static uint8_t coin_bytes[KEY_BYTES / 8], pk[KEY_BYTES], sk[KEY_BYTES], long_sk[2 * BUFFER_BYTES];
static uint8_t sent[8 * BUFFER_BYTES], ss[8 * SECRET_BYTES];
static _Alignas(64) uint8_t public_key[KEY_BYTES], private_key[KEY_BYTES];
static _Alignas(64) uint8_t stack[STACK_BYTES];
static ucontext_t clean_registers;

static void run_step(void) {
    if (step == KEYGEN) {
        cause = cpu->keygen(pk, sk, &coins.source);
    } else if (step == LOAD_PRIVATE) {
        cause = cpu->load_private(private_key, sk);
    } else if (step == ENCAPS_OR_SIGN && cpu->sign_with_coins) {
        cause = cpu->sign_with_coins(private_key, sent, coin_bytes, &coins.source);
    } else if (step == ENCAPS_OR_SIGN) {
        cause = cpu->sign ? cpu->sign(private_key, sent, coin_bytes)
                          : cpu->encaps(public_key, sent, ss, &coins.source);
    } else if (step == DECAPS && cpu->decaps) {
        cause = cpu->decaps(private_key, ss, sent);
    } else if (step == BATCH && cpu->encaps_batch) {
        cause = cpu->encaps_batch(public_key, cpu->max_batch, sent, ss, &coins.source);
    } else if (step == INVERT && cpu->invert) {
        cause = cpu->invert(private_key, sk, sent);
    } else if (step == MAP && cpu->map) {
        cause = cpu->map(public_key, sent, sk);
    } else if (step == ENCRYPT && cpu->encrypt) {
        cause = cpu->encrypt(public_key, sent, ss, SECRET_BYTES + 1, &coins.source);
    } else if (step == DECRYPT && cpu->decrypt) {
        cause = cpu->decrypt(private_key, ss, sent);
    } else if (step == SHORTEN && cpu->shorten_private) {
        cause = cpu->shorten_private(sk, long_sk);
    } else if (step == CHECK && cpu->check_private) {
        cause = cpu->check_private(sk);
    }
}

// The same private key of NTRU, with F as trits.
static void lengthen_private_key(void) {
    const ntru_set set = pqa_ntru_set(cpu_set_id, true);
    const uint16_t *f = ((const ntru_private_key *)private_key)->big_f.at;
    const size_t start = NTRU_HEADER_BYTES + ntru_packed_bytes(set.n);
    memcpy(long_sk, sk, start);
    long_sk[0] = 0xfe;
    for (size_t i = 0; i < set.n; i += 5) {
        unsigned byte = 0;
        for (size_t k = 5; k-- > 0;) {
            byte = 3 * byte + (f[i + k] & 1) + (f[i + k] >> 15);
        }
        long_sk[start + i / 5] = (uint8_t)byte;
    }
}

static void run_on_own_stack(void) {
    ucontext_t caller, callee = clean_registers;
    memset(stack, PAINT, sizeof stack);
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = sizeof stack;
    callee.uc_link = &caller;
    makecontext(&callee, run_step, 0);
    swapcontext(&caller, &callee);
}

static void record_stacks(uint8_t stacks[STEPS][STACK_BYTES], uint64_t seed) {
    seed_inputs(seed, 0);
    for (step = 0; step < STEPS; step++) {
        random_bytes(coin_bytes, sizeof coin_bytes);
        coins = coins_from(coin_bytes, sizeof coin_bytes);
        if (step == SHORTEN && cpu->shorten_private) {
            lengthen_private_key();
        }
        run_on_own_stack();
        memcpy(stacks[step], stack, sizeof stack);
        if (cause != PQA_CPU_OK || cpu->load_public(public_key, pk) != PQA_CPU_OK) {
            fprintf(stderr, "%s failed\n", step_names[step]);
            exit(EXIT_FAILURE);
        }
    }
}

static bool leaves_nothing(const char *name) {
    static uint8_t stacks[2][STEPS][STACK_BYTES];
    // The first run also takes the dynamic linker's first calls, which use the stack themselves.
    for (int run = 0; run < 3; run++) {
        record_stacks(stacks[run % 2], (uint64_t)run);
    }
    bool clean = true;
    for (int i = 0; i < STEPS; i++) {
        for (size_t at = 0; at < STACK_BYTES; at++) {
            if (stacks[0][i][at] != stacks[1][i][at]) {
                fprintf(stderr, "%s: %s leaves a secret %zu bytes down the stack\n", name,
                        step_names[i], STACK_BYTES - at);
                clean = false;
                break;
            }
        }
    }
    return clean;
}

static unsigned id_of(const char *wanted) {
#define MATCH(id, name, ...) strcmp(wanted, name) == 0 ? (id):
    return PQA_SETS(MATCH) 0;
}

int main(int argc, char **argv) {
    getcontext(&clean_registers);
    bool clean = argc > 1;
    for (int i = 1; i < argc; i++) {
        for (int portable = 0; portable < 2; portable++) {
            cpu_set_id = id_of(argv[i]);
            cpu = pqa_cpu_scheme_find(cpu_set_id, portable);
            clean &= cpu && leaves_nothing(argv[i]);
        }
    }
    return clean ? EXIT_SUCCESS : EXIT_FAILURE;
}
