// Encryption, strict decryption, and their use as a KEM.
#include "cpu/ntru/ntru.h"

enum { SECRET_BYTES = 32 };

// r h, for the b and the message in M.
static void blind(const ntru_set *set, ntru_poly *rh, const ntru_public_key *key, const uint8_t *m,
                  size_t len, size_t most_len) {
    uint8_t z[NTRU_HASH_BYTES];
    pqa_ntru_hash_sdata(set, z, key, m, m + set->b_bytes + 1, len, most_len);
    pqa_ntru_draw(set, rh, NULL, z, set->d, set->d, set->igf_blocks);
    set->kernels->multiply(rh, rh, &key->h, set->n);
}

pqa_cpu_result pqa_ntru_encrypt(const ntru_set *set, const void *key, uint8_t *ct,
                                const uint8_t *message, size_t len, pqa_coin_source *coins) {
    if (len > set->longest) {
        return PQA_CPU_TOO_LONG;
    }
    uint8_t m[NTRU_M_ROOM] = {0};
    m[set->b_bytes] = (uint8_t)len;
    if (len > 0) {
        memcpy(m + set->b_bytes + 1, message, len);
    }
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        ntru_poly e, mask, mtrin;
        if (!coins->draw(coins, m, set->b_bytes)) {
            break;
        }
        blind(set, &e, key, m, len, len);
        pqa_ntru_mask(set, &mask, &e);
        pqa_ntru_trits_of(&mtrin, m, set->n);
        if (make_public(set->kernels->conceal(&e, &mtrin, &mask, set->n, set->d))) {
            pqa_ntru_pack(ct, e.at, set->n);
            return PQA_CPU_OK;
        }
    }
    return PQA_CPU_DRAW_LIMIT;
}

// Runs every step whatever fails, and returns a mask that is set if all the checks hold.
static limb recover(const ntru_set *set, uint8_t m[NTRU_M_ROOM], const ntru_private_key *key,
                    const uint8_t *ct) {
    const size_t n = set->n, ct_bytes = ntru_packed_bytes(n);
    ntru_poly big_r, mprime, other;
    limb stray = ct[ct_bytes - 1] & ((1u << (8 * ct_bytes - NTRU_BITS * n)) - 1);
    pqa_ntru_unpack_poly(&big_r, ct, n);
    set->kernels->multiply(&mprime, &big_r, &key->big_f, n);
    limb good = set->kernels->reveal(&mprime, &big_r, n, set->d);
    pqa_ntru_mask(set, &other, &big_r);
    good &= pqa_ntru_bytes_of(m, &mprime, &other, n);

    const limb fits = below_mask(m[set->b_bytes], set->longest + 1);
    const size_t len = m[set->b_bytes] & fits;
    // The bits of the last trit are among these. Hiding the counter keeps the compiler from
    // counting from the secret length.
    for (size_t i = 0; set->b_bytes + 1 + i < 3 * ((n + 15) / 16); i++) {
        stray |= m[set->b_bytes + 1 + i] & ~below_mask(opaque(i), len);
    }
    blind(set, &other, &key->public, m, len, set->longest);
    for (size_t i = 0; i < n; i += 4) {
        const limb differences = ntru_load_four(other.at + i) ^ ntru_load_four(big_r.at + i);
        stray |= differences & NTRU_FOUR(NTRU_Q - 1);
    }
    return good & fits & zero_mask(stray);
}

pqa_cpu_result pqa_ntru_decrypt(const ntru_set *set, const void *key, uint8_t *plaintext,
                                const uint8_t *ct) {
    uint8_t m[NTRU_M_ROOM];
    const limb good = recover(set, m, key, ct);
    memcpy(plaintext, m + set->b_bytes, set->longest + 1);
    return make_public(good) ? PQA_CPU_OK : PQA_CPU_REFUSED;
}

pqa_cpu_result pqa_ntru_encaps(const ntru_set *set, const void *key, uint8_t *ct, uint8_t *ss,
                               pqa_coin_source *coins) {
    if (!coins->draw(coins, ss, SECRET_BYTES)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    return pqa_ntru_encrypt(set, key, ct, ss, SECRET_BYTES, coins);
}

pqa_cpu_result pqa_ntru_decaps(const ntru_set *set, const void *key, uint8_t *ss,
                               const uint8_t *ct) {
    uint8_t m[NTRU_M_ROOM];
    limb good = recover(set, m, key, ct);
    good &= zero_mask(m[set->b_bytes] ^ SECRET_BYTES);
    memcpy(ss, m + set->b_bytes + 1, SECRET_BYTES);
    return make_public(good) ? PQA_CPU_OK : PQA_CPU_REFUSED;
}
