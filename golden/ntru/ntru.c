// NTRUEncrypt SVES: keys, encryption, strict decryption, and their use as a KEM.
#include "ntru.h"

#include <string.h>

#include "pqa_set_table.h"

enum { TAG_PUBLIC = 0x01, TAG_PRIVATE = 0x02, TAG_LIST = 0xff, OID_BYTES = 3, SECRET_BYTES = 32 };
// M, with room for the bits of the last pair of trits.
enum { M_ROOM = NTRU_MAX_B + NTRU_MAX_L + 3, MAX_PAIRS = (NTRU_MAX_N + 1) / 2 };

typedef struct ntru_key {
    const ntru_set *set;
    uint8_t h_start[NTRU_MAX_B];
    uint16_t h[NTRU_MAX_N], big_f[NTRU_MAX_N];
} ntru_key;

const ntru_set *ntru_set_of(unsigned set_id) {
#define ROW(id, name, n, oid, d, dg, b_bytes, longest, ...)                                        \
    [id] = {n, oid, d, dg, b_bytes, longest},
    static const ntru_set sets[] = {PQA_NTRU_SETS(ROW)};
    return set_id < sizeof sets / sizeof sets[0] && sets[set_id].n != 0 ? &sets[set_id] : NULL;
}

static bool has_set(unsigned set_id) {
    return ntru_set_of(set_id) != NULL;
}

// ---- Keys ----

static size_t public_bytes(const ntru_set *set) {
    return NTRU_HEADER_BYTES + ntru_packed_bytes(NTRU_BITS, set->n);
}

static void write_oid(uint8_t *bytes, const ntru_set *set) {
    for (size_t i = 0; i < OID_BYTES; i++) {
        bytes[i] = (uint8_t)(set->oid >> (16 - 8 * i));
    }
}

static void write_header(uint8_t *blob, uint8_t tag, const ntru_set *set) {
    blob[0] = tag;
    blob[1] = OID_BYTES;
    write_oid(blob + 2, set);
}

static bool has_header(const uint8_t *blob, uint8_t tag, const ntru_set *set) {
    uint8_t header[NTRU_HEADER_BYTES];
    write_header(header, tag, set);
    return memcmp(blob, header, sizeof header) == 0;
}

static golden_result draw_f(uint16_t *positions, uint16_t *inverse, const ntru_set *set,
                            golden_coins *coins) {
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        uint16_t f[NTRU_MAX_N];
        const uint8_t *seed = draw(coins, 2 * set->b_bytes);
        if (!seed) {
            return GOLDEN_OUT_OF_COINS;
        }
        ntru_positions(positions, 2 * set->d, seed, 2 * set->b_bytes, set->n);
        ntru_ternary(f, positions, set->d, set->d, set->n);
        for (size_t i = 0; i < set->n; i++) {
            f[i] = ((i == 0) + 3 * f[i]) % NTRU_Q;
        }
        if (ntru_invert(inverse, f, set->n)) {
            return PQA_CAUSE_NONE;
        }
    }
    return PQA_CAUSE_DRAW_LIMIT;
}

static golden_result keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins) {
    const ntru_set *set = ntru_set_of(set_id);
    uint16_t positions[NTRU_MAX_N], inverse[NTRU_MAX_N], g[NTRU_MAX_N], h[NTRU_MAX_N];
    const golden_result result = draw_f(positions, inverse, set, coins);
    if (result != PQA_CAUSE_NONE) {
        return result;
    }
    ntru_pack(sk + public_bytes(set), NTRU_BITS, positions, 2 * set->d);

    const uint8_t *seed = draw(coins, 2 * set->b_bytes);
    if (!seed) {
        return GOLDEN_OUT_OF_COINS;
    }
    ntru_positions(positions, 2 * set->dg + 1, seed, 2 * set->b_bytes, set->n);
    ntru_ternary(g, positions, set->dg + 1, set->dg, set->n);
    ntru_multiply(h, g, inverse, set->n);
    for (size_t i = 0; i < set->n; i++) {
        h[i] = 3 * h[i] % NTRU_Q;
    }
    write_header(pk, TAG_PUBLIC, set);
    ntru_pack(pk + NTRU_HEADER_BYTES, NTRU_BITS, h, set->n);
    memcpy(sk, pk, public_bytes(set));
    sk[0] = TAG_PRIVATE;
    return PQA_CAUSE_NONE;
}

static ntru_key *read_h(unsigned set_id, const uint8_t *blob) {
    ntru_key *key = must_exist(calloc(1, sizeof *key));
    key->set = ntru_set_of(set_id);
    memcpy(key->h_start, blob + NTRU_HEADER_BYTES, key->set->b_bytes);
    ntru_unpack(key->h, NTRU_BITS, blob + NTRU_HEADER_BYTES, key->set->n);
    return key;
}

