// The queue that the library uses too. It needs a SoC without DMA.
#include "driver/mmio.h"
#include "soc_core.h"

static const pqa_system board = {.now_ms = soc_now_ms};
static pqa_mmio mmio = {.base = &SOC_REGISTER(SOC_PQA_BASE)};
static pqa_driver driver;

pqa_result core_open(uint32_t timeout_ms) {
    const pqa_result result = pqa_mmio_open(&mmio);
    if (result != PQA_RESULT_OK)
        return result;
    return pqa_driver_open(&driver, &mmio.link, &board, timeout_ms);
}

pqa_result core_run(pqa_request *request) {
    pqa_result result = pqa_driver_submit(&driver, request);
    if (result == PQA_RESULT_OK)
        result = pqa_driver_collect(&driver, NULL);
    if (result != PQA_RESULT_OK && result != PQA_RESULT_FAILED)
        (void)pqa_driver_signal(&driver, PQA_SIGNAL_ABORT);
    return result;
}

pqa_result core_zeroise(void) {
    return pqa_driver_signal(&driver, PQA_SIGNAL_ZEROISE);
}
