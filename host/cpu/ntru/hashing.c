// sData and the two hash streams. Nothing but a stream that falls short shows in the time.

// The direct calls, for the reasons given in hppk/mppk.c.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "cpu/ntru/ntru.h"

enum { BLOCK = SHA256_CBLOCK, WORDS = NTRU_HASH_BYTES / 4, PADDING_BYTES = 9 };
enum { CANDIDATE_BITS = 13, BYTE_LIMIT = 243 };

INLINE void store_word(uint8_t *bytes, uint32_t word) {
    word = __builtin_bswap32(word);
    memcpy(bytes, &word, sizeof word);
}

void pqa_ntru_hash(uint8_t *z, const uint8_t *seed, size_t len) {
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, seed, len);
    SHA256_Final(z, &context);
}

// ---- sData ----

enum {
    SDATA_ROOM =
        (NTRU_OID_BYTES + NTRU_MAX_L + 2 * NTRU_MAX_B + PADDING_BYTES) / BLOCK * BLOCK + BLOCK
};
enum { FARTHEST_STEP = 128 };

// Moves the bytes `distance` places up, one bit of it at a time. Zeros lie below them.
static void slide(uint8_t *bytes, size_t len, size_t distance, size_t most) {
    for (size_t step = 1; step <= most; step *= 2) {
        const uint16_t stays = (uint16_t)zero_mask(distance & step);
        for (size_t end = len; end > 0; end -= sizeof(ntru_eight)) {
            uint8_t *at = bytes + end - sizeof(ntru_eight);
            ntru_eight here, below;
            memcpy(&here, at, sizeof here);
            memcpy(&below, at - step, sizeof below);
            below ^= (below ^ here) & stays;
            memcpy(at, &below, sizeof below);
        }
    }
}

// Compresses every block that the longest message would have, and keeps the state after the last
// real one.
void pqa_ntru_hash_sdata(const ntru_set *set, uint8_t *z, const ntru_public_key *key,
                         const uint8_t *b, const uint8_t *message, size_t len, size_t most_len) {
    const size_t fixed = NTRU_OID_BYTES + 2 * set->b_bytes;
    const size_t last = (fixed + len + PADDING_BYTES - 1) / BLOCK;
    const size_t blocks = (fixed + most_len + PADDING_BYTES - 1) / BLOCK + 1;
    uint8_t room[FARTHEST_STEP + SDATA_ROOM] = {0}, *sdata = room + FARTHEST_STEP;
    memcpy(sdata + NTRU_OID_BYTES, b, set->b_bytes);
    memcpy(sdata + NTRU_OID_BYTES + set->b_bytes, key->h_start, set->b_bytes);
    sdata[fixed] = 0x80;
    slide(sdata, blocks * BLOCK, len, most_len);
    memcpy(sdata, set->oid, NTRU_OID_BYTES);
    for (size_t i = 0; i < most_len; i++) {
        sdata[NTRU_OID_BYTES + i] |= message[i];
    }

    uint32_t kept[WORDS] = {0};
    SHA256_CTX context;
    SHA256_Init(&context);
    for (size_t i = 0; i < blocks; i++) {
        const limb is_last = zero_mask(opaque(i) ^ last), bits = 8 * (fixed + len) & is_last;
        sdata[i * BLOCK + BLOCK - 2] |= (uint8_t)(bits >> 8);
        sdata[i * BLOCK + BLOCK - 1] |= (uint8_t)bits;
        SHA256_Transform(&context, sdata + i * BLOCK);
        for (size_t k = 0; k < WORDS; k++) {
            kept[k] |= context.h[k] & (uint32_t)is_last;
        }
    }
    for (size_t k = 0; k < WORDS; k++) {
        store_word(z + 4 * k, kept[k]);
    }
}

// ---- Streams ----

enum { MOST_AT_ONCE = NTRU_QUEUE / NTRU_HASH_BYTES };

// Up to MOST_AT_ONCE blocks of a stream, as big-endian words. All the inputs are written before any
// is read, so that the processor can overlap the compressions.
static void read_stream(uint32_t *words, const uint8_t *z, size_t first, size_t count) {
    uint8_t inputs[MOST_AT_ONCE][BLOCK];
    SHA256_CTX start, contexts[MOST_AT_ONCE];
    SHA256_Init(&start);
    for (size_t i = 0; i < count; i++) {
        memset(inputs[i], 0, BLOCK);
        memcpy(inputs[i], z, NTRU_HASH_BYTES);
        store_word(inputs[i] + NTRU_HASH_BYTES, (uint32_t)(first + i));
        inputs[i][NTRU_HASH_BYTES + 4] = 0x80;
        store_word(inputs[i] + BLOCK - 4, 8 * (NTRU_HASH_BYTES + 4));
        contexts[i] = start;
    }
    for (size_t i = 0; i < count; i++) {
        SHA256_Transform(&contexts[i], inputs[i]);
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(words + i * WORDS, contexts[i].h, NTRU_HASH_BYTES);
    }
}

