// All the kernels but the product, for the source file's VECTOR_BYTES and TARGET.
#ifndef PQA_CPU_HQC_VECTOR_KERNELS_H
#define PQA_CPU_HQC_VECTOR_KERNELS_H

#include "cpu/hqc/vector_inner.h"
#include "cpu/hqc/vector_outer.h"
#include "cpu/hqc/vector_sampling.h"

static const hqc_kernels kernels = {
    .offer = offer,
    .replace_repeats = replace_repeats,
    .spread = spread,
    .prepare_code = prepare_code,
    .outer_encode = outer_encode,
    .outer_decode = outer_decode,
    .inner_decode = inner_decode,
};

#endif
