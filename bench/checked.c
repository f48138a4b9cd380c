#include "checked.h"

#include <stdlib.h>
#include <string.h>

#include "device.h"

pqa_status bench_blame(pqa_error *error, const pqa_set *set, const pqa_device *device,
                       pqa_status status) {
    return PQA_FAIL(error, status == PQA_ERR_NOT_IN_RTL ? status : PQA_ERR_DEVICE, "%s: %s",
                    set->name, pqa_last_error(device));
}

pqa_status bench_check(pqa_error *error, const workload *work, const contender *contenders,
                       size_t count, workload_call call) {
    size_t len = workload_call_bytes(work, call);
    uint8_t *expected = calloc(2, len + 1);
    if (!expected)
        return PQA_FAIL_MEMORY(error);
    uint8_t *found = expected + len;
    bool is_known = workload_call_golden(work, call, expected);
    pqa_status status = PQA_OK;
    for (const contender *who = contenders; who < contenders + count && status == PQA_OK; who++) {
        memset(found, 0, len);
        status = workload_call_on(work, who, call, found);
        if (status != PQA_OK)
            status = bench_blame(error, work->set, who->device, status);
        else if (!is_known || memcmp(expected, found, len) != 0)
            status = PQA_FAIL(
                error, PQA_ERR_DEVICE,
                "mismatch: %s of %s on %s differs from the golden model at input %zu",
                pqa_operation_name(call.operation), work->set->name,
                pqa_last_report(who->device)->ran_on == PQA_RAN_ON_RTL ? "rtl" : "cpu", call.input);
    }
    free(expected);
    return status;
}

pqa_status bench_count_cycles(pqa_error *error, const workload *work, const contender *hardware,
                              bench_row *row) {
    unsigned in_rtl;
    pqa_status status = pqa_device_rtl_operations(hardware->device, &in_rtl, row->set);
    if (status != PQA_OK)
        return bench_blame(error, row->set, hardware->device, status);
    row->core = pqa_device_core_of(hardware->device, row->set);
    if (!(in_rtl & row->operation))
        return PQA_OK;

    double cycles[BENCH_KEYGEN_INPUTS];
    size_t calls = row->batch > 1 ? 1 : workload_inputs(work, row->operation);
    const pqa_report *report = pqa_last_report(hardware->device);
    for (size_t input = 0; input < calls; input++) {
        status = bench_check(error, work, hardware, 1,
                             (workload_call){row->operation, input, row->batch});
        if (status != PQA_OK)
            return status;
        cycles[input] = (double)report->cycles / (double)row->batch;
    }
    row->in_rtl = true;
    row->cycles = bench_median(cycles, calls);
    row->key_load_cycles = (double)report->key_load_cycles;
    return PQA_OK;
}
