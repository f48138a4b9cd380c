// libcrux's ML-KEM, which keeps a key's matrix expanded, through libcrux_calls.rs.
#include "peer.h"

enum { SEED_BYTES = 64, MESSAGE_BYTES = 32 };

typedef size_t room_call(void);
typedef void keygen_call(void *keys, const uint8_t *seed);
typedef void encaps_call(void *keys, uint8_t *ct, uint8_t *ss, const uint8_t *coins);
typedef void decaps_call(const void *keys, uint8_t *ss, const uint8_t *ct);

room_call room_512, room_768, room_1024;
keygen_call keygen_512, keygen_768, keygen_1024;
encaps_call encaps_512, encaps_768, encaps_1024;
decaps_call decaps_512, decaps_768, decaps_1024;

typedef struct {
    const char *name;
    room_call *room;
    keygen_call *keygen;
    encaps_call *encaps;
    decaps_call *decaps;
} entry;

static const entry entries[] = {
    {"ml-kem-512", room_512, keygen_512, encaps_512, decaps_512},
    {"ml-kem-768", room_768, keygen_768, encaps_768, decaps_768},
    {"ml-kem-1024", room_1024, keygen_1024, encaps_1024, decaps_1024},
};
enum { ENTRIES = sizeof entries / sizeof *entries };

static void (*draw_coins)(uint8_t *out, size_t len);

static size_t list(peer_set *sets, const peer_host *host) {
    draw_coins = host->coins;
    for (size_t i = 0; i < ENTRIES; i++)
        sets[i] = (peer_set){.about = *host->find_set(entries[i].name),
                             .key_room = entries[i].room(),
                             .detail = &entries[i]};
    return ENTRIES;
}

static bool call(const peer_set *set, pqa_operation operation, void *keys, peer_exchange *x) {
    const entry *calls = set->detail;
    uint8_t coins[SEED_BYTES];
    if (operation == PQA_OP_KEYGEN) {
        draw_coins(coins, SEED_BYTES);
        calls->keygen(keys, coins);
    } else if (operation == PQA_OP_ENCAPS) {
        draw_coins(coins, MESSAGE_BYTES);
        calls->encaps(keys, x->wire, x->sent, coins);
    } else {
        calls->decaps(keys, x->received, x->wire);
    }
    return true;
}

const peer bench_peer = {.name = "libcrux", .needs_avx2 = true, .list = list, .call = call};
