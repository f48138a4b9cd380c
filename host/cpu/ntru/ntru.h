// NTRUEncrypt SVES, in the symbols of docs/schemes/ntru/formats.md. The operations are those of
// scheme.h with the set as a first argument. They leave secrets on the stack, which sets.c wipes.
#ifndef PQA_CPU_NTRU_H
#define PQA_CPU_NTRU_H

#include "cpu/ntru/kernels.h"
#include "cpu/scheme.h"

enum { NTRU_BITS = 11, NTRU_OID_BYTES = 3, NTRU_HEADER_BYTES = 5, NTRU_HASH_BYTES = 32 };
enum { NTRU_MAX_B = 32, NTRU_MAX_L = 247, NTRU_LIST_ROOM = 160 };
// M, as far as the trits of a whole polynomial reach.
enum { NTRU_M_ROOM = NTRU_ROOM / 16 * 3 };

typedef struct ntru_set {
    size_t n, d, dg, b_bytes, longest;
    size_t igf_blocks, mgf_blocks; // computed whether or not they are needed
    uint8_t oid[NTRU_OID_BYTES];
    const ntru_kernels *kernels;
} ntru_set;

typedef struct ntru_public_key {
    ntru_poly h;
    uint8_t h_start[NTRU_MAX_B];
} ntru_public_key;

typedef struct ntru_private_key {
    ntru_public_key public;
    ntru_poly big_f;
} ntru_private_key;

// ---- sets.c ----

// Its `n` is 0 for a number that names no set of this family.
ntru_set pqa_ntru_set(unsigned set_id, bool portable);
// As pqa_cpu_scheme_find, for this family's sets.
const pqa_cpu_scheme *pqa_ntru_find(unsigned set_id, bool portable);

// ---- keys.c and sves.c ----

// Never inlined, even across files: a frame that merged with its caller's would escape the wipe.
#define NTRU_OPERATION __attribute__((noinline)) pqa_cpu_result

NTRU_OPERATION pqa_ntru_keygen(const ntru_set *set, uint8_t *pk, uint8_t *sk,
                               pqa_coin_source *coins);
NTRU_OPERATION pqa_ntru_load_public(const ntru_set *set, void *key, const uint8_t *pk);
NTRU_OPERATION pqa_ntru_load_private(const ntru_set *set, void *key, const uint8_t *sk);
NTRU_OPERATION pqa_ntru_shorten_private(const ntru_set *set, uint8_t *sk, const uint8_t *long_sk);
NTRU_OPERATION pqa_ntru_public_of_private(const ntru_set *set, uint8_t *pk, const uint8_t *sk);
NTRU_OPERATION pqa_ntru_encrypt(const ntru_set *set, const void *key, uint8_t *ct,
                                const uint8_t *message, size_t len, pqa_coin_source *coins);
NTRU_OPERATION pqa_ntru_decrypt(const ntru_set *set, const void *key, uint8_t *plaintext,
                                const uint8_t *ct);
NTRU_OPERATION pqa_ntru_encaps(const ntru_set *set, const void *key, uint8_t *ct, uint8_t *ss,
                               pqa_coin_source *coins);
NTRU_OPERATION pqa_ntru_decaps(const ntru_set *set, const void *key, uint8_t *ss,
                               const uint8_t *ct);

// ---- hashing.c ----

// Z, for the sData of a message whose length is secret and at most `most_len`. The message is
// followed by zeros up to `most_len`.
void pqa_ntru_hash_sdata(const ntru_set *set, uint8_t *z, const ntru_public_key *key,
                         const uint8_t *b, const uint8_t *message, size_t len, size_t most_len);
void pqa_ntru_hash(uint8_t *z, const uint8_t *seed, size_t len);
// IGF-2, on at least `blocks` blocks. Unless it is NULL, `list` receives the positions as drawn.
void pqa_ntru_draw(const ntru_set *set, ntru_poly *ternary, uint16_t *list, const uint8_t *z,
                   size_t plus, size_t minus, size_t blocks);
// MGF-TP-1.
void pqa_ntru_mask(const ntru_set *set, ntru_poly *mask, const ntru_poly *big_r);

// ---- packing.c ----

INLINE size_t ntru_packed_bytes(size_t count) {
    return (NTRU_BITS * count + 7) / 8;
}

// `values` has room up to the next multiple of 8, and is zero there, before or after.
void pqa_ntru_pack(uint8_t *bytes, const uint16_t *values, size_t count);
void pqa_ntru_unpack(uint16_t *values, const uint8_t *bytes, size_t count);
void pqa_ntru_unpack_poly(ntru_poly *poly, const uint8_t *bytes, size_t n);
// M has NTRU_M_ROOM bytes.
void pqa_ntru_trits_of(ntru_poly *mtrin, const uint8_t *m, size_t n);
// From Mtrin = m' - mask. Returns a mask that is set unless a pair is (2, 2).
limb pqa_ntru_bytes_of(uint8_t *m, const ntru_poly *mprime, const ntru_poly *mask, size_t n);

// Scalar code works on four values at a time, the first in the low bits.
#define NTRU_FOUR(value) ((limb)(value) * 0x0001000100010001u)

INLINE limb ntru_load_four(const uint16_t *values) {
    limb four;
    memcpy(&four, values, sizeof four);
    return four;
}

// Writes the five digits of a byte below 243. Each factor and shift divides by a power of 3.
INLINE void ntru_five_trits(uint16_t *trits, limb byte) {
    const limb by_3_9_27 = byte * (171 | 57 << 16 | (limb)19 << 32) >> 9 & NTRU_FOUR(0x7f);
    const limb by_81 = byte * 203 >> 14;
    const limb four = (byte | by_3_9_27 << 16) - 3 * (by_3_9_27 | by_81 << 48);
    memcpy(trits, &four, sizeof four);
    trits[4] = (uint16_t)by_81;
}

// The compiler's vector of eight values, for code that is not worth compiling twice.
typedef uint16_t ntru_eight __attribute__((vector_size(16)));

// list[rank] |= value, unless the rank is beyond the list.
INLINE void ntru_put_in_list(uint16_t list[NTRU_LIST_ROOM], uint16_t rank, uint16_t value) {
    ntru_eight places = {0, 1, 2, 3, 4, 5, 6, 7};
    for (size_t at = 0; at < NTRU_LIST_ROOM; at += 8, places += 8) {
        ntru_eight piece;
        memcpy(&piece, list + at, sizeof piece);
        piece |= (ntru_eight)(places == rank) & value;
        memcpy(list + at, &piece, sizeof piece);
    }
}

#endif
