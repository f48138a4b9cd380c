#include "identity.h"

#include <ctype.h>
#include <openssl/crypto.h>
#include <string.h>

#include "alphabet.h"

static const alphabet BECH32 = {5, "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L"};

enum { SEED_LETTERS = (8 * sizeof(xwing_seed) + 4) / 5, CHECK_LETTERS = 6 };

static uint32_t absorb(uint32_t sum, unsigned digit) {
    static const uint32_t generator[] = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd,
                                         0x2a1462b3};
    uint32_t next = (sum & 0x1ffffff) << 5 ^ digit;
    for (unsigned i = 0; i < 5; i++)
        next ^= generator[i] & (0u - (sum >> (25 + i) & 1));
    return next;
}

// The checksum covers the prefix in lower case, without the 1 that ends it.
static void spell_checksum(char check[CHECK_LETTERS], const char *prefix, const char *letters) {
    const size_t name_len = strlen(prefix) - 1;
    uint32_t sum = 1;
    for (size_t i = 0; i < name_len; i++)
        sum = absorb(sum, (unsigned)tolower(prefix[i]) >> 5);
    sum = absorb(sum, 0);
    for (size_t i = 0; i < name_len; i++)
        sum = absorb(sum, (unsigned)tolower(prefix[i]) & 31);
    for (size_t i = 0; i < SEED_LETTERS + CHECK_LETTERS; i++)
        sum = absorb(sum, i < SEED_LETTERS ? digit_of_letter(&BECH32, letters[i]) & 31 : 0);
    for (unsigned i = 0; i < CHECK_LETTERS; i++)
        check[i] = letter_of_digit(&BECH32, (sum ^ 1) >> 5 * (CHECK_LETTERS - 1 - i) & 31);
}

size_t identity_encode(char text[IDENTITY_ROOM], const char *prefix, const xwing_seed *seed) {
    char *letters = stpcpy(text, prefix);
    spell(&BECH32, letters, seed->bytes, sizeof seed->bytes);
    spell_checksum(letters + SEED_LETTERS, prefix, letters);
    return strlen(prefix) + SEED_LETTERS + CHECK_LETTERS;
}

bool has_prefix(const char *text, size_t len, const char *prefix) {
    return len >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

const char *identity_decode(xwing_seed *seed, const char *prefix, const char *text, size_t len) {
    if (!has_prefix(text, len, prefix))
        return "it is not an identity of this plugin";
    if (len != strlen(prefix) + SEED_LETTERS + CHECK_LETTERS)
        return "the identity has the wrong length; is it cut short, or does something follow it?";
    const char *letters = text + strlen(prefix);
    char check[CHECK_LETTERS];
    spell_checksum(check, prefix, letters);
    if (!unspell(&BECH32, seed->bytes, letters, SEED_LETTERS) ||
        CRYPTO_memcmp(check, letters + SEED_LETTERS, sizeof check) != 0)
        return "the identity is damaged: its checksum is wrong";
    return NULL;
}
