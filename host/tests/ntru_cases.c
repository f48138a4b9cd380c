// NTRUEncrypt through the library, on every device, against the golden model.
#include <stdlib.h>

#include "check.h"
#include "golden.h"
#include "ntru/ntru.h"
#include "sets.h"

enum { ROOM = 2400, COIN_BYTES = 256, MOST_MESSAGE = 256 };

typedef struct {
    const pqa_set *set;
    pqa_device *device;
    pqa_key *public_key, *private_key;
    golden_public_key *golden_public;
    golden_private_key *golden_private;
    pqa_report keygen;
    uint8_t pk[ROOM], sk[ROOM], ct[ROOM], ss[SECRET_BYTES];
} pair;

static pair make_pair(const char *set_name, const char *device_name, uint32_t flags) {
    pair self = {.set = pqa_set_find(set_name), .device = open_device(device_name, flags)};
    const unsigned id = pqa_set_entry_of(self.set)->wire_id;
    uint8_t coins[COIN_BYTES], pk[ROOM], sk[ROOM];
    golden_coins source = {coins, sizeof coins, 0};
    random_bytes(coins, sizeof coins);
    CHECK(golden_keygen(id, pk, sk, &source) == PQA_CAUSE_NONE);
    SUCCEED(pqa_keygen(self.device, PK(self), SK(self), self.set, coins, sizeof coins));
    self.keygen = *pqa_last_report(self.device);
    CHECK(self.keygen.coin_bytes == source.used);
    CHECK(memcmp(pk, PK(self)) == 0 && memcmp(sk, SK(self)) == 0);

    CHECK(golden_load_public(&self.golden_public, id, pk) == PQA_CAUSE_NONE);
    CHECK(golden_load_private(&self.golden_private, id, sk) == PQA_CAUSE_NONE);
    SUCCEED(pqa_key_load_public(self.device, &self.public_key, self.set, PK(self)));
    SUCCEED(pqa_key_load_private(self.device, &self.private_key, self.set, SK(self)));
    return self;
}

static void free_pair(pair *self) {
    golden_free_public(self->golden_public);
    golden_free_private(self->golden_private);
    pqa_key_free(self->public_key);
    pqa_key_free(self->private_key);
    pqa_device_close(self->device);
}

static void agree_on_encryption(pair *self, size_t len) {
    uint8_t message[MOST_MESSAGE], coins[COIN_BYTES], expected[ROOM], ss[SECRET_BYTES];
    golden_coins source = {coins, sizeof coins, 0};
    random_bytes(coins, sizeof coins);
    random_bytes(message, sizeof message);
    if (random_below(4) == 0)
        memset(message, random_below(2) ? 0xff : 0, sizeof message);

    CHECK(golden_encaps(self->golden_public, expected, ss, &source) == PQA_CAUSE_NONE);
    SUCCEED(pqa_encaps(self->public_key, CT(*self), SS(*self), coins, sizeof coins));
    CHECK(memcmp(expected, CT(*self)) == 0 && memcmp(ss, SS(*self)) == 0);
    CHECK(pqa_last_report(self->device)->coin_bytes == source.used);

    source.used = 0;
    CHECK(golden_encrypt(self->golden_public, expected, message, len, &source, NULL) == 0);
    SUCCEED(pqa_encrypt(self->public_key, CT(*self), message, len, coins, sizeof coins));
    CHECK(memcmp(expected, CT(*self)) == 0);
    CHECK(pqa_last_report(self->device)->coin_bytes == source.used);
}

// Returns whether the ciphertext was accepted.
static bool agree_on_decryption(pair *self) {
    uint8_t expected[MOST_MESSAGE + 1] = {0}, message[MOST_MESSAGE];
    size_t len = 1;
    const bool is_good = golden_decrypt(self->golden_private, expected, self->ct, NULL) == 0;
    EXPECT(is_good ? PQA_OK : PQA_REFUSED,
           pqa_decrypt(self->private_key, message, sizeof message, &len, CT(*self)));
    if (!is_good)
        memset(expected, 0, sizeof expected);
    CHECK(len == expected[0] && memcmp(message, expected + 1, sizeof message) == 0);

    const bool is_secret = len == SECRET_BYTES;
    EXPECT(is_secret ? PQA_OK : PQA_REFUSED, pqa_decaps(self->private_key, SS(*self), CT(*self)));
    CHECK(is_secret ? memcmp(message, SS(*self)) == 0 : is_zero(SS(*self)));
    return is_good;
}

static void damage(pair *self) {
    const size_t len = self->set->ciphertext_bytes, way = random_below(8);
    if (way == 0)
        random_bytes(self->ct, len);
    else if (way == 1)
        memset(self->ct, random_below(2) ? 0xff : 0, len);
    else
        self->ct[way == 2 ? len - 1 : random_below(len)] ^= (uint8_t)(1 << random_below(8));
}

