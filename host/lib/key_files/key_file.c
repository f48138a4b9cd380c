// The public calls for key files. Each leaves OpenSSL's queue of errors as it found it, since the
// program may use that too.
#include <openssl/crypto.h>
#include <openssl/err.h>

#include "key_block.h"
#include "sets.h"
#include "wipe.h"

// Far above any key as UTF-16 text, and within the `int` of OpenSSL's lengths.
enum { MOST_FILE_BYTES = 1 << 28 };

int pqa_is_key_file(const uint8_t *file, size_t file_len, pqa_key_format format) {
    if (!file || file_len > MOST_FILE_BYTES)
        return 0;
    const pqa_bytes bytes = {file, file_len};
    blob text = {0};
    ERR_set_mark();
    const bool is_one = format == PQA_KEY_DER
                            ? is_der_key(bytes)
                            : format == PQA_KEY_PEM && pem_text_of(&text, bytes) && is_pem(&text);
    ERR_pop_to_mark();
    blob_free(&text);
    return is_one;
}

size_t pqa_key_file_room(const pqa_set *set, pqa_key_type kind) {
    enum { WRAPPING = 512 };
    if (!pqa_set_is_known(set))
        return 0;
    const size_t sk_len = set->long_private_key_bytes > set->private_key_bytes
                              ? set->long_private_key_bytes
                              : set->private_key_bytes;
    const size_t len = kind == PQA_PRIVATE_KEY ? set->seed_bytes + sk_len : set->public_key_bytes;
    return len + len / 2 + WRAPPING; // base64 makes 65 characters of 48 bytes
}

// The result of one call.
typedef struct {
    uint8_t *data;
    size_t room, *len;
    blob made;
    char message[PQA_KEY_FILE_ERROR_BYTES];
} result;

static pqa_status fail(result *out, pqa_status status, const char *cause) {
    snprintf(out->message, sizeof out->message, "%s", cause);
    return status;
}

static pqa_status check_apart(result *out, pqa_bytes in) {
    const uintptr_t to = (uintptr_t)out->data, from = (uintptr_t)in.data;
    if (to >= from + in.len || from >= to + out->room)
        return PQA_OK;
    out->room = 0; // so that the input is not wiped
    return fail(out, PQA_ERR_ARGUMENT, "the output overlaps an input");
}

static pqa_status check_call(result *out, pqa_key_type kind, pqa_bytes in) {
    if (check_apart(out, in) != PQA_OK)
        return PQA_ERR_ARGUMENT;
    if ((!out->data && out->room > 0) || !out->len || (!in.data && in.len > 0))
        return fail(out, PQA_ERR_ARGUMENT, "a buffer or the pointer to the length is NULL");
    if (kind != PQA_PUBLIC_KEY && kind != PQA_PRIVATE_KEY)
        return fail(out, PQA_ERR_ARGUMENT, "the kind of key is neither public nor private");
    return PQA_OK;
}

static pqa_status deliver(result *out, pqa_status status, char *error, size_t error_len) {
    if (status == PQA_OK && out->made.len > out->room)
        status = fail(out, PQA_ERR_LENGTH, "the output has too little room");
    pqa_clear(out->data, out->room);
    if (status == PQA_OK && out->data && out->made.data)
        memcpy(out->data, out->made.data, out->made.len);
    if (out->len)
        *out->len = status == PQA_OK ? out->made.len : 0;
    if (error)
        snprintf(error, error_len, "%s", out->message);
    blob_free(&out->made);
    return status;
}

pqa_status pqa_key_file_read(uint8_t *key, size_t key_room, size_t *key_len, char *error,
                             size_t error_len, const pqa_set **set, pqa_key_type kind,
                             const uint8_t *file, size_t file_len) {
    result out = {.data = key, .room = key_room, .len = key_len};
    pqa_status status = check_call(&out, kind, (pqa_bytes){file, file_len});
    if (status == PQA_OK && (!set || (*set && !pqa_set_is_known(*set))))
        status = fail(&out, PQA_ERR_ARGUMENT, "the set did not come from the library");
    if (status == PQA_OK && file_len > MOST_FILE_BYTES)
        status = fail(&out, PQA_ERR_KEY, "the file is far too large to be a key file");
    if (status == PQA_OK) {
        ERR_set_mark();
        status = read_key(&out.made, out.message, set, kind, (pqa_bytes){file, file_len});
        ERR_pop_to_mark();
    }
    return deliver(&out, status, error, error_len);
}

static bool encode(blob *file, const pqa_set *set, pqa_key_type kind, pqa_key_format format,
                   pqa_bytes key) {
    blob der = {0};
    char label[LABEL_ROOM];
    pem_label_of(label, set, kind);
    ERR_set_mark();
    bool is_done = (set->oid ? x509_encode : named_encode)(&der, set, kind, key);
    if (is_done && format == PQA_KEY_PEM)
        is_done = pem_encode(file, label, &der);
    else
        blob_move(file, &der);
    ERR_pop_to_mark();
    blob_free(&der);
    return is_done;
}

// Replaces a key with the seed that it came from.
static pqa_status take_seed(result *out, pqa_bytes *key, const pqa_set *set, pqa_key_type kind,
                            pqa_bytes seed) {
    if (!is_seed(set, kind, seed.len) || key->len != set->private_key_bytes)
        return fail(out, PQA_ERR_LENGTH, "these are not a seed and an expanded key of the set");
    blob expanded = {0};
    pqa_status status = PQA_OK;
    if (!expand_seed(&expanded, set, seed.data))
        status = fail(out, PQA_ERR_SYSTEM, SYSTEM_FAILURE);
    else if (CRYPTO_memcmp(expanded.data, key->data, key->len) != 0)
        status = fail(out, PQA_ERR_KEY, "the private key is not the one that its seed gives");
    blob_free(&expanded);
    *key = seed;
    return status;
}

pqa_status pqa_key_file_write(uint8_t *file, size_t file_room, size_t *file_len, char *error,
                              size_t error_len, const pqa_set *set, pqa_key_type kind,
                              pqa_key_format format, const uint8_t *key, size_t key_len,
                              const uint8_t *seed, size_t seed_len) {
    result out = {.data = file, .room = file_room, .len = file_len};
    pqa_bytes bytes = {key, key_len};
    pqa_status status = check_apart(&out, (pqa_bytes){seed, seed_len});
    if (status == PQA_OK)
        status = check_call(&out, kind, bytes);
    if (status == PQA_OK && !pqa_set_is_known(set))
        status = fail(&out, PQA_ERR_ARGUMENT, "the set did not come from the library");
    if (status == PQA_OK && format != PQA_KEY_PEM && format != PQA_KEY_DER)
        status = fail(&out, PQA_ERR_ARGUMENT, "the format is neither PEM nor DER");
    if (status == PQA_OK && !key_fits(set, kind, key_len))
        status = fail(&out, PQA_ERR_LENGTH, "the key has another size than its set's");
    if (status == PQA_OK && seed)
        status = take_seed(&out, &bytes, set, kind, (pqa_bytes){seed, seed_len});
    if (status == PQA_OK && !encode(&out.made, set, kind, format, bytes))
        status = fail(&out, PQA_ERR_SYSTEM, SYSTEM_FAILURE);
    return deliver(&out, status, error, error_len);
}
