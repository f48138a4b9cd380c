// Rainbow through the library: every device against the golden model, and the core's timing.
#include "golden.h"
#include "pqa_set_table.h"
#include "sets.h"
#include "tap.h"

#define SMALL "rainbow-17-12-12"

enum { CPU, PORTABLE_CPU, SIM, DEVICES };
enum { LARGEST_PK = 1930600, LARGEST_SK = 1408736, LARGEST_SIG = 212, LARGEST_U = 96 };
enum { LIMIT = PQA_RAINBOW_ATTEMPT_LIMIT, SALT = PQA_RAINBOW_SALT_BYTES };
enum { LONGEST_MESSAGE = 300, SIGNATURES = 6 };

typedef struct {
    const pqa_set *set;
    uint8_t pk[LARGEST_PK];
    uint8_t sk[LARGEST_SK];
    uint8_t sig[LARGEST_SIG];
} large_party;

static large_party golden, made;
static golden_public_key *golden_public;
static golden_private_key *golden_private;
static party rivals[DEVICES]; // only their devices and keys are in use
static size_t rival_count, u_bytes, b3_bytes, b5_bytes, b6_bytes;
static tap link;
static uint8_t coins[LIMIT * LARGEST_U], message[LONGEST_MESSAGE];

static unsigned set_id(void) {
    return pqa_set_entry_of(golden.set)->wire_id;
}

static void enter(const char *set_name) {
    golden.set = made.set = pqa_set_find(set_name);
#define SIZES(id, name, bits, v, o1, o2, hash_bytes)                                               \
    if (set_id() == (id)) {                                                                        \
        u_bytes = (v) * (bits) / 8;                                                                \
        b3_bytes = u_bytes * (o2) * (o2);                                                          \
        b6_bytes = (o1) * (o2) * (o2) * (bits) / 8;                                                \
        b5_bytes = (o1) * ((o1) + 1) / 2 * (o2) * (bits) / 8;                                      \
    }
    PQA_RAINBOW_SETS(SIZES)
    rivals[CPU].device = open_device("cpu", 0);
    rivals[PORTABLE_CPU].device = open_device("cpu", PQA_PORTABLE_CPU);
    rival_count = golden.set->no_core_note ? SIM : DEVICES;
    if (rival_count > SIM) {
        pqa_error error;
        link = (tap){.core = golden.set->core};
        SUCCEED(attach_tap(&link, &rivals[SIM].device, &error));
    }
}

static void leave(void) {
    golden_free_public(golden_public);
    golden_free_private(golden_private);
    for (size_t i = 0; i < rival_count; i++)
        dismiss(&rivals[i]);
}

static void agree_on_keygen(void) {
    random_bytes(coins, sizeof coins);
    golden_coins source = {coins, sizeof coins, 0};
    CHECK(golden_keygen(set_id(), golden.pk, golden.sk, &source) == PQA_CAUSE_NONE);
    for (const party *who = rivals; who < rivals + SIM; who++) {
        EXPECT(PQA_ERR_FEW_COINS,
               pqa_keygen(who->device, PK(made), SK(made), made.set, coins, source.used - 1));
        SUCCEED(pqa_keygen(who->device, PK(made), SK(made), made.set, coins, sizeof coins));
        CHECK(pqa_last_report(who->device)->coin_bytes == source.used);
        CHECK(memcmp(golden.pk, PK(made)) == 0 && memcmp(golden.sk, SK(made)) == 0);
    }
}

static void load_public(void) {
    golden_free_public(golden_public);
    CHECK(golden_load_public(&golden_public, set_id(), golden.pk) == PQA_CAUSE_NONE);
    for (party *who = rivals; who < rivals + rival_count; who++) {
        pqa_key_free(who->public_key);
        SUCCEED(pqa_key_load_public(who->device, &who->public_key, golden.set, PK(golden)));
    }
}

static void load_private(void) {
    golden_free_private(golden_private);
    CHECK(golden_load_private(&golden_private, set_id(), golden.sk) == PQA_CAUSE_NONE);
    for (party *who = rivals; who < rivals + rival_count; who++) {
        pqa_key_free(who->private_key);
        SUCCEED(pqa_key_load_private(who->device, &who->private_key, golden.set, SK(golden)));
    }
}

