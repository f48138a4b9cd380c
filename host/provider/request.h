// One operation, with all its input and output. It points into no process's heap, so another
// process of the same program can run it.
#ifndef PROVIDER_REQUEST_H
#define PROVIDER_REQUEST_H

#include "pqaccel.h"

// The largest sizes of the offered sets: ML-KEM's for coins and secrets, and otherwise ML-DSA-87's.
enum {
    MOST_PUBLIC_KEY_BYTES = 2592,
    MOST_PRIVATE_KEY_BYTES = 4896,
    MOST_COIN_BYTES = 64,
    MOST_TEXT_BYTES = 4627,
    MOST_SECRET_BYTES = 32,
};

// What an encapsulation of ML-KEM and a signature of ML-DSA each consume.
enum { OPERATION_COIN_BYTES = 32 };

// No operation writes a field that it reads, so one that was cut short can run again.
typedef struct {
    pqa_operation operation;
    const pqa_set *set;
    uint8_t pk[MOST_PUBLIC_KEY_BYTES];
    uint8_t sk[MOST_PRIVATE_KEY_BYTES];
    uint8_t coins[MOST_COIN_BYTES];
    uint8_t mu[PQA_MU_BYTES];
    uint8_t text[MOST_TEXT_BYTES]; // the ciphertext or the signature
    uint8_t secret[MOST_SECRET_BYTES];

    pqa_status status;
    char error[PQA_ERROR_BYTES];
    size_t batch_count; // the requests that ran as one batch, with this one
    pqa_report report;  // of that whole batch
} request;

#endif
