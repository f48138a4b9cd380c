#include "envelope.h"

#include <openssl/sha.h>

#include "sets.h"
#include "wipe.h"

static const uint8_t magic[] = {'P', 'Q', 'A', 'E'};
enum { VERSION_AT = sizeof magic, NAME_LEN_AT, NAME_AT };
enum {
    // Version 1 is the same but for its cipher, AES-128-GCM. It is only read.
    FIRST_VERSION = 1,
    FORMAT_VERSION = 2,
    NONCE_BYTES = 12,
    BLOCK_BYTES = 16,
    LOOP_BYTES = 256,
    MOST_SECRET_BYTES = 64
};

_Static_assert(PQA_SEALED_PREFIX_BYTES == NAME_AT + UINT8_MAX, "the longest name must fit");

// ---- The header ----

size_t pqa_header_bytes(const pqa_set *set) {
    return NAME_AT + strlen(set->name) + set->ciphertext_bytes;
}

size_t pqa_sealed_bytes(const pqa_set *set, size_t message_len) {
    if (!pqa_set_is_known(set) || !(set->operations & PQA_OP_ENCAPS))
        return 0;
    size_t chunks = message_len == 0 ? 1 : (message_len - 1) / PQA_CHUNK_BYTES + 1;
    size_t overhead = pqa_header_bytes(set) + chunks * PQA_TAG_BYTES;
    return message_len <= SIZE_MAX - overhead ? message_len + overhead : 0;
}

static pqa_status fail_short_header(pqa_error *error) {
    return PQA_FAIL(error, PQA_REFUSED, "the sealed file is cut short: it ends inside its header");
}

static pqa_status find_named_set(const pqa_set **set, pqa_error *error, pqa_bytes start) {
    if (start.len == 0)
        return PQA_FAIL(error, PQA_REFUSED, "expected a sealed file, but found an empty one");
    if (memcmp(start.data, magic, start.len < sizeof magic ? start.len : sizeof magic) != 0)
        return PQA_FAIL(error, PQA_REFUSED,
                        "this is not a sealed file: it does not start with PQAE");
    if (start.len < NAME_AT)
        return fail_short_header(error);
    if (start.data[VERSION_AT] < FIRST_VERSION || start.data[VERSION_AT] > FORMAT_VERSION)
        return PQA_FAIL(error, PQA_REFUSED,
                        "the sealed file has format version %u, and this library reads %d and %d",
                        start.data[VERSION_AT], FIRST_VERSION, FORMAT_VERSION);
    size_t len = start.data[NAME_LEN_AT];
    if (start.len < NAME_AT + len)
        return fail_short_header(error);

    char name[UINT8_MAX + 1] = "";
    for (size_t i = 0; i < len; i++) {
        uint8_t letter = start.data[NAME_AT + i];
        name[i] = (char)(letter > ' ' && letter <= '~' ? letter : '?');
    }
    const pqa_set *named = pqa_set_find(name);
    if (!named || strcmp(named->name, name) != 0 || !(named->operations & PQA_OP_DECAPS))
        return PQA_FAIL(error, PQA_REFUSED,
                        "the sealed file names '%.40s', which is no KEM of this library", name);
    *set = named;
    return PQA_OK;
}

pqa_status pqa_sealed_set(const pqa_set **set, char *error, size_t error_len, const uint8_t *start,
                          size_t start_len) {
    pqa_error failure = {""};
    if (set)
        *set = NULL;
    pqa_status status =
        set && (start || start_len == 0)
            ? find_named_set(set, &failure, (pqa_bytes){start, start_len})
            : PQA_FAIL(&failure, PQA_ERR_ARGUMENT, "the set pointer or the buffer is NULL");
    if (error)
        snprintf(error, error_len, "%s", failure.text);
    return status;
}

// ---- The file's key ----

static pqa_status fail_openssl(const pqa_envelope *self) {
    return PQA_FAIL(self->error, PQA_ERR_SYSTEM, "OpenSSL failed in SHA-256 or AES-GCM");
}

static pqa_status start_cipher(pqa_envelope *self, const pqa_set *set, const uint8_t *secret,
                               const uint8_t *header, bool seals) {
    uint8_t digest[SHA256_DIGEST_LENGTH]; // AES-128 takes the first half
    const EVP_CIPHER *aes =
        header[VERSION_AT] == FIRST_VERSION ? EVP_aes_128_gcm() : EVP_aes_256_gcm();
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    self->cipher = EVP_CIPHER_CTX_new();
    bool done = hash && self->cipher && EVP_DigestInit_ex2(hash, EVP_sha256(), NULL) &&
                EVP_DigestUpdate(hash, secret, set->secret_bytes) &&
                EVP_DigestUpdate(hash, header, pqa_header_bytes(set)) &&
                EVP_DigestFinal_ex(hash, digest, NULL) &&
                EVP_CipherInit_ex2(self->cipher, aes, digest, NULL, seals, NULL);
    EVP_MD_CTX_free(hash);
    pqa_clear(digest, sizeof digest);
    return done ? PQA_OK : fail_openssl(self);
}

static pqa_status check_fit_to_seal(const pqa_key *key) {
    const pqa_set *set = key->set;
    const bool is_unfit =
        set->security == PQA_SECURITY_BROKEN || set->security == PQA_SECURITY_RESEARCH;
    if (!is_unfit || key->device->flags & PQA_ALLOW_INSECURE)
        return PQA_OK;
    return PQA_FAIL(&key->device->context.error, PQA_ERR_INSECURE,
                    "%s is labelled %s: %s. PQA_ALLOW_INSECURE seals with it all the same",
                    set->name, pqa_security_label(set->security), set->security_note);
}

