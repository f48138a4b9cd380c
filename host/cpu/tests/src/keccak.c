// usage: keccak
// Compares the sponges with OpenSSL's, for each permutation that this processor can run, and prints
// how many it could.
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/keccak/permutations.h"
#include "inputs.h"

enum { LONGEST = 3 * PQA_SHAKE128_RATE + 8 };

typedef struct {
    const char *name;
    size_t rate;
    uint8_t suffix;
    size_t out_len;
} function;

static const function functions[] = {
    {"SHAKE128", PQA_SHAKE128_RATE, PQA_SHAKE_SUFFIX, LONGEST},
    {"SHAKE256", PQA_SHAKE256_RATE, PQA_SHAKE_SUFFIX, LONGEST},
    {"SHA3-256", PQA_SHA3_256_RATE, PQA_SHA3_SUFFIX, 32},
    {"SHA3-512", PQA_SHA3_512_RATE, PQA_SHA3_SUFFIX, 64},
};

static void expect(const function *hash, const uint8_t *in, size_t len, const uint8_t *out) {
    uint8_t wanted[LONGEST];
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool is_right =
        EVP_DigestInit(context, EVP_get_digestbyname(hash->name)) &&
        EVP_DigestUpdate(context, in, len) &&
        (hash->suffix == PQA_SHAKE_SUFFIX ? EVP_DigestFinalXOF(context, wanted, hash->out_len)
                                          : EVP_DigestFinal(context, wanted, NULL)) &&
        memcmp(wanted, out, hash->out_len) == 0;
    EVP_MD_CTX_free(context);
    if (!is_right) {
        fprintf(stderr, "%s of %zu bytes is not OpenSSL's\n", hash->name, len);
        exit(EXIT_FAILURE);
    }
}

// Input and output each come in two pieces.
static void check_one(const keccak_permutations *code, const function *hash, size_t len) {
    uint8_t in[LONGEST], out[LONGEST];
    const size_t first_in = random_below(len + 1), first_out = random_below(hash->out_len + 1);
    pqa_sponge sponge;
    random_bytes(in, len);
    pqa_sponge_init(&sponge, hash->rate, true);
    sponge.permute = code->one;
    pqa_sponge_absorb(&sponge, in, first_in);
    pqa_sponge_absorb(&sponge, in + first_in, len - first_in);
    pqa_sponge_pad(&sponge, hash->suffix);
    pqa_sponge_squeeze(&sponge, out, first_out);
    pqa_sponge_squeeze(&sponge, out + first_out, hash->out_len - first_out);
    expect(hash, in, len, out);
}

static void check_four(const keccak_permutations *code, const function *hash, size_t len) {
    uint8_t in[PQA_KECCAK_WAYS][LONGEST], out[PQA_KECCAK_WAYS][LONGEST];
    const size_t rate = hash->rate;
    pqa_sponge4 sponge;
    random_bytes((uint8_t *)in, sizeof in);
    pqa_sponge4_start(&sponge, rate, true, (const uint8_t *[]){in[0], in[1], in[2], in[3]}, len);
    sponge.permute = code->four;
    pqa_sponge4_squeeze(&sponge, (uint8_t *[]){out[0], out[1], out[2], out[3]}, rate);
    uint8_t *const rest[] = {out[0] + rate, out[1] + rate, out[2] + rate, out[3] + rate};
    pqa_sponge4_squeeze(&sponge, rest, hash->out_len - rate);
    for (unsigned way = 0; way < PQA_KECCAK_WAYS; way++) {
        expect(hash, in[way], len, out[way]);
    }
}

int main(void) {
    unsigned checked = 0;
    seed_inputs(1, 0);
    for (keccak_variant variant = KECCAK_PORTABLE; variant < KECCAK_VARIANTS; variant++) {
        const keccak_permutations *code = pqa_keccak_variant(variant);
        for (size_t i = 0; code && i < sizeof functions / sizeof *functions; i++) {
            for (size_t len = 0; len <= LONGEST; len++) {
                check_one(code, &functions[i], len);
                if (functions[i].suffix == PQA_SHAKE_SUFFIX && len < functions[i].rate) {
                    check_four(code, &functions[i], len);
                }
            }
        }
        checked += code != NULL;
    }
    printf("%u\n", checked);
    return EXIT_SUCCESS;
}
