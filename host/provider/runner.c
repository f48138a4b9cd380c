#include "runner.h"

#include <openssl/crypto.h>
#include <string.h>
#include <time.h>

enum {
    SIGNER_KEPT_MS = 1000,
    // The kernel frees a dead process's mutexes first, and closes its files afterwards.
    DEAD_OWNER_MS = 5000,
    REOPEN_PAUSE_MS = 20,
};

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

// ---- The device and its signing key ----

static pqa_status open_device(runner *self, char error[PQA_ERROR_BYTES]) {
    pqa_options options = PQA_OPTIONS_INIT;
    // Every private key here was either just made, or checked when it was imported.
    options.flags = PQA_SKIP_KEY_CHECK;
    options.flags |= strcmp(self->device_name, "cpu") == 0 ? 0 : PQA_REQUIRE_RTL;
    options.timeout_ms = self->timeout_ms;
    const uint64_t last_try_ms = self->follows_dead_owner ? now_ms() + DEAD_OWNER_MS : 0;
    self->follows_dead_owner = false;
    for (;;) {
        const pqa_status status =
            pqa_device_open(&self->device, error, PQA_ERROR_BYTES, self->device_name, &options);
        if (status != PQA_ERR_DEVICE || now_ms() >= last_try_ms)
            return status;
        nanosleep(&(struct timespec){.tv_nsec = REOPEN_PAUSE_MS * 1000000L}, NULL);
    }
}

static void forget_signer(runner *self) {
    pqa_key_free(self->signer.handle);
    pqa_wipe(&self->signer, sizeof self->signer);
}

static pqa_status load_signer(runner *self, const request *wanted) {
    const pqa_set *set = wanted->set;
    if (self->signer.set == set &&
        CRYPTO_memcmp(self->signer.sk, wanted->sk, set->private_key_bytes) == 0)
        return PQA_OK;
    forget_signer(self);
    const pqa_status status = pqa_key_load_private(self->device, &self->signer.handle, set,
                                                   wanted->sk, set->private_key_bytes);
    if (status == PQA_OK) {
        self->signer.set = set;
        memcpy(self->signer.sk, wanted->sk, set->private_key_bytes);
    }
    return status;
}

void runner_close(runner *self) {
    forget_signer(self);
    pqa_device_close(self->device);
    self->device = NULL;
}

// ---- Batches ----

// The library wants the items of a batch end to end, so a field of all requests forms a column.
typedef struct {
    uint8_t *data;
    size_t len;
    size_t field, each; // its offset in a request, and its length there
} column;

typedef struct {
    request *const *requests;
    size_t count;
    uint8_t *room; // as large as the requests, so it holds any choice of columns
    size_t used;
    pqa_status verdicts[MOST_REQUESTS];
} batch;

#define FIELD(name) offsetof(request, name)

static column new_column(batch *work, size_t field, size_t each) {
    const column made = {work->room + work->used, work->count * each, field, each};
    work->used += made.len;
    return made;
}

static column gather(batch *work, size_t field, size_t each) {
    const column made = new_column(work, field, each);
    for (size_t i = 0; i < work->count; i++)
        memcpy(made.data + i * each, (uint8_t *)work->requests[i] + field, each);
    return made;
}

static void scatter(const batch *work, column from) {
    for (size_t i = 0; i < work->count; i++)
        memcpy((uint8_t *)work->requests[i] + from.field, from.data + i * from.each, from.each);
}

static pqa_status keygen(runner *self, batch *work, const pqa_set *set) {
    const column seeds = gather(work, FIELD(coins), set->seed_bytes),
                 pk = new_column(work, FIELD(pk), set->public_key_bytes),
                 sk = new_column(work, FIELD(sk), set->private_key_bytes);
    const pqa_status status = pqa_keygen_batch(self->device, work->count, pk.data, pk.len, sk.data,
                                               sk.len, set, seeds.data, seeds.len);
    scatter(work, pk);
    scatter(work, sk);
    return status;
}

static pqa_status encaps(runner *self, batch *work, const pqa_set *set) {
    const column pk = gather(work, FIELD(pk), set->public_key_bytes),
                 coins = gather(work, FIELD(coins), OPERATION_COIN_BYTES),
                 ct = new_column(work, FIELD(text), set->ciphertext_bytes),
                 ss = new_column(work, FIELD(secret), set->secret_bytes);
    const pqa_status status =
        pqa_encaps_with_key_batch(self->device, work->count, work->verdicts, ct.data, ct.len,
                                  ss.data, ss.len, set, pk.data, pk.len, coins.data, coins.len);
    scatter(work, ct);
    scatter(work, ss);
    return status;
}

