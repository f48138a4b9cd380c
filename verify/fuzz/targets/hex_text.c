// Hex text. The input is decoded as it is, and is also spelled as hex in a way that it chooses.
//
// Decoding in place must give what decoding apart does, and each spelling must give its bytes back.
#include "fuzz.h"
#include "support/text.h"

static void decode_both_ways(pqa_bytes file) {
    const buffer apart = allocate(file.len), in_place = copy_of(file.data, file.len);
    const size_t len = text_normalise(apart.data, file.data, file.len);
    CHECK(same(apart.data, len, in_place.data,
               text_normalise(in_place.data, in_place.data, file.len)));
    CHECK(!memchr(apart.data, '\r', len) && !memchr(apart.data, '\t', len));

    const buffer text = copy_of(apart.data, len), bytes = allocate(len / 2);
    const hex_result first = hex_decode(bytes.data, text.data, len);
    const hex_result second = hex_decode(in_place.data, in_place.data, len);
    CHECK(first.digits == second.digits && !first.stray == !second.stray);
    CHECK(same(bytes.data, first.digits / 2, in_place.data, second.digits / 2));
    CHECK(!first.stray || is_readable(text_show(*first.stray).text));
    free(apart.data);
    free(in_place.data);
    free(text.data);
    free(bytes.data);
}

typedef enum { UTF8, UTF16_LITTLE, UTF16_BIG, ENCODINGS } encoding;

static void put(buffer *file, encoding form, unsigned character) {
    uint8_t *out = file->data;
    if (form != UTF8) {
        out[file->len++] = (uint8_t)(form == UTF16_BIG ? character >> 8 : character);
        out[file->len++] = (uint8_t)(form == UTF16_BIG ? character : character >> 8);
        return;
    }
    const unsigned following = (character >= 0x80) + (character >= 0x800);
    static const uint8_t leads[] = {0, 0xc0, 0xe0};
    out[file->len++] = (uint8_t)(leads[following] | character >> 6 * following);
    for (unsigned i = following; i-- > 0;)
        out[file->len++] = (uint8_t)(0x80 | (character >> 6 * i & 0x3f));
}

// Each byte of the message follows a byte that says how to spell it.
static void spell_and_decode(pqa_bytes input) {
    enum { UPPER_CASE = 1, PREFIX = 2, MOST_PER_BYTE = 16, BYTE_ORDER_MARK = 0xfeff };
    static const unsigned gaps[] = {0, 0, ' ', '\t', '\r', '\n', ':', ',', 0xa0, 0x200b};
    const size_t choice = take_number(&input, 1), count = input.len / 2;
    const encoding form = (encoding)(choice / 2 % ENCODINGS);
    const buffer message = allocate(count);
    buffer file = {allocate(MOST_PER_BYTE * (count + 1)).data, 0};
    if (choice % 2)
        put(&file, form, BYTE_ORDER_MARK);
    for (size_t i = 0; i < count; i++) {
        const size_t style = take_number(&input, 1);
        const char *digits = style & UPPER_CASE ? "0123456789ABCDEFX" : "0123456789abcdefx";
        const unsigned gap = gaps[style / 4 % (sizeof gaps / sizeof *gaps)];
        message.data[i] = (uint8_t)take_number(&input, 1);
        if (style & PREFIX) {
            put(&file, form, '0');
            put(&file, form, (unsigned)digits[16]);
        }
        put(&file, form, (unsigned)digits[message.data[i] >> 4]);
        put(&file, form, (unsigned)digits[message.data[i] & 15]);
        if (gap)
            put(&file, form, gap);
    }
    const hex_result hex =
        hex_decode(file.data, file.data, text_normalise(file.data, file.data, file.len));
    CHECK(!hex.stray && hex.digits == 2 * count && same(file.data, count, message.data, count));
    free(message.data);
    free(file.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    decode_both_ways((pqa_bytes){data, len});
    spell_and_decode((pqa_bytes){data, len});
    return 0;
}
