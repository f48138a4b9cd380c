// Splits a file into its keys, and takes the one that was asked for if there is no doubt about it.
#include <openssl/asn1.h>
#include <openssl/x509.h>
#include <stdarg.h>
#include <string.h>

#include "key_block.h"

// A key pair with its chain of certificates needs fewer.
enum { MOST_BLOCKS = 16 };

typedef struct {
    const pqa_set *set; // NULL if any will do
    pqa_key_type kind;
    char *message;
    key_block blocks[MOST_BLOCKS];
    size_t count;
} key_file;

static void free_block(key_block *block) {
    blob_free(&block->der);
    blob_free(&block->key);
    blob_free(&block->public_key);
    X509_free(block->certificate);
    *block = (key_block){0};
}

// ---- Messages ----

__attribute__((format(printf, 2, 3))) static pqa_status refuse(const key_file *file,
                                                               const char *format, ...) {
    char found[400];
    va_list values;
    va_start(values, format);
    vsnprintf(found, sizeof found, format, values);
    va_end(values);
    snprintf(file->message, PQA_KEY_FILE_ERROR_BYTES, "expected a %s%s%s, but found %s",
             kind_name(file->kind), file->set ? " of " : "", file->set ? file->set->name : "",
             found);
    return PQA_ERR_KEY;
}

typedef struct {
    char text[LABEL_ROOM + 64];
} phrase;

static phrase description_of(const key_block *block) {
    phrase said;
    if (block->form == ENCRYPTED_KEY)
        snprintf(said.text, sizeof said.text, "an encrypted private key");
    else if (block->form == CERTIFICATE)
        snprintf(said.text, sizeof said.text, "a certificate for a key of %s", block->algorithm);
    else
        snprintf(said.text, sizeof said.text, "a %s of %s", kind_name(block->kind),
                 block->algorithm);
    return said;
}

static pqa_status refuse_damaged(const key_file *file, const key_block *block) {
    if (block->line)
        return refuse(file, "a damaged PEM block at line %zu: %s", block->line, block->damage);
    return refuse(file, "a damaged key in DER: %s", block->damage);
}

static pqa_status refuse_other(const key_file *file, const key_block *block) {
    const char *advice = "";
    if (block->form == ENCRYPTED_KEY && file->kind == PQA_PRIVATE_KEY)
        advice = "; pipe it through `openssl pkey` to decrypt it";
    else if (block->set && (!file->set || block->set == file->set) &&
             block->kind == PQA_PRIVATE_KEY)
        advice = "; `pqaccel pubkey` gives its public key, where the scheme allows";
    return refuse(file, "%s in %s%s", description_of(block).text, block->line ? "PEM" : "DER",
                  advice);
}

static pqa_status refuse_several(const key_file *file) {
    pqa_status status = refuse(file, "%zu keys. Give a file with only the one to use", file->count);
    for (const key_block *block = file->blocks; block < file->blocks + file->count; block++) {
        char place[32] = "";
        if (block->line)
            snprintf(place, sizeof place, "line %zu: ", block->line);
        const size_t len = strlen(file->message);
        snprintf(file->message + len, PQA_KEY_FILE_ERROR_BYTES - len, "\n  %s%s", place,
                 description_of(block).text);
    }
    return status;
}

// ---- Splitting ----

// The length of the ASN.1 sequence at the front, or 0 if no whole one is there.
static size_t sequence_len(const uint8_t *der, size_t room) {
    const uint8_t *content = der;
    long len;
    int tag, tag_class;
    // The first byte is tested here, so that OpenSSL's parser seldom sees a raw private key.
    if (room == 0 || der[0] != (V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE) ||
        ASN1_get_object(&content, &len, &tag, &tag_class, (long)room) != V_ASN1_CONSTRUCTED)
        return 0;
    return (size_t)(content - der) + (size_t)len;
}

static bool identify(key_block *block) {
    return named_identify(block) || x509_identify(block);
}

