// libntru behind calls that need none of its headers.
#ifndef PQA_BENCH_LIBNTRU_SIDE_H
#define PQA_BENCH_LIBNTRU_SIDE_H

#include <stdbool.h>
#include <stddef.h>

// Three operations, and the three phases of one encryption.
typedef enum { KEYGEN, ENCRYPT, DECRYPT, MULTIPLY, BPGM, MGF, TASKS } ntru_task;

typedef struct libntru_side libntru_side;

// Makes a key pair and `inputs` ciphertexts of the longest message, for the set with this N.
// Returns NULL on failure. free() releases it.
libntru_side *libntru_side_new(size_t n, size_t inputs);
bool libntru_side_run(libntru_side *self, ntru_task task, size_t input);

#endif