// Round i has a message of `stride` * i bytes, modulo L + 1. ROUNDS and SEED lengthen and vary it.
static void sweep(const char *set_name, const char *device_name, uint32_t flags, size_t rounds,
                  size_t stride) {
    enum { ROUNDS_FOR_A_KEY = 64 };
    const char *seed = getenv("SEED"), *wanted = getenv("ROUNDS");
    seed_inputs(seed ? strtoull(seed, NULL, 10) : 1, 0);
    rounds = wanted ? strtoul(wanted, NULL, 10) : rounds;
    for (size_t first = 0; first < rounds; first += ROUNDS_FOR_A_KEY) {
        pair self = make_pair(set_name, device_name, flags);
        for (size_t round = first; round < rounds && round < first + ROUNDS_FOR_A_KEY; round++) {
            agree_on_encryption(&self, stride * round % (self.set->max_message_bytes + 1));
            CHECK(agree_on_decryption(&self));
            damage(&self);
            CHECK(!agree_on_decryption(&self));
        }
        free_pair(&self);
    }
}

TEST_EACH_SET_OF(ntru, ntru_on_the_cpu_agrees_with_golden) {
    const size_t every_length = pqa_set_find(set_name)->max_message_bytes + 1;
    sweep(set_name, "cpu", 0, every_length, 1);
    sweep(set_name, "cpu", PQA_PORTABLE_CPU, 32, 37);
}

TEST_EACH_SET_OF(ntru, ntru_in_the_rtl_agrees_with_golden) {
    sweep(set_name, "sim", PQA_REQUIRE_RTL, 12, 37);
}

TEST_EACH_DEVICE(ntru_batches_keep_their_items_apart) {
    enum { COUNT = 3, L = 178, CT_BYTES = 1495, B = 24 };
    seed_inputs(1, 0);
    pair self = make_pair("ntru-ees1087ep1", device_name, 0);
    uint8_t text[L], coins[COUNT * B], cts[COUNT][CT_BYTES], found[COUNT][L];
    random_bytes(text, sizeof text);
    random_bytes(coins, sizeof coins);
    const pqa_bytes messages[COUNT] = {{NULL, 0}, {text, 5}, {text, L}};
    SUCCEED(
        pqa_encrypt_batch(self.public_key, COUNT, *cts, sizeof cts, messages, coins, sizeof coins));
    SUCCEED(pqa_encrypt(self.public_key, CT(self), text, L, coins + 2 * B, B));
    CHECK(memcmp(cts[2], CT(self)) == 0);

    pqa_status verdicts[COUNT];
    size_t lengths[COUNT] = {9, 9, 9};
    cts[1][0] ^= 0x80;
    EXPECT(PQA_REFUSED, pqa_decrypt_batch(self.private_key, COUNT, verdicts, *found, sizeof found,
                                          lengths, *cts, sizeof cts));
    CHECK(verdicts[0] == PQA_OK && verdicts[1] == PQA_REFUSED && verdicts[2] == PQA_OK);
    CHECK(lengths[0] == 0 && lengths[1] == 0 && lengths[2] == L);
    CHECK(is_zero(found, 2 * L) && memcmp(found[2], text, L) == 0);

    EXPECT(PQA_ERR_FEW_COINS, pqa_encrypt_batch(self.public_key, COUNT, *cts, sizeof cts, messages,
                                                coins, sizeof coins - 1));
    CHECK(is_zero(cts, sizeof cts));
    free_pair(&self);
}

