// The pairwise check of private keys. A scheme with implicit rejection answers a damaged key with
// wrong secrets and no error, so the device encapsulates to the public key that is inside the
// private one, and must then decapsulate the same secret. A scheme whose key can be checked
// directly has that done on the CPU instead.
#include <openssl/crypto.h>

#include "cpu/public.h"
#include "cpu_engine.h"
#include "run.h"
#include "sets.h"
#include "wipe.h"

// The keys that are checked as one stream.
enum { MOST_KEYS = 64 };

// Either a loaded key, or each of `count` keys in `sk`.
typedef struct {
    pqa_device *device;
    const pqa_set *set;
    pqa_key *loaded;
    const uint8_t *sk;
    size_t count;
    pqa_status verdicts[MOST_KEYS];
    pqa_error fault; // of a key that failed
    uint64_t cycles;
} trial;

static bool is_wanted(const pqa_device *device, const pqa_set *set) {
    return pqa_set_entry_of(set)->needs_pairwise_check && !(device->flags & PQA_SKIP_KEY_CHECK);
}

static size_t scratch_bytes(const trial *self) {
    const pqa_set *set = self->set;
    return self->count * (set->public_key_bytes + set->ciphertext_bytes + 2 * set->secret_bytes +
                          pqa_set_entry_of(set)->encaps_coin_bytes);
}

static pqa_output take(uint8_t **scratch, size_t len) {
    *scratch += len;
    return (pqa_output){*scratch - len, len};
}

static pqa_status run_counted(trial *self, pqa_batch *batch, pqa_input coins) {
    pqa_context *context = &self->device->context;
    context->report = (pqa_report){0};
    const pqa_status status = pqa_run(self->device, batch, coins);
    self->cycles += context->report.cycles + (batch->key ? 0 : context->report.key_load_cycles);
    return status;
}

static pqa_status round_trip(trial *self, uint8_t *scratch) {
    const pqa_set *set = self->set;
    const pqa_set_entry *entry = pqa_set_entry_of(set);
    const size_t count = self->count, ss_len = set->secret_bytes;
    const pqa_output pk = take(&scratch, count * set->public_key_bytes),
                     ct = take(&scratch, count * set->ciphertext_bytes),
                     sent = take(&scratch, count * ss_len), found = take(&scratch, count * ss_len),
                     coins = take(&scratch, count * entry->encaps_coin_bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(pk.data + i * set->public_key_bytes,
               self->sk + i * set->private_key_bytes + entry->public_part_start,
               set->public_key_bytes);
    // The same coins for every key, so that a key gets the same verdict wherever it is checked.
    for (size_t i = 0; i < coins.len; i++)
        coins.data[i] = (uint8_t)(i % entry->encaps_coin_bytes);

    pqa_batch encaps = {.opcode = PQA_OPCODE_ENCAPS,
                        .set = set,
                        .count = count,
                        .has_own_keys = true,
                        .keys = {pk.data, pk.len},
                        .public_out = ct,
                        .secret_out = sent,
                        .verdicts = self->verdicts};
    pqa_batch decaps = {.opcode = PQA_OPCODE_DECAPS,
                        .set = set,
                        .count = count,
                        .key = self->loaded,
                        .has_own_keys = !self->loaded,
                        .keys = {self->loaded ? NULL : self->sk, count * set->private_key_bytes},
                        .input = {ct.data, ct.len},
                        .secret_out = found};
    pqa_status status = run_counted(self, &encaps, (pqa_input){coins.data, coins.len});
    self->fault = self->device->context.error;
    if (status == PQA_OK)
        status = run_counted(self, &decaps, (pqa_input){0});
    for (size_t i = 0; status == PQA_OK && i < count; i++) {
        const int differ = CRYPTO_memcmp(sent.data + i * ss_len, found.data + i * ss_len, ss_len);
        if (pqa_make_public(differ != 0) && self->verdicts[i] == PQA_OK)
            self->verdicts[i] =
                pqa_fail_key(&self->fault, "its secret part does not belong to its public key");
    }
    return status;
}

// Gives PQA_OK if every key has its verdict. The caller's report and message are left as they were.
static pqa_status run_trial(trial *self) {
    pqa_context *context = &self->device->context;
    const pqa_report report = context->report;
    const pqa_error error = context->error;
    uint8_t *scratch = malloc(scratch_bytes(self));
    const pqa_status status =
        scratch ? round_trip(self, scratch) : PQA_FAIL_MEMORY(&context->error);
    pqa_clear_and_free(scratch, scratch_bytes(self));
    context->report = report;
    context->report.key_check_cycles += self->cycles;
    if (status == PQA_OK)
        context->error = error;
    return status;
}

pqa_status pqa_check_loaded_key(pqa_key *key, const uint8_t *sk) {
    const pqa_cpu_scheme *scheme = pqa_cpu_scheme_of(key->device->cpu, key->set);
    if (scheme->check_private && !(key->device->flags & PQA_SKIP_KEY_CHECK))
        return pqa_cpu_status(&key->device->context.error, scheme->check_private(sk), key->set,
                              PQA_OPCODE_LOAD_PRIVATE);
    if (!is_wanted(key->device, key->set))
        return PQA_OK;
    trial one = {.device = key->device, .set = key->set, .loaded = key, .sk = sk, .count = 1};
    const pqa_status status = run_trial(&one);
    key->check_cycles = one.cycles;
    if (status != PQA_OK || one.verdicts[0] == PQA_OK)
        return status;
    key->device->context.error = one.fault;
    return PQA_ERR_KEY;
}

pqa_status pqa_check_own_keys(pqa_device *device, pqa_batch *batch) {
    if (!is_wanted(device, batch->set))
        return PQA_OK;
    pqa_status status = PQA_OK;
    for (size_t first = 0; status == PQA_OK && first < batch->count; first += MOST_KEYS) {
        const size_t left = batch->count - first;
        trial some = {.device = device,
                      .set = batch->set,
                      .sk = batch->keys.data + first * batch->set->private_key_bytes,
                      .count = left < MOST_KEYS ? left : MOST_KEYS};
        status = run_trial(&some);
        for (size_t i = 0; status == PQA_OK && i < some.count; i++) {
            if (some.verdicts[i] == PQA_OK)
                continue;
            // The scheme's own check names the fault more exactly.
            if (batch->failures == 0)
                device->context.error = some.fault;
            pqa_batch_fail_item(batch, first + i, PQA_ERR_KEY);
        }
    }
    return status;
}
