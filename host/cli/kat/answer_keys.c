// A key pair that is too large to print is given as the hashes of its two keys, and the coins that
// make it: either the coins themselves, or their number if they come from SHAKE256 of the set's
// name.
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <string.h>

#include "answer_run.h"

#define HASHES (FIELD(PK_SHA256) | FIELD(SK_SHA256))
#define COINS (FIELD(KEYGEN_COINS) | FIELD(KEYGEN_COINS_USED))

bool has_sha256(const uint8_t *data, size_t len, const rsp_value *expected) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    return expected->len == sizeof digest && SHA256(data, len, digest) &&
           memcmp(digest, expected->data, sizeof digest) == 0;
}

static int make_coins(blob *coins, const pqa_set *set, const rsp_value *given, bool is_count) {
    size_t len = given->len;
    int status = blob_allocate(coins, len);
    if (status == EXIT_DONE && !is_count)
        memcpy(coins->data, given->data, len);
    if (!is_count)
        return status;
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    if (status == EXIT_DONE && !(hash && EVP_DigestInit_ex2(hash, EVP_shake256(), NULL) &&
                                 EVP_DigestUpdate(hash, set->name, strlen(set->name)) &&
                                 EVP_DigestFinalXOF(hash, coins->data, len)))
        status = COMPLAIN(EXIT_DEVICE, "OpenSSL could not compute SHAKE256");
    EVP_MD_CTX_free(hash);
    return status;
}

// The keys are inputs of the cases, like printed ones, so they do not need the hardware.
static int generate(run *self, blob *keys, const blob *coins, size_t line) {
    const pqa_set *set = self->set;
    pqa_device *cpu;
    char error[PQA_ERROR_BYTES];
    if (pqa_device_open(&cpu, error, sizeof error, "cpu", NULL) != PQA_OK)
        return COMPLAIN(EXIT_DEVICE, "%s", error);
    pqa_status made =
        pqa_keygen(cpu, keys->data, set->public_key_bytes, keys->data + set->public_key_bytes,
                   set->private_key_bytes, set, coins->data, coins->len);
    int status = EXIT_DONE;
    if (made == PQA_ERR_SYSTEM)
        status = complain_of_device(cpu, made, NULL);
    else if (made != PQA_OK || pqa_last_report(cpu)->coin_bytes != coins->len)
        status =
            COMPLAIN(EXIT_REFUSED, "%s:%zu: keygen does not use %zu coins; is this a file of %s?",
                     self->name, line, coins->len, set->name);
    self->total->keys_from_cpu++;
    pqa_device_close(cpu);
    return status;
}

static int adopt(const run *self, rsp_case *common, rsp_field key, rsp_field hash,
                 const uint8_t *data, size_t len) {
    size_t line = common->values[hash].line;
    common->values[key] = (rsp_value){line, data, len};
    if (has_sha256(data, len, &common->values[hash]))
        return EXIT_DONE;
    return COMPLAIN(EXIT_REFUSED, "%s:%zu: keygen gave another %s", self->name, line,
                    rsp_field_name(key));
}

int derive_common_keys(run *self, rsp_case *common, blob *keys) {
    unsigned present = rsp_fields_of(common);
    if (!(present & (HASHES | COINS)))
        return EXIT_DONE;
    bool is_count = present == (HASHES | FIELD(KEYGEN_COINS_USED));
    if (!is_count && present != (HASHES | FIELD(KEYGEN_COINS)))
        return COMPLAIN(EXIT_USAGE,
                        "%s: expected either pk and sk before the first case, or all of "
                        "keygen_coins_used, pk_sha256 and sk_sha256, where keygen_coins may stand "
                        "for the first",
                        self->name);
    size_t pk_len = self->set->public_key_bytes, sk_len = self->set->private_key_bytes;
    const rsp_value *used = &common->values[is_count ? RSP_KEYGEN_COINS_USED : RSP_KEYGEN_COINS];
    blob coins;
    int status = make_coins(&coins, self->set, used, is_count);
    if (status == EXIT_DONE)
        status = blob_allocate(keys, pk_len + sk_len);
    if (status == EXIT_DONE)
        status = generate(self, keys, &coins, used->line);
    if (status == EXIT_DONE)
        status = adopt(self, common, RSP_PK, RSP_PK_SHA256, keys->data, pk_len);
    if (status == EXIT_DONE)
        status = adopt(self, common, RSP_SK, RSP_SK_SHA256, keys->data + pk_len, sk_len);
    blob_free(&coins);
    return status;
}
