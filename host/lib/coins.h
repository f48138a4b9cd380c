// The random bytes of one call: the caller's own, or the operating system's.
#ifndef PQA_COINS_H
#define PQA_COINS_H

#include "cpu/scheme.h"
#include "error.h"

// Random bytes fetched ahead, so that a short operation does not pay for a system call.
typedef struct pqa_pool pqa_pool;

pqa_pool *pqa_pool_new(void);
void pqa_pool_free(pqa_pool *pool);

typedef struct pqa_coins {
    pqa_coin_source source;
    pqa_pool *pool;
    const uint8_t *given; // NULL selects the pool
    size_t given_len;
    size_t used;
    bool failed; // a draw through `source` came up short
    int os_error;
} pqa_coins;

void pqa_coins_init(pqa_coins *coins, pqa_pool *pool, const uint8_t *given, size_t given_len);

// Fills `out` from the operating system. It counts nothing as used, since a core reads ahead.
bool pqa_coins_from_system(pqa_coins *coins, uint8_t *out, size_t len);

// Whether `len` more bytes would pass the end of the caller's coins.
static inline bool pqa_coins_exceeded(const pqa_coins *coins, size_t len) {
    return coins->given && len > coins->given_len - coins->used;
}

// The status and message for coins that ran out.
pqa_status pqa_coins_fail(const pqa_coins *coins, pqa_error *error);

#endif