// Returns the coins that the golden model took.
static size_t agree_on_sign(pqa_status expected, size_t message_len, size_t coins_len) {
    golden_coins source = {coins, coins_len, 0};
    golden_result result = golden_sign(golden_private, golden.sig, message, message_len, &source);
    CHECK(result == (expected == PQA_OK              ? PQA_CAUSE_NONE
                     : expected == PQA_ERR_BAD_COINS ? PQA_CAUSE_DRAW_LIMIT
                                                     : GOLDEN_OUT_OF_COINS));
    for (const party *who = rivals; who < rivals + rival_count; who++) {
        EXPECT(expected,
               pqa_sign(who->private_key, SIG(made), message, message_len, coins, coins_len));
        CHECK(expected == PQA_OK ? memcmp(golden.sig, SIG(made)) == 0 : is_zero(SIG(made)));
        CHECK(pqa_last_report(who->device)->coin_bytes == (expected == PQA_OK ? source.used : 0));
    }
    return source.used;
}

static void agree_on_verify(pqa_status expected, size_t message_len) {
    CHECK(golden_verify(golden_public, golden.sig, message, message_len) ==
          (expected == PQA_OK ? PQA_CAUSE_NONE : PQA_CAUSE_REFUSED));
    for (const party *who = rivals; who < rivals + rival_count; who++)
        EXPECT(expected, pqa_verify(who->public_key, message, message_len, SIG(golden)));
}

static void refuse_with_a_flip(uint8_t *bytes, size_t len, size_t message_len) {
    const size_t bit = random_below(8 * len);
    bytes[bit / 8] ^= 1 << bit % 8;
    agree_on_verify(PQA_REFUSED, message_len);
    bytes[bit / 8] ^= 1 << bit % 8;
}

static void sign_and_verify(size_t len) {
    const size_t w_bytes = golden.set->signature_bytes - SALT;
    random_bytes(message, sizeof message);
    random_bytes(coins, sizeof coins);
    const size_t used = agree_on_sign(PQA_OK, len, sizeof coins);
    agree_on_sign(PQA_ERR_FEW_COINS, len, used - 1);
    agree_on_sign(PQA_OK, len, used);
    agree_on_verify(PQA_OK, len);
    agree_on_verify(PQA_REFUSED, len + 1);
    refuse_with_a_flip(golden.sig, w_bytes, len);
    refuse_with_a_flip(golden.sig + w_bytes, SALT, len);
}

// u = 0 makes the first layer singular. The last attempt that may succeed is the one before the
// limit, and the one at the limit takes its coins and fails.
static void approach_the_limit(void) {
    uint8_t at_once[LARGEST_U + SALT];
    do
        random_bytes(coins, sizeof coins);
    while (agree_on_sign(PQA_OK, 0, sizeof coins) != u_bytes + SALT);
    memcpy(at_once, coins, sizeof at_once);
    for (size_t wasted = LIMIT - 3; wasted <= LIMIT; wasted += wasted == LIMIT - 2 ? 2 : 1) {
        memset(coins, 0, sizeof coins);
        if (wasted < LIMIT)
            memcpy(coins + wasted * u_bytes, at_once, sizeof at_once);
        size_t used =
            agree_on_sign(wasted + 2 < LIMIT ? PQA_OK : PQA_ERR_BAD_COINS, 0, sizeof coins);
        CHECK(used == (wasted < LIMIT ? (wasted + 1) * u_bytes + SALT : LIMIT * u_bytes));
    }
}

TEST_EACH_SET_OF(rainbow, rainbow_is_the_same_on_all_devices) {
    enter(set_name);
    agree_on_keygen();
    load_public();
    load_private();
    for (unsigned i = 0; i < SIGNATURES; i++) {
        if (link.sim)
            pqa_sim_set_faults(link.sim, (pqa_sim_faults){.stall_percent = 80 * (i % 2),
                                                          .seed = random_below(SIZE_MAX)});
        sign_and_verify(random_below(LONGEST_MESSAGE));
    }
    memset(golden.sig, 0xff, sizeof golden.sig);
    agree_on_verify(PQA_REFUSED, 0);
    leave();
}

