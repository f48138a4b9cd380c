// PQClean's AVX2 code for NTRU-HPS and Saber, which liboqs has dropped.
#include <crypto_kem/firesaber/avx2/api.h>
#include <crypto_kem/lightsaber/avx2/api.h>
#include <crypto_kem/ntruhps2048509/avx2/api.h>
#include <crypto_kem/ntruhps2048677/avx2/api.h>
#include <crypto_kem/ntruhps4096821/avx2/api.h>
#include <crypto_kem/saber/avx2/api.h>
#include <randombytes.h>

#include "peer.h"

typedef struct {
    peer_set set;
    int (*keygen)(uint8_t *pk, uint8_t *sk);
    int (*encaps)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
    int (*decaps)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
} kem;

enum { KEY_ROOM = 4096 }; // for either key of any of these

#define OF(prefix, name) PQCLEAN_##prefix##_AVX2_##name
#define KEM(prefix, set_name, scheme_name, claimed)                                                \
    {{.about = {.name = (set_name),                                                                \
                .scheme = (scheme_name),                                                           \
                .operations = PQA_OP_KEYGEN | PQA_OP_ENCAPS | PQA_OP_DECAPS,                       \
                .public_key_bytes = OF(prefix, CRYPTO_PUBLICKEYBYTES),                             \
                .private_key_bytes = OF(prefix, CRYPTO_SECRETKEYBYTES),                            \
                .ciphertext_bytes = OF(prefix, CRYPTO_CIPHERTEXTBYTES),                            \
                .secret_bytes = OF(prefix, CRYPTO_BYTES)},                                         \
      .level = (claimed),                                                                          \
      .key_room = 2 * KEY_ROOM},                                                                   \
     OF(prefix, crypto_kem_keypair),                                                               \
     OF(prefix, crypto_kem_enc),                                                                   \
     OF(prefix, crypto_kem_dec)}

static const kem kems[] = {
    KEM(NTRUHPS2048509, "ntru-hps-2048-509", "NTRU-HPS", 1),
    KEM(NTRUHPS2048677, "ntru-hps-2048-677", "NTRU-HPS", 3),
    KEM(NTRUHPS4096821, "ntru-hps-4096-821", "NTRU-HPS", 5),
    KEM(LIGHTSABER, "lightsaber", "Saber", 1),
    KEM(SABER, "saber", "Saber", 3),
    KEM(FIRESABER, "firesaber", "Saber", 5),
};
enum { KEMS = sizeof kems / sizeof *kems };
_Static_assert(OF(FIRESABER, CRYPTO_SECRETKEYBYTES) <= KEY_ROOM, "the largest key must fit");

static const peer_host *runner;

int randombytes(uint8_t *output, size_t n) {
    runner->coins(output, n);
    return 0;
}

static size_t list(peer_set *sets, const peer_host *host) {
    runner = host;
    for (size_t i = 0; i < KEMS; i++) {
        sets[i] = kems[i].set;
        sets[i].detail = &kems[i];
    }
    return KEMS;
}

static bool call(const peer_set *set, pqa_operation operation, void *keys, peer_exchange *x) {
    const kem *code = set->detail;
    uint8_t *pk = keys, *sk = pk + KEY_ROOM;
    if (operation == PQA_OP_KEYGEN)
        return code->keygen(pk, sk) == 0;
    if (operation == PQA_OP_ENCAPS)
        return code->encaps(x->wire, x->sent, pk) == 0;
    return code->decaps(x->received, x->wire, sk) == 0;
}

const peer bench_peer = {.name = "pqclean-kems",
                         .needs_avx2 = true,
                         .is_cold = true,

                         .list = list,
                         .call = call};