pqa_status pqa_envelope_begin_sealing(pqa_envelope *self, pqa_key *key, uint8_t *header,
                                      pqa_bytes coins) {
    const pqa_set *set = key->set;
    size_t name_len = strlen(set->name);
    uint8_t secret[MOST_SECRET_BYTES];
    self->device = key->device;
    self->error = &key->device->context.error;
    pqa_status status = check_fit_to_seal(key);
    if (status != PQA_OK)
        return status;
    memcpy(header, magic, sizeof magic);
    header[VERSION_AT] = FORMAT_VERSION;
    header[NAME_LEN_AT] = (uint8_t)name_len;
    memcpy(header + NAME_AT, set->name, name_len);
    status = pqa_encaps(key, header + NAME_AT + name_len, set->ciphertext_bytes, secret,
                        set->secret_bytes, coins.data, coins.len);
    if (status == PQA_OK)
        status = start_cipher(self, set, secret, header, true);
    pqa_clear(secret, sizeof secret);
    return status;
}

pqa_status pqa_envelope_begin_opening(pqa_envelope *self, pqa_key *key, pqa_bytes start) {
    const pqa_set *set;
    self->device = key->device;
    self->error = &key->device->context.error;
    pqa_status status = find_named_set(&set, self->error, start);
    if (status != PQA_OK)
        return status;
    if (set != key->set)
        return PQA_FAIL(self->error, PQA_REFUSED, "the file was sealed with %s, not %s", set->name,
                        key->set->name);
    if (start.len < pqa_header_bytes(set))
        return fail_short_header(self->error);

    uint8_t secret[MOST_SECRET_BYTES];
    status = pqa_decaps(key, secret, set->secret_bytes, start.data + NAME_AT + strlen(set->name),
                        set->ciphertext_bytes);
    // A refusal goes on to the first chunk, so that it cannot be told from a bad tag.
    self->kem_refused = status == PQA_REFUSED;
    if (status == PQA_OK || status == PQA_REFUSED)
        status = start_cipher(self, set, secret, start.data, false);
    pqa_clear(secret, sizeof secret);
    return status;
}

void pqa_envelope_end(pqa_envelope *self) {
    EVP_CIPHER_CTX_free(self->cipher);
}

// ---- Chunks ----

static bool run_cipher(pqa_envelope *self, uint8_t *out, const uint8_t *in, size_t len,
                       bool is_last) {
    uint8_t nonce[NONCE_BYTES] = {[NONCE_BYTES - 1] = is_last};
    for (size_t i = 0; i < sizeof self->chunk; i++)
        nonce[NONCE_BYTES - 2 - i] = (uint8_t)(self->chunk >> 8 * i);
    self->chunk++;
    // Each tag shifts the next chunk's output by 16 bytes, and from main memory that costs a fifth
    // of the speed. A few blocks go first, so that OpenSSL's long loop keeps the same phase.
    size_t lead = -(uintptr_t)out % LOOP_BYTES / BLOCK_BYTES * BLOCK_BYTES;
    lead = lead < len ? lead : len;
    int written;
    return EVP_CipherInit_ex2(self->cipher, NULL, NULL, nonce, -1, NULL) &&
           (lead == 0 || EVP_CipherUpdate(self->cipher, out, &written, in, (int)lead)) &&
           (lead == len ||
            EVP_CipherUpdate(self->cipher, out + lead, &written, in + lead, (int)(len - lead)));
}

// GCM holds no bytes back, so finishing only makes or checks the tag.
static bool finish_cipher(pqa_envelope *self) {
    uint8_t nothing[EVP_MAX_BLOCK_LENGTH];
    int written;
    return EVP_CipherFinal_ex(self->cipher, nothing, &written) == 1;
}

pqa_status pqa_envelope_seal(pqa_envelope *self, uint8_t *out, pqa_bytes chunk, bool is_last) {
    if (self->device->context.interrupted)
        return pqa_device_stop(self->device);
    bool done = run_cipher(self, out, chunk.data, chunk.len, is_last) && finish_cipher(self) &&
                EVP_CIPHER_CTX_ctrl(self->cipher, EVP_CTRL_AEAD_GET_TAG, PQA_TAG_BYTES,
                                    out + chunk.len) == 1;
    return done ? PQA_OK : fail_openssl(self);
}

pqa_status pqa_envelope_open(pqa_envelope *self, uint8_t *out, pqa_bytes chunk, bool is_last) {
    if (self->device->context.interrupted)
        return pqa_device_stop(self->device);
    if (chunk.len == 0)
        return PQA_FAIL(self->error, PQA_REFUSED,
                        "the sealed file is cut short: nothing follows its header");
    if (chunk.len < PQA_TAG_BYTES || (chunk.len == PQA_TAG_BYTES && self->chunk > 0))
        return PQA_FAIL(
            self->error, PQA_REFUSED,
            "the sealed file is cut short or extended: its last chunk has only %zu bytes",
            chunk.len);
    size_t len = chunk.len - PQA_TAG_BYTES;
    uint8_t tag[PQA_TAG_BYTES];
    memcpy(tag, chunk.data + len, sizeof tag);
    if (!run_cipher(self, out, chunk.data, len, is_last) ||
        EVP_CIPHER_CTX_ctrl(self->cipher, EVP_CTRL_AEAD_SET_TAG, sizeof tag, tag) != 1)
        return fail_openssl(self);
    if (finish_cipher(self) && !self->kem_refused)
        return PQA_OK;
    return PQA_FAIL(self->error, PQA_REFUSED,
                    "the sealed file does not open: the key is the wrong one, or the file was "
                    "changed, cut short or extended");
}