static golden_result load_public(void **loaded, unsigned set_id, const uint8_t *pk) {
    *loaded = read_h(set_id, pk);
    return has_header(pk, TAG_PUBLIC, ntru_set_of(set_id)) ? PQA_CAUSE_NONE : PQA_CAUSE_KEY_HEADER;
}

static golden_result load_private(void **loaded, unsigned set_id, const uint8_t *sk) {
    ntru_key *key = *loaded = read_h(set_id, sk);
    const ntru_set *set = key->set;
    uint16_t positions[2 * NTRU_MAX_D];
    if (!has_header(sk, TAG_PRIVATE, set) && !has_header(sk, TAG_LIST, set)) {
        return PQA_CAUSE_KEY_HEADER;
    }
    ntru_unpack(positions, NTRU_BITS, sk + public_bytes(set), 2 * set->d);
    bool repeats = false;
    for (size_t i = 0; i < 2 * set->d; i++) {
        if (positions[i] >= set->n) {
            return PQA_CAUSE_KEY_POSITION;
        }
        for (size_t j = 0; j < i; j++) {
            repeats = repeats || positions[j] == positions[i];
        }
    }
    ntru_ternary(key->big_f, positions, set->d, set->d, set->n);
    return repeats ? PQA_CAUSE_KEY_REPEAT : PQA_CAUSE_NONE;
}

// ---- Encryption and decryption ----

static unsigned trit_modulo_q(uint8_t digit) {
    return digit == 2 ? NTRU_Q - 1 : digit;
}

static bool is_balanced(const uint8_t *mprime, const ntru_set *set) {
    size_t counts[3] = {0};
    for (size_t i = 0; i < set->n; i++) {
        counts[mprime[i]]++;
    }
    return counts[0] >= set->d && counts[1] >= set->d && counts[2] >= set->d;
}

// sData, r and r h.
static void blind(ntru_trace *t, const ntru_key *key, const uint8_t *message, size_t len,
                  const uint8_t *b) {
    const ntru_set *set = key->set;
    uint16_t r[NTRU_MAX_N];
    write_oid(t->sdata, set);
    memcpy(t->sdata + OID_BYTES, message, len);
    memcpy(t->sdata + OID_BYTES + len, b, set->b_bytes);
    memcpy(t->sdata + OID_BYTES + len + set->b_bytes, key->h_start, set->b_bytes);
    t->sdata_len = (uint32_t)(OID_BYTES + len + 2 * set->b_bytes);
    t->igf_blocks = ntru_positions(t->r, 2 * set->d, t->sdata, t->sdata_len, set->n);
    ntru_ternary(r, t->r, set->d, set->d, set->n);
    ntru_multiply(t->rh, r, key->h, set->n);
}

static golden_result encrypt(const ntru_key *key, uint8_t *ct, const uint8_t *message, size_t len,
                             golden_coins *coins, ntru_trace *t) {
    const ntru_set *set = key->set;
    if (len > set->longest) {
        return PQA_CAUSE_TOO_LONG;
    }
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        uint8_t m[M_ROOM] = {0};
        uint16_t numbers[MAX_PAIRS], e[NTRU_MAX_N];
        const uint8_t *b = draw(coins, set->b_bytes);
        if (!b) {
            return GOLDEN_OUT_OF_COINS;
        }
        memcpy(m, b, set->b_bytes);
        m[set->b_bytes] = (uint8_t)len;
        if (len > 0) {
            memcpy(m + set->b_bytes + 1, message, len);
        }
        blind(t, key, m + set->b_bytes + 1, len, b);
        memcpy(t->big_r, t->rh, sizeof t->rh);
        t->mgf_blocks = ntru_mask(t->mask, t->big_r, set->n);
        ntru_unpack(numbers, 3, m, (set->n + 1) / 2);
        for (size_t i = 0; i < set->n; i++) {
            t->mtrin[i] = (uint8_t)(i % 2 ? numbers[i / 2] % 3 : numbers[i / 2] / 3);
            t->mprime[i] = (t->mtrin[i] + t->mask[i]) % 3;
            e[i] = (t->big_r[i] + trit_modulo_q(t->mprime[i])) % NTRU_Q;
        }
        if (is_balanced(t->mprime, set)) {
            ntru_pack(ct, NTRU_BITS, e, set->n);
            return PQA_CAUSE_NONE;
        }
    }
    return PQA_CAUSE_DRAW_LIMIT;
}

static void note(ntru_trace *t, uint32_t fault, bool is_found) {
    t->faults |= is_found ? fault : 0;
}

