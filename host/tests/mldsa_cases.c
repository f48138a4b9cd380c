// ML-DSA's options in the library. test_mldsa.py holds the bytes to NIST's and OpenSSL's.
#include "check.h"
#include "golden.h"
#include "sets.h"

enum { SEED_BYTES = 32, PK_BYTES = 2592, SK_BYTES = 4896, SIG_BYTES = 4627, ITEMS = 3 };
#ifdef __SANITIZE_ADDRESS__
enum { RANDOM_CASES = 5, CORE_CASES = 1 };
#else
enum { RANDOM_CASES = 200, CORE_CASES = 4 };
#endif
#define SET "ml-dsa-44"
#define OPTIONS(...) &(pqa_signature_options){.size = sizeof(pqa_signature_options), __VA_ARGS__}
#define TEXT(words) (const uint8_t *)(words), sizeof(words) - 1
#define CONTEXT(words) .context = (const uint8_t *)(words), .context_len = sizeof(words) - 1

typedef struct {
    pqa_device *device;
    const pqa_set *set;
    pqa_key *public_key, *private_key;
    uint8_t seed[SEED_BYTES], pk[PK_BYTES], sk[SK_BYTES], sig[SIG_BYTES];
} signer;

static signer make_signer(pqa_device *device, const char *set_name) {
    signer made = {.device = device, .set = pqa_set_find(set_name)};
    random_bytes(made.seed, SEED_BYTES);
    SUCCEED(pqa_keygen(device, PK(made), SK(made), made.set, made.seed, SEED_BYTES));
    SUCCEED(pqa_key_load_public(device, &made.public_key, made.set, PK(made)));
    SUCCEED(pqa_key_load_private(device, &made.private_key, made.set, SK(made)));
    return made;
}

static void free_signer(signer *who) {
    pqa_key_free(who->public_key);
    pqa_key_free(who->private_key);
}

static void dismiss_signer(signer *who) {
    free_signer(who);
    pqa_device_close(who->device);
}

static void agree_with_golden(pqa_device *device, const char *set_name) {
    signer who = make_signer(device, set_name), known = {.set = who.set};
    const unsigned id = pqa_set_entry_of(who.set)->wire_id;
    uint8_t message[300], rnd[SEED_BYTES];
    const size_t len = random_below(sizeof message);
    random_bytes(message, len);
    random_bytes(rnd, sizeof rnd);

    golden_private_key *key;
    CHECK(!golden_keygen(id, known.pk, known.sk, &(golden_coins){who.seed, SEED_BYTES, 0}));
    CHECK(!golden_load_private(&key, id, known.sk));
    CHECK(!golden_sign(key, known.sig, message, len, &(golden_coins){rnd, sizeof rnd, 0}));
    golden_free_private(key);

    SUCCEED(pqa_sign(who.private_key, SIG(who), message, len, rnd, sizeof rnd));
    CHECK(pqa_last_report(device)->coin_bytes == SEED_BYTES);
    CHECK(!memcmp(known.pk, PK(who)) && !memcmp(known.sk, SK(who)) && !memcmp(known.sig, SIG(who)));
    SUCCEED(pqa_verify(who.public_key, message, len, SIG(who)));
    who.sig[random_below(who.set->signature_bytes)] ^= (uint8_t)(1 << random_below(8));
    EXPECT(PQA_REFUSED, pqa_verify(who.public_key, message, len, SIG(who)));
    free_signer(&who);
}

TEST_EACH_SET_OF(mldsa, every_device_gives_the_golden_models_signatures) {
    pqa_device *devices[] = {open_device("cpu", 0), open_device("cpu", PQA_PORTABLE_CPU),
                             open_device("sim", 0)};
    const size_t counts[] = {RANDOM_CASES, RANDOM_CASES / 4, CORE_CASES};
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        for (size_t done = 0; done < counts[i]; done++)
            agree_with_golden(devices[i], set_name);
        pqa_device_close(devices[i]);
    }
}

TEST_EACH_DEVICE(signing_is_hedged_unless_asked) {
    static const uint8_t zeros[SEED_BYTES];
    signer who = make_signer(open_device(device_name, 0), SET), other = who;
    const pqa_signature_options *fixed = OPTIONS(.flags = PQA_DETERMINISTIC);
    SUCCEED(pqa_sign(who.private_key, SIG(who), TEXT("a"), NULL, 0));
    SUCCEED(pqa_sign(who.private_key, SIG(other), TEXT("a"), NULL, 0));
    CHECK(memcmp(who.sig, SIG(other)) != 0);
    SUCCEED(pqa_sign(who.private_key, SIG(who), TEXT("a"), zeros, sizeof zeros));
    SUCCEED(pqa_sign_ex(who.private_key, SIG(other), TEXT("a"), fixed, NULL, 0));
    CHECK(memcmp(who.sig, SIG(other)) == 0);
    EXPECT(PQA_ERR_ARGUMENT, pqa_sign_ex(who.private_key, SIG(who), TEXT("a"), fixed, zeros, 32));
    EXPECT(PQA_ERR_FEW_COINS, pqa_sign(who.private_key, SIG(who), TEXT("a"), zeros, 31));
    EXPECT(PQA_ERR_FEW_COINS, pqa_sign_begin(who.private_key, zeros, 31));
    dismiss_signer(&who);
}

