// age-answers DEVICE SEED COINS CIPHERTEXT INFO, all but the first in hex: prints what X-Wing and
// HPKE's key schedule make of them, for test_age.py to compare with published answers.
#include <openssl/crypto.h>
#include <stdlib.h>

#include "age/hpke.h"

static void require(bool is_done) {
    if (!is_done)
        abort();
}

static size_t parse(void *bytes, size_t room, const char *hex) {
    size_t len;
    require(OPENSSL_hexstr2buf_ex(bytes, room, &len, hex, '\0'));
    return len;
}

static void print(const char *name, const void *bytes, size_t len) {
    printf("%s ", name);
    for (size_t i = 0; i < len; i++)
        printf("%02x", ((const uint8_t *)bytes)[i]);
    putchar('\n');
}

int main(int argc, char **argv) {
    xwing_device on = {0};
    xwing_seed seed;
    xwing_coins coins;
    xwing_ciphertext given, made;
    xwing_public_key pk;
    xwing_secret sent, received;
    hpke_context context;
    uint8_t info[256];
    require(argc == 6 && pqa_device_open(&on.device, NULL, 0, argv[1], NULL) == PQA_OK);
    parse(&seed, sizeof seed, argv[2]);
    parse(&coins, sizeof coins, argv[3]);
    parse(&given, sizeof given, argv[4]);
    require(
        xwing_derive(&on, &pk, &seed) && xwing_encaps(&on, &made, &sent, &pk, &coins) &&
        xwing_decaps(&on, 1, &received, &given, &seed) &&
        hpke_schedule(&context, &received, (pqa_bytes){info, parse(info, sizeof info, argv[5])}));
    print("pk", &pk, sizeof pk);
    print("ct", &made, sizeof made);
    print("sent", sent.bytes, sizeof sent.bytes);
    print("received", received.bytes, sizeof received.bytes);
    print("key", context.key, sizeof context.key);
    print("nonce", context.nonce, sizeof context.nonce);
    pqa_device_close(on.device);
    return 0;
}
