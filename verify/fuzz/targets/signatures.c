// Verification. The input is a set, a choice of code, and edits to a valid signature.
//
// The golden model must give the same verdict.
#include "fuzz.h"
#include "golden.h"
#include "sets.h"

// Beyond this the golden model is too slow to fuzz.
enum { SMALL_KEY_BYTES = 32768 };

static const uint8_t message[] = "a message";

static buffer valid_signature(const pqa_set *set) {
    static buffer signatures[UINT8_MAX + 1];
    buffer *sig = &signatures[pqa_set_entry_of(set)->wire_id];
    if (sig->data)
        return *sig;
    const buffer sk = key_pair_of(set)->sk;
    const pqa_bytes coins = fixed_coins();
    pqa_key *key;
    *sig = allocate(set->signature_bytes);
    CHECK(!pqa_key_load_private(cpu_device(false), &key, set, sk.data, sk.len) &&
          !pqa_sign(key, sig->data, sig->len, message, sizeof message, coins.data, coins.len));
    pqa_key_free(key);
    return *sig;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    pqa_bytes input = {data, len};
    const pqa_set *set = take_set(&input);
    if (!set->signature_bytes || set->public_key_bytes > SMALL_KEY_BYTES)
        return 0;
    pqa_device *device = cpu_device(take_number(&input, 1) % 2);
    const buffer pk = key_pair_of(set)->pk, sig = take_edited(&input, valid_signature(set));
    const pqa_status status = pqa_verify_with_key(device, set, pk.data, pk.len, message,
                                                  sizeof message, sig.data, sig.len, NULL);
    if (sig.len == set->signature_bytes) {
        golden_public_key *golden;
        CHECK(!golden_load_public(&golden, pqa_set_entry_of(set)->wire_id, pk.data));
        const bool is_valid = !golden_verify(golden, sig.data, message, sizeof message);
        CHECK(status == (is_valid ? PQA_OK : PQA_REFUSED));
        golden_free_public(golden);
    } else {
        CHECK(status == PQA_ERR_LENGTH);
    }
    free(sig.data);
    return 0;
}
