// The three operations that exchange.c times: kem_on_core.c or kem_in_software.c. Each takes its
// key as bytes, and returns whether it succeeded. Every buffer is aligned to 4 bytes.
#ifndef PQA_LITEX_SOC_KEM_H
#define PQA_LITEX_SOC_KEM_H

#include "known_exchange.h"
#include "soc_runtime.h"

bool kem_open(void);
bool kem_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins);
bool kem_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins);
bool kem_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
bool kem_close(void);

#endif
