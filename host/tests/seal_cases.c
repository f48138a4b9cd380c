// Sealed files through the library, in memory and as streams.
#include "check.h"

enum { CHUNK = 65536, TAG = 16, SEALED_CHUNK = CHUNK + TAG, ROOM = 4 * SEALED_CHUNK };

static uint8_t message[ROOM], sealed[ROOM], changed[ROOM], opened[ROOM], coins[BUFFER_BYTES];

// Reads in pieces of random sizes, and fails the call of either kind that follows `calls_left`.
typedef struct {
    pqa_bytes in;
    uint8_t *out;
    size_t written;
    size_t calls_left;
} pipes;

static int read_piece(void *context, uint8_t *data, size_t room, size_t *got) {
    pipes *self = context;
    size_t most = room < self->in.len ? room : self->in.len;
    *got = most == 0 || random_below(2) ? most : 1 + random_below(most);
    memcpy(data, self->in.data, *got);
    self->in = (pqa_bytes){self->in.data + *got, self->in.len - *got};
    return self->calls_left-- == 0;
}

static int write_piece(void *context, const uint8_t *data, size_t len) {
    pipes *self = context;
    memcpy(self->out + self->written, data, len);
    self->written += len;
    return self->calls_left-- == 0;
}

#define IO(ends) (&(pqa_io){&(ends), read_piece, write_piece})

static size_t seal(const party *who, size_t len) {
    size_t sealed_len = pqa_sealed_bytes(who->set, len);
    random_bytes(message, len);
    random_bytes(coins, sizeof coins);
    SUCCEED(pqa_seal(who->public_key, sealed, sealed_len, message, len, coins, sizeof coins));
    return sealed_len;
}

// Either way it is refused in the same words, and a stream has let only the message's start out.
static void check_refused(const party *who, const uint8_t *file, size_t len) {
    char words[PQA_ERROR_BYTES];
    size_t opened_len = 1;
    EXPECT(PQA_REFUSED, pqa_open(who->private_key, opened, len, &opened_len, file, len));
    CHECK(opened_len == 0 && is_zero(opened, len));
    snprintf(words, sizeof words, "%s", pqa_last_error(who->device));
    pipes ends = {{file, len}, opened, 0, SIZE_MAX};
    EXPECT(PQA_REFUSED, pqa_open_stream(who->private_key, IO(ends)));
    CHECK(strcmp(words, pqa_last_error(who->device)) == 0);
    CHECK(ends.written % CHUNK == 0 && memcmp(opened, message, ends.written) == 0);
}

TEST_EACH_DEVICE(streams_and_buffers_agree_around_each_chunk_boundary) {
    const size_t lengths[] = {0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 3 * CHUNK - TAG};
    party who = make_party(open_device(device_name, 0), KEM);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        size_t len = lengths[i], sealed_len = seal(&who, len), opened_len;
        pipes sealing = {{message, len}, changed, 0, SIZE_MAX};
        SUCCEED(pqa_seal_stream(who.public_key, IO(sealing), coins, sizeof coins));
        CHECK(sealing.written == sealed_len && memcmp(changed, sealed, sealed_len) == 0);
        pipes opening = {{sealed, sealed_len}, changed, 0, SIZE_MAX};
        SUCCEED(pqa_open_stream(who.private_key, IO(opening)));
        SUCCEED(pqa_open(who.private_key, opened, len, &opened_len, sealed, sealed_len));
        CHECK(opening.written == len && memcmp(changed, message, len) == 0);
        CHECK(opened_len == len && memcmp(opened, message, len) == 0);
        CHECK((pqa_last_report(who.device)->cycles > 0) == (strcmp(device_name, "sim") == 0));
    }
    dismiss(&who);
}

TEST(every_change_and_cut_of_a_short_file_is_refused) {
    party who = make_party(open_device("cpu", 0), KEM);
    size_t len = seal(&who, 40);
    for (size_t at = 0; at < len; at++) {
        check_refused(&who, sealed, at);
        for (unsigned bit = 0; bit < 8; bit++) {
            memcpy(changed, sealed, len);
            changed[at] ^= (uint8_t)(1 << bit);
            check_refused(&who, changed, len);
        }
    }
    dismiss(&who);
}

TEST(chunks_cannot_be_dropped_added_or_reordered) {
    party who = make_party(open_device("cpu", 0), KEM);
    size_t len = seal(&who, 3 * CHUNK), header = len - 3 * SEALED_CHUNK;
    for (size_t chunks = 0; chunks <= 3; chunks++)
        for (size_t extra = chunks == 3; extra <= TAG + 1; extra++)
            check_refused(&who, sealed, header + chunks * SEALED_CHUNK + extra);
    for (size_t first = 0; first < 2; first++) {
        size_t at = header + first * SEALED_CHUNK;
        memcpy(changed, sealed, len);
        memcpy(changed + at, sealed + at + SEALED_CHUNK, SEALED_CHUNK);
        memcpy(changed + at + SEALED_CHUNK, sealed + at, SEALED_CHUNK);
        check_refused(&who, changed, len);
    }
    dismiss(&who);
}

