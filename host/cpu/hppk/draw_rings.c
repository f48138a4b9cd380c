// Two inversions side by side cost far less than one after the other. But whether R_1 is a unit
// decides what the next coins mean. So the first attempt assumes that a value with no small factor
// in common with its modulus is a unit, and inverts both at the end. If that attempt fails, its
// coins are read again, one draw at a time.
//
// The time taken shows which draws were rejected, and by which test. It does not depend on the
// rest.
#include "cpu/hppk/draw_rings.h"

// If R_1 is rejected after all, at least one more R_1, any S_2 and one R_2 must follow. So trying
// R_2 no more than twice never takes a coin that the plain order of draws would leave.
enum { HOPEFUL_R1_TRIES = 5, HOPEFUL_R2_TRIES = 2 };
enum { RECORD_LENGTH = SIDES + HOPEFUL_R1_TRIES + HOPEFUL_R2_TRIES };

// Coins as values of r bytes. The first few are recorded, so that they can be read twice.
typedef struct value_source {
    pqa_coin_source *coins;
    int r, position, recorded;
    bool ran_out;
    limb record[RECORD_LENGTH][RING_LIMBS];
} value_source;

static bool next_value(limb *value, value_source *source) {
    const int position = source->position++;
    if (position < source->recorded) {
        limbs_copy(value, source->record[position], RING_LIMBS);
        return true;
    }
    memset(value, 0, RING_LIMBS * sizeof(limb));
    source->ran_out = !source->coins->draw(source->coins, (uint8_t *)value, (size_t)source->r);
    if (position < RECORD_LENGTH) {
        limbs_copy(source->record[source->recorded++], value, RING_LIMBS);
    }
    return !source->ran_out;
}

static bool draw_modulus(inversion *drawn, int side, const hppk_set *set, value_source *source) {
    limb *modulus = drawn[side].modulus;
    if (side >= set->rings) {
        limbs_copy(modulus, drawn[0].modulus, RING_LIMBS);
        return true;
    }
    if (!next_value(modulus, source)) {
        return false;
    }
    modulus[0] |= 1;
    modulus[source->r / LIMB_BYTES] |= (limb)1 << (8 * source->r - 1) % LIMB_BITS;
    return true;
}

// Draws until a value shares no small factor with the modulus. Each draw uses up one of *tries.
static bool draw_likely_unit(inversion *drawn, int *tries, value_source *source) {
    while ((*tries)-- > 0 && next_value(drawn->value, source)) {
        if (!make_public(pqa_share_small_factor(drawn->value, drawn->modulus))) {
            reduce_once(drawn->value, drawn->modulus, RING_LIMBS);
            return true;
        }
    }
    return false;
}

static bool draw_both_at_once(inversion *drawn, const hppk_set *set, value_source *source) {
    int tries[SIDES] = {HOPEFUL_R1_TRIES, HOPEFUL_R2_TRIES};
    for (int side = 0; side < SIDES; side++) {
        if (!draw_modulus(drawn, side, set, source) ||
            !draw_likely_unit(&drawn[side], &tries[side], source)) {
            return false;
        }
    }
    return make_public(pqa_invert(drawn, SIDES, source->r, set->divsteps));
}

static bool draw_in_turn(inversion *drawn, const hppk_set *set, value_source *source) {
    for (int side = 0; side < SIDES; side++) {
        int tries = PQA_WIRE_DRAW_LIMIT;
        if (!draw_modulus(drawn, side, set, source)) {
            return false;
        }
        do {
            if (!draw_likely_unit(&drawn[side], &tries, source)) {
                return false;
            }
        } while (!make_public(pqa_invert(&drawn[side], 1, source->r, set->divsteps)));
    }
    return true;
}

bool pqa_hppk_draw_rings(inversion drawn[SIDES], const hppk_set *set, int r,
                         pqa_coin_source *coins) {
    value_source source;
    source.coins = coins;
    source.r = r;
    source.position = source.recorded = 0;
    source.ran_out = false;
    if (draw_both_at_once(drawn, set, &source)) {
        return true;
    }
    source.position = 0;
    return !source.ran_out && draw_in_turn(drawn, set, &source);
}
