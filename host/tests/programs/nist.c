// nist DEVICE SET... uses sets through pqaccel_nist.h alone. It is both C99 and C++.
static const char *device_name;
#define PQA_NIST_DEVICE device_name
#include <pqaccel_nist.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

typedef unsigned char byte;
typedef unsigned long long length;

// The shapes are spelled out here, so the compiler holds the header to them.
typedef struct {
    const char *name;
    size_t pk_len, sk_len, bytes, ct_len;
    int (*keypair)(byte *pk, byte *sk);
    int (*enc)(byte *ct, byte *ss, const byte *pk);
    int (*dec)(byte *ss, const byte *ct, const byte *sk);
    int (*sign)(byte *sm, length *smlen, const byte *m, length mlen, const byte *sk);
    int (*open)(byte *m, length *mlen, const byte *sm, length smlen, const byte *pk);
    int (*signature)(byte *sig, size_t *siglen, const byte *m, size_t mlen, const byte *sk);
    int (*verify)(const byte *sig, size_t siglen, const byte *m, size_t mlen, const byte *pk);
} scheme;

// clang-format off
#define SIZES(SET) SET##_ALGNAME, SET##_PUBLICKEYBYTES, SET##_SECRETKEYBYTES, SET##_BYTES
#define KEM(set, SET) {SIZES(SET), SET##_CIPHERTEXTBYTES, set##_kem_keypair, set##_kem_enc, \
    set##_kem_dec, NULL, NULL, NULL, NULL},
#define SIGNER(set, SET) {SIZES(SET), 0, set##_sign_keypair, NULL, NULL, set##_sign, \
    set##_sign_open, set##_sign_signature, set##_sign_verify},
// clang-format on
static const scheme schemes[] = {PQA_NIST_KEMS(KEM) PQA_NIST_SIGNATURES(SIGNER)};

#define CIPHERTEXT(set, SET) byte set[SET##_CIPHERTEXTBYTES];
#define SIGNATURE(set, SET) byte set[SET##_BYTES];
typedef union {
    PQA_NIST_KEMS(CIPHERTEXT)
    PQA_NIST_SIGNATURES(SIGNATURE)
} any_output;

enum { MESSAGE_BYTES = 40, ROOM = 2 * sizeof(any_output) };
static const byte zeros[ROOM] = {0};

static void check_kem(const scheme *kem, const byte *pk, const byte *sk) {
    byte ct[ROOM], sent[ROOM], received[ROOM];
    CHECK(kem->enc(ct, sent, pk) == 0 && kem->dec(received, ct, sk) == 0);
    CHECK(memcmp(sent, received, kem->bytes) == 0 && memcmp(sent, zeros, kem->bytes) != 0);
    memset(ct, 0x55, kem->ct_len);
    // Not every scheme can tell that a ciphertext is bad.
    int result = kem->dec(received, ct, sk);
    CHECK(result == 0 ? memcmp(sent, received, kem->bytes) != 0
                      : result == -1 && memcmp(received, zeros, kem->bytes) == 0);

    device_name = "absent";
    CHECK(kem->enc(ct, sent, pk) == -PQA_ERR_UNKNOWN_DEVICE);
    CHECK(memcmp(sent, zeros, kem->bytes) == 0 && memcmp(ct, zeros, kem->ct_len) == 0);
}

static void check_signer(const scheme *signer, const byte *pk, const byte *sk) {
    const byte message[MESSAGE_BYTES] = "a message that is signed in place";
    byte sm[ROOM], opened[ROOM] = {0};
    length smlen, mlen;
    size_t siglen;
    memcpy(sm + 1, message, sizeof message);
    CHECK(signer->sign(sm, &smlen, sm + 1, sizeof message, sk) == 0);
    CHECK(smlen == sizeof message + signer->bytes);
    CHECK(signer->verify(sm + sizeof message, signer->bytes, message, sizeof message, pk) == 0);
    CHECK(signer->verify(sm + sizeof message, signer->bytes - 1, message, 0, pk) == -1);
    CHECK(signer->open(opened, &mlen, sm, signer->bytes - 1, pk) == -1 && mlen == 0);
    sm[0] ^= 1;
    CHECK(signer->open(opened, &mlen, sm, smlen, pk) == -1 && mlen == 0);
    CHECK(memcmp(opened, zeros, sizeof opened) == 0);
    sm[0] ^= 1;
    CHECK(signer->open(opened, &mlen, sm, smlen, pk) == 0 && mlen == sizeof message);
    CHECK(memcmp(opened, message, sizeof message) == 0);
    CHECK(signer->signature(sm, &siglen, NULL, 0, sk) == 0 && siglen == signer->bytes);
    CHECK(signer->open(NULL, &mlen, sm, siglen, pk) == 0 && mlen == 0);

    device_name = "absent";
    CHECK(signer->sign(sm, &smlen, NULL, 0, sk) == -PQA_ERR_UNKNOWN_DEVICE && smlen == 0);
    CHECK(memcmp(sm, zeros, signer->bytes) == 0);
}

static void check(const scheme *chosen) {
    byte *pk = (byte *)malloc(chosen->pk_len + chosen->sk_len);
    CHECK(pk && chosen->ct_len + chosen->bytes + MESSAGE_BYTES < ROOM);
    CHECK(chosen->keypair(pk, pk + chosen->pk_len) == 0);
    (chosen->enc ? check_kem : check_signer)(chosen, pk, pk + chosen->pk_len);
    CHECK(chosen->keypair(pk, pk + chosen->pk_len) == -PQA_ERR_UNKNOWN_DEVICE);
    CHECK(memcmp(pk + chosen->pk_len, zeros, 32) == 0);
    puts(chosen->name);
    free(pk);
}

int main(int argc, char **argv) {
    for (int at = 2; at < argc; at++) {
        for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
            device_name = argv[1];
            if (strcmp(schemes[i].name, argv[at]) == 0)
                check(&schemes[i]);
        }
    }
    return 0;
}
