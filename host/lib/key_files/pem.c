// PEM's armour (RFC 7468). OpenSSL does the base64. Its reader of whole blocks is not used, because
// it refuses the indented, double-spaced and joined lines of a key that was pasted.
#define _GNU_SOURCE // for memmem()
#include <ctype.h>
#include <openssl/pem.h>
#include <string.h>

#include "key_block.h"
#include "support/text.h"

#define DASHES "-----"
#define BEGIN DASHES "BEGIN "
#define END DASHES "END "

typedef struct {
    const uint8_t *start, *end; // NULL if there is none
    bool begins;
    char label[LABEL_ROOM];
} boundary;

static bool starts_with(const uint8_t *at, const uint8_t *end, const char *words) {
    return (size_t)(end - at) >= strlen(words) && memcmp(at, words, strlen(words)) == 0;
}

// The next BEGIN or END line that is whole.
static boundary find_boundary(const uint8_t *at, const uint8_t *end) {
    for (; (at = memmem(at, (size_t)(end - at), DASHES, strlen(DASHES))) != NULL; at++) {
        boundary found = {.start = at, .begins = starts_with(at, end, BEGIN)};
        if (!found.begins && !starts_with(at, end, END))
            continue;
        const uint8_t *next = at + strlen(found.begins ? BEGIN : END);
        for (size_t len = 0; len + 1 < LABEL_ROOM && next < end && isprint(*next); len++) {
            found.label[len] = (char)*next++;
            if (starts_with(next, end, DASHES)) {
                found.end = next + strlen(DASHES);
                return found;
            }
        }
    }
    return (boundary){0};
}

bool pem_text_of(blob *text, pqa_bytes file) {
    if (!blob_try_allocate(text, file.len))
        return false;
    text->len = text_normalise(text->data, file.data, file.len);
    return true;
}

bool is_pem(const blob *text) {
    return memmem(text->data, text->len, BEGIN, strlen(BEGIN)) ||
           memmem(text->data, text->len, END, strlen(END));
}

pem_block pem_next(pem_reader *reader) {
    const uint8_t *start = reader->text->data + reader->at;
    const uint8_t *end = reader->text->data + reader->text->len;
    const boundary first = find_boundary(start, end);
    pem_block block = {0};
    if (!first.start)
        return block;
    memcpy(block.label, first.label, sizeof block.label);
    block.line = reader->lines_passed + text_line_of(start, first.start);

    const boundary second = first.begins ? find_boundary(first.end, end) : (boundary){0};
    const bool is_closed = second.start && !second.begins;
    if (!first.begins)
        block.damage = "it has no BEGIN line";
    else if (!is_closed)
        block.damage = "it has no END line; is it cut short?";
    else if (strcmp(first.label, second.label) != 0)
        block.damage = "its BEGIN and END lines differ";
    else
        block.body = (pqa_bytes){first.end, (size_t)(second.start - first.end)};

    const uint8_t *next = is_closed ? second.end : first.end;
    reader->lines_passed += text_line_of(start, next) - 1;
    reader->at += (size_t)(next - start);
    return block;
}

bool pem_decode(blob *der, const pem_block *block) {
    if (!blob_try_allocate(der, block->body.len))
        return false;
    EVP_ENCODE_CTX *decoder = EVP_ENCODE_CTX_new();
    if (!decoder)
        return false;
    EVP_DecodeInit(decoder);
    int len = 0, last_len = 0;
    // OpenSSL takes a dash for the end of the data.
    const bool is_base64 =
        !memchr(block->body.data, '-', block->body.len) &&
        EVP_DecodeUpdate(decoder, der->data, &len, block->body.data, (int)block->body.len) >= 0 &&
        EVP_DecodeFinal(decoder, der->data + len, &last_len) == 1;
    der->len = is_base64 ? (size_t)len + (size_t)last_len : 0;
    EVP_ENCODE_CTX_free(decoder);
    return true;
}

bool pem_encode(blob *text, const char *label, const blob *der) {
    BIO *sink = BIO_new(BIO_s_secmem()); // wiped when it is freed
    const char *data = NULL;
    const long len = sink && PEM_write_bio(sink, label, "", der->data, (long)der->len) > 0
                         ? BIO_get_mem_data(sink, &data)
                         : 0;
    const bool is_done = len > 0 && blob_try_copy(text, data, (size_t)len);
    BIO_free(sink);
    return is_done;
}

void pem_label_of(char label[LABEL_ROOM], const pqa_set *set, pqa_key_type kind) {
    if (set->oid)
        snprintf(label, LABEL_ROOM, "%s", kind_name(kind));
    else
        snprintf(label, LABEL_ROOM, "pqaccel %s %s", set->name, kind_name(kind));
    for (; *label; label++)
        *label = (char)toupper((unsigned char)*label);
}
