// A core with a queue: the driver on its own, as firmware uses it, and what the library makes of
// it.
#include <stdlib.h>

#include "driver/driver.h"
#include "sets.h"
#include "tap.h"

#define MLKEM "ml-kem-512"
enum { COUNT = 12, PK_BYTES = 800, SK_BYTES = 1632, CT_BYTES = 768, SEED_BYTES = 64 };

// ---- The driver on its own ----

typedef struct {
    pqa_link link;
    pqa_transport *sim;
    pqa_driver driver;
} bare_core;

static pqa_result exchange(pqa_link *link, pqa_lane lanes[PQA_STREAMS], pqa_core_state *state) {
    pqa_transport *sim = ((bare_core *)link)->sim;
    SUCCEED(sim->exchange(sim, lanes, state, &(pqa_error){""}));
    return PQA_RESULT_OK;
}

static pqa_result pulse(pqa_link *link, pqa_signal signal) {
    pqa_transport *sim = ((bare_core *)link)->sim;
    SUCCEED(sim->signal(sim, signal, &(pqa_error){""}));
    return PQA_RESULT_OK;
}

// A millisecond for each look, from just before the count wraps.
static uint32_t now_ms(void *context) {
    static uint32_t now = UINT32_MAX - 100;
    (void)context;
    return now++;
}

static pqa_driver *open_bare(bare_core *self) {
    static const pqa_system system = {.now_ms = now_ms};
    self->link = (pqa_link){exchange, pulse};
    SUCCEED(pqa_sim_open(&self->sim, &(pqa_error){""}, "mlkem", NULL));
    CHECK(pqa_driver_open(&self->driver, &self->link, &system, 1000) == PQA_RESULT_OK);
    CHECK(pqa_driver_depth(&self->driver) > 1);
    return &self->driver;
}

// An exchange on the CPU, whose coins are the start of `sig`.
static party *known_exchange(const char *set_name) {
    party *who = calloc(1, sizeof *who);
    CHECK(who);
    *who = (party){.device = open_device("cpu", 0), .set = pqa_set_find(set_name)};
    random_bytes(who->sig, sizeof who->sig);
    SUCCEED(pqa_keygen(who->device, PK(*who), SK(*who), who->set, who->sig, SEED_BYTES));
    SUCCEED(pqa_encaps_with_key(who->device, CT(*who), SS(*who), who->set, PK(*who), who->sig,
                                SECRET_BYTES));
    pqa_device_close(who->device);
    return who;
}

// The request that repeats one step of `known` into `made`.
static pqa_request repeat(pqa_wire_opcode opcode, const party *known, party *made) {
    pqa_request request = {.opcode = opcode,
                           .set_id = (uint8_t)pqa_set_entry_of(known->set)->wire_id,
                           .coins = {known->sig, sizeof known->sig}};
    made->set = known->set;
    if (opcode == PQA_OPCODE_KEYGEN) {
        request.fixed_coin_bytes = SEED_BYTES;
        request.public_out = (pqa_output){PK(*made)};
        request.secret_out = (pqa_output){SK(*made)};
        return request;
    }
    request.key_place = PQA_KEY_WITH_REQUEST;
    request.secret_out = (pqa_output){SS(*made)};
    if (opcode == PQA_OPCODE_ENCAPS) {
        request.key = (pqa_input){PK(*known)};
        request.fixed_coin_bytes = SECRET_BYTES;
        request.public_out = (pqa_output){CT(*made)};
    } else {
        request.key = (pqa_input){SK(*known)};
        request.input = (pqa_input){CT(*known)};
    }
    return request;
}

static bool has_repeated(pqa_wire_opcode opcode, const party *known, const party *made) {
    if (opcode == PQA_OPCODE_KEYGEN)
        return memcmp(made->pk, PK(*known)) == 0 && memcmp(made->sk, SK(*known)) == 0;
    return memcmp(made->ss, SS(*known)) == 0 &&
           (opcode == PQA_OPCODE_DECAPS || memcmp(made->ct, CT(*known)) == 0);
}

