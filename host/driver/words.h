// The protocol's words, as both the queue of driver.h and the single requests of direct.h use them.
#ifndef PQA_DRIVER_WORDS_H
#define PQA_DRIVER_WORDS_H

#include "driver/driver.h"

static inline uint64_t pqa_instruction_of(const pqa_request *request, bool has_sdi) {
    return PQA_PUT(INSTRUCTION_OPCODE, request->opcode) |
           PQA_PUT(INSTRUCTION_SET_ID, request->set_id) |
           PQA_PUT(INSTRUCTION_BATCH, request->tries_once ? 0 : 1 + request->further_items) |
           PQA_PUT(INSTRUCTION_HAS_SDI, has_sdi) |
           PQA_PUT(INSTRUCTION_HAS_KDI, request->key_place == PQA_KEY_ON_KDI) |
           PQA_PUT(INSTRUCTION_WITH_KEY, request->key_place == PQA_KEY_WITH_REQUEST) |
           PQA_PUT(INSTRUCTION_KEEP_KEY, request->key_place == PQA_KEY_KEPT) |
           PQA_PUT(INSTRUCTION_OVERLAP, request->overlaps);
}

// Returns false if the word is no status, or contradicts itself.
static inline bool pqa_note_status(pqa_request *request, uint64_t status) {
    request->cause = (pqa_wire_cause)PQA_GET(STATUS_CAUSE, status);
    request->cycles = PQA_GET(STATUS_CYCLES, status);
    request->coin_bytes = PQA_GET(STATUS_COIN_BYTES, status);
    return PQA_GET(STATUS_OUTCOME, status) ==
           (request->cause == PQA_CAUSE_NONE ? PQA_OUTCOME_SUCCESS : PQA_OUTCOME_FAILURE);
}

static inline pqa_result pqa_verdict_of(const pqa_request *request) {
    // The shell's own causes come first. Such a request takes no coins, so later ones would get the
    // wrong ones.
    if (request->cause != PQA_CAUSE_NONE && request->cause < PQA_CAUSE_REFUSED)
        return PQA_RESULT_REJECTED;
    if (request->coins.data && request->coin_bytes > request->coins.len)
        return PQA_RESULT_FEW_COINS;
    return request->cause == PQA_CAUSE_NONE ? PQA_RESULT_OK : PQA_RESULT_FAILED;
}

#endif
