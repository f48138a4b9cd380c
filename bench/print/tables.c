// The quick comparison for people: what was measured, and how it compares.
#include <string.h>

#include "print.h"

enum { COLUMN_WIDTH = 8 };

static const char *mark_of(const bench_published *source) {
    if (!source || strcmp(source->precision, "exact") == 0)
        return "";
    return strcmp(source->precision, "under") == 0 ? "<" : "~";
}

static void print_cost(const char *mark, bench_cost cost) {
    fputs(" |", stdout);
    bench_print_number(mark, cost.count, 0, COLUMN_WIDTH);
    bench_print_number(mark, cost.us, 2, COLUMN_WIDTH);
}

static void print_measurements(const benchmark *bench) {
    bench_print_heading(
        bench,
        " | FPGA (simulated RTL)       | this CPU, tuned   | golden model      | paper "
        "(quoted)",
        " |   cycles       us key load |    ticks       us |    ticks       us |   "
        "cycles       us");
    FOR_EACH_ROW (row, bench) {
        bench_costs costs = bench_costs_of(bench, row);
        bench_print_name(bench, row);
        print_cost("", costs.rtl);
        bench_print_number("", row->single.key_load_cycles, 0, COLUMN_WIDTH);
        print_cost("", costs.cpu);
        print_cost("", costs.golden);
        print_cost(mark_of(costs.source), costs.paper);
        putchar('\n');
    }
}

static void print_time_ratio(bench_cost ours, bench_cost theirs) {
    printf(" | %12s", bench_time_ratio(ours, theirs).text);
}

// A ratio of cycles flatters a slow clock, so it is never shown without the ratio of time.
static void print_paper_ratios(bench_cost ours, const bench_costs *costs) {
    const char *mark = *mark_of(costs->source) ? "~" : "";
    const double cycles = ours.us > 0 && costs->paper.us > 0 ? ours.count : 0;
    printf(" | %12s %12s", bench_ratio_of(mark, cycles, costs->paper.count, "fewer", "MORE").text,
           bench_ratio_of(mark, ours.us, costs->paper.us, "faster", "SLOWER").text);
}

static void print_hardware_ratios(const benchmark *bench) {
    bench_print_heading(bench, " | FPGA against | against the paper         | the same, cold",
                        " |     this CPU |       cycles         time |       cycles         time");
    FOR_EACH_ROW (row, bench) {
        bench_costs costs = bench_costs_of(bench, row);
        bench_print_name(bench, row);
        print_time_ratio(row->cpu->is_cold ? costs.rtl_cold : costs.rtl, costs.cpu);
        print_paper_ratios(costs.rtl, &costs);
        print_paper_ratios(costs.rtl_cold, &costs);
        putchar('\n');
    }
}

static void print_cpu_ratios(const benchmark *bench) {
    bench_print_heading(bench, " | CPU against  | against the paper",
                        " |       golden | ticks:cycles         time");
    FOR_EACH_ROW (row, bench) {
        bench_costs costs = bench_costs_of(bench, row);
        bench_print_name(bench, row);
        print_time_ratio(costs.cpu, costs.golden);
        print_paper_ratios(costs.cpu, &costs);
        putchar('\n');
    }
}

// Returns whether there are any.
static bool print_rivals(const benchmark *bench) {
    bool printed = false;
    FOR_EACH_ROW (row, bench) {
        bench_costs costs = bench_costs_of(bench, row);
        for (costs.source = NULL;
             (costs.source = bench_next_rival(costs.source, row->set->name, row->operation));
             printed = true) {
            if (!printed)
                bench_print_heading(
                    bench, " | FPGA, cold        | rival (quoted)               | FPGA against it",
                    " |   cycles       us |              cycles       us |       cycles         "
                    "time");
            costs.paper = bench_quoted_cost(costs.source);
            if (row->has_tail)
                costs.rtl_cold = costs.rtl_cold_mean;
            bench_print_name(bench, row);
            print_cost("", costs.rtl_cold);
            printf(" | %-10s", bench_rival_name(costs.source));
            bench_print_number(mark_of(costs.source), costs.paper.count, 0, COLUMN_WIDTH);
            bench_print_number(mark_of(costs.source), costs.paper.us, 2, COLUMN_WIDTH);
            print_paper_ratios(costs.rtl_cold, &costs);
            putchar('\n');
        }
    }
    return printed;
}

static void print_tail(bench_cost loaded, bench_cost cold, bench_cost cpu) {
    fputs(" |", stdout);
    bench_print_number("", loaded.count, 0, 6);
    bench_print_number("", cold.us, 1, 7);
    bench_print_number("", cpu.us, 1, 6);
    printf(" %12s", bench_time_ratio(cold, cpu).text);
}

// Returns whether any row has one.
static bool print_tails(const benchmark *bench) {
    bool printed = false;
    FOR_EACH_ROW (row, bench) {
        if (!row->has_tail)
            continue;
        if (!printed)
            bench_print_heading(
                bench, " | the mean                           | the 99th percentile",
                " | cycles cold us CPU us      FPGA is | cycles cold us CPU us      FPGA is");
        printed = true;
        const bench_costs costs = bench_costs_of(bench, row);
        bench_print_name(bench, row);
        print_tail(costs.rtl_mean, costs.rtl_cold_mean, costs.cpu_mean);
        print_tail(costs.rtl_p99, costs.rtl_cold_p99, costs.cpu_p99);
        putchar('\n');
    }
    return printed;
}

// Returns whether any row has one.
static bool print_one_key_streams(const benchmark *bench) {
    bool printed = false;
    FOR_EACH_ROW (row, bench) {
        if (!row->streams_with_one_key)
            continue;
        if (!printed)
            bench_print_heading(bench, " | an item of a stream",
                                " |   cycles       us |   CPU us      FPGA is");
        printed = true;
        const bench_costs costs = bench_costs_of(bench, row);
        bench_print_name(bench, row);
        print_cost("", costs.rtl_stream);
        fputs(" |", stdout);
        bench_print_number("", costs.cpu_stream.us, 2, COLUMN_WIDTH);
        printf(" %12s\n", bench_time_ratio(costs.rtl_stream, costs.cpu_stream).text);
    }
    return printed;
}

static bool has_hardware_times(const benchmark *bench) {
    FOR_EACH_ROW (row, bench)
        if (bench_costs_of(bench, row).rtl.us > 0)
            return true;
    return false;
}

void bench_print_tables(const benchmark *bench) {
    print_measurements(bench);
    putchar('\n');
    if (has_hardware_times(bench)) {
        print_hardware_ratios(bench);
        putchar('\n');
    }
    print_cpu_ratios(bench);
    putchar('\n');
    if (print_tails(bench))
        putchar('\n');
    if (print_rivals(bench))
        putchar('\n');
    if (print_one_key_streams(bench))
        putchar('\n');
    if (bench_print_streams(bench))
        putchar('\n');
    bench_print_notes(bench);
}
