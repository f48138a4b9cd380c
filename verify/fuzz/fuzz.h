// What the fuzz targets share.
#ifndef PQA_VERIFY_FUZZ_H
#define PQA_VERIFY_FUZZ_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "pqaccel.h"

// Each file of targets/ defines it, and libFuzzer calls it.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);

// libFuzzer saves the input of a run that aborts.
#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
_Noreturn void check_failed(const char *file, int line, const char *condition);

// ---- Reading the input. Past its end there are zeros. ----

size_t take_number(pqa_bytes *input, size_t width);
// Gives fewer than `len` bytes only at the end.
pqa_bytes take_bytes(pqa_bytes *input, size_t len);
const pqa_set *take_set(pqa_bytes *input);

// ---- Buffers, of exactly their size, so that AddressSanitizer sees one byte too many ----

typedef struct {
    uint8_t *data;
    size_t len;
} buffer;

// Filled with a byte that is not zero.
buffer allocate(size_t len);
buffer copy_of(const uint8_t *data, size_t len);
bool same(const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len);
bool all_zero(buffer bytes);

// Reads the rest of the input as a list of edits, so that a short input can stand for a large and
// nearly valid file. seeds.py writes the same format.
buffer take_edited(pqa_bytes *input, buffer original);

// ---- The library ----

pqa_device *cpu_device(bool portable);
// The same coins in every run.
pqa_bytes fixed_coins(void);

typedef struct {
    buffer pk, sk;
} key_pair;

// Made on first use, and kept.
const key_pair *key_pair_of(const pqa_set *set);

// Whether a message is there, and has nothing that a terminal would act on.
bool is_readable(const char *message);

// ---- The command ----

// Between these two calls standard error is recorded. The second returns what was written.
void begin_recording(void);
const char *end_recording(void);

#endif