static void feed(pqa_key *key, const uint8_t *message, size_t len) {
    for (size_t at = 0, piece; at < len; at += piece) {
        piece = random_below(len - at + 1);
        SUCCEED(pqa_message_update(key, message + at, piece));
    }
}

// The lengths end the field on a word, on a block of SHAKE256 and on a segment, and beside them.
TEST_EACH_DEVICE(a_message_in_pieces_is_the_message_whole) {
    enum { PREFIX = 8 + 2 + 3, BLOCK = 136 - 64 + 8 - PREFIX, SEGMENT = 65528 - PREFIX };
    static const size_t lengths[] = {0, 3, BLOCK - 1, BLOCK, BLOCK + 1, SEGMENT, SEGMENT + 1};
    static uint8_t message[SEGMENT + 1];
    random_bytes(message, sizeof message);
    signer who = make_signer(open_device(device_name, 0), SET), other = who;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const pqa_signature_options *options =
            OPTIONS(.flags = PQA_DETERMINISTIC, CONTEXT("abc"),
                    .prehash = lengths[i] == 3 ? "shake-128" : NULL);
        SUCCEED(pqa_sign_ex(who.private_key, SIG(who), message, lengths[i], options, NULL, 0));
        const uint64_t cycles = pqa_last_report(who.device)->cycles;
        SUCCEED(pqa_sign_begin_ex(who.private_key, options, NULL, 0));
        feed(who.private_key, message, lengths[i]);
        SUCCEED(pqa_sign_finish(who.private_key, SIG(other)));
        CHECK(memcmp(who.sig, SIG(other)) == 0 && pqa_last_report(who.device)->cycles == cycles);
        SUCCEED(pqa_verify_begin_ex(who.public_key, options));
        feed(who.public_key, message, lengths[i]);
        SUCCEED(pqa_verify_finish(who.public_key, SIG(who)));
    }
    dismiss_signer(&who);
}

// The same 64 bytes in each form, and the same M' split in two ways.
TEST_EACH_DEVICE(a_signature_verifies_only_in_its_own_form) {
    static const uint8_t bytes[PQA_MU_BYTES + 1];
    const pqa_signature_options *forms[] = {
        NULL,
        OPTIONS(.context = bytes, .context_len = 1),
        OPTIONS(.prehash = "sha2-512"),
        OPTIONS(.prehash = "sha2-512", .form = PQA_FORM_DIGEST),
        OPTIONS(.prehash = "sha3-512", .form = PQA_FORM_DIGEST),
        OPTIONS(.form = PQA_FORM_MU),
        OPTIONS(.form = PQA_FORM_FORMATTED),
    };
    enum { FORMS = sizeof forms / sizeof *forms };
    signer who = make_signer(open_device(device_name, 0), SET);
    for (size_t made = 0; made < FORMS; made++) {
        SUCCEED(pqa_sign_ex(who.private_key, SIG(who), bytes, PQA_MU_BYTES, forms[made], NULL, 0));
        for (size_t read = 0; read < FORMS; read++)
            EXPECT(read == made ? PQA_OK : PQA_REFUSED,
                   pqa_verify_ex(who.public_key, bytes, PQA_MU_BYTES, SIG(who), forms[read]));
    }
    SUCCEED(pqa_sign_ex(who.private_key, SIG(who), bytes, PQA_MU_BYTES, forms[1], NULL, 0));
    EXPECT(PQA_REFUSED, pqa_verify(who.public_key, bytes, PQA_MU_BYTES + 1, SIG(who)));
    dismiss_signer(&who);
}

