// What the firmware cannot say in C: the reset code, and the VexRiscv's two cache instructions.

    .section .text.start, "ax"
    .global _start
_start:
    la sp, stack_top
    la t0, trapped
    csrw mtvec, t0
    tail soc_start

    .text
    .balign 4
trapped:
    la sp, stack_top
    tail soc_trapped

// The CPU acts on a fence.i that it has only fetched ahead. So this one comes first, or every return
// from the function below would empty the instruction cache.
    .global soc_invalidate_code_cache
soc_invalidate_code_cache:
    fence.i
    ret

    .global soc_invalidate_data_cache
soc_invalidate_data_cache:
    .word 0x500f
    ret
