// liboqs, through its calls that take a set by name.
#include <oqs/oqs.h>

#include "peer.h"

typedef struct {
    const char *name, *scheme, *oqs_name;
    bool in_round_4_paper;
} entry;

static const entry entries[] = {
    {"ml-kem-512", "ML-KEM", OQS_KEM_alg_ml_kem_512, false},
    {"ml-kem-768", "ML-KEM", OQS_KEM_alg_ml_kem_768, false},
    {"ml-kem-1024", "ML-KEM", OQS_KEM_alg_ml_kem_1024, false},
    {"kyber-512", "Kyber", OQS_KEM_alg_kyber_512, true},
    {"kyber-768", "Kyber", OQS_KEM_alg_kyber_768, true},
    {"kyber-1024", "Kyber", OQS_KEM_alg_kyber_1024, true},
    {"hqc-128", "HQC", OQS_KEM_alg_hqc_128, true},
    {"hqc-192", "HQC", OQS_KEM_alg_hqc_192, true},
    {"hqc-256", "HQC", OQS_KEM_alg_hqc_256, true},
    {"bike-l1", "BIKE", OQS_KEM_alg_bike_l1, true},
    {"bike-l3", "BIKE", OQS_KEM_alg_bike_l3, true},
    {"bike-l5", "BIKE", OQS_KEM_alg_bike_l5, true},
    {"mceliece-348864f", "Classic McEliece", OQS_KEM_alg_classic_mceliece_348864f, true},
    {"mceliece-460896f", "Classic McEliece", OQS_KEM_alg_classic_mceliece_460896f, true},
    {"mceliece-6688128f", "Classic McEliece", OQS_KEM_alg_classic_mceliece_6688128f, true},
    {"ml-dsa-44", "ML-DSA", OQS_SIG_alg_ml_dsa_44, false},
    {"ml-dsa-65", "ML-DSA", OQS_SIG_alg_ml_dsa_65, false},
    {"ml-dsa-87", "ML-DSA", OQS_SIG_alg_ml_dsa_87, false},
    {"falcon-512", "Falcon", OQS_SIG_alg_falcon_512, false},
    {"falcon-1024", "Falcon", OQS_SIG_alg_falcon_1024, false},
    {"sphincs-sha2-128s", "SPHINCS+ small", OQS_SIG_alg_sphincs_sha2_128s_simple, false},
    {"sphincs-sha2-128f", "SPHINCS+ fast", OQS_SIG_alg_sphincs_sha2_128f_simple, false},
    {"sphincs-sha2-192s", "SPHINCS+ small", OQS_SIG_alg_sphincs_sha2_192s_simple, false},
    {"sphincs-sha2-192f", "SPHINCS+ fast", OQS_SIG_alg_sphincs_sha2_192f_simple, false},
    {"sphincs-sha2-256s", "SPHINCS+ small", OQS_SIG_alg_sphincs_sha2_256s_simple, false},
    {"sphincs-sha2-256f", "SPHINCS+ fast", OQS_SIG_alg_sphincs_sha2_256f_simple, false},
    {"uov-is", "UOV", OQS_SIG_alg_uov_ov_Is, false},
    {"uov-ip", "UOV", OQS_SIG_alg_uov_ov_Ip, false},
    {"uov-iii", "UOV", OQS_SIG_alg_uov_ov_III, false},
    {"uov-v", "UOV", OQS_SIG_alg_uov_ov_V, false},
};
enum { ENTRIES = sizeof entries / sizeof *entries };
_Static_assert(sizeof entries / sizeof *entries <= PEER_MOST_SETS,
               "the list has no room for these");

// The private key starts on a cache line, as the public one does.
static size_t private_offset(const peer_set *set) {
    return (set->about.public_key_bytes + 63) / 64 * 64;
}

static peer_set describe_kem(const OQS_KEM *kem) {
    return (peer_set){.about = {.operations = PQA_OP_KEYGEN | PQA_OP_ENCAPS | PQA_OP_DECAPS,
                                .public_key_bytes = kem->length_public_key,
                                .private_key_bytes = kem->length_secret_key,
                                .ciphertext_bytes = kem->length_ciphertext,
                                .secret_bytes = kem->length_shared_secret},
                      .level = kem->claimed_nist_level,
                      .detail = kem};
}

static peer_set describe_signer(const OQS_SIG *signer) {
    return (peer_set){.about = {.operations = PQA_OP_KEYGEN | PQA_OP_SIGN | PQA_OP_VERIFY,
                                .public_key_bytes = signer->length_public_key,
                                .private_key_bytes = signer->length_secret_key,
                                .signature_bytes = signer->length_signature},
                      .level = signer->claimed_nist_level,
                      .detail = signer};
}

static size_t list(peer_set *sets, const peer_host *host) {
    OQS_init();
    OQS_randombytes_custom_algorithm(host->coins);
    for (size_t i = 0; i < ENTRIES; i++) {
        const OQS_KEM *kem = OQS_KEM_new(entries[i].oqs_name);
        const OQS_SIG *signer = OQS_SIG_new(entries[i].oqs_name);
        if (!kem && !signer)
            return 0;
        sets[i] = kem ? describe_kem(kem) : describe_signer(signer);
        sets[i].about.name = entries[i].name;
        sets[i].about.scheme = entries[i].scheme;
        sets[i].is_favoured = entries[i].in_round_4_paper;
        sets[i].key_room = private_offset(&sets[i]) + sets[i].about.private_key_bytes;
    }
    return ENTRIES;
}

static OQS_STATUS perform(const peer_set *set, pqa_operation operation, uint8_t *pk,
                          peer_exchange *x) {
    uint8_t *sk = pk + private_offset(set);
    switch (operation) {
    case PQA_OP_KEYGEN:
        return set->about.signature_bytes ? OQS_SIG_keypair(set->detail, pk, sk)
                                          : OQS_KEM_keypair(set->detail, pk, sk);
    case PQA_OP_ENCAPS:
        return OQS_KEM_encaps(set->detail, x->wire, x->sent, pk);
    case PQA_OP_DECAPS:
        return OQS_KEM_decaps(set->detail, x->received, x->wire, sk);
    case PQA_OP_SIGN:
        return OQS_SIG_sign(set->detail, x->wire, &x->wire_len, x->sent, x->len, sk);
    case PQA_OP_VERIFY:
        return OQS_SIG_verify(set->detail, x->sent, x->len, x->wire, x->wire_len, pk);
    default:
        return OQS_ERROR;
    }
}

static bool call(const peer_set *set, pqa_operation operation, void *keys, peer_exchange *x) {
    return perform(set, operation, keys, x) == OQS_SUCCESS;
}

const peer bench_peer = {
    .name = "liboqs", .is_cold = true, .version = OQS_version, .list = list, .call = call};
