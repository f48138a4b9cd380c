// A toy peer with one sound set, and one set for each fault that the runner must catch.
#include <string.h>
#include <time.h>

#include "peers/peer.h"

enum { SOUND, SLOW, WRONG_SECRET, WRONG_LATER, ACCEPTS_ALL, SETS };
enum { BYTES = 16, GOOD_CALLS = 10 };

static const char *const names[SETS] = {"sound", "slow", "wrong-secret", "wrong-later",
                                        "accepts-all"};

static size_t list(peer_set *sets, const peer_host *host) {
    (void)host;
    for (int i = 0; i < SETS; i++) {
        pqa_set about = {.name = names[i], .scheme = "toy", .secret_bytes = BYTES};
        about.operations = i == ACCEPTS_ALL ? PQA_OP_SIGN : PQA_OP_ENCAPS;
        about.ciphertext_bytes = about.signature_bytes = BYTES;
        sets[i] = (peer_set){.about = about, .key_room = 1, .detail = &names[i]};
    }
    return SETS;
}

static bool call(const peer_set *set, pqa_operation operation, void *keys, peer_exchange *x) {
    static unsigned decapsulations;
    const long fault = (const char *const *)set->detail - names;
    (void)keys;
    if (operation == PQA_OP_KEYGEN && fault == SLOW)
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    if (operation == PQA_OP_ENCAPS || operation == PQA_OP_SIGN)
        memcpy(x->wire, x->sent, BYTES);
    if (operation == PQA_OP_DECAPS) {
        memcpy(x->received, x->wire, BYTES);
        x->received[BYTES - 1] ^=
            fault == WRONG_SECRET || (fault == WRONG_LATER && ++decapsulations > GOOD_CALLS);
    }
    return true;
}

const peer bench_peer = {.name = "faulty", .list = list, .call = call};
