// The parts of the cpu device's NTRUEncrypt that whole operations reach seldom or never.
#include "check.h"
#include "cpu/ntru/ntru.h"
#include "sets.h"

// From golden/ntru/ntru.h, whose names clash with those of the code under test.
uint32_t ntru_positions(uint16_t *positions, size_t count, const uint8_t *seed, size_t seed_len,
                        size_t n);
uint32_t ntru_mask(uint8_t *mask, const uint16_t *big_r, size_t n);
void ntru_ternary(uint16_t *polynomial, const uint16_t *positions, size_t plus, size_t minus,
                  size_t n);
void ntru_multiply(uint16_t *product, const uint16_t *u, const uint16_t *v, size_t n);

static ntru_set set_named(const char *name, bool portable) {
    return pqa_ntru_set(pqa_set_entry_of(pqa_set_find(name))->wire_id, portable);
}

static ntru_poly random_poly(size_t n) {
    ntru_poly poly = {{0}};
    random_bytes((uint8_t *)poly.at, n * sizeof *poly.at);
    return poly;
}

static void check_modulo_q(const ntru_poly *found, const uint16_t *expected, size_t n) {
    for (size_t i = 0; i < ntru_padded(n); i++)
        CHECK(i < n ? found->at[i] % NTRU_Q == expected[i] : found->at[i] == 0);
}

TEST_EACH_SET_OF(ntru, ntru_multiplies_dense_polynomials) {
    seed_inputs(1, 0);
    for (int portable = 0; portable < 2; portable++) {
        const ntru_set set = set_named(set_name, portable);
        ntru_poly u = random_poly(set.n), v = random_poly(set.n), expected;
        ntru_multiply(expected.at, u.at, v.at, set.n);
        set.kernels->multiply(&u, &u, &v, set.n);
        check_modulo_q(&u, expected.at, set.n);
    }
}

// With the real counts a stream falls short less than once in 2^40, so these are lowered.
TEST_EACH_SET_OF(ntru, ntru_extends_streams_that_fall_short) {
    size_t extensions[2] = {0};
    seed_inputs(1, 0);
    for (size_t round = 0; round < 240; round++) {
        ntru_set set = set_named(set_name, round % 2);
        const size_t blocks = set.mgf_blocks = 1 + round / 2 % 12;
        uint8_t seed[8], z[NTRU_HASH_BYTES], mask[NTRU_ROOM];
        uint16_t positions[NTRU_LIST_ROOM] = {0}, list[NTRU_LIST_ROOM];
        ntru_poly found, expected;
        random_bytes(seed, sizeof seed);
        extensions[0] += ntru_positions(positions, 2 * set.d, seed, sizeof seed, set.n) > blocks;
        ntru_ternary(expected.at, positions, set.d, set.d, set.n);
        pqa_ntru_hash(z, seed, sizeof seed);
        pqa_ntru_draw(&set, &found, list, z, set.d, set.d, blocks);
        CHECK(memcmp(list, positions, sizeof list) == 0);
        check_modulo_q(&found, expected.at, set.n);

        const ntru_poly big_r = random_poly(set.n);
        extensions[1] += ntru_mask(mask, big_r.at, set.n) > blocks;
        pqa_ntru_mask(&set, &found, &big_r);
        for (size_t i = 0; i < set.n; i++)
            CHECK(found.at[i] == mask[i]);
    }
    CHECK(extensions[0] > 100 && extensions[1] > 100);
}