static pqa_status decaps(runner *self, batch *work, const pqa_set *set) {
    const column sk = gather(work, FIELD(sk), set->private_key_bytes),
                 ct = gather(work, FIELD(text), set->ciphertext_bytes),
                 ss = new_column(work, FIELD(secret), set->secret_bytes);
    const pqa_status status =
        pqa_decaps_with_key_batch(self->device, work->count, work->verdicts, ss.data, ss.len, set,
                                  sk.data, sk.len, ct.data, ct.len);
    scatter(work, ss);
    return status;
}

static const pqa_signature_options from_mu = {.size = sizeof from_mu, .form = PQA_FORM_MU};

static void list_messages(pqa_bytes messages[MOST_REQUESTS], const batch *work) {
    for (size_t i = 0; i < work->count; i++)
        messages[i] = (pqa_bytes){work->requests[i]->mu, PQA_MU_BYTES};
}

static pqa_status sign(runner *self, batch *work, const pqa_set *set) {
    pqa_status status = load_signer(self, work->requests[0]);
    if (status != PQA_OK)
        return status;
    pqa_bytes messages[MOST_REQUESTS];
    list_messages(messages, work);
    const column coins = gather(work, FIELD(coins), OPERATION_COIN_BYTES),
                 sig = new_column(work, FIELD(text), set->signature_bytes);
    status = pqa_sign_batch_ex(self->signer.handle, work->count, sig.data, sig.len, messages,
                               &from_mu, coins.data, coins.len);
    scatter(work, sig);
    self->signer.used_ms = now_ms();
    return status;
}

static pqa_status verify(runner *self, batch *work, const pqa_set *set) {
    pqa_bytes messages[MOST_REQUESTS];
    list_messages(messages, work);
    const column pk = gather(work, FIELD(pk), set->public_key_bytes),
                 sig = gather(work, FIELD(text), set->signature_bytes);
    return pqa_verify_with_key_batch(self->device, work->count, work->verdicts, set, pk.data,
                                     pk.len, messages, sig.data, sig.len, &from_mu);
}

static pqa_status run_batch(runner *self, batch *work) {
    const request *first = work->requests[0];
    switch (first->operation) {
    case PQA_OP_KEYGEN:
        return keygen(self, work, first->set);
    case PQA_OP_ENCAPS:
        return encaps(self, work, first->set);
    case PQA_OP_DECAPS:
        return decaps(self, work, first->set);
    case PQA_OP_SIGN:
        return sign(self, work, first->set);
    default:
        return verify(self, work, first->set);
    }
}

bool runner_may_batch(const request *first, const request *other) {
    return first->operation == other->operation && first->set == other->set &&
           (first->operation != PQA_OP_SIGN ||
            CRYPTO_memcmp(first->sk, other->sk, first->set->private_key_bytes) == 0);
}

void runner_run(runner *self, request *const *requests, size_t count) {
    uint8_t *room = OPENSSL_malloc(count * sizeof(request));
    batch work = {.requests = requests, .count = count, .room = room};
    char error[PQA_ERROR_BYTES] = "out of memory";
    pqa_report report = {0};
    pqa_status status = room ? PQA_OK : PQA_ERR_SYSTEM;
    if (status == PQA_OK && !self->device)
        status = open_device(self, error);
    if (status == PQA_OK) {
        status = run_batch(self, &work);
        report = *pqa_last_report(self->device);
        snprintf(error, sizeof error, "%s", pqa_last_error(self->device));
    }
    OPENSSL_clear_free(room, work.used);

    for (size_t i = 0; i < count; i++) {
        requests[i]->status = status == PQA_REFUSED ? work.verdicts[i] : status;
        requests[i]->batch_count = count;
        requests[i]->report = report;
        memcpy(requests[i]->error, error, sizeof error);
    }
    // A board that was unplugged works again only through a new handle.
    if (status == PQA_ERR_DEVICE || status == PQA_ERR_TIMEOUT)
        runner_close(self);
    else if (self->signer.handle && now_ms() - self->signer.used_ms > SIGNER_KEPT_MS)
        forget_signer(self);
}
