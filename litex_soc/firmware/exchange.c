// A key exchange on known coins. It checks every byte, and prints the cycles of each operation.
//
// Each operation runs twice: with both caches empty, and again at once. A real program takes its
// coins from a random number generator, which this SoC does not have.
#include "soc_kem.h"

enum { COLUMN = 11 };

static SOC_OUTPUT uint8_t pk[sizeof known_pk];
static SOC_OUTPUT uint8_t sk[sizeof known_sk];
static SOC_OUTPUT uint8_t ct[sizeof known_ct];
static SOC_OUTPUT uint8_t sent[sizeof known_ss];
static SOC_OUTPUT uint8_t received[sizeof known_ss];

static bool keygen(void) {
    return kem_keygen(pk, sk, known_keygen_coins);
}

static bool encaps(void) {
    return kem_encaps(ct, sent, pk, known_encaps_coins);
}

static bool decaps(void) {
    return kem_decaps(received, ct, sk);
}

__attribute__((noinline)) static uint32_t cycles_of(bool (*operation)(void)) {
    const uint32_t began = soc_cycles();
    const bool succeeded = operation();
    const uint32_t cycles = soc_cycles() - began;
    soc_require(succeeded, "the operation succeeds");
    return cycles;
}

static void run_twice(bool (*operation)(void)) {
    soc_invalidate_data_cache();
    soc_invalidate_code_cache();
    const uint32_t cold = cycles_of(operation), warm = cycles_of(operation);
    soc_print_number(cold, COLUMN);
    soc_print_number(warm, COLUMN);
}

#define REQUIRE_KNOWN(bytes, known)                                                                \
    soc_require(memcmp(bytes, known, sizeof(known)) == 0, #bytes " is the known answer")

void soc_main(void) {
    soc_require(kem_open(), "the core opens");
    run_twice(keygen);
    REQUIRE_KNOWN(pk, known_pk);
    REQUIRE_KNOWN(sk, known_sk);
    run_twice(encaps);
    REQUIRE_KNOWN(ct, known_ct);
    REQUIRE_KNOWN(sent, known_ss);
    run_twice(decaps);
    REQUIRE_KNOWN(received, known_ss);

    soc_wipe(sk, sizeof sk);
    soc_wipe(sent, sizeof sent);
    soc_wipe(received, sizeof received);
    soc_require(kem_close(), "the core is zeroised");
    soc_print("  " SET_NAME " gives the known answers\n");
}
