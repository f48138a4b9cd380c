// The golden model: each scheme in plain C on GMP, to be read beside docs/schemes/*/formats.md.
// It is the reference for tests and benchmarks only. It is not constant-time and wipes nothing.
//
// Sets are named by their number in pqa_set_table.h, and buffers have the sizes given there.
// After a failure the contents of an output are unspecified.
#ifndef PQA_GOLDEN_H
#define PQA_GOLDEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "pqa_protocol.h"

#ifdef __cplusplus
extern "C" {
#endif

// A pqa_wire_cause, or GOLDEN_OUT_OF_COINS, which hardware cannot report: it waits for more.
typedef int golden_result;
enum { GOLDEN_OUT_OF_COINS = -1 };

// The random bytes of one operation. Each draw advances `used`.
typedef struct golden_coins {
    const uint8_t *bytes;
    size_t len;
    size_t used;
} golden_coins;

typedef struct golden_public_key golden_public_key;
typedef struct golden_private_key golden_private_key;

golden_result golden_keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins);

// Loading checks a key, and sets *key to NULL if it is refused. NULL may be freed.
golden_result golden_load_public(golden_public_key **key, unsigned set_id, const uint8_t *pk);
golden_result golden_load_private(golden_private_key **key, unsigned set_id, const uint8_t *sk);
void golden_free_public(golden_public_key *key);
void golden_free_private(golden_private_key *key);

// An operation that the key's scheme lacks gives PQA_CAUSE_BAD_OPCODE.
golden_result golden_encaps(const golden_public_key *key, uint8_t *ct, uint8_t *ss,
                            golden_coins *coins);
golden_result golden_decaps(const golden_private_key *key, uint8_t *ss, const uint8_t *ct);
// `coins` may be NULL for a scheme that signs without any.
golden_result golden_sign(const golden_private_key *key, uint8_t *sig, const uint8_t *message,
                          size_t message_len, golden_coins *coins);
golden_result golden_verify(const golden_public_key *key, const uint8_t *sig,
                            const uint8_t *message, size_t message_len);

// The same, for a message that has been hashed: tests choose the points through these.
golden_result golden_sign_digest(const golden_private_key *key, uint8_t *sig, const uint8_t *digest,
                                 golden_coins *coins);
golden_result golden_verify_digest(const golden_public_key *key, const uint8_t *sig,
                                   const uint8_t *digest);

// The basic scheme of SMES: c = P(x), and both preimages of c, T^-1(k v) before T^-1(-k v). They
// give PQA_CAUSE_REFUSED for an element that is not below q, and if c cannot be inverted.
golden_result golden_smes_map(const golden_public_key *key, uint8_t *c, const uint8_t *x);
golden_result golden_smes_invert(const golden_private_key *key, uint8_t *preimages,
                                 const uint8_t *c);

// NTRUEncrypt's own short messages. `plaintext` is the wire's field of L + 1 bytes: the length, the
// message, and zeros. `trace` may be NULL, and ntru.h defines it.
typedef struct ntru_trace ntru_trace;
golden_result golden_encrypt(const golden_public_key *key, uint8_t *ct, const uint8_t *message,
                             size_t message_len, golden_coins *coins, ntru_trace *trace);
golden_result golden_decrypt(const golden_private_key *key, uint8_t *plaintext, const uint8_t *ct,
                             ntru_trace *trace);

// GF(2^31 - 1). Operands may be any 32-bit value, and results are below q.

uint32_t golden_gf31_mul_add(uint32_t a, uint32_t b, uint32_t c);
// The inverse of 0 is 0.
uint32_t golden_gf31_inverse(uint32_t a);
// Brings a matrix, stored row by row, to reduced row echelon form and returns its rank.
size_t golden_gf31_reduce(uint32_t *matrix, size_t rows, size_t columns);
// From a reduced matrix, finds the solution of M v = 0 whose first free variable is 1 and whose
// others are 0. Returns false if no variable is free.
bool golden_gf31_kernel(uint32_t *v, const uint32_t *reduced, size_t rows, size_t columns);

// Rainbow's tower field GF(256), an element to a byte. Values below 16 are its subfield GF(16).

uint8_t golden_tower_multiply(uint8_t a, uint8_t b);
// The inverse of 0 is 0.
uint8_t golden_tower_inverse(uint8_t a);
// Solves M x = y, given `size` rows that each hold a row of M and then its element of y. Returns
// false if M is singular. The rows are overwritten.
bool golden_tower_solve(uint8_t *x, uint8_t *rows, size_t size);

// Arithmetic for the benches of single units. Every operand and result is `len` bytes of
// little-endian two's complement.

// result = a * b + c, wrapped to `len` bytes.
void golden_mul_add(uint8_t *result, const uint8_t *a, const uint8_t *b, const uint8_t *c,
                    size_t len);
// The quotient is rounded down. Returns false if the divisor is 0.
bool golden_divmod(uint8_t *quotient, uint8_t *remainder, const uint8_t *dividend,
                   const uint8_t *divisor, size_t len);
// Returns false if the value is not a unit, or the modulus is not positive.
bool golden_inverse(uint8_t *inverse, const uint8_t *value, const uint8_t *modulus, size_t len);

#ifdef __cplusplus
}
#endif

#endif
