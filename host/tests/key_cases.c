// What the library does for private keys beyond loading them: the pairwise check, the public key
// that belongs to one, and a key that is generated and kept.
#include <stdlib.h>

#include "tap.h"

#define MLKEM "ml-kem-768"

TEST_EACH_DEVICE(a_flipped_bit_of_a_private_key_is_refused_however_the_key_is_given) {
    party who = make_party(open_device(device_name, 0), MLKEM);
    check_round_trip(&who);
    const size_t secret_part = who.set->public_key_bytes - SECRET_BYTES;
    const size_t places[] = {0, random_below(secret_part), secret_part - 1};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        party damaged = who;
        pqa_key *key;
        damaged.sk[places[i]] ^= (uint8_t)(1 << random_below(8));
        EXPECT(PQA_ERR_KEY, pqa_key_load_private(who.device, &key, who.set, SK(damaged)));
        CHECK(!key && error_has(who.device, "does not belong to its public key"));
        EXPECT(PQA_ERR_KEY,
               pqa_decaps_with_key(who.device, SS(damaged), who.set, SK(damaged), CT(who)));
        CHECK(is_zero(SS(damaged)) && error_has(who.device, "does not belong to its public key"));
        EXPECT(PQA_ERR_KEY, pqa_derive_public_key(who.device, PK(damaged), who.set, SK(damaged)));
        CHECK(is_zero(PK(damaged)));
    }
    check_round_trip(&who);
    dismiss(&who);
}

TEST(the_pairwise_check_is_counted_apart_and_can_be_skipped) {
    party checked = make_party(open_device("sim", 0), MLKEM);
    party trusted = make_party(open_device("sim", PQA_SKIP_KEY_CHECK), MLKEM);
    const pqa_report load = *pqa_last_report(checked.device);
    const pqa_report *report = pqa_last_report(trusted.device);
    CHECK(load.ran_on == PQA_RAN_ON_RTL && load.cycles == 0 && load.key_loads == 1);
    CHECK(report->key_check_cycles == 0 && report->key_load_cycles > 0);
    // Only the public matrix takes a time that varies, and far less than the check takes.
    CHECK(load.key_load_cycles < report->key_load_cycles + load.key_check_cycles / 4);

    // It is an encapsulation and a decapsulation on the core.
    report = pqa_last_report(checked.device);
    SUCCEED(pqa_encaps_with_key(checked.device, CT(checked), SS(checked), checked.set, PK(checked),
                                NULL, 0));
    const uint64_t encaps_cycles = report->cycles + report->key_load_cycles;
    SUCCEED(pqa_decaps(checked.private_key, SS(checked), CT(checked)));
    CHECK(load.key_check_cycles == encaps_cycles + report->cycles);
    CHECK(report->key_check_cycles == load.key_check_cycles && report->key_loads == 0);

    pqa_key *from_seed;
    SUCCEED(pqa_key_load_private(checked.device, &from_seed, checked.set, checked.sk,
                                 checked.set->seed_bytes));
    CHECK(report->key_check_cycles == 0);
    pqa_key_free(from_seed);
    dismiss(&checked);
    dismiss(&trusted);
}

static void check_derived_key(pqa_device *device, const pqa_set *set) {
    const size_t pk_len = set->public_key_bytes, sk_len = set->private_key_bytes;
    uint8_t *pk = malloc(2 * pk_len + sk_len);
    CHECK(pk);
    uint8_t *derived = pk + pk_len, *sk = derived + pk_len;
    SUCCEED(pqa_keygen(device, pk, pk_len, sk, sk_len, set, NULL, 0));
    const pqa_status status = pqa_derive_public_key(device, derived, pk_len, set, sk, sk_len);
    // Key generation throws away the noise polynomials of a key with a hidden ring.
    if (strstr(set->scheme, "PPK"))
        CHECK(status == PQA_ERR_UNSUPPORTED && is_zero(derived, pk_len));
    else
        CHECK(status == PQA_OK && memcmp(pk, derived, pk_len) == 0);
    free(pk);
}

TEST(the_public_key_is_derived_wherever_the_private_key_determines_it) {
    enum { LARGE_KEY_BYTES = 1 << 20 };
    pqa_device *device = open_device("cpu", 0);
    for (size_t i = 0; pqa_set_at(i); i++)
        if (pqa_set_at(i)->public_key_bytes < LARGE_KEY_BYTES)
            check_derived_key(device, pqa_set_at(i));

    party made = {.set = pqa_set_find(MLKEM)}, derived = made;
    uint8_t seed[64];
    random_bytes(seed, sizeof seed);
    SUCCEED(pqa_keygen(device, PK(made), SK(made), made.set, seed, sizeof seed));
    SUCCEED(pqa_derive_public_key(device, PK(derived), made.set, seed, sizeof seed));
    CHECK(memcmp(made.pk, PK(derived)) == 0);
    EXPECT(PQA_ERR_LENGTH, pqa_derive_public_key(device, PK(derived), made.set, seed, 63));
    pqa_device_close(device);
}

TEST(a_singular_key_of_smes_has_no_public_key) {
    pqa_device *device = open_device("cpu", 0);
    const pqa_set *set = pqa_set_find("smes-80");
    uint8_t *pk = malloc(set->public_key_bytes), *sk = calloc(1, set->private_key_bytes);
    EXPECT(PQA_ERR_KEY, pqa_derive_public_key(device, pk, set->public_key_bytes, set, sk,
                                              set->private_key_bytes));
    CHECK(error_has(device, "no inverse"));
    free(pk);
    free(sk);
    pqa_device_close(device);
}

TEST_EACH_DEVICE(a_generated_handle_is_the_key_that_keygen_gives) {
    static const char *const names[] = {MLKEM, KEM, SIGNER};
    uint8_t coins[BUFFER_BYTES];
    random_bytes(coins, sizeof coins);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        party who = {.device = open_device(device_name, 0), .set = pqa_set_find(names[i])};
        party plain = who;
        const pqa_report *report = pqa_last_report(who.device);
        SUCCEED(pqa_keygen(who.device, PK(plain), SK(plain), who.set, coins, sizeof coins));
        const pqa_report expected = *report;
        SUCCEED(
            pqa_keygen_keep(who.device, &who.private_key, PK(who), who.set, coins, sizeof coins));
        CHECK(memcmp(plain.pk, PK(who)) == 0 && report->ran_on == expected.ran_on);
        CHECK(report->coin_bytes == expected.coin_bytes && report->key_check_cycles == 0);
        SUCCEED(pqa_key_load_public(who.device, &who.public_key, who.set, PK(who)));
        check_round_trip(&who);
        free_keys(&who);

        EXPECT(PQA_ERR_FEW_COINS,
               pqa_keygen_keep(who.device, &who.private_key, PK(who), who.set, coins, 1));
        CHECK(!who.private_key && is_zero(PK(who)));
        EXPECT(PQA_ERR_ARGUMENT, pqa_keygen_keep(who.device, NULL, PK(who), who.set, NULL, 0));
        dismiss(&who);
    }
}