TEST_EACH_SET_OF(rainbow, singular_systems_end_at_the_limit) {
    enter(set_name);
    // Any bytes are a private key.
    random_bytes(SK(golden));
    load_private();
    approach_the_limit();
    // Without B3 and B6 the second layer is singular for every salt.
    uint8_t *b6 = golden.sk + golden.set->private_key_bytes - b6_bytes;
    memset(b6, 0, b6_bytes);
    memset(b6 - b5_bytes - b3_bytes, 0, b3_bytes);
    load_private();
    random_bytes(coins, sizeof coins);
    CHECK(agree_on_sign(PQA_ERR_BAD_COINS, 0, sizeof coins) < LIMIT * u_bytes);
    for (size_t i = 0; i < rival_count; i++)
        CHECK(error_has(rivals[i].device, "limit of 128 attempts"));
    leave();
}

// Singular systems are public, so signatures are compared on coins that meet none.
TEST_EACH_SET_WITH_A_CORE_OF(rainbow, rainbow_cycles_do_not_depend_on_secrets_or_verdicts) {
    enum { MESSAGE_BYTES = 32, KEYS = 2 };
    enum { LOAD_PUBLIC, LOAD_PRIVATE, SIGN, VERIFY, COUNTS };
    uint64_t cycles[KEYS][COUNTS];
    enter(set_name);
    const pqa_report *report = pqa_last_report(rivals[SIM].device);
    for (unsigned key = 0; key < KEYS; key++) {
        agree_on_keygen();
        load_public();
        cycles[key][LOAD_PUBLIC] = report->key_load_cycles;
        load_private();
        cycles[key][LOAD_PRIVATE] = report->key_load_cycles;
        random_bytes(message, sizeof message);
        do
            random_bytes(coins, sizeof coins);
        while (agree_on_sign(PQA_OK, MESSAGE_BYTES, sizeof coins) != u_bytes + SALT);
        cycles[key][SIGN] = report->cycles;
        agree_on_verify(PQA_OK, MESSAGE_BYTES);
        cycles[key][VERIFY] = report->cycles;
        refuse_with_a_flip(SIG(golden), MESSAGE_BYTES);
        CHECK(report->cycles == cycles[key][VERIFY] && report->cycles > 0);
    }
    CHECK(memcmp(cycles[0], cycles[1], sizeof cycles[0]) == 0);
    leave();
}

TEST_EACH_DEVICE(a_batch_of_rainbow_signatures_takes_its_coins_in_turn) {
    enum { COUNT = 3 };
    const pqa_bytes messages[COUNT] = {{message, 0}, {message, 1}, {message, sizeof message}};
    uint8_t sigs[COUNT * LARGEST_SIG];
    pqa_status verdicts[COUNT];
    enter(SMALL);
    agree_on_keygen();
    load_public();
    load_private();
    const party *who = &rivals[strcmp(device_name, "sim") == 0 ? SIM : CPU];
    const size_t len = golden.set->signature_bytes;
    SUCCEED(
        pqa_sign_batch(who->private_key, COUNT, sigs, COUNT * len, messages, coins, sizeof coins));
    golden_coins source = {coins, sizeof coins, 0};
    for (size_t i = 0; i < COUNT; i++) {
        CHECK(golden_sign(golden_private, golden.sig, message, messages[i].len, &source) ==
              PQA_CAUSE_NONE);
        CHECK(memcmp(golden.sig, sigs + i * len, len) == 0);
    }
    CHECK(pqa_last_report(who->device)->coin_bytes == source.used);
    sigs[len] ^= 1;
    EXPECT(PQA_REFUSED,
           pqa_verify_batch(who->public_key, COUNT, verdicts, messages, sigs, COUNT * len));
    CHECK(verdicts[0] == PQA_OK && verdicts[1] == PQA_REFUSED && verdicts[2] == PQA_OK);
    leave();
}

enum { STREAM_ITEMS = 12 };

typedef struct {
    pqa_bytes messages[STREAM_ITEMS];
    uint8_t sigs[STREAM_ITEMS * LARGEST_SIG];
    uint8_t expected[STREAM_ITEMS * LARGEST_SIG];
    size_t len; // of all its signatures
} stream;