typedef struct {
    limb bits;
    size_t count;
} leftover;

// Returns how many candidates the words complete.
static size_t cut_candidates(uint16_t *candidates, leftover *left, const uint32_t *words,
                             size_t word_count, size_t n) {
    // Exact, since a candidate times the rounding error, which is below n, stays under 2^24.
    const limb reciprocal = (1 << 24) / n + 1, limit = (1 << CANDIDATE_BITS) / n * n;
    size_t count = 0;
    for (size_t i = 0; i < word_count; i++) {
        left->bits = left->bits << 32 | words[i];
        for (left->count += 32; left->count >= CANDIDATE_BITS;) {
            left->count -= CANDIDATE_BITS;
            const limb number = left->bits >> left->count & ((1 << CANDIDATE_BITS) - 1);
            const limb position = number - (number * reciprocal >> 24) * n;
            candidates[count++] = (uint16_t)(position | ~below_mask(number, limit));
        }
    }
    return count;
}

void pqa_ntru_draw(const ntru_set *set, ntru_poly *ternary, uint16_t *list, const uint8_t *z,
                   size_t plus, size_t minus, size_t blocks) {
    enum { MOST_CANDIDATES = 8 * NTRU_QUEUE / CANDIDATE_BITS + 1 };
    ntru_choice choice = {.want_plus = plus, .want_nonzero = plus + minus};
    leftover left = {0};
    if (list) {
        memset(list, 0, NTRU_LIST_ROOM * sizeof *list);
    }
    for (size_t done = 0;
         done < blocks || make_public(below_mask(choice.distinct, plus + minus));) {
        const size_t due = done < blocks ? blocks - done : 1;
        const size_t now = due < MOST_AT_ONCE ? due : MOST_AT_ONCE;
        uint32_t words[MOST_AT_ONCE * WORDS];
        uint16_t candidates[MOST_CANDIDATES], ranks[MOST_CANDIDATES];
        read_stream(words, z, done, now);
        const size_t count = cut_candidates(candidates, &left, words, now * WORDS, set->n);
        set->kernels->choose(&choice, ranks, candidates, count);
        for (size_t i = 0; list && i < count; i++) {
            const limb is_wanted = below_mask(ranks[i], plus + minus);
            ntru_put_in_list(list, ranks[i], candidates[i] & (uint16_t)is_wanted);
        }
        done += now;
    }
    set->kernels->spread(ternary, &choice, set->n);
}

// Puts blocks of a stream at place `start`, and moves their good bytes up behind the `held` that
// the queue has. Returns the new number.
static size_t enqueue(const ntru_set *set, ntru_queue *queue, size_t held, size_t start,
                      const uint32_t *words, size_t blocks) {
    const size_t end = start + blocks * NTRU_HASH_BYTES;
    limb gap = start - held;
    memset(queue->gap, 0, sizeof queue->gap);
    for (size_t at = start; at < end; at += 4, words++) {
        UNROLL for (size_t k = 0; k < 4; k++) {
            const limb byte = *words >> (24 - 8 * k) & 0xff, is_good = below_mask(byte, BYTE_LIMIT);
            queue->value[at + k] = (uint16_t)(byte & is_good);
            queue->gap[at + k] = (uint16_t)(gap & is_good);
            gap += 1 + is_good;
        }
    }
    set->kernels->close_gaps(queue, end);
    return end - gap;
}

void pqa_ntru_mask(const ntru_set *set, ntru_poly *mask, const ntru_poly *big_r) {
    // Gathers the low two bits of four values in the top byte.
    const limb gather = (limb)1 << 62 | (limb)1 << 44 | 1 << 26 | 1 << 8;
    const size_t n = set->n, needed = (n + 4) / 5;
    uint8_t seed[NTRU_ROOM / 4], z[NTRU_HASH_BYTES];
    for (size_t i = 0; i < n; i += 4) {
        seed[i / 4] = (uint8_t)((ntru_load_four(big_r->at + i) & NTRU_FOUR(3)) * gather >> 56);
    }
    pqa_ntru_hash(z, seed, (n + 3) / 4);

    uint32_t words[MOST_AT_ONCE * WORDS];
    ntru_queue queue;
    memset(queue.value, 0, sizeof queue.value);
    read_stream(words, z, 0, set->mgf_blocks);
    size_t held = enqueue(set, &queue, 0, 0, words, set->mgf_blocks);
    for (size_t block = set->mgf_blocks; make_public(below_mask(held, needed)); block++) {
        read_stream(words, z, block, 1);
        held = enqueue(set, &queue, held, needed, words, 1);
    }
    for (size_t i = 0; i < needed; i++) {
        ntru_five_trits(mask->at + 5 * i, queue.value[i]);
    }
    memset(mask->at + n, 0, (ntru_padded(n) - n) * sizeof *mask->at);
}