bool is_der_key(pqa_bytes bytes) {
    key_block first = {0};
    const size_t len = sequence_len(bytes.data, bytes.len);
    const bool is_key = len > 0 && blob_try_copy(&first.der, bytes.data, len) && identify(&first);
    free_block(&first);
    return is_key;
}

// NULL, with a message, if the file has too many.
static key_block *add_block(key_file *file) {
    if (file->count < MOST_BLOCKS)
        return &file->blocks[file->count++];
    (void)refuse(file, "more than %d keys. Give a file with only the one to use", MOST_BLOCKS);
    return NULL;
}

static pqa_status split_der(key_file *file, pqa_bytes der) {
    pqa_status status = PQA_OK;
    for (size_t at = 0, len; at < der.len && status == PQA_OK; at += len) {
        key_block *block = add_block(file);
        len = sequence_len(der.data + at, der.len - at);
        if (!block)
            status = PQA_ERR_KEY;
        else if (!blob_try_copy(&block->der, der.data + at, len))
            status = PQA_ERR_SYSTEM;
        else if (!identify(block))
            status = refuse(file, "a key in DER, and then %zu more byte%s", der.len - at,
                            der.len - at == 1 ? "" : "s");
    }
    return status;
}

static bool ends_with(const char *label, const char *words) {
    return strlen(label) >= strlen(words) &&
           strcmp(label + strlen(label) - strlen(words), words) == 0;
}

// Older forms, and other programs' forms, have the algorithm only in their label.
static bool identify_by_label(key_block *block, const char *label) {
    const size_t len = strcspn(label, " ");
    static const char *const ours[] = {"PUBLIC", "PRIVATE", "ENCRYPTED", "PQACCEL"};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        if (strlen(ours[i]) == len && strncmp(label, ours[i], len) == 0)
            return false;
    if (!strstr(label, "PUBLIC KEY") && !strstr(label, "PRIVATE KEY"))
        return false;
    block->form = FOREIGN_KEY;
    block->kind = strstr(label, "PRIVATE KEY") ? PQA_PRIVATE_KEY : PQA_PUBLIC_KEY;
    memcpy(block->algorithm, label, len);
    return true;
}

static pqa_status read_pem_block(key_block *block, const pem_block *pem) {
    block->line = pem->line;
    block->damage = pem->damage;
    if (block->damage || identify_by_label(block, pem->label))
        return PQA_OK;
    if (!pem_decode(&block->der, pem))
        return PQA_ERR_SYSTEM;
    const size_t len = block->der.len;
    // A TRUSTED CERTIFICATE has its trust settings after it.
    if (len == 0)
        block->damage = "its lines are not whole base64";
    else if (!identify(block) || (sequence_len(block->der.data, len) != len && !block->certificate))
        block->damage = "it does not decode to a key; is a line missing or changed?";
    if (block->damage || block->form != NAMED_KEY || !block->set)
        return PQA_OK;
    char label[LABEL_ROOM];
    pem_label_of(label, block->set, block->kind);
    if (strcmp(label, pem->label) != 0 && !block->set->oid)
        block->damage = "its BEGIN line names another key than the one inside";
    return PQA_OK;
}

static pqa_status split_pem(key_file *file, const blob *text) {
    pem_reader reader = {.text = text};
    pem_block other = {0};
    pqa_status status = PQA_OK;
    for (pem_block pem; status == PQA_OK && *(pem = pem_next(&reader)).label;) {
        if (!pem.damage && !strstr(pem.label, "KEY") && !ends_with(pem.label, "CERTIFICATE")) {
            other = pem; // such as parameters, or a request for a certificate
            continue;
        }
        key_block *block = add_block(file);
        status = block ? read_pem_block(block, &pem) : PQA_ERR_KEY;
    }
    if (status != PQA_OK || file->count > 0)
        return status;
    if (*other.label)
        return refuse(file, "PEM that holds no key, only a block of %s", other.label);
    return refuse(file, "PEM whose BEGIN and END lines are damaged or cut short");
}

// ---- Choosing ----