TEST(a_refusal_by_the_kem_reads_like_a_bad_tag) {
    party who = make_party(open_device("cpu", 0), KEM);
    size_t len = seal(&who, 1), ct_at = len - 1 - TAG - who.set->ciphertext_bytes;
    char bad_tag[PQA_ERROR_BYTES];
    sealed[len - 1] ^= 1;
    check_refused(&who, sealed, len);
    snprintf(bad_tag, sizeof bad_tag, "%s", pqa_last_error(who.device));
    memset(sealed + ct_at, 0, who.set->ciphertext_bytes);
    EXPECT(PQA_REFUSED,
           pqa_decaps(who.private_key, SS(who), sealed + ct_at, who.set->ciphertext_bytes));
    check_refused(&who, sealed, len);
    CHECK(strcmp(bad_tag, pqa_last_error(who.device)) == 0);
    dismiss(&who);
}

TEST(a_failed_read_or_write_ends_a_stream) {
    party who = make_party(open_device("cpu", 0), KEM);
    size_t len = seal(&who, 2 * CHUNK + 1);
    for (size_t calls = 0; calls < 6; calls++) {
        pipes sealing = {{message, 2 * CHUNK + 1}, changed, 0, calls};
        pipes opening = {{sealed, len}, opened, 0, calls};
        EXPECT(PQA_ERR_STREAM, pqa_seal_stream(who.public_key, IO(sealing), NULL, 0));
        EXPECT(PQA_ERR_STREAM, pqa_open_stream(who.private_key, IO(opening)));
        CHECK(sealing.calls_left == SIZE_MAX && opening.calls_left == SIZE_MAX);
    }
    dismiss(&who);
}

TEST(sealing_checks_its_arguments) {
    party who = make_party(open_device("cpu", 0), KEM);
    const pqa_set *named;
    size_t len = seal(&who, 10), opened_len;
    SUCCEED(pqa_sealed_set(&named, NULL, 0, sealed, len));
    CHECK(named == who.set);
    EXPECT(PQA_ERR_LENGTH, pqa_open(who.private_key, opened, 9, &opened_len, sealed, len));
    EXPECT(PQA_ERR_ARGUMENT, pqa_open(who.public_key, opened, 10, &opened_len, sealed, len));
    EXPECT(PQA_ERR_ARGUMENT, pqa_open(who.private_key, opened, 10, NULL, sealed, len));
    EXPECT(PQA_ERR_ARGUMENT, pqa_open_stream(who.private_key, &(pqa_io){0}));
    EXPECT(PQA_ERR_ARGUMENT, pqa_seal_stream(NULL, NULL, NULL, 0));
    EXPECT(PQA_ERR_LENGTH, pqa_seal(who.public_key, sealed, len + 1, message, 10, NULL, 0));
    EXPECT(PQA_ERR_FEW_COINS, pqa_seal(who.public_key, sealed, len, message, 10, coins, 1));
    CHECK(is_zero(sealed, len));
    CHECK(pqa_sealed_bytes(who.set, SIZE_MAX) == 0 &&
          pqa_sealed_bytes(pqa_set_find(SIGNER), 1) == 0);
    SUCCEED(pqa_seal(who.public_key, sealed, len - 10, NULL, 0, NULL, 0));
    SUCCEED(pqa_open(who.private_key, NULL, 0, &opened_len, sealed, len - 10));
    dismiss(&who);
}

TEST(only_a_flag_lets_an_unfit_set_seal) {
    pqa_device *device;
    SUCCEED(pqa_device_open(&device, NULL, 0, "cpu", NULL));
    party broken = make_party(device, KEM), fit = make_party(device, "ml-kem-512");
    const size_t len = pqa_sealed_bytes(broken.set, 10);
    pipes ends = {{message, 10}, changed, 0, SIZE_MAX};
    EXPECT(PQA_ERR_INSECURE, pqa_seal(broken.public_key, sealed, len, message, 10, NULL, 0));
    CHECK(is_zero(sealed, len) && error_has(device, "labelled broken"));
    EXPECT(PQA_ERR_INSECURE, pqa_seal_stream(broken.public_key, IO(ends), NULL, 0));
    CHECK(ends.written == 0);
    seal(&fit, 10);
    CHECK(memcmp(sealed, "PQAE\2", 5) == 0);

    // Opening needs no flag.
    pqa_device *allowing = open_device("cpu", PQA_ALLOW_INSECURE);
    pqa_key *key;
    size_t opened_len;
    SUCCEED(pqa_key_load_public(allowing, &key, broken.set, PK(broken)));
    SUCCEED(pqa_seal(key, sealed, len, message, 10, NULL, 0));
    SUCCEED(pqa_open(broken.private_key, opened, 10, &opened_len, sealed, len));
    pqa_key_free(key);
    pqa_device_close(allowing);
    free_keys(&fit);
    dismiss(&broken);
}
