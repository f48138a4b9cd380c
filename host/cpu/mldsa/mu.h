// Turns the wire's MESSAGE field into mu, as the core does. schemes.h includes this.
#include <string.h>

#include "cpu/mldsa/hashes.h"
#include "cpu/scheme.h"
#include "pqa_set_table.h"

enum { MU_BYTES = 64, TR_BYTES = 64 };

// A loaded key, public or private. mldsa-native expands the matrix in each operation.
typedef struct {
    uint8_t tr[TR_BYTES];
    uint8_t bytes[];
} loaded_key;

typedef struct {
    uint64_t form; // 0 until the first piece
    pqa_sponge sponge;
    uint8_t given[MU_BYTES];
    size_t given_len;
} mu_state;

static pqa_cpu_result begin_mu(void *state, const void *key, bool is_private) {
    (void)is_private;
    mu_state *self = state;
    *self = (mu_state){0};
    mld_shake256_init(&self->sponge);
    mld_shake256_absorb(&self->sponge, ((const loaded_key *)key)->tr, TR_BYTES);
    return PQA_CPU_OK;
}

// The library's first piece has the whole form word, and it has checked the length of a given mu.
static pqa_cpu_result absorb_into_mu(void *state, const uint8_t *piece, size_t len) {
    mu_state *self = state;
    if (self->form == 0) {
        memcpy(&self->form, piece, sizeof self->form);
        piece += sizeof self->form;
        len -= sizeof self->form;
    }
    if (self->form == PQA_MLDSA_FORM_FORMATTED) {
        mld_shake256_absorb(&self->sponge, piece, len);
    } else if (len > 0) {
        memcpy(self->given + self->given_len, piece, len);
        self->given_len += len;
    }
    return PQA_CPU_OK;
}

static pqa_cpu_result finish_mu(void *state, uint8_t *mu) {
    mu_state *self = state;
    if (self->form == PQA_MLDSA_FORM_FORMATTED) {
        mld_shake256_finalize(&self->sponge);
        mld_shake256_squeeze(mu, MU_BYTES, &self->sponge);
    } else {
        memcpy(mu, self->given, MU_BYTES);
    }
    return PQA_CPU_OK;
}

static const pqa_cpu_hash mu_hash = {.state_bytes = sizeof(mu_state),
                                     .begin = begin_mu,
                                     .absorb = absorb_into_mu,
                                     .finish = finish_mu};
