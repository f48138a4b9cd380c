// An output that overlaps another buffer of its call is refused, and nothing is written.
#include "check.h"

enum { ROOM = 4 * BUFFER_BYTES };

static _Alignas(size_t) uint8_t arena[ROOM];
static uint8_t before[ROOM];

static void refused(const char *file, int line, const pqa_device *device, pqa_status status) {
    expect_status(file, line, status, PQA_ERR_ARGUMENT);
    if (!error_has(device, "overlaps") || memcmp(arena, before, sizeof arena) != 0)
        fail_check(file, line, "the overlap is named, and nothing is written");
}

#define REFUSED(call) refused(__FILE__, __LINE__, who.device, call)

static party party_of(const char *set_name) {
    random_bytes(arena, sizeof arena);
    memcpy(before, arena, sizeof arena);
    return make_party(open_device("cpu", 0), set_name);
}

TEST(the_calls_of_a_kem_refuse_overlaps) {
    party who = party_of("ml-kem-512");
    const pqa_set *set = who.set;
    const size_t pk = set->public_key_bytes, sk = set->private_key_bytes;
    const size_t ct = set->ciphertext_bytes, ss = set->secret_bytes;
    pqa_key *key;
    // By one byte, at either end.
    REFUSED(pqa_keygen(who.device, arena, pk, arena + pk - 1, sk, set, NULL, 0));
    REFUSED(pqa_keygen(who.device, arena + sk - 1, pk, arena, sk, set, NULL, 0));
    REFUSED(pqa_keygen(who.device, PK(who), arena, sk, set, arena, 64));
    REFUSED(pqa_keygen_keep(who.device, &key, arena, pk, set, arena, 64));
    REFUSED(pqa_derive_public_key(who.device, arena, pk, set, arena, sk));
    REFUSED(pqa_encaps(who.public_key, arena, ct, arena + 8, ss, NULL, 0));
    REFUSED(pqa_encaps(who.public_key, CT(who), arena, ss, arena, 32));
    REFUSED(pqa_decaps(who.private_key, arena, ss, arena, ct));
    REFUSED(pqa_encaps_with_key(who.device, arena, ct, SS(who), set, arena, pk, NULL, 0));
    REFUSED(pqa_decaps_with_key(who.device, arena, ss, set, arena, sk, CT(who)));
    REFUSED(pqa_decaps_batch(who.private_key, 1, (pqa_status *)arena, SS(who), arena, ct));
    // A wrong length would otherwise clear the output, and with it the input.
    REFUSED(pqa_decaps(who.private_key, arena, ss + 1, arena, ct));
    // Buffers may touch, and inputs may overlap.
    SUCCEED(pqa_keygen(who.device, arena, pk, arena + pk, sk, set, NULL, 0));
    SUCCEED(pqa_encaps_with_key(who.device, CT(who), SS(who), set, arena, pk, arena, pk));
    dismiss(&who);
}

TEST(sealing_and_opening_refuse_overlaps) {
    enum { LEN = 1000 };
    party who = party_of("ml-kem-512");
    const size_t sealed_len = pqa_sealed_bytes(who.set, LEN);
    size_t len;
    REFUSED(pqa_seal(who.public_key, arena, sealed_len, arena, LEN, NULL, 0));
    REFUSED(pqa_seal(who.public_key, arena, sealed_len, who.sig, LEN, arena, 32));
    SUCCEED(pqa_seal(who.public_key, arena, sealed_len, arena + sealed_len, LEN, NULL, 0));
    memcpy(before, arena, sizeof arena);
    REFUSED(pqa_open(who.private_key, arena, sealed_len, &len, arena, sealed_len));
    REFUSED(pqa_open(who.private_key, who.sig, LEN, (size_t *)arena, arena, sealed_len));
    dismiss(&who);
}

TEST(the_calls_with_messages_refuse_overlaps) {
    party who = party_of(SIGNER);
    const size_t sig = who.set->signature_bytes;
    const pqa_bytes messages[] = {{who.pk, 5}, {arena + sig, 5}};
    REFUSED(pqa_sign(who.private_key, arena, sig, arena, 5, NULL, 0));
    REFUSED(pqa_sign_batch(who.private_key, 2, arena, 2 * sig, messages, NULL, 0));
    REFUSED(pqa_verify_batch(who.public_key, 1, (pqa_status *)arena, messages, arena, sig));
    SUCCEED(pqa_sign_begin(who.private_key, arena, 64));
    REFUSED(pqa_sign_finish(who.private_key, arena, sig));
    check_round_trip(&who);
    dismiss(&who);

    size_t len;
    who = party_of("ntru-ees1087ep1");
    const size_t ct = who.set->ciphertext_bytes, most = who.set->max_message_bytes;
    REFUSED(pqa_encrypt(who.public_key, arena, ct, arena, 5, NULL, 0));
    REFUSED(pqa_decrypt(who.private_key, arena, most, &len, arena, ct));
    // In the room beyond the longest message, which is cleared too.
    REFUSED(pqa_decrypt(who.private_key, arena, most + 1, &len, arena + most, ct));
    REFUSED(pqa_decrypt_batch(who.private_key, 1, NULL, arena, most, (size_t *)arena, CT(who)));
    dismiss(&who);
}
