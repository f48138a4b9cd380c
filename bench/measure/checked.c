#include "checked.h"

#include <stdlib.h>
#include <string.h>

#include "median.h"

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
        status = contender_call(who, work, call, found);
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

pqa_status bench_count_cycles(pqa_error *error, bench_count *count, const workload *work,
                              const contender *hardware, workload_call call) {
    double cycles[BENCH_KEYGEN_INPUTS], sum = 0;
    const bool is_long = call.items > 1 || workload_is_slow(work, call.operation);
    const size_t calls = is_long ? 1 : workload_inputs(work, call.operation);
    const pqa_report *report = pqa_last_report(hardware->device);
    for (call.input = 0; call.input < calls; call.input++) {
        const pqa_status status = bench_check(error, work, hardware, 1, call);
        if (status != PQA_OK)
            return status;
        const uint64_t key_cycles = call.has_fresh_keys ? report->key_load_cycles : 0;
        cycles[call.input] = (double)(report->cycles + key_cycles) / (double)call.items;
        sum += cycles[call.input];
    }
    const double median = bench_median(cycles, calls);
    *count = (bench_count){.cycles = median,
                           .mean_cycles = sum / (double)calls,
                           .most_cycles = cycles[calls - 1],
                           .key_load_cycles = (double)report->key_load_cycles,
                           .checked = calls * call.items};
    return PQA_OK;
}