static void enter_stream(stream *self, const char *set_name) {
    enter(set_name);
    agree_on_keygen();
    load_public();
    load_private();
    random_bytes(message, sizeof message);
    for (size_t i = 0; i < STREAM_ITEMS; i++)
        self->messages[i] = (pqa_bytes){message + i, 32};
    self->len = STREAM_ITEMS * golden.set->signature_bytes;
}

static pqa_status sign_stream(stream *self, const uint8_t *given, size_t given_len) {
    return pqa_sign_batch(rivals[SIM].private_key, STREAM_ITEMS, self->sigs, self->len,
                          self->messages, given, given_len);
}

// Draws item i's coins at `at`, until it signs with just so many of each kind wasted.
static size_t plant_coins(stream *self, size_t i, size_t at, size_t bad_us, size_t bad_salts) {
    const size_t len = (bad_us + 1) * u_bytes + (bad_salts + 1) * SALT;
    for (;;) {
        random_bytes(coins + at, len);
        memset(coins + at, 0, bad_us * u_bytes);
        golden_coins source = {coins + at, len, 0};
        if (golden_sign(golden_private, self->expected + i * golden.set->signature_bytes,
                        self->messages[i].data, self->messages[i].len, &source) == PQA_CAUSE_NONE &&
            source.used == len)
            return at + len;
    }
}

TEST_EACH_SET_WITH_A_CORE_OF(rainbow, retries_in_a_stream_keep_the_callers_coins_in_order) {
    // The last but one fails so often that the library leaves its retries to the core.
    static const uint8_t wasted[STREAM_ITEMS][2] = {[0] = {1, 0}, [3] = {0, 1},  [4] = {2, 1},
                                                    [8] = {0, 1}, [10] = {9, 0}, [11] = {1, 0}};
    static stream self;
    enter_stream(&self, set_name);
    const pqa_report *report = pqa_last_report(rivals[SIM].device);
    size_t used = 0;
    for (size_t i = 0; i < STREAM_ITEMS; i++)
        used = plant_coins(&self, i, used, wasted[i][0], wasted[i][1]);
    SUCCEED(sign_stream(&self, coins, used));
    CHECK(memcmp(self.sigs, self.expected, self.len) == 0 && report->coin_bytes == used);

    used = 0;
    for (size_t i = 0; i < STREAM_ITEMS; i++)
        used = plant_coins(&self, i, used, 0, 0);
    SUCCEED(pqa_sign(rivals[SIM].private_key, SIG(made), message, 32, coins, used));
    const uint64_t one_alone = report->cycles;
    SUCCEED(sign_stream(&self, coins, used));
    CHECK(memcmp(self.sigs, self.expected, self.len) == 0 && report->coin_bytes == used);
    CHECK(report->cycles < STREAM_ITEMS * one_alone * 2 / 3);

    EXPECT(PQA_ERR_FEW_COINS, sign_stream(&self, coins, used - 1));
    CHECK(is_zero(self.sigs, self.len));
    leave();
}

TEST(a_stream_of_rainbow_signatures_ends_at_the_limit) {
    static stream self;
    enter_stream(&self, SMALL);
    const size_t used = plant_coins(&self, 0, 0, 0, 0);
    memset(coins + used, 0, sizeof coins - used);
    EXPECT(PQA_ERR_BAD_COINS, sign_stream(&self, coins, sizeof coins));
    CHECK(is_zero(self.sigs, self.len));
    leave();
}

// One attempt in eight fails here, and is then made again behind later items.
TEST(a_stream_of_rainbow_signatures_retries_with_the_systems_coins) {
    static stream self;
    enter_stream(&self, "rainbow-i");
    const pqa_report *report = pqa_last_report(rivals[SIM].device);
    do {
        memset(self.sigs, 0, self.len);
        SUCCEED(sign_stream(&self, NULL, 0));
        SUCCEED(pqa_verify_batch(rivals[CPU].public_key, STREAM_ITEMS, NULL, self.messages,
                                 self.sigs, self.len));
    } while (report->coin_bytes == STREAM_ITEMS * (u_bytes + SALT));
    leave();
}
