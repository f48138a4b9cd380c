// The core's cycle counts do not depend on secrets, nor on whether input is accepted.
#include "check.h"

enum { KEYS = 4, MESSAGE_BYTES = 32 };

typedef struct {
    uint64_t load_public;
    uint64_t load_private;
    uint64_t make;
    uint64_t check;
} counts;

static void same_as_before(uint64_t *first, uint64_t cycles) {
    CHECK(cycles > 0 && (*first == 0 || *first == cycles));
    *first = cycles;
}

static void time_kem(party *who, counts *seen) {
    const pqa_report *report = pqa_last_report(who->device);
    SUCCEED(pqa_encaps(who->public_key, CT(*who), SS(*who), NULL, 0));
    same_as_before(&seen->make, report->cycles);
    SUCCEED(pqa_decaps(who->private_key, SS(*who), CT(*who)));
    same_as_before(&seen->check, report->cycles);
    memset(who->ct, 0, sizeof who->ct);
    EXPECT(PQA_REFUSED, pqa_decaps(who->private_key, SS(*who), CT(*who)));
    same_as_before(&seen->check, report->cycles);
}

static void time_signatures(party *who, counts *seen) {
    const pqa_report *report = pqa_last_report(who->device);
    uint8_t message[MESSAGE_BYTES];
    random_bytes(message, sizeof message);
    SUCCEED(pqa_sign(who->private_key, SIG(*who), message, sizeof message, NULL, 0));
    same_as_before(&seen->make, report->cycles);
    SUCCEED(pqa_verify(who->public_key, message, sizeof message, SIG(*who)));
    same_as_before(&seen->check, report->cycles);
    who->sig[random_below(who->set->signature_bytes)] ^= 1;
    EXPECT(PQA_REFUSED, pqa_verify(who->public_key, message, sizeof message, SIG(*who)));
    same_as_before(&seen->check, report->cycles);
    memset(who->sig, 0, sizeof who->sig);
    EXPECT(PQA_REFUSED, pqa_verify(who->public_key, message, sizeof message, SIG(*who)));
    same_as_before(&seen->check, report->cycles);
}

// Redraws are public, so key generation is compared on coins that need none.
static void find_coins_without_redraws(uint8_t coins[BUFFER_BYTES], party *finder) {
    enum { TRIES = 32 };
    uint8_t trial[BUFFER_BYTES];
    uint64_t fewest = UINT64_MAX;
    for (unsigned i = 0; i < TRIES; i++) {
        random_bytes(trial, sizeof trial);
        SUCCEED(
            pqa_keygen(finder->device, PK(*finder), SK(*finder), finder->set, trial, sizeof trial));
        if (pqa_last_report(finder->device)->coin_bytes < fewest) {
            fewest = pqa_last_report(finder->device)->coin_bytes;
            memcpy(coins, trial, sizeof trial);
        }
    }
}

TEST_EACH_SET(cycles_do_not_depend_on_secrets_or_verdicts) {
    party finder = {.device = open_device("cpu", 0), .set = pqa_set_find(set_name)};
    party who = {.device = open_device("sim", 0), .set = finder.set};
    const pqa_report *report = pqa_last_report(who.device);
    counts seen = {0};
    uint64_t keygen = 0;
    for (unsigned i = 0; i < KEYS; i++) {
        uint8_t coins[BUFFER_BYTES];
        find_coins_without_redraws(coins, &finder);
        SUCCEED(pqa_keygen(who.device, PK(who), SK(who), who.set, coins, sizeof coins));
        same_as_before(&keygen, report->cycles);
        SUCCEED(pqa_key_load_public(who.device, &who.public_key, who.set, PK(who)));
        same_as_before(&seen.load_public, report->key_load_cycles);
        SUCCEED(pqa_key_load_private(who.device, &who.private_key, who.set, SK(who)));
        same_as_before(&seen.load_private, report->key_load_cycles);
        (who.set->signature_bytes ? time_signatures : time_kem)(&who, &seen);
        free_keys(&who);
    }
    dismiss(&finder);
    dismiss(&who);
}
