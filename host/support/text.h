// Text as editors and shells save it, and the hex in it.
#ifndef PQA_SUPPORT_TEXT_H
#define PQA_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Keeps the ASCII of a text, with '\n' for every kind of line end and ' ' for every kind of space.
// Hex, PEM and known answers are ASCII. UTF-8, UTF-16 and Latin-1 add to it only zeros and bytes
// above 127, so no encoding has to be guessed. `out` may be `text`. Returns the new length.
size_t text_normalise(uint8_t *out, const uint8_t *text, size_t len);

// The line of normalised text that `at` is in, from 1.
size_t text_line_of(const uint8_t *text, const uint8_t *at);

// Whether bytes that should be random are all ASCII text, in UTF-8 or UTF-16. Of random strings of
// 32 bytes, about one in 2^40 is. Their values do not steer the timing.
bool reads_as_text(const uint8_t *bytes, size_t len);

// A looser test, which allows for accents and typographic spaces. Short random strings may pass it.
bool is_mostly_text(const uint8_t *bytes, size_t len);

// Whether a terminal would act on some of these bytes. Tabs and line ends do not count.
bool has_control_characters(const uint8_t *bytes, size_t len);

// Whether they start with the byte-order mark of UTF-16.
bool has_utf16_mark(const uint8_t *bytes, size_t len);
#define UTF16_CAUSE                                                                                \
    "it was turned into UTF-16 text, as Windows PowerShell's > does, and that cannot be undone. "  \
    "Write it again, and name the file in the option"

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
