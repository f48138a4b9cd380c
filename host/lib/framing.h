// Fields of bytes to and from the segments of the wire protocol.
#ifndef PQA_FRAMING_H
#define PQA_FRAMING_H

#include "transport.h"

// A field of a word, by its name in pqa_protocol.h.
#define PQA_PUT(field, value) ((uint64_t)(value) << PQA_##field##_LSB)
#define PQA_GET(field, word) ((word) >> PQA_##field##_LSB & ((1ull << PQA_##field##_WIDTH) - 1))

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "words are copied to and from bytes as they lie in memory, which needs a little-endian CPU"
#endif

// What follows the bytes that are being framed.
typedef enum { PQA_MORE_OF_FIELD, PQA_ANOTHER_FIELD, PQA_END_OF_PACKET } pqa_sequel;

// The words that pqa_frame() adds for `len` bytes, at most.
size_t pqa_framed_words(size_t len);

// Appends bytes to a lane that has room. Before PQA_MORE_OF_FIELD, `len` is a multiple of 8.
void pqa_frame(pqa_lane *lane, unsigned segment, const uint8_t *bytes, size_t len,
               pqa_sequel sequel);

// Whether `words` are exactly one field of this type and length, which then is in `bytes`.
// Segment 0 stands for no field, and no words.
bool pqa_unframe(uint8_t *bytes, size_t len, unsigned segment, const uint64_t *words, size_t count);

#endif
