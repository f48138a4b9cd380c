// PQClean asks its caller for randomness, and Rainbow asks only for the seed of a key pair.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

uint8_t pqclean_seed[32];

int PQCLEAN_randombytes(uint8_t *out, size_t len) {
    if (len != sizeof pqclean_seed)
        abort();
    memcpy(out, pqclean_seed, len);
    return 0;
}