TEST_EACH_SET_OF(ntru, ntru_streams_and_key_generation_meet_their_targets) {
    enum { COUNT = 16 };
    static const struct {
        uint64_t keygen, encrypting, decrypting;
    } targets[] = {{16000, 680, 1270}, {24500, 1130, 2120}};
    static uint8_t cts[COUNT * ROOM], sent[COUNT * MOST_MESSAGE], found[COUNT * MOST_MESSAGE];
    uint8_t coins[COUNT * (SECRET_BYTES + NTRU_MAX_B)];
    seed_inputs(1, 0);
    random_bytes(coins, sizeof coins);
    random_bytes(sent, sizeof sent);
    pair self = make_pair(set_name, "sim", PQA_REQUIRE_RTL);
    const pqa_report *report = pqa_last_report(self.device);
    const size_t longest = self.set->max_message_bytes, which = longest == NTRU_MAX_L;
    const size_t cts_len = COUNT * self.set->ciphertext_bytes, secrets_len = COUNT * SECRET_BYTES;
    CHECK(self.keygen.ran_on == PQA_RAN_ON_RTL && self.keygen.cycles <= targets[which].keygen);

    pqa_bytes messages[COUNT];
    size_t lengths[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        messages[i] = (pqa_bytes){sent + i * longest, longest};
    SUCCEED(pqa_encrypt_batch(self.public_key, COUNT, cts, cts_len, messages, coins, sizeof coins));
    CHECK(report->cycles <= COUNT * targets[which].encrypting);
    SUCCEED(pqa_decrypt_batch(self.private_key, COUNT, NULL, found, COUNT * longest, lengths, cts,
                              cts_len));
    CHECK(report->cycles <= COUNT * targets[which].decrypting);
    CHECK(memcmp(sent, found, COUNT * longest) == 0);

    SUCCEED(pqa_encaps_batch(self.public_key, COUNT, cts, cts_len, sent, secrets_len, NULL, 0));
    CHECK(report->cycles <= COUNT * targets[which].encrypting);
    SUCCEED(pqa_decaps_batch(self.private_key, COUNT, NULL, found, secrets_len, cts, cts_len));
    CHECK(report->cycles <= COUNT * targets[which].decrypting);
    CHECK(memcmp(sent, found, secrets_len) == 0);
    free_pair(&self);
}

// With h = 0 the mask is a constant. This longest message keeps the digit 0 out of m', but for a
// few random bytes. So about every second b fails the dm0 check.
static void make_lopsided(uint8_t *message, const ntru_set *set) {
    enum { RANDOM_BYTES = 10 };
    static const uint16_t zero[NTRU_MAX_N];
    uint16_t numbers[NTRU_MAX_N / 2];
    uint8_t mask[NTRU_MAX_N], padded[ROOM];
    ntru_mask(mask, zero, set->n);
    for (size_t i = 0; i < set->n / 2; i++)
        numbers[i] = (mask[2 * i] ? 0 : 3) + (mask[2 * i + 1] ? 0 : 1);
    ntru_pack(padded, 3, numbers, set->n / 2);
    memcpy(message, padded + set->b_bytes + 1, set->longest);
    random_bytes(message, RANDOM_BYTES);
}

TEST_EACH_DEVICE(ntru_retries_in_a_batch_keep_the_callers_coins_in_order) {
    enum { COUNT = 6, L = 178, CT_BYTES = 1495, B = 24 };
    seed_inputs(1, 0);
    const pqa_set *set = pqa_set_find("ntru-ees1087ep1");
    const unsigned id = pqa_set_entry_of(set)->wire_id;
    const uint8_t pk[NTRU_HEADER_BYTES + CT_BYTES] = {1, 3, 0, 5, 5};
    uint8_t text[L], coins[8 * COUNT * B], cts[COUNT][CT_BYTES], expected[COUNT][CT_BYTES];
    make_lopsided(text, ntru_set_of(id));
    random_bytes(coins, sizeof coins);

    golden_public_key *golden;
    golden_coins source = {coins, sizeof coins, 0};
    pqa_bytes messages[COUNT];
    CHECK(golden_load_public(&golden, id, pk) == PQA_CAUSE_NONE);
    for (size_t i = 0; i < COUNT; i++) {
        messages[i] = (pqa_bytes){text, i == 2 ? 5 : L};
        CHECK(golden_encrypt(golden, expected[i], text, messages[i].len, &source, NULL) == 0);
    }
    golden_free_public(golden);
    CHECK(source.used > (COUNT + 1) * B);

    pqa_device *device = open_device(device_name, 0);
    pqa_key *key;
    SUCCEED(pqa_key_load_public(device, &key, set, pk, sizeof pk));
    SUCCEED(pqa_encrypt_batch(key, COUNT, *cts, sizeof cts, messages, coins, source.used));
    CHECK(memcmp(cts, expected, sizeof cts) == 0);
    CHECK(pqa_last_report(device)->coin_bytes == source.used);
    pqa_key_free(key);
    pqa_device_close(device);
}

TEST_EACH_DEVICE(ntru_calls_check_their_arguments) {
    seed_inputs(1, 0);
    pair self = make_pair("ntru-ees1087ep1", device_name, 0);
    uint8_t text[179] = {1};
    size_t len = 1;
    memset(self.ct, 1, sizeof self.ct);
    EXPECT(PQA_ERR_LENGTH, pqa_encrypt(self.public_key, CT(self), text, 179, NULL, 0));
    CHECK(error_has(self.device, "at most 178; pqa_seal()") && is_zero(CT(self)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_encrypt(self.public_key, CT(self), NULL, 1, NULL, 0));
    EXPECT(PQA_ERR_ARGUMENT, pqa_encrypt(self.private_key, CT(self), text, 1, NULL, 0));
    SUCCEED(pqa_encrypt(self.public_key, CT(self), text, 1, NULL, 0));

    EXPECT(PQA_ERR_LENGTH, pqa_decrypt(self.private_key, text, 177, &len, CT(self)));
    CHECK(error_has(self.device, "up to 178 bytes") && len == 0 && is_zero(text, 177));
    EXPECT(PQA_ERR_LENGTH, pqa_decrypt(self.private_key, text, 178, &len, CT(self) - 1));
    EXPECT(PQA_ERR_ARGUMENT, pqa_decrypt(self.private_key, text, 178, NULL, CT(self)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_decrypt(self.private_key, NULL, 178, &len, CT(self)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_decrypt(NULL, text, 178, &len, CT(self)));
    SUCCEED(pqa_decrypt(self.private_key, text, 178, &len, CT(self)));
    CHECK(len == 1 && text[0] == 1);

    party other = make_party(open_device("cpu", 0), KEM);
    EXPECT(PQA_ERR_UNSUPPORTED, pqa_encrypt(other.public_key, CT(other), text, 0, NULL, 0));
    EXPECT(PQA_ERR_UNSUPPORTED, pqa_decrypt(other.private_key, text, 178, &len, CT(other)));
    dismiss(&other);
    free_pair(&self);
}