TEST(the_driver_runs_mixed_sets_and_operations_in_one_stream) {
    static const char *const names[] = {"ml-kem-1024", "ml-kem-512", "ml-kem-768", "ml-kem-512"};
    static party made[COUNT];
    party *known[COUNT];
    pqa_request requests[COUNT], *collected;
    bare_core core;
    pqa_driver *driver = open_bare(&core);
    pqa_sim_set_faults(core.sim, (pqa_sim_faults){.stall_percent = 20, .noise = true});
    for (size_t i = 0; i < COUNT; i++) {
        known[i] = known_exchange(names[i % 4]);
        requests[i] = repeat(PQA_OPCODE_KEYGEN + i % 3, known[i], &made[i]);
        // These do not say how many coins they take, so the queue must drain behind them.
        if (i == 6 || i == 7)
            requests[i].fixed_coin_bytes = 0;
        CHECK(pqa_driver_submit(driver, &requests[i]) == PQA_RESULT_OK);
    }
    memset(known[1]->pk, 0xff, 3);
    for (size_t i = 0; i < COUNT; i++) {
        const pqa_result result = pqa_driver_collect(driver, &collected);
        CHECK(collected == &requests[i]);
        if (i == 1)
            CHECK(result == PQA_RESULT_FAILED && collected->cause == PQA_CAUSE_KEY_ELEMENT);
        else
            CHECK(result == PQA_RESULT_OK && has_repeated(collected->opcode, known[i], &made[i]));
        free(known[i]);
    }
    CHECK(pqa_driver_collect(driver, NULL) == PQA_RESULT_OUT_OF_ORDER);
    core.sim->close(core.sim);
}

// A host of release 0.1.0 sets no flag of streams, loads its keys, and offers more coins than
// needed.
TEST(a_core_with_a_queue_still_takes_plain_instructions) {
    static const pqa_wire_opcode opcodes[] = {PQA_OPCODE_KEYGEN, PQA_OPCODE_ENCAPS,
                                              PQA_OPCODE_DECAPS};
    party *known = known_exchange(MLKEM), made;
    const uint8_t set_id = (uint8_t)pqa_set_entry_of(known->set)->wire_id;
    pqa_request requests[5] = {
        {.opcode = PQA_OPCODE_LOAD_PUBLIC, .set_id = set_id, .input = {PK(*known)}},
        {.opcode = PQA_OPCODE_LOAD_PRIVATE, .set_id = set_id, .input = {SK(*known)}},
    };
    bare_core core;
    pqa_driver *driver = open_bare(&core);
    driver->identity[0] &= ~(uint64_t)UINT32_MAX; // the fields that such a host knows nothing of
    for (size_t i = 0; i < 5; i++) {
        pqa_request *request = &requests[i];
        if (i >= 2)
            *request = repeat(opcodes[i - 2], known, &made);
        request->key_place = PQA_KEY_IN_SLOT;
        request->fixed_coin_bytes = 0;
        CHECK(pqa_driver_submit(driver, request) == PQA_RESULT_OK && !request->overlaps);
        CHECK(pqa_driver_collect(driver, NULL) == PQA_RESULT_OK);
        CHECK(i < 2 || has_repeated(request->opcode, known, &made));
    }
    free(known);
    core.sim->close(core.sim);
}

TEST(a_rejected_instruction_stops_the_driver_until_an_abort) {
    party *known = known_exchange(MLKEM), made;
    pqa_request first = repeat(PQA_OPCODE_ENCAPS, known, &made), second = first;
    bare_core core;
    pqa_driver *driver = open_bare(&core);
    first.key_place = PQA_KEY_IN_SLOT;
    CHECK(!pqa_driver_submit(driver, &first) && !pqa_driver_submit(driver, &second));
    CHECK(pqa_driver_collect(driver, NULL) == PQA_RESULT_REJECTED);
    // The second would have been given the coins of the first.
    CHECK(first.cause == PQA_CAUSE_NO_KEY &&
          pqa_driver_collect(driver, NULL) == PQA_RESULT_REJECTED);
    CHECK(!pqa_driver_signal(driver, PQA_SIGNAL_ABORT) && !pqa_driver_submit(driver, &second));
    CHECK(!pqa_driver_collect(driver, NULL) && has_repeated(PQA_OPCODE_ENCAPS, known, &made));

    second.coins = (pqa_input){0};
    CHECK(!pqa_driver_submit(driver, &second));
    CHECK(pqa_driver_collect(driver, NULL) == PQA_RESULT_NO_RANDOM);
    free(known);
    core.sim->close(core.sim);
}

