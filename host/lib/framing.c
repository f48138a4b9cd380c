#include "framing.h"

#include <openssl/evp.h>
#include <string.h>

#include "pqa_set_table.h"

struct pqa_prehash {
    const char *name; // OpenSSL knows it by this one too
    size_t bytes;
};

// In the order of their identifiers, 2.16.840.1.101.3.4.2.1 and so on.
static const pqa_prehash prehashes[] = {
    {"sha2-256", 32},     {"sha2-384", 48},     {"sha2-512", 64},  {"sha2-224", 28},
    {"sha2-512/224", 28}, {"sha2-512/256", 32}, {"sha3-224", 28},  {"sha3-256", 32},
    {"sha3-384", 48},     {"sha3-512", 64},     {"shake-128", 32}, {"shake-256", 64},
};

const char *pqa_prehash_at(size_t index) {
    return index < sizeof prehashes / sizeof *prehashes ? prehashes[index].name : NULL;
}

// ---- Options ----

pqa_input pqa_context_in(const pqa_signature_options *options) {
    if (!options || options->size < sizeof *options)
        return (pqa_input){0};
    return (pqa_input){options->context, options->context_len};
}

// A later header may have more members, and ignoring one that is set would change what is signed.
static bool is_understood(const pqa_signature_options *options) {
    for (size_t at = sizeof *options; at < options->size; at++)
        if (((const uint8_t *)options)[at] != 0)
            return false;
    return !(options->flags & ~(uint32_t)PQA_DETERMINISTIC) &&
           (unsigned)options->form <= PQA_FORM_FORMATTED;
}

static pqa_status check_options(const pqa_framing *self, pqa_error *error, const pqa_set *set,
                                const pqa_signature_options *options, pqa_input coins) {
    const bool has_domain = options->context_len > 0 || options->prehash;
    if (!set->max_context_bytes &&
        (has_domain || self->form != PQA_FORM_MESSAGE || self->is_deterministic))
        return PQA_FAIL(error, PQA_ERR_UNSUPPORTED,
                        "%s has no context, pre-hashing, external mu or choice of deterministic "
                        "signing; ML-DSA has them",
                        set->name);
    if (options->context_len > set->max_context_bytes)
        return PQA_FAIL(error, PQA_ERR_LENGTH,
                        "the context has %zu bytes, but %s takes at most %zu", options->context_len,
                        set->name, set->max_context_bytes);
    if (options->context_len > 0 && !options->context)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "the context buffer is NULL");
    if (has_domain && (self->form == PQA_FORM_MU || self->form == PQA_FORM_FORMATTED))
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "%s already covers the context and any pre-hash, so it takes neither",
                        self->form == PQA_FORM_MU ? "an external mu" : "a formatted message");
    if (self->form == PQA_FORM_DIGEST && !options->prehash)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "a digest needs the name of its pre-hash");
    if (options->prehash && !self->prehash)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "unknown pre-hash '%.40s'; pqa_prehash_at() lists them", options->prehash);
    if (self->is_deterministic && coins.data)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "a deterministic signature takes no coins");
    return PQA_OK;
}

// ---- The prefix ----

static void append(pqa_framing *self, const void *bytes, size_t len) {
    if (len > 0)
        memcpy(self->prefix + self->prefix_len, bytes, len);
    self->prefix_len += len;
}

// Algorithms 2 and 4 of FIPS 204, behind the core's form word.
static void write_prefix(pqa_framing *self, const pqa_signature_options *options) {
    const uint64_t word = self->form == PQA_FORM_MU ? PQA_MLDSA_FORM_MU : PQA_MLDSA_FORM_FORMATTED;
    append(self, &word, sizeof word);
    if (self->form == PQA_FORM_MU || self->form == PQA_FORM_FORMATTED)
        return;
    const uint8_t domain[] = {self->prehash != NULL, (uint8_t)options->context_len};
    append(self, domain, sizeof domain);
    append(self, options->context, options->context_len);
    if (self->prehash) {
        const uint8_t number = (uint8_t)(1 + self->prehash - prehashes);
        const uint8_t oid[PQA_HASH_OID_BYTES] = {6, 9, 96, 0x86, 0x48, 1, 101, 3, 4, 2, number};
        append(self, oid, sizeof oid);
    }
}

// ---- Messages ----

