#include "text.h"

#include <stdbool.h>
#include <stdio.h>

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    NO_BREAK_SPACE = 0xA0,
    ZERO_WIDTH_SPACE = 0x200B,
    DOS_END_OF_FILE = 0x1A,
    // Stands for any character beyond a byte. It has no meaning outside a comment.
    FOREIGN = 0xFF,
};

typedef enum { UTF8, UTF16_LITTLE, UTF16_BIG } encoding;

// Without a mark, UTF-16 shows in the zero halves of the first two characters.
static encoding detect(const uint8_t *text, size_t len) {
    if (len < 2 || len % 2 != 0)
        return UTF8;
    if ((text[0] == 0xFF && text[1] == 0xFE) || (len >= 4 && text[0] && !text[1] && !text[3]))
        return UTF16_LITTLE;
    if ((text[0] == 0xFE && text[1] == 0xFF) || (len >= 4 && text[1] && !text[0] && !text[2]))
        return UTF16_BIG;
    return UTF8;
}

static bool continues(const uint8_t *text, size_t len, size_t at) {
    return at < len && (text[at] & 0xC0) == 0x80;
}

// A byte that does not start a UTF-8 sequence stands for itself, as in Latin-1.
static unsigned next_character(const uint8_t *text, size_t len, size_t *at, encoding form) {
    unsigned first = text[(*at)++];
    if (form != UTF8) {
        unsigned second = text[(*at)++];
        return form == UTF16_LITTLE ? second << 8 | first : first << 8 | second;
    }
    if ((first & 0xE0) == 0xC0 && first >= 0xC2 && continues(text, len, *at))
        return (first & 0x1F) << 6 | (text[(*at)++] & 0x3F);
    if ((first & 0xF0) == 0xE0 && continues(text, len, *at) && continues(text, len, *at + 1)) {
        *at += 2;
        return (first & 0x0F) << 12 | (text[*at - 2] & 0x3Fu) << 6 | (text[*at - 1] & 0x3F);
    }
    return first;
}

size_t text_normalise(uint8_t *out, const uint8_t *text, size_t len) {
    encoding form = detect(text, len);
    size_t written = 0;
    bool after_return = false;
    for (size_t at = 0; at < len;) {
        unsigned character = next_character(text, len, &at, form);
        bool is_dropped = character == BYTE_ORDER_MARK || character == ZERO_WIDTH_SPACE ||
                          (character == '\n' && after_return) ||
                          (character == DOS_END_OF_FILE && at == len);
        after_return = character == '\r';
        if (is_dropped)
            continue;
        if (character == '\r')
            character = '\n';
        else if (character == '\t' || character == '\v' || character == '\f' ||
                 character == NO_BREAK_SPACE)
            character = ' ';
        out[written++] = (uint8_t)(character > FOREIGN ? FOREIGN : character);
    }
    return written;
}

// All ones if low <= character <= high.
static unsigned mask_between(unsigned character, unsigned low, unsigned high) {
    return 0u - (((low - 1 - character) & (character - high - 1)) >> 31);
}

// A digit's value, with bit 4 set. 0 for any other character.
static unsigned digit_of(unsigned character) {
    unsigned lower = character | 0x20;
    return (mask_between(character, '0', '9') & (character - '0' + 0x10)) |
           (mask_between(lower, 'a', 'f') & (lower - 'a' + 0x1A));
}

hex_result hex_decode(uint8_t *out, const uint8_t *text, size_t len) {
    hex_result result = {0, NULL};
    unsigned high = 0;
    for (size_t at = 0; at < len && !result.stray; at++) {
        unsigned digit = digit_of(text[at]);
        bool before_x = at + 1 < len && (text[at + 1] | 0x20) == 'x';
        if (before_x && text[at] == '0' && result.digits % 2 == 0)
            at++;
        else if (digit >> 4 && result.digits++ % 2 == 0)
            high = digit & 0xF;
        else if (digit >> 4)
            out[result.digits / 2 - 1] = (uint8_t)(high << 4 | (digit & 0xF));
        else if (text[at] != ' ' && text[at] != '\n' && text[at] != ':' && text[at] != ',')
            result.stray = &text[at];
    }
    return result;
}

shown_character text_show(uint8_t character) {
    shown_character shown;
    bool printable = character >= ' ' && character <= '~';
    snprintf(shown.text, sizeof shown.text, printable ? "'%c'" : "the byte 0x%02x", character);
    return shown;
}
