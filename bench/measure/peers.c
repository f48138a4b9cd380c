// The outside entrants. What a timed call sends, a later one receives and compares.
#include <dlfcn.h>
#include <string.h>

#include "entrants.h"

enum { EXCHANGES = 16, FAVOURED_SHARE = 6 };

static const struct pair {
    pqa_operation send, receive;
} pairs[] = {
    {PQA_OP_ENCAPS, PQA_OP_DECAPS}, {PQA_OP_ENCRYPT, PQA_OP_DECRYPT}, {PQA_OP_SIGN, PQA_OP_VERIFY}};

typedef struct {
    const peer *code;
    const peer_set *set;
    void *keys;
    void *spare_keys; // for key generation after its first call
} entrant;

// The context of one pair of operations.
typedef struct {
    const entrant *who;
    const struct pair *pair;
    size_t sent; // calls so far
    peer_exchange exchanges[EXCHANGES];
} channel;

static void draw_coins(uint8_t *out, size_t len) {
    static uint64_t draws;
    // Seeds that are far apart, so that no draw repeats another's words.
    workload_fill(out, len, ++draws << 32);
}

pqa_status load_peer(race *self, loaded_peer *loaded, const char *path) {
    static const peer_host host = {draw_coins, pqa_set_find};
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const peer *code = loaded->code = library ? dlsym(library, "bench_peer") : NULL;
    if (!code)
        return PQA_FAIL(&self->error, PQA_ERR_ARGUMENT, "cannot load a peer: %s", dlerror());
    bool can_run = !code->needs_avx2 || __builtin_cpu_supports("avx2");
    loaded->set_count = can_run ? code->list(loaded->sets, &host) : 0;
    if (can_run && loaded->set_count == 0)
        return PQA_FAIL(&self->error, PQA_ERR_DEVICE, "%s could not list its sets", code->name);
    return PQA_OK;
}

static bool generate(const race_task *task, size_t turn) {
    const entrant *who = task->context;
    return who->code->call(who->set, PQA_OP_KEYGEN, turn ? who->spare_keys : who->keys, NULL);
}

static size_t wire_bytes(const channel *self) {
    const pqa_set *about = &self->who->set->about;
    return self->pair->send == PQA_OP_SIGN ? about->signature_bytes : about->ciphertext_bytes;
}

// Each message is new, so that a signer meets its retries as it does in use.
static bool send_next(const race_task *task, size_t turn) {
    channel *self = task->context;
    peer_exchange *exchange = &self->exchanges[turn % EXCHANGES];
    memcpy(exchange->sent, &turn, sizeof turn);
    exchange->wire_len = wire_bytes(self);
    self->sent = turn + 1;
    return self->who->code->call(self->who->set, self->pair->send, self->who->keys, exchange);
}

static bool arrives(const channel *self, peer_exchange *exchange) {
    memset(exchange->received, 0, exchange->len);
    return self->who->code->call(self->who->set, self->pair->receive, self->who->keys, exchange) &&
           (self->pair->receive == PQA_OP_VERIFY ||
            memcmp(exchange->received, exchange->sent, exchange->len) == 0);
}

static bool receive_next(const race_task *task, size_t turn) {
    channel *self = task->context;
    return arrives(self,
                   &self->exchanges[turn % (self->sent < EXCHANGES ? self->sent : EXCHANGES)]);
}

// Shows that the round trip is a check that can fail.
static bool damage_is_noticed(channel *self) {
    peer_exchange *exchange = self->exchanges;
    uint8_t *victim = &exchange->wire[exchange->wire_len / 2];
    *victim ^= 0xFF;
    bool arrived = arrives(self, exchange);
    *victim ^= 0xFF;
    return !arrived;
}

static pqa_status enter_pair(race *self, race_task task, const entrant *who,
                             const struct pair *pair) {
    const pqa_set *about = &who->set->about;
    channel *link = task.context = race_keep(self, sizeof *link);
    if (!link)
        return PQA_FAIL_MEMORY(&self->error);
    link->who = who;
    link->pair = pair;
    for (peer_exchange *next = link->exchanges; next < link->exchanges + EXCHANGES; next++) {
        next->len = pair->send == PQA_OP_ENCAPS    ? about->secret_bytes
                    : pair->send == PQA_OP_ENCRYPT ? about->max_message_bytes
                                                   : BENCH_MESSAGE_BYTES;
        draw_coins(next->sent, sizeof next->sent);
        next->wire = race_keep(self, wire_bytes(link));
        if (!next->wire)
            return PQA_FAIL_MEMORY(&self->error);
    }
    task.name = pqa_operation_name(pair->send);
    task.call = send_next;
    pqa_status status = race_enter(self, task);
    task.name = pqa_operation_name(pair->receive);
    task.call = receive_next;
    if (status == PQA_OK)
        status = race_enter(self, task);
    if (status == PQA_OK && !damage_is_noticed(link))
        return PQA_FAIL(&self->error, PQA_ERR_DEVICE, "%s of %s by %s accepted a damaged input",
                        task.name, task.set, task.code);
    return status;
}

static bool run_phase(const race_task *task, size_t turn) {
    const entrant *who = task->context;
    (void)turn;
    return who->code->run_phase(who->set, task->which, who->keys);
}

pqa_status enter_peer_set(race *self, const peer *code, const peer_set *set) {
    entrant *who = race_keep(self, sizeof *who);
    if (who)
        *who = (entrant){code, set, race_keep(self, set->key_room), race_keep(self, set->key_room)};
    if (!who || !who->keys || !who->spare_keys)
        return PQA_FAIL_MEMORY(&self->error);
    race_progress("checking %s", set->about.name);

    race_task task = {.code = code->name,
                      .set = set->about.name,
                      .name = pqa_operation_name(PQA_OP_KEYGEN),
                      .items = 1,
                      .share = set->is_favoured ? FAVOURED_SHARE : 1,
                      .call = generate,
                      .context = who};
    pqa_status status = race_enter(self, task);
    task.is_cold = code->is_cold;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs && status == PQA_OK; i++)
        if (set->about.operations & pairs[i].send)
            status = enter_pair(self, task, who, &pairs[i]);
    task.call = run_phase;
    for (task.which = 0; code->run_phase && task.which < PHASES && status == PQA_OK; task.which++) {
        task.name = phase_names[task.which];
        status = race_enter(self, task);
    }
    return status;
}
