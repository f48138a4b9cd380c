// Portable mlkem-native on the cpu device's Keccak, to compare with. Nothing wipes its stack.
#include "soc_kem.h"

#define IS_PORTABLE true
#define MLK_CONFIG_FILE "cpu/mlkem/config.h"
#define MLK_CONFIG_PARAMETER_SET 768
// A CPU without vectors gains nothing from four sponges side by side.
#define MLK_CONFIG_SERIAL_FIPS202_ONLY
#include "aws-lc/mlkem/mlkem_native_bcm.c" // NOLINT(bugprone-suspicious-include)

bool kem_open(void) {
    return true;
}

bool kem_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    return mlkem_keypair_derand(pk, sk, coins) == 0;
}

bool kem_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins) {
    return mlkem_enc_derand(ct, ss, pk, coins) == 0;
}

bool kem_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return mlkem_dec(ss, ct, sk) == 0;
}

bool kem_close(void) {
    return true;
}
