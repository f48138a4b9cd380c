// Opening a sealed file. The input is a KEM, a message's length, a size of read, and edits to the
// sealed file.
//
// It must open exactly when it is unchanged, in memory and as a stream. A refusal must leave no
// byte in memory, and a stream must have received nothing but the start of the message.
#include "fuzz.h"
#include "sets.h"

enum { LARGE_KEY_BYTES = 1 << 20, LONGEST_MESSAGE = 3 * 65536 + 1 };

typedef struct {
    pqa_bytes unread, unwritten;
    size_t most_at_once;
} stream;

static int read_some(void *context, uint8_t *data, size_t room, size_t *got) {
    stream *self = context;
    const pqa_bytes part =
        take_bytes(&self->unread, room < self->most_at_once ? room : self->most_at_once);
    memcpy(data, part.data, part.len);
    *got = part.len;
    return 0;
}

static int expect_message(void *context, const uint8_t *data, size_t len) {
    const pqa_bytes expected = take_bytes(&((stream *)context)->unwritten, len);
    CHECK(same(data, len, expected.data, expected.len));
    return 0;
}

static pqa_key *loaded_key(const pqa_set *set, bool is_private) {
    static pqa_key *keys[UINT8_MAX + 1][2];
    pqa_key **key = &keys[pqa_set_entry_of(set)->wire_id][is_private];
    const buffer bytes = is_private ? key_pair_of(set)->sk : key_pair_of(set)->pk;
    if (!*key)
        CHECK((is_private ? pqa_key_load_private : pqa_key_load_public)(
                  cpu_device(false), key, set, bytes.data, bytes.len) == PQA_OK);
    return *key;
}

static void check_name(buffer file, const pqa_set *set, bool is_intact) {
    const pqa_set *named, *named_by_prefix;
    char error[PQA_ERROR_BYTES];
    const size_t prefix = file.len < PQA_SEALED_PREFIX_BYTES ? file.len : PQA_SEALED_PREFIX_BYTES;
    const pqa_status status = pqa_sealed_set(&named, error, sizeof error, file.data, file.len);
    CHECK(status == PQA_OK ? named != NULL : status == PQA_REFUSED && is_readable(error));
    CHECK(pqa_sealed_set(&named_by_prefix, NULL, 0, file.data, prefix) == status);
    CHECK(named == named_by_prefix && (named == set || !is_intact));
}

static void open_in_memory(pqa_key *key, buffer file, pqa_bytes message, bool is_intact) {
    const buffer opened = allocate(is_intact ? message.len : file.len);
    size_t len;
    const pqa_status status = pqa_open(key, opened.data, opened.len, &len, file.data, file.len);
    if (is_intact)
        CHECK(status == PQA_OK && same(opened.data, len, message.data, message.len));
    else
        CHECK(status == PQA_REFUSED && len == 0 && all_zero(opened) &&
              is_readable(pqa_last_error(cpu_device(false))));
    free(opened.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    pqa_bytes input = {data, len};
    const pqa_set *set = take_set(&input);
    if (!(set->operations & PQA_OP_DECAPS) || set->public_key_bytes > LARGE_KEY_BYTES)
        return -1;
    const pqa_bytes coins = fixed_coins();
    const pqa_bytes message = {coins.data, take_number(&input, 3) % (LONGEST_MESSAGE + 1)};
    const size_t most_at_once = 1 + message.len / 64 + take_number(&input, 2);
    const buffer sealed = allocate(pqa_sealed_bytes(set, message.len));
    CHECK(pqa_seal(loaded_key(set, false), sealed.data, sealed.len, message.data, message.len,
                   coins.data, coins.len) == PQA_OK);

    const buffer file = take_edited(&input, sealed);
    const bool is_intact = same(file.data, file.len, sealed.data, sealed.len);
    check_name(file, set, is_intact);
    open_in_memory(loaded_key(set, true), file, message, is_intact);
    stream ends = {{file.data, file.len}, message, most_at_once};
    const pqa_status status =
        pqa_open_stream(loaded_key(set, true), &(pqa_io){&ends, read_some, expect_message});
    CHECK(is_intact ? status == PQA_OK && ends.unwritten.len == 0 : status == PQA_REFUSED);
    free(sealed.data);
    free(file.data);
    return 0;
}
