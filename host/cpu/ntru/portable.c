// The kernels on vectors of 128 bits, which every x86-64 and AArch64 processor has.
#define LANES 8
#define TARGET
#include "cpu/ntru/vectors.h"

const ntru_kernels *pqa_ntru_portable(void) {
    return &kernels;
}
