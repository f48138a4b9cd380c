// The report for programs. No text in it needs escaping, and a missing figure is null.
#include "bench.h"

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void print_core(const char *core) {
    const bench_routed *routed = bench_find_routed(core);
    printf("\"%s\": ", core);
    if (!routed) {
        fputs("null", stdout);
        return;
    }
    printf("{\"fmax_mhz\": %.2f, \"is_current\": %s, \"device\": \"%s\", \"speed_grade\": %u, "
           "\"lut4\": %u, \"ff\": %u, \"dsp\": %u, \"bram\": %u}",
           routed->fmax_mhz, truth(routed->is_current), routed->device, routed->speed_grade,
           routed->lut4, routed->ff, routed->dsp, routed->bram);
}

// Ends an object that has been opened.
static void print_quoted(const bench_published *source) {
    printf("\"cycles\": %.0f, ", source->cycles);
    if (source->clock_mhz > 0)
        printf("\"us\": %.4f, \"clock_mhz\": %.0f", bench_quoted_cost(source).us,
               source->clock_mhz);
    else
        fputs("\"us\": null, \"clock_mhz\": null", stdout);
    printf(", \"precision\": \"%s\", \"title\": \"%s\", \"table\": \"%s\", \"cpu\": \"%s\", "
           "\"caveat\": \"%s\"}",
           source->precision, source->paper, source->table, source->cpu, source->caveat);
}

static void print_rivals(const bench_row *row) {
    const bench_published *rival = NULL;
    size_t count = 0;
    while ((rival = bench_next_rival(rival, row->set->name, row->operation))) {
        printf("%s{\"name\": \"%s\", ", count++ ? ", " : ", \"rivals\": [",
               bench_rival_name(rival));
        print_quoted(rival);
    }
    if (count > 0)
        putchar(']');
}

static void print_row(const bench_results *results, const bench_row *row) {
    bench_costs costs = bench_costs_of(results, row);
    printf("  {\"set\": \"%s\", \"op\": \"%s\", \"ran_on\": \"%s\"", row->set->name,
           pqa_operation_name(row->operation), row->in_rtl ? "rtl" : "cpu");
    if (row->batch > 1)
        printf(", \"batch\": %zu", row->batch);
    if (row->operation & (PQA_OP_ENCRYPT | PQA_OP_DECRYPT))
        printf(", \"message_bytes\": %zu", row->set->max_message_bytes);
    if (row->in_rtl)
        printf(", \"cycles\": %.0f, \"key_load_cycles\": %.0f", row->cycles, row->key_load_cycles);
    if (costs.rtl.us > 0)
        printf(", \"rtl_us\": %.4f", costs.rtl.us);
    else
        fputs(", \"rtl_us\": null", stdout);
    printf(", \"cpu_ticks\": %.0f, \"cpu_us\": %.4f, \"golden_ticks\": %.0f, \"golden_us\": %.4f",
           costs.cpu.count, costs.cpu.us, costs.golden.count, costs.golden.us);

    print_rivals(row);
    fputs(costs.source ? ", \"paper\": {" : ", \"paper\": null", stdout);
    if (costs.source)
        print_quoted(costs.source);
    putchar('}');
}

void bench_print_json(const bench_results *results) {
    printf(
        "{\"op\": \"bench\", \"version\": \"%s\", \"runs\": %u, \"message_bytes\": %d, "
        "\"keys_loaded\": true, \"making_coins_included\": false, \"rtl_outputs_checked\": %zu,\n",
        pqa_version(), results->runs, BENCH_MESSAGE_BYTES, results->rtl_checks);
    printf(" \"cpu\": {\"name\": \"%s\", \"ticks_per_us\": %.1f, \"ticks_are_core_cycles\": false, "
           "\"portable\": %s, \"compiler\": \"gcc %s\"},\n \"routed\": {",
           bench_name_cpu().text, results->ticks_per_us, truth(results->portable), __VERSION__);
    const char *separator = "";
    for (size_t i = 0; i < results->row_count; i++) {
        if (bench_opens_core(results, i)) {
            fputs(separator, stdout);
            print_core(results->rows[i].core);
            separator = ", ";
        }
    }
    fputs("},\n \"rows\": [", stdout);
    for (size_t i = 0; i < results->row_count; i++) {
        puts(i == 0 ? "" : ",");
        print_row(results, &results->rows[i]);
    }
    puts("\n ]}");
}
