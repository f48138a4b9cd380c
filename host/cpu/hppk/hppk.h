// The hidden-ring family: HPPK KEM, HPPK DS and MPPK, in the symbols of
// docs/schemes/hppk/formats.md. The operations are those of scheme.h with the set as a first
// argument. They leave secrets on the stack, which sets.c wipes.
#ifndef PQA_CPU_HPPK_H
#define PQA_CPU_HPPK_H

#include "cpu/arithmetic/field.h"
#include "cpu/arithmetic/invert.h"
#include "cpu/scheme.h"

enum { MAX_LAMBDA = 2, MAX_BASE_ROWS = 5, MAX_NOISE = 7, SECRET_BYTES = 32 };

// Much of each scheme is done twice: once for f, P and the first ring, once for h, Q and the
// second.
enum { F_SIDE, H_SIDE, SIDES };

// HPPK KEM and HPPK DS have n = lambda = 1, so their product polynomials have three rows.
enum { HPPK_ROWS = 3, KEM_MAX_NOISE = 3, DS_MAX_NOISE = 2 };
enum { KEM_RING_LIMBS = 3, BARRETT_LIMBS = 9, MPPK_W = 8, MPPK_MAX_INNER_ROWS = 4 };

#define KEM_RING_BYTES(w) (2 * (w) + 1)
#define DS_RING_BYTES(w) (2 * (w) + 2)
#define SUM_BYTES(w) (3 * (w) + 2)

typedef struct hppk_set {
    int w, n, lambda, m, rings, barrett_bits;
    divsteps_batch *divsteps;
} hppk_set;

typedef struct hppk_private_key {
    element polynomial[SIDES][MAX_LAMBDA + 1]; // f and h
    ring rings[SIDES];
    limb factor[SIDES][RING_LIMBS]; // W, shifted for ring_multiply
} hppk_private_key;

typedef struct hppk_kem_public_key {
    limb hidden[SIDES][HPPK_ROWS][KEM_MAX_NOISE][KEM_RING_LIMBS]; // P and Q
} hppk_kem_public_key;

typedef struct hppk_ds_public_key {
    element s[SIDES];
    element scaled[SIDES][HPPK_ROWS][DS_MAX_NOISE]; // p' and q'
    // mu and nu, shifted up so that dividing by 2^K becomes dropping whole limbs.
    limb barrett[SIDES][HPPK_ROWS][DS_MAX_NOISE][BARRETT_LIMBS];
} hppk_ds_public_key;

typedef struct mppk_public_key {
    element inner[SIDES][MPPK_MAX_INNER_ROWS][MAX_NOISE]; // rows 1 to d - 1 of p and q
    limb hidden[SIDES][MAX_NOISE][KEM_RING_LIMBS];        // N_0 and N_n
} mppk_public_key;

// Never inlined, even across files: a frame that merged with its caller's would escape the wipe.
#define OPERATION __attribute__((noinline)) pqa_cpu_result

typedef pqa_cpu_result hppk_load(const hppk_set *set, void *key, const uint8_t *bytes);
typedef pqa_cpu_result hppk_keygen(const hppk_set *set, uint8_t *pk, uint8_t *sk,
                                   pqa_coin_source *coins);
typedef pqa_cpu_result hppk_encaps(const hppk_set *set, const void *key, uint8_t *ct, uint8_t *ss,
                                   pqa_coin_source *coins);
typedef pqa_cpu_result hppk_decaps(const hppk_set *set, const void *key, uint8_t *ss,
                                   const uint8_t *ct);
typedef pqa_cpu_result hppk_sign(const hppk_set *set, const void *key, uint8_t *sig,
                                 const uint8_t *digest);
typedef pqa_cpu_result hppk_verify(const hppk_set *set, const void *key, const uint8_t *sig,
                                   const uint8_t *digest);

hppk_load pqa_hppk_kem_load_public, pqa_hppk_kem_load_private;
hppk_keygen pqa_hppk_kem_keygen;
hppk_encaps pqa_hppk_kem_encaps;
hppk_decaps pqa_hppk_kem_decaps;

hppk_load pqa_hppk_ds_portable_load_public, pqa_hppk_ds_portable_load_private;
hppk_keygen pqa_hppk_ds_portable_keygen;
hppk_sign pqa_hppk_ds_portable_sign;
hppk_verify pqa_hppk_ds_portable_verify;

hppk_load pqa_hppk_ds_native_load_public, pqa_hppk_ds_native_load_private;
hppk_keygen pqa_hppk_ds_native_keygen;
hppk_sign pqa_hppk_ds_native_sign;
hppk_verify pqa_hppk_ds_native_verify;

hppk_load pqa_mppk_load_public, pqa_mppk_load_private;
hppk_keygen pqa_mppk_keygen;
hppk_encaps pqa_mppk_encaps;
hppk_decaps pqa_mppk_decaps;

// Returns NULL for a set of another family. Native code needs what scheme.c checks for.
const pqa_cpu_scheme *pqa_hppk_find(unsigned set_id, bool portable);
// As pqa_hppk_find(), but does not ask whether this CPU can run the native code.
const pqa_cpu_scheme *pqa_hppk_variant(unsigned set_id, bool portable);

INLINE pqa_cpu_result refused_unless(limb mask) {
    return make_public(mask) ? PQA_CPU_OK : PQA_CPU_REFUSED;
}

#endif
