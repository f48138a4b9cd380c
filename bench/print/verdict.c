// The FPGA beside this CPU where both start from the key's bytes: alone, and in a stream.
#include "measure/machine.h"
#include "print.h"

static void print_contest(bench_cost fpga, bench_cost cpu) {
    bench_print_number("", fpga.count, 0, 5);
    bench_print_number("", fpga.us, 1, 5);
    bench_print_number("", cpu.us, 1, 5);
    printf(" %11s", bench_time_ratio(fpga, cpu).text);
}

bool bench_print_streams(const benchmark *bench) {
    bool printed = false;
    FOR_EACH_ROW (row, bench) {
        const bench_costs costs = bench_costs_of(bench, row);
        if (costs.rtl_fresh_stream.count == 0 || row->streams_with_one_key)
            continue;
        if (!printed)
            bench_print_heading(bench, " one cold call (times in us)   | an item of a stream",
                                " cycles FPGA   CPU     FPGA is | cycles FPGA  CPU     FPGA is");
        printed = true;
        bench_print_name(bench, row);
        print_contest(costs.rtl_cold, costs.cpu_cold);
        fputs(" |", stdout);
        print_contest(costs.rtl_fresh_stream, costs.cpu_fresh_stream);
        putchar('\n');
    }
    return printed;
}

// The encapsulation of the middle set, which for ML-KEM is the one that TLS uses.
static const bench_row *headline_row(const benchmark *bench) {
    const pqa_set *middle = bench->rows[bench->row_count / 2].set;
    FOR_EACH_ROW (row, bench)
        if (row->set == middle && row->operation == PQA_OP_ENCAPS && row->fresh_stream.checked)
            return row;
    return NULL;
}

static void print_conditions(const bench_row *row, const bench_routed *routed) {
    fputs("FPGA  Simulated cycles at the core's ports", stdout);
    if (routed)
        printf(", over its routed %.1f MHz. No board.\n", routed->fmax_mhz);
    else
        printf(". No times: `make pnr CORE=%s`.\n", row->core);
    if (routed && !routed->is_current)
        printf("      That clock is OUT OF DATE: the RTL changed after `make pnr CORE=%s`.\n",
               row->core);
    printf("CPU   Measured just now, on one core: %s.\n"
           "Both  A fresh key in each request. A stream has %zu requests.\n",
           bench_name_cpu().text, row->stream_items);
}

void bench_print_verdict(const benchmark *bench) {
    const bench_row *row = headline_row(bench);
    if (!row) {
        bench_print_tables(bench);
        return;
    }
    const bench_routed *routed = bench_find_routed(row->core);
    const bench_costs costs = bench_costs_of(bench, row);
    const bench_cost fpga = costs.rtl_fresh_stream, cpu = costs.cpu_fresh_stream;
    printf("%s (%s): all %zu outputs of the RTL matched the golden model.\n\n", row->set->scheme,
           pqa_security_label(row->set->security), bench_outputs_checked(bench));
    bench_print_streams(bench);
    putchar('\n');
    print_conditions(row, routed);
    printf("\nA stream of %s encapsulations, each second:\n", row->set->name);
    if (routed)
        printf("%.0f on the FPGA, %.0f on this CPU. The FPGA is %s%s.\n", 1e6 / fpga.us,
               1e6 / cpu.us, bench_time_ratio(fpga, cpu).text,
               routed->is_current ? "" : " (old clock)");
    else
        printf("%.0f on this CPU. The FPGA takes %.0f cycles for each.\n", 1e6 / cpu.us,
               fpga.count);
}