static pqa_status hashed(const pqa_framing *self, pqa_error *error, bool succeeded) {
    return succeeded ? PQA_OK
                     : PQA_FAIL(error, PQA_ERR_SYSTEM, "OpenSSL failed to hash with %s",
                                self->prehash->name);
}

static pqa_status start_hashing(pqa_framing *self, pqa_error *error) {
    EVP_MD *algorithm = EVP_MD_fetch(NULL, self->prehash->name, NULL);
    self->hashing = EVP_MD_CTX_new();
    const bool started =
        algorithm && self->hashing && EVP_DigestInit_ex2(self->hashing, algorithm, NULL);
    EVP_MD_free(algorithm);
    return hashed(self, error, started);
}

pqa_status pqa_framing_begin(pqa_framing *framing, pqa_error *error, const pqa_set *set,
                             pqa_wire_opcode opcode, const pqa_signature_options *options,
                             pqa_input coins) {
    static const pqa_signature_options defaults = PQA_SIGNATURE_OPTIONS_INIT;
    options = options ? options : &defaults;
    *framing = (pqa_framing){0};
    if (options->size < sizeof *options)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "the options must start from PQA_SIGNATURE_OPTIONS_INIT");
    if (!is_understood(options))
        return PQA_FAIL(error, PQA_ERR_UNSUPPORTED, "an option is unknown to libpqaccel %s",
                        PQA_VERSION);
    framing->form = options->form;
    framing->is_deterministic = opcode == PQA_OPCODE_SIGN && options->flags & PQA_DETERMINISTIC;
    for (size_t i = 0; options->prehash && pqa_prehash_at(i); i++)
        if (strcmp(options->prehash, prehashes[i].name) == 0)
            framing->prehash = &prehashes[i];

    const pqa_status status = check_options(framing, error, set, options, coins);
    if (status != PQA_OK || !set->max_context_bytes)
        return status;
    write_prefix(framing, options);
    const bool must_hash = framing->prehash && framing->form == PQA_FORM_MESSAGE;
    return must_hash ? start_hashing(framing, error) : PQA_OK;
}

void pqa_framing_end(pqa_framing *framing) {
    EVP_MD_CTX_free(framing->hashing);
    framing->hashing = NULL;
}

// 0 if a message may have any length.
static size_t fixed_bytes(const pqa_framing *self) {
    if (self->form == PQA_FORM_MU)
        return PQA_MU_BYTES;
    return self->form == PQA_FORM_DIGEST ? self->prehash->bytes : 0;
}

static pqa_status fail_length(const pqa_framing *self, pqa_error *error, const char *found) {
    const bool is_mu = self->form == PQA_FORM_MU;
    return PQA_FAIL(error, PQA_ERR_LENGTH, "%s%s has exactly %zu raw bytes, but this has %s",
                    is_mu ? "an external mu" : "a digest of ", is_mu ? "" : self->prehash->name,
                    fixed_bytes(self), found);
}

pqa_status pqa_framing_take(pqa_framing *framing, pqa_error *error, pqa_bytes *piece) {
    if (framing->hashing) {
        const pqa_bytes taken = *piece;
        *piece = (pqa_bytes){0};
        return hashed(framing, error, EVP_DigestUpdate(framing->hashing, taken.data, taken.len));
    }
    if (!fixed_bytes(framing))
        return PQA_OK;
    if (piece->len > fixed_bytes(framing) - framing->taken)
        return fail_length(framing, error, "more");
    framing->taken += piece->len;
    return PQA_OK;
}

pqa_status pqa_framing_close(pqa_framing *framing, pqa_error *error, pqa_bytes *rest,
                             uint8_t room[PQA_MOST_PREHASH_BYTES]) {
    const bool is_short = framing->taken < fixed_bytes(framing);
    framing->taken = 0;
    *rest = (pqa_bytes){0};
    if (!framing->hashing)
        return is_short ? fail_length(framing, error, "fewer") : PQA_OK;

    EVP_MD_CTX *hashing = framing->hashing;
    *rest = (pqa_bytes){room, framing->prehash->bytes};
    const bool is_made = EVP_MD_get_flags(EVP_MD_CTX_get0_md(hashing)) & EVP_MD_FLAG_XOF
                             ? EVP_DigestFinalXOF(hashing, room, rest->len)
                             : EVP_DigestFinal_ex(hashing, room, NULL);
    return hashed(framing, error, is_made && EVP_DigestInit_ex2(hashing, NULL, NULL));
}
