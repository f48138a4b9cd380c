// ML-KEM on the CPU is OpenSSL's. Only names and calls of OpenSSL 3.0 are used, so whether it has
// the algorithm is settled at run time.
#ifndef PQA_CPU_MLKEM_H
#define PQA_CPU_MLKEM_H

#include "cpu/scheme.h"

// NULL for a number that names no set of ML-KEM.
const pqa_cpu_scheme *pqa_mlkem_find(unsigned set_id, bool portable);

#endif
