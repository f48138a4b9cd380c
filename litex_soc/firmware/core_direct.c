// One request at a time, by DMA if the SoC has the engine.
#include "driver/direct.h"
#include "soc_core.h"

static const pqa_system board = {.now_ms = soc_now_ms};
static SOC_OUTPUT pqa_answer_words answer;
static pqa_direct direct = {
    .base = &SOC_REGISTER(SOC_PQA_BASE),
    .system = &board,
    .answer = &answer,
#ifndef SOC_UNCACHED_OUTPUTS
    .invalidate_cache = soc_invalidate_data_cache, // it writes through, and is not coherent
#endif
};

pqa_result core_open(uint32_t timeout_ms) {
    direct.timeout_ms = timeout_ms;
    return pqa_direct_open(&direct);
}

pqa_result core_run(pqa_request *request) {
    return pqa_direct_run(&direct, request);
}

pqa_result core_zeroise(void) {
    return pqa_direct_signal(&direct, PQA_SIGNAL_ZEROISE);
}
