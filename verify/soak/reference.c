#include "reference.h"

#include <stdlib.h>
#include <string.h>

#include "sets.h"

reference_key load_reference_key(const pqa_set *set, pqa_key_kind kind, const uint8_t *bytes) {
    const unsigned wire_id = pqa_set_entry_of(set)->wire_id;
    reference_key key = {0};
    if (kind == PQA_KEY_PUBLIC)
        golden_load_public(&key.public_key, wire_id, bytes);
    else
        golden_load_private(&key.private_key, wire_id, bytes);
    return key;
}

void free_reference_key(reference_key *key) {
    golden_free_public(key->public_key);
    golden_free_private(key->private_key);
    *key = (reference_key){0};
}

static buffer item_of(buffer batch, size_t count, size_t item) {
    const size_t len = batch.len / count;
    return (buffer){batch.data + item * len, len};
}

// The model puts a plaintext's length in front of it, so `secret_out` has a byte to spare.
static golden_result run_item(buffer public_out, buffer secret_out, const request *asked,
                              size_t item, const reference_key *key, golden_coins *coins) {
    const uint8_t *input =
        asked->input.data ? item_of(asked->input, asked->count, item).data : NULL;
    const buffer message = asked->messages[item];
    if (asked->opcode == PQA_OPCODE_KEYGEN)
        return golden_keygen(pqa_set_entry_of(asked->set)->wire_id, public_out.data,
                             secret_out.data, coins);
    if (!key->public_key && !key->private_key)
        return PQA_CAUSE_BAD_OPCODE;
    switch (asked->opcode) {
    case PQA_OPCODE_ENCAPS:
        return golden_encaps(key->public_key, public_out.data, secret_out.data, coins);
    case PQA_OPCODE_DECAPS:
        return golden_decaps(key->private_key, secret_out.data, input);
    case PQA_OPCODE_SIGN:
        return golden_sign(key->private_key, public_out.data, message.data, message.len, coins);
    case PQA_OPCODE_VERIFY:
        return golden_verify(key->public_key, input, message.data, message.len);
    case PQA_OPCODE_ENCRYPT:
        return golden_encrypt(key->public_key, public_out.data, message.data, message.len, coins,
                              NULL);
    case PQA_OPCODE_DECRYPT:
        return golden_decrypt(key->private_key, secret_out.data, input, NULL);
    default:
        abort();
    }
}

static const char *compare_item(const request *asked, const answer *given, size_t item,
                                const reference_key *key, golden_coins *coins) {
    const buffer public_given = item_of(given->public_out, asked->count, item);
    const buffer secret_given = item_of(given->secret_out, asked->count, item);
    const buffer public_out = new_buffer(public_given.len);
    const buffer secret_out = new_buffer(secret_given.len + 1);
    const golden_result result = run_item(public_out, secret_out, asked, item, key, coins);
    const bool has_length = asked->opcode == PQA_OPCODE_DECRYPT;

    const char *difference = NULL;
    if (given->verdicts[item] != PQA_OK)
        difference = result == PQA_CAUSE_REFUSED ? NULL : "verdict of an item";
    else if (result != PQA_CAUSE_NONE)
        difference = "verdict of an item";
    else if (memcmp(public_out.data, public_given.data, public_given.len) != 0)
        difference = "public output";
    else if (memcmp(secret_out.data + has_length, secret_given.data, secret_given.len) != 0)
        difference = "secret output";
    else if (has_length && secret_out.data[0] != given->lengths[item])
        difference = "length of a message";
    free(public_out.data);
    free(secret_out.data);
    return difference;
}

const char *find_difference_from_reference(const request *asked, const answer *given) {
    const pqa_key_kind kind = pqa_shape_of(asked->opcode)->key;
    golden_coins coins = {asked->coins.data, asked->coins.len, 0};
    for (size_t item = 0; item < asked->count; item++) {
        // The model lacks the pairwise check of a key, and cannot tell what coins its item takes.
        if (given->verdicts[item] == PQA_ERR_KEY)
            return NULL;
        reference_key own = {0};
        if (asked->keys.data)
            own =
                load_reference_key(asked->set, kind, item_of(asked->keys, asked->count, item).data);
        const char *difference =
            compare_item(asked, given, item, asked->keys.data ? &own : asked->reference, &coins);
        free_reference_key(&own);
        if (difference)
            return difference;
    }
    return coins.used == given->report.coin_bytes ? NULL : "count of coins";
}
