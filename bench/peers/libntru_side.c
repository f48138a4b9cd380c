#include "libntru_side.h"

#include <stdlib.h>
#include <string.h>

#include <mgf.h>
#include <ntru.h>
#include <poly.h>

#include "workload.h"

// In libntru's ntru.c, and in none of its headers.
void ntru_gen_blind_poly(uint8_t *seed, uint16_t seed_len, const NtruEncParams *params,
                         NtruPrivPoly *r);

enum { ROOM = 2112, SPARE_COINS = 8192 };

struct libntru_side {
    NtruRandContext random; // first, for `copy_coins`
    NtruRandGen generator;
    const NtruEncParams *params;
    NtruEncKeyPair keys, spare_keys;
    NtruPrivPoly r;
    NtruIntPoly product, mask;
    size_t next_coin;
    uint8_t coins[SPARE_COINS], out[ROOM];
    uint8_t ciphertexts[][ROOM];
};

// Like the cpu device, libntru does not pay for making its coins.
static uint8_t copy_coins(uint8_t *out, uint16_t len, NtruRandContext *context) {
    libntru_side *self = (libntru_side *)context;
    if (self->next_coin + len > sizeof self->coins)
        self->next_coin = (self->next_coin + 1) % 64;
    memcpy(out, self->coins + self->next_coin, len);
    self->next_coin += len;
    return 1;
}

bool libntru_side_run(libntru_side *self, ntru_task task, size_t input) {
    const NtruEncParams *params = self->params;
    uint8_t *bytes = self->coins + input;
    uint16_t len = ntru_max_msg_len(params);
    switch (task) {
    case KEYGEN:
        return ntru_gen_key_pair(params, &self->spare_keys, &self->random) == NTRU_SUCCESS;
    case ENCRYPT:
        return ntru_encrypt(bytes, len, &self->keys.pub, params, &self->random,
                            self->ciphertexts[input]) == NTRU_SUCCESS;
    case DECRYPT:
        return ntru_decrypt(self->ciphertexts[input], &self->keys, params, self->out, &len) ==
                   NTRU_SUCCESS &&
               memcmp(self->out, bytes, len) == 0;
    case MULTIPLY:
        return ntru_mult_priv(&self->keys.priv.t, &self->keys.pub.h, &self->product, params->q - 1);
    case BPGM:
        ntru_gen_blind_poly(bytes, sizeof params->oid + len + params->db / 4, params, &self->r);
        return true;
    default:
        ntru_to_arr4(&self->keys.pub.h, self->out);
        self->out[0] = (uint8_t)input;
        ntru_MGF(self->out, (params->N + 3) / 4, params, &self->mask);
        return true;
    }
}

libntru_side *libntru_side_new(size_t n, size_t inputs) {
    libntru_side *self = calloc(1, sizeof *self + inputs * ROOM);
    if (!self)
        return NULL;
    self->params = n == EES1087EP1.N ? &EES1087EP1 : &EES1499EP1;
    self->generator.generate = copy_coins;
    self->random.rand_gen = &self->generator;
    workload_fill(self->coins, sizeof self->coins, n);
    bool made = self->params->N == n && libntru_side_run(self, KEYGEN, 0);
    self->keys = self->spare_keys;
    for (size_t input = 0; made && input < inputs; input++)
        made = libntru_side_run(self, ENCRYPT, input);
    if (made)
        return self;
    free(self);
    return NULL;
}