TEST_EACH_DEVICE(wrong_options_are_refused_by_name) {
    static const uint8_t bytes[256];
    struct {
        pqa_signature_options known;
        uint64_t later;
    } longer = {{.size = sizeof longer}, 1};
    const struct {
        const pqa_signature_options *options;
        pqa_status status;
        const char *words;
    } faults[] = {
        {OPTIONS(.context = bytes, .context_len = 256), PQA_ERR_LENGTH, "at most 255"},
        {OPTIONS(.context_len = 1), PQA_ERR_ARGUMENT, "context buffer is NULL"},
        {OPTIONS(.prehash = "md5"), PQA_ERR_ARGUMENT, "unknown pre-hash 'md5'"},
        {OPTIONS(.form = PQA_FORM_DIGEST), PQA_ERR_ARGUMENT, "name of its pre-hash"},
        {OPTIONS(.form = PQA_FORM_MU, CONTEXT("a")), PQA_ERR_ARGUMENT, "already covers"},
        {OPTIONS(.form = PQA_FORM_FORMATTED, .prehash = "sha2-256"), PQA_ERR_ARGUMENT, "covers"},
        // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
        {OPTIONS(.form = (pqa_message_form)4), PQA_ERR_UNSUPPORTED, "unknown"},
        {OPTIONS(.flags = 2), PQA_ERR_UNSUPPORTED, "unknown"},
        {&longer.known, PQA_ERR_UNSUPPORTED, "unknown"},
        {&(pqa_signature_options){0}, PQA_ERR_ARGUMENT, "PQA_SIGNATURE_OPTIONS_INIT"},
    };
    signer who = make_signer(open_device(device_name, 0), SET);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const pqa_signature_options *options = faults[i].options;
        memset(who.sig, 1, sizeof who.sig);
        EXPECT(faults[i].status,
               pqa_sign_ex(who.private_key, SIG(who), bytes, 64, options, NULL, 0));
        CHECK(is_zero(SIG(who)) && error_has(who.device, faults[i].words));
        EXPECT(faults[i].status, pqa_verify_ex(who.public_key, bytes, 64, SIG(who), options));
        EXPECT(faults[i].status, pqa_sign_begin_ex(who.private_key, options, NULL, 0));
        EXPECT(faults[i].status, pqa_verify_begin_ex(who.public_key, options));
    }
    memset(who.sig, 1, sizeof who.sig);
    EXPECT(PQA_ERR_ARGUMENT, pqa_sign_ex(who.private_key, SIG(who), TEXT("a"),
                                         OPTIONS(.context = who.sig, .context_len = 9), NULL, 0));
    CHECK(who.sig[0] == 1);
    dismiss_signer(&who);
}

TEST_EACH_DEVICE(mu_and_a_digest_have_one_length) {
    static const uint8_t bytes[PQA_MU_BYTES + 1];
    const pqa_signature_options *forms[] = {
        OPTIONS(.form = PQA_FORM_MU), OPTIONS(.form = PQA_FORM_DIGEST, .prehash = "shake-256")};
    signer who = make_signer(open_device(device_name, 0), SET);
    pqa_key *key = who.private_key;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        EXPECT(PQA_ERR_LENGTH, pqa_sign_ex(key, SIG(who), bytes, 63, forms[i], NULL, 0));
        EXPECT(PQA_ERR_LENGTH, pqa_sign_ex(key, SIG(who), bytes, 65, forms[i], NULL, 0));
        SUCCEED(pqa_sign_begin_ex(key, forms[i], NULL, 0));
        feed(key, bytes, 64);
        EXPECT(PQA_ERR_LENGTH, pqa_message_update(key, bytes, 1));
        SUCCEED(pqa_sign_begin_ex(key, forms[i], NULL, 0));
        feed(key, bytes, 63);
        EXPECT(PQA_ERR_LENGTH, pqa_sign_finish(key, SIG(who)));
        CHECK(error_has(who.device, "exactly 64"));
        SUCCEED(pqa_sign_begin_ex(key, forms[i], NULL, 0));
        feed(key, bytes, 64);
        SUCCEED(pqa_sign_finish(key, SIG(who)));
        SUCCEED(pqa_verify_ex(who.public_key, bytes, 64, SIG(who), forms[i]));
    }
    // The sanitizers would report a pre-hash that outlived its message.
    SUCCEED(pqa_sign_begin_ex(key, OPTIONS(.prehash = "sha2-256"), NULL, 0));
    dismiss_signer(&who);
}

TEST_EACH_DEVICE(other_schemes_take_no_options) {
    const pqa_signature_options *options[] = {OPTIONS(CONTEXT("a")), OPTIONS(.prehash = "sha2-256"),
                                              OPTIONS(.form = PQA_FORM_MU),
                                              OPTIONS(.flags = PQA_DETERMINISTIC)};
    party who = make_party(open_device(device_name, 0), SIGNER);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        EXPECT(PQA_ERR_UNSUPPORTED,
               pqa_sign_ex(who.private_key, SIG(who), TEXT("a"), options[i], NULL, 0));
    SUCCEED(pqa_sign_ex(who.private_key, SIG(who), TEXT("a"), OPTIONS(), NULL, 0));
    SUCCEED(pqa_verify_with_key(who.device, who.set, PK(who), TEXT("a"), SIG(who), NULL));
    EXPECT(PQA_REFUSED,
           pqa_verify_with_key(who.device, who.set, PK(who), TEXT("b"), SIG(who), NULL));
    dismiss(&who);
}

