// Compilers copy secrets into stack slots that have no name, so wiping variables is not enough.
#ifndef PQA_CPU_WIPE_STACK_H
#define PQA_CPU_WIPE_STACK_H

#include <stddef.h>

// A function with this attribute returns with zero in every register that a call need not preserve,
// of those that its own target has.
#if __has_attribute(zero_call_used_regs)
#define PQA_CAN_ZERO_REGISTERS 1
#define PQA_ZERO_REGISTERS __attribute__((zero_call_used_regs("all")))
#else
#define PQA_CAN_ZERO_REGISTERS 0
#define PQA_ZERO_REGISTERS
#endif

// Zeroes `bytes` of the stack below the caller's frame, where the functions that it has just called
// kept theirs, and the registers that a call need not preserve.
void pqa_wipe_stack(size_t bytes);

#endif
