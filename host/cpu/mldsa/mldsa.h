// ML-DSA on the CPU is mldsa-native's, which flow/fetch_aws_lc.py puts in build/gen/aws-lc/.
#ifndef PQA_CPU_MLDSA_H
#define PQA_CPU_MLDSA_H

#include "cpu/scheme.h"

// NULL for a number that names no set of ML-DSA.
const pqa_cpu_scheme *pqa_mldsa_find(unsigned set_id, bool portable);
// Only on x86-64, and only for a processor with AVX2, BMI2 and POPCNT.
const pqa_cpu_scheme *pqa_mldsa_avx2(unsigned set_id);

#endif