// A chain is about its leaf. The authorities' keys are no candidates.
static void drop_issuers(key_file *file) {
    bool is_issuer[MOST_BLOCKS] = {false};
    size_t issuers = 0, kept = 0;
    for (size_t i = 0; i < file->count; i++) {
        for (size_t j = 0; j < file->count; j++)
            is_issuer[i] |= x509_has_issued(&file->blocks[i], &file->blocks[j]);
        issuers += is_issuer[i];
    }
    if (issuers == file->count)
        return;
    for (size_t i = 0; i < file->count; i++) {
        key_block block = file->blocks[i];
        file->blocks[i] = (key_block){0};
        if (is_issuer[i])
            free_block(&block);
        else
            file->blocks[kept++] = block;
    }
    file->count = kept;
}

static pqa_status decode(const key_file *file, key_block *block) {
    if (!(block->form == NAMED_KEY ? named_decode(block) : x509_decode(block)))
        return PQA_ERR_SYSTEM;
    if (!block->damage && !key_fits(block->set, block->kind, block->key.len))
        block->damage = "its key has another size than its set's";
    return block->damage ? refuse_damaged(file, block) : PQA_OK;
}

static bool are_equal(const blob *a, const blob *b) {
    return a->len > 0 && a->len == b->len && CRYPTO_memcmp(a->data, b->data, a->len) == 0;
}

// Copies of a key are one key, and so is a private key beside what is shown to be its public key.
static bool are_one_key(const key_block *a, const key_block *b) {
    if (a->kind == b->kind)
        return are_equal(&a->key, &b->key);
    return are_equal(a->kind == PQA_PUBLIC_KEY ? &a->key : &a->public_key,
                     b->kind == PQA_PUBLIC_KEY ? &b->key : &b->public_key);
}

static pqa_status choose(blob *key, key_file *file) {
    for (size_t i = 0; i < file->count; i++)
        if (file->blocks[i].damage)
            return refuse_damaged(file, &file->blocks[i]);
    drop_issuers(file);

    const pqa_set *set = file->set ? file->set : file->blocks[0].set;
    key_block *chosen = NULL;
    for (key_block *block = file->blocks; block < file->blocks + file->count; block++) {
        if (!set || block->set != set)
            return file->count > 1 ? refuse_several(file) : refuse_other(file, block);
        pqa_status status = decode(file, block);
        if (status != PQA_OK)
            return status;
        for (const key_block *earlier = file->blocks; earlier < block; earlier++)
            if (!are_one_key(earlier, block))
                return refuse_several(file);
        if (block->kind == file->kind && !chosen)
            chosen = block;
    }
    if (!chosen)
        return refuse_other(file, &file->blocks[0]);
    if (chosen->form == CERTIFICATE)
        snprintf(file->message, PQA_KEY_FILE_ERROR_BYTES,
                 "using the certificate's key. Its chain, names and dates were not checked");
    file->set = set;
    blob_move(key, &chosen->key);
    return PQA_OK;
}

static pqa_status split(key_file *file, pqa_bytes bytes) {
    if (is_der_key(bytes))
        return split_der(file, bytes);
    blob text;
    if (!pem_text_of(&text, bytes))
        return PQA_ERR_SYSTEM;
    const pqa_status status =
        is_pem(&text)
            ? split_pem(file, &text)
            : refuse(file, "%zu bytes that are neither PEM nor a whole key in DER", bytes.len);
    blob_free(&text);
    return status;
}

pqa_status read_key(blob *key, char message[PQA_KEY_FILE_ERROR_BYTES], const pqa_set **set,
                    pqa_key_type kind, pqa_bytes bytes) {
    key_file file = {.set = *set, .kind = kind, .message = message};
    pqa_status status = split(&file, bytes);
    if (status == PQA_OK)
        status = choose(key, &file);
    if (status == PQA_ERR_SYSTEM)
        snprintf(message, PQA_KEY_FILE_ERROR_BYTES, SYSTEM_FAILURE);
    for (size_t i = 0; i < file.count; i++)
        free_block(&file.blocks[i]);
    *set = file.set;
    return status;
}
