// For `make lib`, whose library has no simulator.
#include "sim.h"

bool pqa_sim_is_built(void) {
    return false;
}

bool pqa_sim_has_core(const char *core) {
    (void)core;
    return false;
}

const char *pqa_sim_find_core(pqa_error *error, const char *core) {
    (void)PQA_FAIL(error, PQA_ERR_UNKNOWN_DEVICE, "this build cannot simulate %s", core);
    return NULL;
}

pqa_status pqa_sim_open(pqa_transport **transport, pqa_error *error, const char *core,
                        FILE *trace) {
    (void)trace;
    *transport = NULL;
    return PQA_FAIL(error, PQA_ERR_UNKNOWN_DEVICE, "this build cannot simulate %s", core);
}