// From the ciphertext to Mtrin.
static void unmask(ntru_trace *t, const ntru_key *key, const uint8_t *ct) {
    const size_t n = key->set->n, ct_bytes = ntru_packed_bytes(NTRU_BITS, n);
    uint16_t e[NTRU_MAX_N];
    ntru_unpack(e, NTRU_BITS, ct, n);
    note(t, NTRU_FAULT_SPARE_BITS, ct[ct_bytes - 1] % (1u << (8 * ct_bytes - NTRU_BITS * n)) != 0);
    ntru_multiply(t->a, key->big_f, e, n);
    for (size_t i = 0; i < n; i++) {
        t->a[i] = (e[i] + 3 * t->a[i]) % NTRU_Q;
        const int centred = t->a[i] < NTRU_Q / 2 ? t->a[i] : t->a[i] - NTRU_Q;
        t->mprime[i] = (uint8_t)((centred % 3 + 3) % 3);
        t->big_r[i] = (e[i] + NTRU_Q - trit_modulo_q(t->mprime[i])) % NTRU_Q;
    }
    note(t, NTRU_FAULT_WEIGHT, !is_balanced(t->mprime, key->set));
    t->mgf_blocks = ntru_mask(t->mask, t->big_r, n);
    for (size_t i = 0; i < n; i++) {
        t->mtrin[i] = (t->mprime[i] + 3 - t->mask[i]) % 3;
    }
    note(t, NTRU_FAULT_LAST_TRIT, t->mtrin[n - 1] != 0);
}

static golden_result decrypt(const ntru_key *key, uint8_t *plaintext, const uint8_t *ct,
                             ntru_trace *t) {
    const ntru_set *set = key->set;
    uint8_t m[M_ROOM] = {0};
    uint16_t numbers[MAX_PAIRS] = {0};
    unmask(t, key, ct);
    for (size_t i = 0; i < set->n; i += 2) {
        const uint16_t number = 3 * t->mtrin[i] + (i + 1 < set->n ? t->mtrin[i + 1] : 0);
        note(t, NTRU_FAULT_PAIR, number == 8);
        numbers[i / 2] = number == 8 ? 7 : number;
    }
    ntru_pack(m, 3, numbers, (set->n + 1) / 2);

    const uint8_t *message = m + set->b_bytes + 1;
    note(t, NTRU_FAULT_LENGTH, m[set->b_bytes] > set->longest);
    const size_t len = m[set->b_bytes] > set->longest ? set->longest : m[set->b_bytes];
    for (size_t i = len; i <= set->longest; i++) {
        note(t, NTRU_FAULT_PADDING, message[i] != 0);
    }
    blind(t, key, message, len, m);
    note(t, NTRU_FAULT_REENCRYPT, memcmp(t->rh, t->big_r, set->n * sizeof *t->rh) != 0);
    memcpy(plaintext, m + set->b_bytes, set->longest + 1);
    return t->faults ? PQA_CAUSE_REFUSED : PQA_CAUSE_NONE;
}

golden_result golden_encrypt(const golden_public_key *key, uint8_t *ct, const uint8_t *message,
                             size_t message_len, golden_coins *coins, ntru_trace *trace) {
    ntru_trace own = {0};
    const golden_result result = key->family == &ntru_family
                                     ? encrypt(key->own, ct, message, message_len, coins, &own)
                                     : PQA_CAUSE_BAD_OPCODE;
    if (trace) {
        *trace = own;
    }
    return result;
}

golden_result golden_decrypt(const golden_private_key *key, uint8_t *plaintext, const uint8_t *ct,
                             ntru_trace *trace) {
    ntru_trace own = {0};
    const golden_result result =
        key->family == &ntru_family ? decrypt(key->own, plaintext, ct, &own) : PQA_CAUSE_BAD_OPCODE;
    if (trace) {
        *trace = own;
    }
    return result;
}

// ---- The KEM ----

static golden_result encaps(const void *key, uint8_t *ct, uint8_t *ss, golden_coins *coins) {
    const uint8_t *secret = draw(coins, SECRET_BYTES);
    if (!secret) {
        return GOLDEN_OUT_OF_COINS;
    }
    memcpy(ss, secret, SECRET_BYTES);
    return encrypt(key, ct, secret, SECRET_BYTES, coins, &(ntru_trace){0});
}

static golden_result decaps(const void *key, uint8_t *ss, const uint8_t *ct) {
    uint8_t plaintext[NTRU_MAX_L + 1];
    const golden_result result = decrypt(key, plaintext, ct, &(ntru_trace){0});
    memcpy(ss, plaintext + 1, SECRET_BYTES);
    return plaintext[0] == SECRET_BYTES ? result : PQA_CAUSE_REFUSED;
}

const family ntru_family = {
    .has_set = has_set,
    .keygen = keygen,
    .load_public = load_public,
    .load_private = load_private,
    .free_public = free,
    .free_private = free,
    .encaps = encaps,
    .decaps = decaps,
};
