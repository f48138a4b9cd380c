#include "inputs.h"

#include <string.h>

#include "pqa_set_table.h"

#define SHAPE(id, name, w, offset, r, n, lambda, m, rings, k)                                      \
    name, id, w, offset, r, n, lambda, m, rings, (k) / 8
#define HPPK_ROW(...) {SHAPE(__VA_ARGS__), .is_mppk = false},
#define MPPK_ROW(...) {SHAPE(__VA_ARGS__), .is_mppk = true},
#define SIZES(id, name, pk, sk, ct, ss, sig) [id] = {pk, ct, sig},

test_set find_set(const char *name) {
    static const test_set sets[] = {PQA_HPPK_KEM_SETS(HPPK_ROW) PQA_HPPK_DS_SETS(HPPK_ROW)
                                        PQA_MPPK_SETS(MPPK_ROW)};
    static const struct {
        size_t pk, ct, sig;
    } sizes[] = {PQA_SETS(SIZES)};
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
        test_set set = sets[i];
        if (strcmp(name, set.name) == 0) {
            set.pk_bytes = sizes[set.id].pk;
            set.ct_bytes = sizes[set.id].ct;
            set.sig_bytes = sizes[set.id].sig;
            return set;
        }
    }
    return (test_set){0};
}

static bool draw(pqa_coin_source *source, uint8_t *out, size_t len) {
    buffer_coins *coins = (buffer_coins *)source;
    if (coins->len - coins->used < len) {
        coins->ran_out = true;
        return false;
    }
    memcpy(out, coins->bytes + coins->used, len);
    coins->used += len;
    return true;
}

buffer_coins coins_from(const uint8_t *bytes, size_t len) {
    return (buffer_coins){.source = {draw}, .bytes = bytes, .len = len};
}

static uint64_t state;
static unsigned edge_chance;

void seed_inputs(uint64_t seed, unsigned edge_eighths) {
    state = seed;
    edge_chance = edge_eighths;
}

// SplitMix64.
static uint64_t next_random(void) {
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

size_t random_below(size_t limit) {
    return next_random() % limit;
}

void random_bytes(uint8_t *out, size_t len) {
    for (size_t i = 0; i < len; i++) {
        out[i] = (uint8_t)next_random();
    }
}

// A run of equal bits, perhaps with one bit flipped, a random low byte, or a random stretch.
static void edge_integer(uint8_t *out, size_t width) {
    const size_t at = random_below(width);
    memset(out, random_below(2) ? 0xff : 0, width);
    switch (random_below(8)) {
    case 0:
        out[at] ^= 1U << random_below(8);
        break;
    case 1:
        out[0] ^= 1;
        break;
    case 2:
        random_bytes(out, 1);
        break;
    case 3:
        random_bytes(out + at, 1 + random_below(width - at));
        break;
    case 4:
        memset(out, ~out[0], at);
        break;
    default:
        break;
    }
}

uint8_t *any_integers(uint8_t *out, size_t count, size_t width) {
    for (size_t i = 0; i < count; i++, out += width) {
        (random_below(8) < edge_chance ? edge_integer : random_bytes)(out, width);
    }
    return out;
}

static void write_near_p(uint8_t *out, const test_set *set, int distance) {
    memset(out, 0xff, set->w);
    out[0] = (uint8_t)(distance - (int)set->offset);
}

uint8_t *any_elements(uint8_t *out, size_t count, const test_set *set) {
    for (size_t i = 0; i < count; i++, out += set->w) {
        if (random_below(32) < edge_chance) {
            write_near_p(out, set, (int)random_below(3) - 1);
        } else {
            any_integers(out, 1, set->w);
        }
    }
    return out;
}

void clamp_element(uint8_t *element, const test_set *set) {
    bool too_large = element[0] >= 256 - set->offset;
    for (size_t i = 1; i < set->w; i++) {
        too_large &= element[i] == 0xff;
    }
    if (too_large) {
        write_near_p(element, set, -1);
    }
}