TEST_EACH_DEVICE(batches_take_options_and_a_key_for_each_item) {
    static uint8_t pks[ITEMS * PK_BYTES], sigs[ITEMS * SIG_BYTES], own_sigs[ITEMS * SIG_BYTES];
    const pqa_bytes messages[ITEMS] = {{TEXT("one")}, {NULL, 0}, {TEXT("the third")}};
    const pqa_signature_options *options =
        OPTIONS(.flags = PQA_DETERMINISTIC, CONTEXT("abc"), .prehash = "sha3-256");
    pqa_device *device = open_device(device_name, 0);
    const pqa_set *set = pqa_set_find(SET);
    const size_t pk_len = set->public_key_bytes, sig_len = set->signature_bytes;
    pqa_status verdicts[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) {
        signer who = make_signer(device, SET);
        memcpy(pks + i * pk_len, PK(who));
        SUCCEED(pqa_sign_ex(who.private_key, own_sigs + i * sig_len, sig_len, messages[i].data,
                            messages[i].len, options, NULL, 0));
        if (i == 1) {
            SUCCEED(pqa_sign_batch_ex(who.private_key, ITEMS, sigs, ITEMS * sig_len, messages,
                                      options, NULL, 0));
            CHECK(memcmp(sigs + sig_len, own_sigs + sig_len, sig_len) == 0);
            SUCCEED(pqa_verify_batch_ex(who.public_key, ITEMS, verdicts, messages, sigs,
                                        ITEMS * sig_len, options));
            SUCCEED(pqa_sign_batch_ex(who.private_key, 0, NULL, 0, NULL, options, NULL, 0));
        }
        free_signer(&who);
    }
    SUCCEED(pqa_verify_with_key_batch(device, ITEMS, verdicts, set, pks, ITEMS * pk_len, messages,
                                      own_sigs, ITEMS * sig_len, options));
    EXPECT(PQA_REFUSED, pqa_verify_with_key_batch(device, ITEMS, verdicts, set, pks, ITEMS * pk_len,
                                                  messages, sigs, ITEMS * sig_len, options));
    CHECK(verdicts[0] == PQA_REFUSED && verdicts[1] == PQA_OK && verdicts[2] == PQA_REFUSED);
    pqa_device_close(device);
}

// Any K is as good as another, so that part alone cannot be checked.
TEST_EACH_DEVICE(a_private_key_must_agree_with_itself) {
    signer who = make_signer(open_device(device_name, 0), SET), other = who;
    enum { RHO = 0, TR = 64, S1 = 128, S2 = S1 + 4 * 96, T0 = S2 + 4 * 96, LAST = 2559 };
    static const size_t places[] = {RHO, TR, S1, S2, T0, LAST};
    pqa_key *key;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        who.sk[places[i]] ^= 1;
        EXPECT(PQA_ERR_KEY, pqa_key_load_private(who.device, &key, who.set, SK(who)));
        CHECK(error_has(who.device, "does not belong to its public key"));
        EXPECT(PQA_ERR_KEY, pqa_derive_public_key(who.device, PK(other), who.set, SK(who)));
        who.sk[places[i]] ^= 1;
    }
    SUCCEED(pqa_derive_public_key(who.device, PK(other), who.set, SK(who)));
    CHECK(memcmp(who.pk, PK(other)) == 0);
    SUCCEED(pqa_key_load_private(who.device, &key, who.set, who.seed, SEED_BYTES));
    SUCCEED(pqa_sign(key, SIG(who), TEXT("a"), NULL, 0));
    SUCCEED(pqa_verify(who.public_key, TEXT("a"), SIG(who)));
    pqa_key_free(key);
    dismiss_signer(&who);
}

TEST_EACH_DEVICE(a_kept_key_signs) {
    signer who = {.device = open_device(device_name, 0), .set = pqa_set_find(SET)};
    SUCCEED(pqa_keygen_keep(who.device, &who.private_key, PK(who), who.set, NULL, 0));
    for (int round = 0; round < 2; round++) {
        SUCCEED(pqa_sign(who.private_key, SIG(who), TEXT("a"), NULL, 0));
        SUCCEED(pqa_verify_with_key(who.device, who.set, PK(who), TEXT("a"), SIG(who), NULL));
    }
    dismiss_signer(&who);
}
