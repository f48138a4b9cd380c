// How a call of the driver ends. The driver has no text: host/lib/core.c words these for people.
#ifndef PQA_DRIVER_RESULT_H
#define PQA_DRIVER_RESULT_H

typedef enum {
    PQA_RESULT_OK = 0,
    // The request's own verdict, with its cause: a refused ciphertext, say, or a malformed key.
    // Other requests are not affected.
    PQA_RESULT_FAILED,
    // The call does not suit the requests in flight. Nothing has changed.
    PQA_RESULT_OUT_OF_ORDER,

    // After any of the rest, only an abort or a zeroise makes the driver work again.
    PQA_RESULT_REJECTED,     // the core did not accept the instruction; its cause says why
    PQA_RESULT_FEW_COINS,    // the request's own coins ran out
    PQA_RESULT_NO_RANDOM,    // the system gave no random bytes
    PQA_RESULT_TIMEOUT,      // the core stopped answering
    PQA_RESULT_BAD_ANSWER,   // a word breaks the protocol; the driver's `bad_word` has it
    PQA_RESULT_LONG_ANSWER,  // words followed the end of a packet
    PQA_RESULT_EARLY_ANSWER, // a status came before its instruction's last word had gone
    PQA_RESULT_NOT_A_CORE,   // the magic number is wrong
    PQA_RESULT_WRONG_VERSION,
    PQA_RESULT_LINK_FAILED, // for a link of the caller's own, which knows why

    // Only from mmio.h, whose `offset` and `value` then tell of the access.
    PQA_RESULT_READ_FAILED,
    PQA_RESULT_WRITE_FAILED,
    PQA_RESULT_BAD_REGISTER,   // it has a value that no wrapper gives
    PQA_RESULT_ACCESS_REFUSED, // the wrapper was reset, or has another user

    // Only from direct.h: a buffer is unaligned, too long or out of the DMA engine's reach.
    PQA_RESULT_UNFIT_BUFFER,
} pqa_result;

#endif
