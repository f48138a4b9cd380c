#include "soc_core.h"
#include "soc_kem.h"

// clang-tidy does not see that the outputs are written through the request.
// NOLINTBEGIN(readability-non-const-parameter)

// A core that takes no key with a request has it loaded first.
static inline bool run_with_key(pqa_request *request, pqa_wire_opcode load_opcode) {
    if (!HAS_WITH_KEY) {
        pqa_request load = {.opcode = load_opcode, .set_id = SET_ID, .input = request->key};
        request->key_place = PQA_KEY_IN_SLOT;
        if (core_run(&load) != PQA_RESULT_OK)
            return false;
    }
    return core_run(request) == PQA_RESULT_OK;
}

bool kem_open(void) {
    return core_open(CORE_TIMEOUT_MS) == PQA_RESULT_OK;
}

bool kem_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    pqa_request request = {
        .opcode = PQA_OPCODE_KEYGEN,
        .set_id = SET_ID,
        .coins = {coins, sizeof known_keygen_coins},
        .fixed_coin_bytes = sizeof known_keygen_coins,
        .public_out = {pk, sizeof known_pk},
        .secret_out = {sk, sizeof known_sk},
    };
    return core_run(&request) == PQA_RESULT_OK;
}

bool kem_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins) {
    pqa_request request = {
        .opcode = PQA_OPCODE_ENCAPS,
        .set_id = SET_ID,
        .key_place = PQA_KEY_WITH_REQUEST,
        .key = {pk, sizeof known_pk},
        .coins = {coins, sizeof known_encaps_coins},
        .fixed_coin_bytes = sizeof known_encaps_coins,
        .public_out = {ct, sizeof known_ct},
        .secret_out = {ss, sizeof known_ss},
    };
    return run_with_key(&request, PQA_OPCODE_LOAD_PUBLIC);
}

bool kem_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    pqa_request request = {
        .opcode = PQA_OPCODE_DECAPS,
        .set_id = SET_ID,
        .key_place = PQA_KEY_WITH_REQUEST,
        .key = {sk, sizeof known_sk},
        .input = {ct, sizeof known_ct},
        .secret_out = {ss, sizeof known_ss},
    };
    return run_with_key(&request, PQA_OPCODE_LOAD_PRIVATE);
}

bool kem_close(void) {
    return core_zeroise() == PQA_RESULT_OK;
}

// NOLINTEND(readability-non-const-parameter)
