// Text as editors and shells save it, and the hex in it.
#ifndef PQA_CLI_TEXT_H
#define PQA_CLI_TEXT_H

#include <stddef.h>
#include <stdint.h>

// Rewrites UTF-8 or UTF-16, with or without a byte-order mark, as single bytes with '\n' for every
// kind of line end and ' ' for every kind of space. `out` may be `text`. Returns the new length.
size_t text_normalise(uint8_t *out, const uint8_t *text, size_t len);

typedef struct {
    size_t digits;
    const uint8_t *stray; // the first character that has no place in hex text, or NULL
} hex_result;

// Decodes normalised hex text of either case. Spaces, line ends, ':', ',' and "0x" may part the
// digits. `out` may be `text`. The values of the digits do not steer the timing.
hex_result hex_decode(uint8_t *out, const uint8_t *text, size_t len);

// A character as a message shows it: 'g', or the byte 0x80.
typedef struct {
    char text[16];
} shown_character;

shown_character text_show(uint8_t character);

#endif
