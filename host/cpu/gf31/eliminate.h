// Gaussian elimination over GF(2^31 - 1). Pivots are chosen by masks, so that timing and addresses
// depend only on the sizes. The padding of every row must hold elements, whatever their values.
#ifndef PQA_CPU_GF31_ELIMINATE_H
#define PQA_CPU_GF31_ELIMINATE_H

#include "cpu/gf31/kernels.h"

enum { GF31_MAX_ORDER = 168, GF31_MAX_WIDTH = 2 * GF31_MAX_ORDER };

// Turns [M | R] into [I | M^-1 R], for M of order n and rows of `width`, a multiple of GF31_LANES.
// Returns all ones if M is invertible.
limb pqa_gf31_solve(const gf31_kernels *kernels, gf31 *matrix, size_t n, size_t width);

// Finds the solution v of M v = 0 whose last non-zero entry is 1, and returns all ones if M has
// rank n - 1. M has order n and rows of GF31_PADDED(n). It is overwritten. v is padded likewise.
limb pqa_gf31_find_line(const gf31_kernels *kernels, gf31 *v, gf31 *matrix, size_t n);

#endif
