// Bytes as the digits of an alphabet and back, for base64 and Bech32. The digits may be secret, so
// each look-up reads the whole alphabet.
#ifndef PQA_AGE_ALPHABET_H
#define PQA_AGE_ALPHABET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    unsigned bits;       // in a digit
    const char *letters; // 2^bits of them
} alphabet;

// Above every digit.
enum { NOT_A_DIGIT = 0x100 };

unsigned digit_of_letter(const alphabet *code, char letter);
char letter_of_digit(const alphabet *code, unsigned digit);

// Zeros fill the last digit. Returns the number of letters, and writes no terminator.
size_t spell(const alphabet *code, char *text, const uint8_t *data, size_t len);
// Writes len * bits / 8 bytes, and gives false unless spell() would have written this text.
bool unspell(const alphabet *code, uint8_t *data, const char *text, size_t len);

#endif
