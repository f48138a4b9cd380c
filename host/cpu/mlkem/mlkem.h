// ML-KEM on the CPU is mlkem-native's, which flow/fetch_aws_lc.py puts in build/gen/aws-lc/.
#ifndef PQA_CPU_MLKEM_H
#define PQA_CPU_MLKEM_H

#include "cpu/scheme.h"

// NULL for a number that names no set of ML-KEM.
const pqa_cpu_scheme *pqa_mlkem_find(unsigned set_id, bool portable);
// Also NULL if this processor lacks AVX2 or BMI2.
const pqa_cpu_scheme *pqa_mlkem_avx2(unsigned set_id);

#endif