// ---- The library ----

typedef struct {
    uint8_t pk[COUNT][PK_BYTES], sk[COUNT][SK_BYTES], ct[COUNT][CT_BYTES], ss[COUNT][SECRET_BYTES];
} stream;

#define WHOLE(array) (uint8_t *)(array), sizeof(array)

// Every item has the same key, so that all take the same time.
static stream *stream_of(const party *known) {
    static stream items;
    for (size_t i = 0; i < COUNT; i++) {
        memcpy(items.pk[i], PK(*known));
        memcpy(items.sk[i], SK(*known));
        memcpy(items.ct[i], CT(*known));
    }
    return &items;
}

static uint64_t span_of(pqa_device *device, pqa_wire_opcode opcode, stream *items,
                        pqa_status status) {
    const pqa_set *set = pqa_set_find(MLKEM);
    static uint8_t ct[COUNT][CT_BYTES];
    EXPECT(status, opcode == PQA_OPCODE_ENCAPS
                       ? pqa_encaps_with_key_batch(device, COUNT, NULL, WHOLE(ct), WHOLE(items->ss),
                                                   set, WHOLE(items->pk), NULL, 0)
                       : pqa_decaps_with_key_batch(device, COUNT, NULL, WHOLE(items->ss), set,
                                                   WHOLE(items->sk), WHOLE(items->ct)));
    CHECK(pqa_last_report(device)->key_load_cycles == 0 && pqa_last_report(device)->key_loads == 0);
    return pqa_last_report(device)->cycles;
}

// With every request submitted beforehand, each port always has its next word.
TEST(a_batch_is_as_fast_as_a_host_that_never_waits_and_a_bad_key_changes_nothing) {
    static party made;
    party *known = known_exchange(MLKEM);
    pqa_device *device = open_device("sim", PQA_SKIP_KEY_CHECK);
    bare_core core;
    pqa_driver *driver = open_bare(&core);
    for (pqa_wire_opcode opcode = PQA_OPCODE_ENCAPS; opcode <= PQA_OPCODE_DECAPS; opcode++) {
        pqa_request requests[COUNT];
        uint64_t span = 0;
        for (size_t i = 0; i < COUNT; i++) {
            requests[i] = repeat(opcode, known, &made);
            CHECK(pqa_driver_submit(driver, &requests[i]) == PQA_RESULT_OK);
        }
        for (size_t i = 0; i < COUNT; i++) {
            CHECK(pqa_driver_collect(driver, NULL) == PQA_RESULT_OK);
            span += requests[i].cycles;
        }
        stream *items = stream_of(known);
        CHECK(span_of(device, opcode, items, PQA_OK) == span);
        CHECK(span < COUNT * (uint64_t)requests[0].cycles * 2 / 3);

        memset(items->pk[5], 0xff, 3);
        items->sk[5][SK_BYTES - 2 * SECRET_BYTES] ^= 1;
        CHECK(span_of(device, opcode, items, PQA_REFUSED) == span);
    }
    free(known);
    pqa_device_close(device);
    core.sim->close(core.sim);
}

static tap tapped;

static party tapped_party(void) {
    pqa_device *device;
    tapped = (tap){.core = "mlkem"};
    SUCCEED(attach_tap(&tapped, &device, &(pqa_error){""}));
    return make_party(device, MLKEM);
}

static void wipe_behind_the_library(void) {
    SUCCEED(tapped.sim->signal(tapped.sim, PQA_SIGNAL_ZEROISE, &(pqa_error){""}));
}

TEST(a_batch_that_finds_its_key_gone_starts_again_with_the_same_coins) {
    static stream first, again;
    party who = tapped_party();
    random_bytes(who.sig, sizeof who.sig);
    SUCCEED(
        pqa_encaps_batch(who.public_key, COUNT, WHOLE(first.ct), WHOLE(first.ss), WHOLE(who.sig)));
    const uint64_t span = pqa_last_report(who.device)->cycles;
    wipe_behind_the_library();
    SUCCEED(
        pqa_encaps_batch(who.public_key, COUNT, WHOLE(again.ct), WHOLE(again.ss), WHOLE(who.sig)));
    CHECK(memcmp(&first, &again, sizeof first) == 0);
    CHECK(pqa_last_report(who.device)->key_loads == 1 &&
          pqa_last_report(who.device)->cycles == span);
    dismiss(&who);
}

