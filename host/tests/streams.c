#include "streams.h"

#include <stdlib.h>

enum { COUNT = 9, MOST_BYTES = 4096, COIN_BYTES = COUNT * MOST_BYTES };
// The first and last items, and two in a row.
enum {
    BAD_KEYS = 1 << 0 | 1 << 3 | 1 << 4 | 1 << (COUNT - 1),
    CHANGED_CIPHERTEXTS = 1 << 2 | 1 << 4
};

// All that one device gives.
typedef struct {
    uint8_t pk[COUNT * MOST_BYTES], sk[COUNT * MOST_BYTES];
    struct exchanges {
        uint8_t ct[COUNT * MOST_BYTES], sent[COUNT * SECRET_BYTES], found[COUNT * SECRET_BYTES];
        pqa_status encaps[COUNT], decaps[COUNT];
        uint64_t coin_bytes;
    } own_keys, one_key;
} transcript;

#define ALL(buffer, each) (buffer), COUNT * set->each##_bytes

static void change_ciphertexts(uint8_t *ct, const pqa_set *set) {
    for (size_t i = 0; i < COUNT; i++)
        ct[i * set->ciphertext_bytes + 5] ^= CHANGED_CIPHERTEXTS >> i & 1;
}

static void use_one_key(pqa_device *device, const pqa_set *set, transcript *all,
                        const uint8_t *coins) {
    struct exchanges *run = &all->one_key;
    pqa_key *public_key, *private_key;
    SUCCEED(pqa_key_load_public(device, &public_key, set, all->pk, set->public_key_bytes));
    SUCCEED(pqa_key_load_private(device, &private_key, set, all->sk, set->private_key_bytes));
    SUCCEED(pqa_encaps_batch(public_key, COUNT, ALL(run->ct, ciphertext), ALL(run->sent, secret),
                             coins, COIN_BYTES));
    run->coin_bytes = pqa_last_report(device)->coin_bytes;
    change_ciphertexts(run->ct, set);
    const pqa_status status = pqa_decaps_batch(private_key, COUNT, run->decaps,
                                               ALL(run->found, secret), ALL(run->ct, ciphertext));
    CHECK(status == PQA_OK || status == PQA_REFUSED);
    pqa_key_free(public_key);
    pqa_key_free(private_key);
}

static void use_own_keys(pqa_device *device, const pqa_set *set, transcript *all,
                         const uint8_t *coins) {
    struct exchanges *run = &all->own_keys;
    for (size_t i = 0; i < COUNT; i++) {
        if (!(BAD_KEYS >> i & 1))
            continue;
        // Both keys begin with field elements. A private key is spoilt at its start or throughout,
        // which ML-KEM finds by the pairwise check or by the stored hash.
        memset(all->pk + i * set->public_key_bytes, 0xff, 8);
        memset(all->sk + i * set->private_key_bytes, 0xff, i % 2 ? 8 : set->private_key_bytes);
    }
    EXPECT(PQA_REFUSED,
           pqa_encaps_with_key_batch(device, COUNT, run->encaps, ALL(run->ct, ciphertext),
                                     ALL(run->sent, secret), set, ALL(all->pk, public_key), coins,
                                     COIN_BYTES));
    CHECK(error_has(device, "malformed key"));
    run->coin_bytes = pqa_last_report(device)->coin_bytes;
    change_ciphertexts(run->ct, set);
    EXPECT(PQA_REFUSED,
           pqa_decaps_with_key_batch(device, COUNT, run->decaps, ALL(run->found, secret), set,
                                     ALL(all->sk, private_key), ALL(run->ct, ciphertext)));
}

static void check_items(const struct exchanges *run, unsigned bad_keys) {
    for (size_t i = 0; i < COUNT; i++) {
        const uint8_t *sent = run->sent + i * SECRET_BYTES, *found = run->found + i * SECRET_BYTES;
        if (bad_keys >> i & 1) {
            CHECK(run->encaps[i] == PQA_ERR_KEY && run->decaps[i] == PQA_ERR_KEY);
            CHECK(is_zero(sent, SECRET_BYTES) && is_zero(found, SECRET_BYTES));
            continue;
        }
        const bool is_changed = CHANGED_CIPHERTEXTS >> i & 1;
        CHECK(run->encaps[i] == PQA_OK && !is_zero(sent, SECRET_BYTES));
        CHECK(is_changed || run->decaps[i] == PQA_OK);
        CHECK(is_changed == (memcmp(sent, found, SECRET_BYTES) != 0));
    }
}

static transcript *transcribe(pqa_device *device, const pqa_set *set, const uint8_t *coins) {
    transcript *all = calloc(1, sizeof *all);
    CHECK(all && set->private_key_bytes <= MOST_BYTES && set->secret_bytes == SECRET_BYTES);
    SUCCEED(pqa_keygen_batch(device, COUNT, ALL(all->pk, public_key), ALL(all->sk, private_key),
                             set, coins, COIN_BYTES));
    use_one_key(device, set, all, coins);
    use_own_keys(device, set, all, coins);
    check_items(&all->one_key, 0);
    check_items(&all->own_keys, BAD_KEYS);
    return all;
}

void check_streams_against_cpu(pqa_device *device, const char *set_name) {
    static uint8_t coins[COIN_BYTES];
    const pqa_set *set = pqa_set_find(set_name);
    pqa_device *cpu = open_device("cpu", 0);
    random_bytes(coins, sizeof coins);
    transcript *expected = transcribe(cpu, set, coins), *found = transcribe(device, set, coins);
    CHECK(pqa_last_report(device)->ran_on == PQA_RAN_ON_RTL);
    CHECK(memcmp(expected, found, sizeof *found) == 0);
    free(expected);
    free(found);
    pqa_device_close(cpu);
}
