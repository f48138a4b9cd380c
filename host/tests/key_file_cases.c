// The library's calls for key files. test_key_files.py tries the formats, through the command.
#include <openssl/err.h>

#include "check.h"

#define MLKEM "ml-kem-768"

typedef struct {
    uint8_t data[4 * BUFFER_BYTES];
    size_t len;
    char error[PQA_KEY_FILE_ERROR_BYTES];
} outcome;

#define INTO(out, room) (out).data, room, &(out).len, (out).error, sizeof(out).error
#define FILE_OF(out) (out).data, (out).len

TEST_EACH_SET(a_key_file_fits_its_room_and_names_its_set) {
    party who = make_party(open_device("cpu", 0), set_name);
    for (pqa_key_format format = PQA_KEY_PEM; format <= PQA_KEY_DER; format++) {
        outcome file, key;
        const pqa_set *set = NULL;
        const size_t room = pqa_key_file_room(who.set, PQA_PRIVATE_KEY);
        CHECK(room <= sizeof file.data);
        SUCCEED(pqa_key_file_write(INTO(file, room), who.set, PQA_PRIVATE_KEY, format, SK(who),
                                   NULL, 0));
        CHECK(pqa_is_key_file(FILE_OF(file), format) && !pqa_is_key_file(PK(who), format));
        EXPECT(PQA_ERR_KEY,
               pqa_key_file_read(INTO(key, file.len), &set, PQA_PUBLIC_KEY, FILE_OF(file)));
        CHECK(!set && strstr(key.error, "expected a public key, but found a private key of"));
        SUCCEED(pqa_key_file_read(INTO(key, file.len), &set, PQA_PRIVATE_KEY, FILE_OF(file)));
        CHECK(set == who.set && !*key.error && key.len == set->private_key_bytes);
        CHECK(memcmp(key.data, who.sk, key.len) == 0);
    }
    dismiss(&who);
}

TEST(a_seed_is_written_only_with_its_own_key) {
    party who = make_party(open_device("cpu", 0), MLKEM);
    const pqa_set *set = who.set;
    const uint8_t seed[64] = {1};
    outcome alone, both, key;
    EXPECT(PQA_ERR_KEY, pqa_key_file_write(INTO(both, sizeof both.data), set, PQA_PRIVATE_KEY,
                                           PQA_KEY_DER, SK(who), seed, sizeof seed));
    CHECK(both.len == 0 && is_zero(both.data, sizeof both.data));
    SUCCEED(pqa_keygen(who.device, PK(who), SK(who), set, seed, sizeof seed));
    SUCCEED(pqa_key_file_write(INTO(both, sizeof both.data), set, PQA_PRIVATE_KEY, PQA_KEY_DER,
                               SK(who), seed, sizeof seed));
    SUCCEED(pqa_key_file_write(INTO(alone, sizeof alone.data), set, PQA_PRIVATE_KEY, PQA_KEY_DER,
                               seed, sizeof seed, NULL, 0));
    CHECK(alone.len == both.len && memcmp(alone.data, both.data, both.len) == 0);
    SUCCEED(pqa_key_file_read(INTO(key, both.len), &set, PQA_PRIVATE_KEY, FILE_OF(both)));
    CHECK(key.len == sizeof seed && memcmp(key.data, seed, sizeof seed) == 0);
    dismiss(&who);
}

TEST(a_wrong_call_for_a_key_file_loses_nothing_and_leaves_no_error_in_openssl) {
    party who = make_party(open_device("cpu", 0), MLKEM);
    const pqa_set *set = who.set, copy = *set;
    const size_t room = pqa_key_file_room(set, PQA_PUBLIC_KEY);
    outcome file, key;
    EXPECT(PQA_ERR_LENGTH,
           pqa_key_file_write(INTO(file, 100), set, PQA_PUBLIC_KEY, PQA_KEY_PEM, PK(who), NULL, 0));
    EXPECT(PQA_ERR_LENGTH, pqa_key_file_write(INTO(file, room), set, PQA_PUBLIC_KEY, PQA_KEY_PEM,
                                              SK(who), NULL, 0));
    EXPECT(PQA_ERR_ARGUMENT, pqa_key_file_write(INTO(file, room), &copy, PQA_PUBLIC_KEY,
                                                PQA_KEY_PEM, PK(who), NULL, 0));
    SUCCEED(
        pqa_key_file_write(INTO(file, room), set, PQA_PUBLIC_KEY, PQA_KEY_PEM, PK(who), NULL, 0));

    EXPECT(PQA_ERR_ARGUMENT,
           pqa_key_file_read(INTO(key, room), NULL, PQA_PUBLIC_KEY, FILE_OF(file)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_key_file_read(file.data, room, &key.len, NULL, 0, &set,
                                               PQA_PUBLIC_KEY, FILE_OF(file)));
    EXPECT(PQA_ERR_KEY, pqa_key_file_read(INTO(key, room), &set, PQA_PUBLIC_KEY, NULL, 0));
    EXPECT(PQA_ERR_KEY, pqa_key_file_read(INTO(key, room), &set, PQA_PUBLIC_KEY, PK(who)));
    CHECK(strstr(key.error, "neither PEM nor"));
    SUCCEED(pqa_key_file_read(INTO(key, room), &set, PQA_PUBLIC_KEY, FILE_OF(file)));
    CHECK(memcmp(key.data, who.pk, key.len) == 0 && ERR_peek_error() == 0);
    dismiss(&who);
}
