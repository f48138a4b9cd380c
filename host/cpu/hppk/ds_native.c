// HPPK DS again, for x86-64 processors that have BMI2 and ADX. Its operands are long enough for
// these to pay; those of the KEMs are not.
#if defined(__x86_64__) && !defined(__clang__)
#pragma GCC target("bmi2,adx")
#define PQA_CPU_ADX
#endif

#define DS_OPERATION(name) pqa_hppk_ds_native_##name
#include "cpu/hppk/ds.h"
