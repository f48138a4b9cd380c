// PQClean's portable Rainbow, whose keys and signatures have pqaccel's sizes.
#include "peer.h"

typedef int keygen_call(uint8_t *pk, uint8_t *sk);
typedef int sign_call(uint8_t *sig, size_t *sig_len, const uint8_t *message, size_t message_len,
                      const uint8_t *sk);
typedef int verify_call(const uint8_t *sig, size_t sig_len, const uint8_t *message,
                        size_t message_len, const uint8_t *pk);

#define SETS(X)                                                                                    \
    X("rainbow-17-12-12", SMALL) X("rainbow-i", I) X("rainbow-iii", III) X("rainbow-v", V)
#define OF(level, name) PQCLEAN_RAINBOW##level##CLASSIC_CLEAN_crypto_sign_##name
#define DECLARE(set, level)                                                                        \
    keygen_call OF(level, keypair);                                                                \
    sign_call OF(level, signature);                                                                \
    verify_call OF(level, verify);
#define LIST(set, level) {set, OF(level, keypair), OF(level, signature), OF(level, verify)},

SETS(DECLARE)
extern uint8_t pqclean_seed[32];

typedef struct {
    const char *name;
    keygen_call *keygen;
    sign_call *sign;
    verify_call *verify;
} signer;

static const signer signers[] = {SETS(LIST)};
enum { SIGNERS = sizeof signers / sizeof *signers };

static const peer_host *runner;

static size_t list(peer_set *sets, const peer_host *host) {
    runner = host;
    for (size_t i = 0; i < SIGNERS; i++) {
        const pqa_set *ours = host->find_set(signers[i].name);
        sets[i] = (peer_set){.about = *ours,
                             .key_room = ours->public_key_bytes + ours->private_key_bytes,
                             .detail = &signers[i]};
    }
    return SIGNERS;
}

static bool call(const peer_set *set, pqa_operation operation, void *keys, peer_exchange *x) {
    const signer *code = set->detail;
    uint8_t *pk = keys, *sk = pk + set->about.public_key_bytes;
    if (operation == PQA_OP_SIGN)
        return code->sign(x->wire, &x->wire_len, x->sent, x->len, sk) == 0;
    if (operation == PQA_OP_VERIFY)
        return code->verify(x->wire, x->wire_len, x->sent, x->len, pk) == 0;
    runner->coins(pqclean_seed, sizeof pqclean_seed);
    return code->keygen(pk, sk) == 0;
}

const peer bench_peer = {.name = "pqclean-rainbow", .is_cold = true, .list = list, .call = call};
