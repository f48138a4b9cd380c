// Compilers copy secrets into stack slots that have no name, so wiping variables is not enough.
#ifndef PQA_CPU_WIPE_STACK_H
#define PQA_CPU_WIPE_STACK_H

#include <stddef.h>

// Zeroes `bytes` of the stack below the caller's frame, where the functions that it has just called
// kept theirs, and the registers that a call need not preserve.
void pqa_wipe_stack(size_t bytes);

#endif