static pqa_device *interrupted_device;

static void interrupt(void) {
    pqa_device_interrupt(interrupted_device);
}

TEST(an_interrupt_with_a_full_queue_leaves_no_output) {
    static stream items;
    party who = tapped_party();
    const unsigned zeroises = tapped.zeroises;
    interrupted_device = who.device;
    tapped.on_status = interrupt;
    EXPECT(PQA_ERR_INTERRUPTED,
           pqa_keygen_batch(who.device, COUNT, WHOLE(items.pk), WHOLE(items.sk), who.set, NULL, 0));
    CHECK(is_zero(&items, sizeof items) && tapped.zeroises == zeroises + 1);
    tapped.on_status = NULL;
    pqa_device_resume(who.device);
    check_round_trip(&who);
    dismiss(&who);
}

TEST(a_kept_key_never_leaves_the_core_and_nothing_displaces_it) {
    party other = tapped_party(), who = {.device = other.device, .set = other.set};
    pqa_key *key;
    check_round_trip(&other);
    tapped.sdo_words = 0;
    SUCCEED(pqa_keygen_keep(who.device, &who.private_key, PK(who), who.set, NULL, 0));
    CHECK(tapped.sdo_words == 0 && pqa_last_report(who.device)->key_loads == 0);
    SUCCEED(pqa_key_load_public(who.device, &who.public_key, who.set, PK(who)));

    uint8_t ss[SECRET_BYTES];
    EXPECT(PQA_ERR_BUSY, pqa_decaps(other.private_key, WHOLE(ss), CT(other)));
    EXPECT(PQA_ERR_BUSY, pqa_key_load_private(who.device, &key, who.set, SK(other)));
    EXPECT(PQA_ERR_BUSY, pqa_keygen_keep(who.device, &key, PK(who), who.set, NULL, 0));
    SUCCEED(pqa_decaps_with_key(who.device, WHOLE(ss), who.set, SK(other), CT(other)));
    CHECK(memcmp(ss, SS(other)) == 0);
    free_keys(&other);
    check_round_trip(&who);

    const unsigned zeroises = tapped.zeroises;
    free_keys(&who);
    CHECK(tapped.zeroises == zeroises + 1);
    dismiss(&who);
}

TEST(a_kept_key_is_lost_with_a_wipe_and_says_so) {
    party other = tapped_party(), who = {.device = other.device, .set = other.set};
    for (int is_known_to_library = 0; is_known_to_library < 2; is_known_to_library++) {
        SUCCEED(pqa_keygen_keep(who.device, &who.private_key, PK(who), who.set, NULL, 0));
        if (is_known_to_library)
            SUCCEED(pqa_device_zeroise(who.device));
        else
            wipe_behind_the_library();
        EXPECT(PQA_ERR_KEY_LOST, pqa_decaps(who.private_key, SS(who), CT(who)));
        // Another key in the slot must not pass for it.
        check_round_trip(&other);
        EXPECT(PQA_ERR_KEY_LOST, pqa_decaps(who.private_key, SS(who), CT(other)));
        CHECK(is_zero(SS(who)) && error_has(who.device, "only the core held it"));
        free_keys(&who);
    }
    dismiss(&other);
}

TEST(a_kept_key_outlives_the_news_of_a_wipe_that_came_before_it) {
    party *known = known_exchange(MLKEM), who = {.set = known->set};
    pqa_key *earlier;
    tapped = (tap){.core = "mlkem"};
    SUCCEED(attach_tap(&tapped, &who.device, &(pqa_error){""}));
    SUCCEED(pqa_key_load_public(who.device, &earlier, who.set, PK(*known)));
    wipe_behind_the_library();
    SUCCEED(pqa_keygen_keep(who.device, &who.private_key, PK(who), who.set, NULL, 0));
    SUCCEED(pqa_encaps(earlier, CT(who), SS(who), known->sig, SECRET_BYTES));
    CHECK(memcmp(who.ss, SS(*known)) == 0 && pqa_last_report(who.device)->key_loads == 1);
    pqa_key_free(earlier);
    SUCCEED(pqa_key_load_public(who.device, &who.public_key, who.set, PK(who)));
    check_round_trip(&who);
    free(known);
    dismiss(&who);
}
