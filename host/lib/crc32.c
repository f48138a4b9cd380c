#include "crc32.h"

#include "pqa_frames.h"
#include "wipe.h"

static uint32_t bit_by_bit(uint32_t remainder, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++) {
        remainder ^= bytes[i];
        for (unsigned bit = 0; bit < 8; bit++)
            remainder = remainder >> 1 ^ (-(remainder & 1) & PQA_FRAME_CRC_POLYNOMIAL);
    }
    return remainder;
}

#ifdef __x86_64__
#include <immintrin.h>

enum { BLOCK_BYTES = sizeof(__m128i) };

// Each block is multiplied into the next, which keeps the remainder, until one is left. The factors
// are x^160 and x^96 modulo the polynomial, with their 33 bits reversed.
__attribute__((target("pclmul"))) static uint32_t folded(const uint8_t *bytes, size_t blocks) {
    const __m128i factors = _mm_set_epi64x(0x0ccaa009e, 0x1751997d0);
    __m128i sum = _mm_loadu_si128((const void *)bytes) ^ _mm_cvtsi32_si128(-1);
    for (size_t i = 1; i < blocks; i++)
        sum = _mm_clmulepi64_si128(sum, factors, 0x00) ^ _mm_clmulepi64_si128(sum, factors, 0x11) ^
              _mm_loadu_si128((const void *)(bytes + i * BLOCK_BYTES));
    uint8_t rest[BLOCK_BYTES];
    _mm_storeu_si128((void *)rest, sum);
    const uint32_t remainder = bit_by_bit(0, rest, sizeof rest);
    pqa_clear(rest, sizeof rest);
    return remainder;
}
#endif

uint32_t pqa_crc32(const void *data, size_t len) {
    const uint8_t *bytes = data;
#ifdef __x86_64__
    const size_t tail = len % BLOCK_BYTES;
    if (len > tail && __builtin_cpu_supports("pclmul"))
        return ~bit_by_bit(folded(bytes, len / BLOCK_BYTES), bytes + len - tail, tail);
#endif
    return ~bit_by_bit(UINT32_MAX, bytes, len);
}
