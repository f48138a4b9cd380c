// The draws of the hidden moduli and their units, which take most of key generation's time.
#ifndef PQA_CPU_HPPK_DRAW_RINGS_H
#define PQA_CPU_HPPK_DRAW_RINGS_H

#include "cpu/hppk/hppk.h"

// Draws S_1, R_1, S_2 (or copies S_1) and R_2, of r bytes each, and inverts both R.
// Returns false if a draw fails.
bool pqa_hppk_draw_rings(inversion drawn[SIDES], const hppk_set *set, int r,
                         pqa_coin_source *coins);

#endif
