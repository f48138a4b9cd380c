#include "text.h"

#include <stdio.h>
#include <string.h>

enum { DOS_END_OF_FILE = 0x1A, DELETE = 0x7F, NO_BREAK_SPACE = 0xA0, LONGEST_MARK = 3 };

size_t text_normalise(uint8_t *out, const uint8_t *text, size_t len) {
    size_t written = 0;
    bool after_return = false;
    for (size_t at = 0; at < len; at++) {
        const uint8_t byte = text[at] == NO_BREAK_SPACE ? ' ' : text[at];
        if (byte == 0 || byte > DELETE || byte == DOS_END_OF_FILE)
            continue;
        if (byte == '\r' || (byte == '\n' && !after_return))
            out[written++] = '\n';
        else if (byte != '\n')
            out[written++] = byte >= '\t' && byte <= '\f' ? ' ' : byte;
        after_return = byte == '\r';
    }
    return written;
}

size_t text_line_of(const uint8_t *text, const uint8_t *at) {
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

// All ones if low <= character <= high.
static unsigned mask_between(unsigned character, unsigned low, unsigned high) {
    return 0u - (((low - 1 - character) & (character - high - 1)) >> 31);
}

static unsigned mask_printable(unsigned byte) {
    return mask_between(byte, ' ', '~') | mask_between(byte, '\t', '\r');
}

bool reads_as_text(const uint8_t *bytes, size_t len) {
    size_t printable = 0, other = 0;
    for (size_t at = 0; at < len; at++) {
        const unsigned in_mark = at < LONGEST_MARK ? mask_between(bytes[at], 0xBB, 0xFF) : 0;
        printable += mask_printable(bytes[at]) & 1;
        other += ~(mask_printable(bytes[at]) | mask_between(bytes[at], 0, 0) | in_mark) & 1;
    }
    // Half of UTF-16 is zeros.
    return (other == 0) & (printable > 0) & (2 * printable + LONGEST_MARK >= len);
}

bool is_mostly_text(const uint8_t *bytes, size_t len) {
    size_t foreign = 0, controls = 0;
    for (size_t at = 0; at < len; at++) {
        foreign += mask_between(bytes[at], DELETE + 1, 0xFF) & 1;
        controls += mask_between(bytes[at], 1, DELETE) & ~mask_printable(bytes[at]) & 1;
    }
    return (foreign + 16 * controls <= len * 3 / 5) & (len > 0);
}

bool has_control_characters(const uint8_t *bytes, size_t len) {
    unsigned found = 0;
    for (size_t at = 0; at < len; at++)
        found |= mask_between(bytes[at], 0, DELETE) & ~mask_printable(bytes[at]);
    return found != 0;
}

bool has_utf16_mark(const uint8_t *bytes, size_t len) {
    return len >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
}

// A digit's value, with bit 4 set. 0 for any other character. OpenSSL's decoder is not used because
// it branches on the digits, which may be a private key's.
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
