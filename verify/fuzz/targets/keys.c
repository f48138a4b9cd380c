// The library's import of keys. The input is a set, a form of key, and edits to a valid one.
//
// The golden model must accept exactly the same keys, and then compute the same with them.
#include "cpu/scheme.h"
#include "fuzz.h"
#include "golden.h"
#include "ntru_trits.h"
#include "pqa_set_table.h"
#include "sets.h"

enum { IS_PRIVATE = 1, IS_PORTABLE = 2, IS_SECOND_FORM = 4 };
// Beyond this the golden model's operations are too slow to fuzz, and only verdicts are compared.
enum { SMALL_KEY_BYTES = 32768, ROOM = 2 * PQA_MOST_OUTPUT_BYTES };

static const uint8_t message[] = "a message";

static golden_coins coins_for_golden(void) {
    return (golden_coins){fixed_coins().data, fixed_coins().len, 0};
}

static void check_same_result(pqa_status status, golden_result expected, const uint8_t *ours,
                              const uint8_t *theirs, size_t len) {
    CHECK((status == PQA_OK) == (expected == PQA_CAUSE_NONE));
    CHECK(status != PQA_OK || same(ours, len, theirs, len));
}

// A ciphertext or signature that the valid keys made.
static const uint8_t *honest_output(const pqa_set *set) {
    static buffer outputs[UINT8_MAX + 1];
    buffer *output = &outputs[pqa_set_entry_of(set)->wire_id];
    if (output->data)
        return output->data;
    const key_pair *pair = key_pair_of(set);
    const pqa_bytes coins = fixed_coins();
    uint8_t ss[ROOM];
    pqa_key *key;
    *output = allocate(set->ciphertext_bytes + set->signature_bytes);
    if (set->signature_bytes)
        CHECK(!pqa_key_load_private(cpu_device(false), &key, set, pair->sk.data, pair->sk.len) &&
              !pqa_sign(key, output->data, output->len, message, sizeof message, coins.data,
                        coins.len));
    else
        CHECK(!pqa_key_load_public(cpu_device(false), &key, set, pair->pk.data, pair->pk.len) &&
              !pqa_encaps(key, output->data, output->len, ss, set->secret_bytes, coins.data,
                          coins.len));
    pqa_key_free(key);
    return output->data;
}

static void use_public(const pqa_set *set, pqa_key *key, const golden_public_key *golden) {
    const size_t ct_len = set->ciphertext_bytes, ss_len = set->secret_bytes;
    uint8_t ours[ROOM], theirs[ROOM];
    golden_coins coins = coins_for_golden();
    if (set->signature_bytes) {
        const uint8_t *sig = honest_output(set);
        check_same_result(pqa_verify(key, message, sizeof message, sig, set->signature_bytes),
                          golden_verify(golden, sig, message, sizeof message), sig, sig, 0);
        return;
    }
    const pqa_status status =
        pqa_encaps(key, ours, ct_len, ours + ct_len, ss_len, coins.bytes, coins.len);
    check_same_result(status, golden_encaps(golden, theirs, theirs + ct_len, &coins), ours, theirs,
                      ct_len + ss_len);
}

static void use_private(const pqa_set *set, pqa_key *key, const golden_private_key *golden) {
    uint8_t ours[ROOM], theirs[ROOM];
    golden_coins coins = coins_for_golden();
    if (set->signature_bytes) {
        const pqa_status status = pqa_sign(key, ours, set->signature_bytes, message, sizeof message,
                                           coins.bytes, coins.len);
        check_same_result(status, golden_sign(golden, theirs, message, sizeof message, &coins),
                          ours, theirs, set->signature_bytes);
        return;
    }
    const uint8_t *ct = honest_output(set);
    check_same_result(pqa_decaps(key, ours, set->secret_bytes, ct, set->ciphertext_bytes),
                      golden_decaps(golden, theirs, ct), ours, theirs, set->secret_bytes);
}

// `key` is NULL if the library refused the bytes.
static void compare_public(const pqa_set *set, pqa_key *key, buffer pk) {
    golden_public_key *golden;
    (void)golden_load_public(&golden, pqa_set_entry_of(set)->wire_id, pk.data);
    CHECK(!key == !golden);
    if (key && set->public_key_bytes <= SMALL_KEY_BYTES)
        use_public(set, key, golden);
    golden_free_public(golden);
}

static void compare_private(const pqa_set *set, pqa_key *key, buffer sk) {
    golden_private_key *golden;
    (void)golden_load_private(&golden, pqa_set_entry_of(set)->wire_id, sk.data);
    // The golden model does not check that a key's parts belong together.
    const pqa_set_entry *entry = pqa_set_entry_of(set);
    const bool is_checked_further =
        entry->needs_pairwise_check || pqa_cpu_scheme_find(entry->wire_id, true)->check_private;
    CHECK(!key == !golden || (is_checked_further && !key));
    if (key && set->public_key_bytes <= SMALL_KEY_BYTES)
        use_private(set, key, golden);
    golden_free_private(golden);
}

static void compare_seed(const pqa_set *set, pqa_key *key, buffer seed) {
    const buffer pk = allocate(set->public_key_bytes), sk = allocate(set->private_key_bytes);
    golden_coins coins = {seed.data, seed.len, 0};
    CHECK(key && !golden_keygen(pqa_set_entry_of(set)->wire_id, pk.data, sk.data, &coins));
    compare_private(set, key, sk);
    free(pk.data);
    free(sk.data);
}

static void compare_trits(const pqa_set *set, pqa_key *key, buffer long_sk) {
    const buffer sk = allocate(set->private_key_bytes);
    if (trits_to_list(sk, set, long_sk))
        compare_private(set, key, sk);
    else
        CHECK(!key);
    free(sk.data);
}

static buffer valid_key(const pqa_set *set, size_t form) {
    const buffer key = form & IS_PRIVATE ? key_pair_of(set)->sk : key_pair_of(set)->pk;
    const bool is_second = form & IS_PRIVATE && form & IS_SECOND_FORM;
    if (is_second && set->long_private_key_bytes)
        return list_to_trits(set, key);
    return copy_of(key.data, is_second && set->seed_bytes ? set->seed_bytes : key.len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    pqa_bytes input = {data, len};
    const pqa_set *set = take_set(&input);
    const size_t form = take_number(&input, 1);
    const buffer valid = valid_key(set, form), bytes = take_edited(&input, valid);
    pqa_device *device = cpu_device(form & IS_PORTABLE);
    pqa_key *key;
    const pqa_status status = (form & IS_PRIVATE ? pqa_key_load_private : pqa_key_load_public)(
        device, &key, set, bytes.data, bytes.len);
    CHECK(status == PQA_OK ? key != NULL : !key && is_readable(pqa_last_error(device)));

    void (*compare)(const pqa_set *, pqa_key *, buffer) = NULL;
    if (!(form & IS_PRIVATE))
        compare = bytes.len == set->public_key_bytes ? compare_public : NULL;
    else if (bytes.len == set->private_key_bytes)
        compare = compare_private;
    else if (bytes.len > 0 && bytes.len == set->seed_bytes)
        compare = compare_seed;
    else if (bytes.len > 0 && bytes.len == set->long_private_key_bytes)
        compare = compare_trits;
    CHECK(compare ? status == PQA_OK || status == PQA_ERR_KEY : status == PQA_ERR_LENGTH);
    if (compare)
        compare(set, key, bytes);
    pqa_key_free(key);
    free(valid.data);
    free(bytes.data);
    return 0;
}
