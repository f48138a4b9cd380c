// A program of release 0.1.0, built against that release's header. Given a device and some sets, it
// uses each set as that release's manual describes, and prints what the library said of it.
#include <stdlib.h>
#include <string.h>

#include "pqaccel.h"

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition))
#define CALL(call) REQUIRE((call) == PQA_OK)

enum { ROOM = 4096, BATCH = 2 };

static const uint8_t message[] = "a message";
static pqa_device *device;

static void give_up(const char *condition) {
    fprintf(stderr, "failed: %s: %s\n", condition, device ? pqa_last_error(device) : "");
    exit(1);
}

static void exchange_secrets(const pqa_set *set, pqa_key *public_key, pqa_key *private_key) {
    const size_t ct_len = set->ciphertext_bytes, ss_len = set->secret_bytes;
    uint8_t ct[BATCH * ROOM], sent[ROOM], received[ROOM];
    pqa_status verdicts[BATCH];
    CALL(pqa_encaps(public_key, ct, ct_len, sent, ss_len, NULL, 0));
    CALL(pqa_decaps(private_key, received, ss_len, ct, ct_len));
    REQUIRE(memcmp(sent, received, ss_len) == 0);
    REQUIRE(pqa_decaps(private_key, received, ss_len, ct, ct_len - 1) == PQA_ERR_LENGTH);

    CALL(pqa_encaps_batch(public_key, BATCH, ct, BATCH * ct_len, sent, BATCH * ss_len, NULL, 0));
    CALL(pqa_decaps_batch(private_key, BATCH, verdicts, received, BATCH * ss_len, ct,
                          BATCH * ct_len));
    REQUIRE(verdicts[1] == PQA_OK && memcmp(sent, received, BATCH * ss_len) == 0);
}

static void seal_and_open(const pqa_set *set, pqa_key *public_key, pqa_key *private_key) {
    const size_t sealed_len = pqa_sealed_bytes(set, sizeof message);
    uint8_t sealed[ROOM], opened[ROOM];
    const pqa_set *named;
    size_t len;
    CALL(pqa_seal(public_key, sealed, sealed_len, message, sizeof message, NULL, 0));
    CALL(pqa_sealed_set(&named, NULL, 0, sealed, PQA_SEALED_PREFIX_BYTES));
    CALL(pqa_open(private_key, opened, sizeof opened, &len, sealed, sealed_len));
    REQUIRE(named == set && len == sizeof message && memcmp(opened, message, len) == 0);
}

static void encrypt_and_decrypt(const pqa_set *set, pqa_key *public_key, pqa_key *private_key) {
    uint8_t ct[ROOM], decrypted[ROOM];
    size_t len;
    CALL(pqa_encrypt(public_key, ct, set->ciphertext_bytes, message, sizeof message, NULL, 0));
    CALL(pqa_decrypt(private_key, decrypted, set->max_message_bytes, &len, ct,
                     set->ciphertext_bytes));
    REQUIRE(len == sizeof message && memcmp(decrypted, message, len) == 0);
}

static void sign_and_verify(const pqa_set *set, pqa_key *public_key, pqa_key *private_key) {
    const size_t sig_len = set->signature_bytes;
    uint8_t sig[ROOM];
    CALL(pqa_sign_begin(private_key, NULL, 0));
    CALL(pqa_message_update(private_key, message, sizeof message));
    CALL(pqa_sign_finish(private_key, sig, sig_len));
    REQUIRE(pqa_verify(public_key, message, sizeof message - 1, sig, sig_len) == PQA_REFUSED);
    CALL(pqa_verify(public_key, message, sizeof message, sig, sig_len));
}

static void use_set(const pqa_set *set) {
    REQUIRE(set != NULL);
    const size_t pk_len = set->public_key_bytes, sk_len = set->private_key_bytes;
    uint8_t *pk = malloc(pk_len), *sk = malloc(sk_len);
    pqa_key *public_key, *private_key;
    CALL(pqa_keygen(device, pk, pk_len, sk, sk_len, set, NULL, 0));
    CALL(pqa_key_load_public(device, &public_key, set, pk, pk_len));
    CALL(pqa_key_load_private(device, &private_key, set, sk, sk_len));
    if (set->operations & PQA_OP_ENCAPS)
        exchange_secrets(set, public_key, private_key);
    // Since 0.2.0, sealing with the other sets needs a flag.
    if (set->operations & PQA_OP_ENCAPS && set->security >= PQA_SECURITY_LEGACY)
        seal_and_open(set, public_key, private_key);
    if (set->operations & PQA_OP_ENCRYPT)
        encrypt_and_decrypt(set, public_key, private_key);
    if (set->operations & PQA_OP_SIGN)
        sign_and_verify(set, public_key, private_key);

    const pqa_report *report = pqa_last_report(device);
    REQUIRE((report->cycles > 0) == (report->ran_on == PQA_RAN_ON_RTL));
    printf("%s %s %s\n", set->name, pqa_security_label(set->security),
           report->ran_on == PQA_RAN_ON_RTL ? "rtl" : "cpu");
    pqa_key_free(public_key);
    pqa_key_free(private_key);
    free(pk);
    free(sk);
}

int main(int argc, char **argv) {
    // What follows the options stands for memory that a later library must not take for new fields.
    struct {
        pqa_options options;
        uint8_t beyond[64];
    } block = {.options = PQA_OPTIONS_INIT};
    memset(block.beyond, 0xff, sizeof block.beyond);
    block.options.timeout_ms = 120000;
    REQUIRE(argc > 2);
    CALL(pqa_device_open(&device, NULL, 0, argv[1], &block.options));
    for (int i = 2; i < argc; i++)
        use_set(pqa_set_find(argv[i]));
    pqa_device_close(device);
    return 0;
}
