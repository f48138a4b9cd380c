// Unsigned little-endian integers of fixed width, read and written through a moving cursor.
#ifndef PQA_GOLDEN_BYTES_H
#define PQA_GOLDEN_BYTES_H

#include <gmp.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Copying limbs is several times as fast as mpz_import and mpz_export on single bytes, which
// would otherwise take most of the time that the benchmark reports for this model.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && GMP_NAIL_BITS == 0,
               "limbs are copied as little-endian bytes");

static inline void read_integer(mpz_t value, const uint8_t **cursor, size_t width) {
    const mp_size_t count = (mp_size_t)(width / sizeof(mp_limb_t)) + 1;
    mp_limb_t *limbs = mpz_limbs_write(value, count);
    limbs[count - 1] = 0;
    memcpy(limbs, *cursor, width);
    mpz_limbs_finish(value, count);
    *cursor += width;
}

// The value is not negative, and is below 2^(8 * width).
static inline void write_integer(uint8_t **cursor, const mpz_t value, size_t width) {
    const size_t held = mpz_size(value) * sizeof(mp_limb_t);
    memset(*cursor, 0, width);
    memcpy(*cursor, mpz_limbs_read(value), held < width ? held : width);
    *cursor += width;
}

#endif
