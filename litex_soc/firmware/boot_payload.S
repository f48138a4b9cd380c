// The code of the signed image. It runs at any address, and calls the printer that it is given.

    .option norelax
    .global _start
_start:
    mv t1, a0
    lla a0, greeting
    jr t1

greeting:
    .asciz "hello from the signed image\n"

    // As long as a small program, and no multiple of a word.
    .org 16381
