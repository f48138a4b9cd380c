// libntru's AVX2 code: pqaccel's NTRUEncrypt parameters, in formats of its own.
#include <ntru.h>

// These need the types above.
#include <mgf.h>
#include <poly.h>

#include "peer.h"

// In libntru's ntru.c, and in none of its headers.
void ntru_gen_blind_poly(uint8_t *seed, uint16_t seed_len, const NtruEncParams *params,
                         NtruPrivPoly *r);

typedef struct {
    NtruEncKeyPair pair;
    // The rest is for the phases.
    NtruPrivPoly r;
    NtruIntPoly out;
    uint8_t seed[(NTRU_MAX_DEGREE + 3) / 4];
} key_state;

static const peer_host *runner;

static uint8_t draw_coins(uint8_t *out, uint16_t len, NtruRandContext *context) {
    (void)context;
    runner->coins(out, len);
    return 1;
}

static NtruRandGen generator = {.generate = draw_coins};
static NtruRandContext coins = {.rand_gen = &generator};

static peer_set describe(const char *name, const NtruEncParams *params) {
    return (peer_set){.about = {.name = name,
                                .scheme = runner->find_set(name)->scheme,
                                .operations = PQA_OP_KEYGEN | PQA_OP_ENCRYPT | PQA_OP_DECRYPT,
                                .public_key_bytes = ntru_pub_len(params),
                                .private_key_bytes = ntru_priv_len(params),
                                .ciphertext_bytes = ntru_enc_len(params),
                                .max_message_bytes = ntru_max_msg_len(params)},
                      .key_room = sizeof(key_state),
                      .detail = params};
}

static size_t list(peer_set *sets, const peer_host *host) {
    runner = host;
    sets[0] = describe("ntru-ees1087ep1", &EES1087EP1);
    sets[1] = describe("ntru-ees1499ep1", &EES1499EP1);
    return 2;
}

static bool call(const peer_set *set, pqa_operation operation, void *keys, peer_exchange *x) {
    const NtruEncParams *params = set->detail;
    NtruEncKeyPair *pair = &((key_state *)keys)->pair;
    if (operation == PQA_OP_KEYGEN)
        return ntru_gen_key_pair(params, pair, &coins) == NTRU_SUCCESS;
    uint16_t len = (uint16_t)x->len;
    if (operation == PQA_OP_ENCRYPT)
        return ntru_encrypt(x->sent, len, &pair->pub, params, &coins, x->wire) == NTRU_SUCCESS;
    return ntru_decrypt(x->wire, pair, params, x->received, &len) == NTRU_SUCCESS && len == x->len;
}

static bool run_phase(const peer_set *set, peer_phase phase, void *keys) {
    const NtruEncParams *params = set->detail;
    key_state *state = keys;
    if (phase == PHASE_MULTIPLY)
        return ntru_mult_priv(&state->pair.priv.t, &state->pair.pub.h, &state->out, params->q - 1);
    if (phase == PHASE_MGF)
        ntru_to_arr4(&state->pair.pub.h, state->seed);
    runner->coins(state->seed, 8);
    if (phase == PHASE_MGF)
        ntru_MGF(state->seed, (params->N + 3) / 4, params, &state->out);
    else
        ntru_gen_blind_poly(state->seed,
                            sizeof params->oid + set->about.max_message_bytes + params->db / 4,
                            params, &state->r);
    return true;
}

const peer bench_peer = {
    .name = "libntru", .needs_avx2 = true, .list = list, .call = call, .run_phase = run_phase};
