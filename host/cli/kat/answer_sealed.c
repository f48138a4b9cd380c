// Known answers for sealed files. A message is `length` times the letter a.
#include <string.h>

#include "answer_run.h"

static int seal(run *self, blob *sealed, const blob *message) {
    const rsp_value *values = self->now.values;
    pqa_key *key = NULL;
    pqa_status result = pqa_key_load_public(self->device, &key, self->set, GIVEN(PK));
    if (result == PQA_OK)
        result = pqa_seal(key, sealed->data, sealed->len, message->data, message->len,
                          GIVEN(ENCAPS_COINS));
    int status = judge(self, "seal", false, result);
    pqa_key_free(key);

    const rsp_value *whole = &values[RSP_SEALED], *hash = &values[RSP_SEALED_SHA256];
    bool agrees = whole->line ? whole->len == sealed->len &&
                                    memcmp(whole->data, sealed->data, whole->len) == 0
                              : has_sha256(sealed->data, sealed->len, hash);
    if (status != EXIT_DONE || agrees)
        return status;
    return COMPLAIN(EXIT_REFUSED, "%s:%zu: seal gave another file", self->name,
                    whole->line + hash->line);
}

// `message` is NULL for a file that must be refused.
static int open_sealed(run *self, const uint8_t *sealed, size_t sealed_len, const blob *message) {
    blob opened;
    int status = blob_allocate(&opened, sealed_len);
    if (status != EXIT_DONE)
        return status;
    pqa_key *key = NULL;
    pqa_status result = pqa_key_load_private(self->device, &key, self->set, GIVEN(SK));
    if (result == PQA_OK)
        result = pqa_open(key, opened.data, opened.capacity, &opened.len, sealed, sealed_len);
    status = judge(self, "open", !message, result);
    if (status == EXIT_DONE && message &&
        (opened.len != message->len || memcmp(opened.data, message->data, opened.len) != 0))
        status = COMPLAIN(EXIT_REFUSED, "%s:%zu: open gave another message", self->name,
                          case_line(self));
    pqa_key_free(key);
    blob_free(&opened);
    return status;
}

// Nothing writes version 1 any more, so such a file can only be opened.
static bool is_version_1(const rsp_value *sealed) {
    static const char start[] = "PQAE\1";
    return sealed->len >= strlen(start) && memcmp(sealed->data, start, strlen(start)) == 0;
}

static int seal_and_open(run *self) {
    size_t length = self->now.values[RSP_LENGTH].len;
    blob message, sealed = {0};
    int status = blob_allocate(&message, length);
    if (status == EXIT_DONE) {
        memset(message.data, 'a', length);
        status = blob_allocate(&sealed, pqa_sealed_bytes(self->set, length));
    }
    const rsp_value *values = self->now.values;
    if (status == EXIT_DONE && is_version_1(&values[RSP_SEALED])) {
        status = open_sealed(self, GIVEN(SEALED), &message);
    } else if (status == EXIT_DONE) {
        status = seal(self, &sealed, &message);
        if (status == EXIT_DONE)
            status = open_sealed(self, sealed.data, sealed.len, &message);
    }
    blob_free(&message);
    blob_free(&sealed);
    return status;
}

int run_sealed_case(run *self) {
    const unsigned to_seal = FIELD(PK) | FIELD(SK) | FIELD(LENGTH) | FIELD(ENCAPS_COINS);
    unsigned present = rsp_fields_of(&self->now);
    if (self->now.must_fail && (present & ~FIELD(PK)) == (FIELD(SK) | FIELD(SEALED)))
        return open_sealed(self, GIVEN(SEALED), NULL);
    if (!self->now.must_fail &&
        (present == (to_seal | FIELD(SEALED)) || present == (to_seal | FIELD(SEALED_SHA256))))
        return seal_and_open(self);
    return COMPLAIN(EXIT_USAGE, "%s:%zu: this case of a sealed file must have exactly %s",
                    self->name, case_line(self),
                    self->now.must_fail
                        ? "sk and sealed"
                        : "pk, sk, length, encaps_coins, and sealed or sealed_sha256");
}
