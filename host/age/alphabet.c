#include "alphabet.h"

// All ones if they are equal. Both are below 2^31.
static unsigned mask_equal(unsigned a, unsigned b) {
    return 0u - (((a ^ b) - 1) >> 31);
}

unsigned digit_of_letter(const alphabet *code, char letter) {
    unsigned found = NOT_A_DIGIT;
    for (unsigned digit = 0; digit < 1u << code->bits; digit++)
        found ^= mask_equal((uint8_t)code->letters[digit], (uint8_t)letter) & (NOT_A_DIGIT | digit);
    return found;
}

char letter_of_digit(const alphabet *code, unsigned digit) {
    unsigned found = 0;
    for (unsigned each = 0; each < 1u << code->bits; each++)
        found |= mask_equal(each, digit) & (uint8_t)code->letters[each];
    return (char)found;
}

static unsigned low_bits(unsigned value, unsigned count) {
    return value & ((1u << count) - 1);
}

size_t spell(const alphabet *code, char *text, const uint8_t *data, size_t len) {
    unsigned held = 0, count = 0;
    size_t written = 0;
    for (size_t i = 0; i < len; i++) {
        held = low_bits(held, count) << 8 | data[i];
        for (count += 8; count >= code->bits;) {
            count -= code->bits;
            text[written++] = letter_of_digit(code, low_bits(held >> count, code->bits));
        }
    }
    if (count > 0)
        text[written++] = letter_of_digit(code, low_bits(held, count) << (code->bits - count));
    return written;
}

bool unspell(const alphabet *code, uint8_t *data, const char *text, size_t len) {
    unsigned held = 0, count = 0, strays = 0;
    for (size_t i = 0; i < len; i++) {
        const unsigned digit = digit_of_letter(code, text[i]);
        strays |= digit & NOT_A_DIGIT;
        held = low_bits(held, count) << code->bits | low_bits(digit, code->bits);
        count += code->bits;
        if (count >= 8) {
            count -= 8;
            *data++ = (uint8_t)(held >> count);
        }
    }
    return count < code->bits && (strays | low_bits(held, count)) == 0;
}
