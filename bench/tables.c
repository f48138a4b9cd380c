// The report for people: what was measured, how it compares, and where each figure comes from.
#include <string.h>

#include "bench.h"

static int name_width(const bench_results *results) {
    size_t widest = strlen("set");
    for (size_t i = 0; i < results->row_count; i++) {
        size_t len = strlen(results->rows[i].set->name);
        widest = len > widest ? len : widest;
    }
    return (int)widest;
}

// Only "encrypt" and "enc x16" need a seventh column.
static int operation_width(const bench_results *results) {
    for (size_t i = 0; i < results->row_count; i++)
        if (results->rows[i].operation == PQA_OP_ENCRYPT || results->rows[i].batch >= 10)
            return (int)strlen("encrypt");
    return (int)strlen("encaps");
}

static void print_name(const bench_results *results, const bench_row *row) {
    printf("%-*s ", name_width(results), row->set->name);
    if (row->batch > 1)
        printf("enc x%-*zu", operation_width(results) - (int)strlen("enc x"), row->batch);
    else
        printf("%-*s", operation_width(results), pqa_operation_name(row->operation));
}

static void print_heading(const bench_results *results, const char *groups, const char *columns) {
    printf("%-*s %-*s%s\n", name_width(results), "", operation_width(results), "", groups);
    printf("%-*s %-*s%s\n", name_width(results), "set", operation_width(results), "op", columns);
}

static const char *mark_of(const bench_published *source) {
    if (!source || strcmp(source->precision, "exact") == 0)
        return "";
    return strcmp(source->precision, "under") == 0 ? "<" : "~";
}

static void print_number(const char *mark, double value, int decimals) {
    char text[32] = "-";
    if (value > 0)
        snprintf(text, sizeof text, "%s%.*f", mark, decimals, value);
    if (strlen(text) > 8)
        snprintf(text, sizeof text, value < 1e7 ? "%s%.0f" : "%s%.0fM", mark,
                 value < 1e7 ? value : value / 1e6);
    printf(" %8s", text);
}

static void print_cost(const char *mark, bench_cost cost) {
    fputs(" |", stdout);
    print_number(mark, cost.count, 0);
    print_number(mark, cost.us, 2);
}

static void print_measurements(const bench_results *results) {
    print_heading(results,
                  " | FPGA (simulated RTL)       | this CPU, tuned   | golden model      | paper "
                  "(quoted)",
                  " |   cycles       us key load |    ticks       us |    ticks       us |   "
                  "cycles       us");
    for (size_t i = 0; i < results->row_count; i++) {
        const bench_row *row = &results->rows[i];
        bench_costs costs = bench_costs_of(results, row);
        print_name(results, row);
        print_cost("", costs.rtl);
        print_number("", row->key_load_cycles, 0);
        print_cost("", costs.cpu);
        print_cost("", costs.golden);
        print_cost(mark_of(costs.source), costs.paper);
        putchar('\n');
    }
}

static void print_ratio(const char *mark, double ours, double theirs, const char *win,
                        const char *loss) {
    char text[40] = "-";
    if (ours > 0 && theirs > 0) {
        double ratio = ours <= theirs ? theirs / ours : ours / theirs;
        snprintf(text, sizeof text, "%s%.*fx %s", mark, ratio < 9.95, ratio,
                 ours <= theirs ? win : loss);
    }
    printf(" %12s", text);
}

static void print_time_ratio(bench_cost ours, bench_cost theirs) {
    fputs(" |", stdout);
    print_ratio("", ours.us, theirs.us, "faster", "SLOWER");
}

// A ratio of cycles flatters a slow clock, so it is never shown without the ratio of time.
static void print_paper_ratios(bench_cost ours, const bench_costs *costs) {
    const char *mark = *mark_of(costs->source) ? "~" : "";
    fputs(" |", stdout);
    print_ratio(mark, ours.us > 0 && costs->paper.us > 0 ? ours.count : 0, costs->paper.count,
                "fewer", "MORE");
    print_ratio(mark, ours.us, costs->paper.us, "faster", "SLOWER");
}

static void print_hardware_ratios(const bench_results *results) {
    print_heading(results, " | FPGA against | against the paper         | the same with key load",
                  " |     this CPU |       cycles         time |       cycles         time");
    for (size_t i = 0; i < results->row_count; i++) {
        bench_costs costs = bench_costs_of(results, &results->rows[i]);
        print_name(results, &results->rows[i]);
        print_time_ratio(costs.rtl, costs.cpu);
        print_paper_ratios(costs.rtl, &costs);
        print_paper_ratios(costs.rtl_cold, &costs);
        putchar('\n');
    }
}

static void print_cpu_ratios(const bench_results *results) {
    print_heading(results, " | CPU against  | against the paper",
                  " |       golden | ticks:cycles         time");
    for (size_t i = 0; i < results->row_count; i++) {
        bench_costs costs = bench_costs_of(results, &results->rows[i]);
        print_name(results, &results->rows[i]);
        print_time_ratio(costs.cpu, costs.golden);
        print_paper_ratios(costs.cpu, &costs);
        putchar('\n');
    }
}

static const bench_published *next_rival(const bench_published *previous, const bench_row *row) {
    return bench_next_rival(previous, row->set->name, row->operation);
}

// Returns whether there are any.
static bool print_rivals(const bench_results *results) {
    bool printed = false;
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++) {
        bench_costs costs = bench_costs_of(results, row);
        for (costs.source = NULL; (costs.source = next_rival(costs.source, row)); printed = true) {
            if (!printed)
                print_heading(
                    results,
                    " | FPGA + key load   | rival (quoted)               | FPGA against it",
                    " |   cycles       us |              cycles       us |       cycles         "
                    "time");
            costs.paper = bench_quoted_cost(costs.source);
            print_name(results, row);
            print_cost("", costs.rtl_cold);
            printf(" | %-10s", bench_rival_name(costs.source));
            print_number(mark_of(costs.source), costs.paper.count, 0);
            print_number(mark_of(costs.source), costs.paper.us, 2);
            print_paper_ratios(costs.rtl_cold, &costs);
            putchar('\n');
        }
    }
    return printed;
}

static void print_rival_notes(const bench_results *results) {
    enum { MOST_RIVALS = 8 };
    const char *named[MOST_RIVALS];
    size_t count = 0;
    puts("Rivals  Quoted from bench/published.csv. They expand the key on every call.");
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++) {
        for (const bench_published *rival = NULL; (rival = next_rival(rival, row));) {
            size_t at = 0;
            while (at < count && strcmp(named[at], bench_rival_name(rival)) != 0)
                at++;
            if (at < count || count == MOST_RIVALS)
                continue;
            named[count++] = bench_rival_name(rival);
            printf("        %s: %s.\n", bench_rival_name(rival), rival->caveat);
        }
    }
}

static bool has_scheme(const bench_results *results, const char *scheme) {
    for (size_t i = 0; i < results->row_count; i++)
        if (strcmp(results->rows[i].set->scheme, scheme) == 0)
            return true;
    return false;
}

static void print_core_note(const char *core) {
    const bench_routed *routed = bench_find_routed(core);
    if (!routed) {
        printf("        The %s core has no routed clock, so it has no times and no ratios.\n"
               "        `make pnr CORE=%s` measures one.\n",
               core, core);
        return;
    }
    printf("        The %s core routes at %.1f MHz on the %s, speed grade %u, in\n"
           "        %u LUT4, %u FF, %u DSP and %u block RAMs.\n",
           core, routed->fmax_mhz, routed->device, routed->speed_grade, routed->lut4, routed->ff,
           routed->dsp, routed->bram);
    if (!routed->is_current)
        printf("        That clock is OUT OF DATE: the RTL has changed since `make pnr CORE=%s`.\n",
               core);
}

static void print_hardware_notes(const bench_results *results) {
    if (results->rtl_checks == 0) {
        puts("FPGA    Nothing ran on the RTL.");
        return;
    }
    printf(
        "FPGA    Cycles are simulated, and include all input and output. Time is cycles over\n"
        "        the routed clock; nothing ran on a board. Keygen on the RTL is a median of %d.\n",
        BENCH_KEYGEN_INPUTS);
    for (size_t i = 0; i < results->row_count; i++)
        if (bench_opens_core(results, i))
            print_core_note(results->rows[i].core);
    for (size_t i = 0; i < results->row_count; i++) {
        if (results->rows[i].batch > 1 && results->rows[i].in_rtl) {
            printf(
                "        SMES streams its public key at 16 bytes a cycle, which assumes a key "
                "memory\n"
                "        of 1.6 GB/s at 100 MHz; enc xN is each of a batch of N. Its keygen runs\n"
                "        only on the CPU, and is timed %d times at most.\n",
                BENCH_LARGE_KEYGEN_INPUTS);
            break;
        }
    }
    for (size_t i = 0; i < results->row_count; i++) {
        if (results->rows[i].in_rtl && strcmp(results->rows[i].set->scheme, "Rainbow") == 0) {
            printf(
                "        Rainbow makes its keys on the CPU. Signing is a median of %d, and takes\n"
                "        longer when a system is singular.\n",
                BENCH_OTHER_INPUTS);
            break;
        }
    }
    printf("        All %zu outputs of the RTL matched the golden model.\n", results->rtl_checks);
}

static void print_paper_notes(const bench_results *results) {
    const bench_published *previous = NULL;
    for (size_t i = 0; i < results->row_count; i++) {
        const bench_published *source = bench_costs_of(results, &results->rows[i]).source;
        if (!source)
            continue;
        if (!previous)
            puts("Paper   Quoted from bench/published.csv; ~ is approximate and < a bound.");
        if (source->clock_mhz == 0)
            printf("        The figure for %s is of another %s design, and has no ratio:\n        "
                   "%s.\n",
                   source->set, source->cpu, source->caveat);
        else if (!previous || strcmp(previous->cpu, source->cpu) != 0)
            printf("        Time is cycles over the nominal %.0f MHz of its %s. Its calls\n"
                   "        start from the key's bytes, like the FPGA's figures with key load.\n",
                   source->clock_mhz, source->cpu);
        previous = source;
    }
}

static bool has_hardware_times(const bench_results *results) {
    for (size_t i = 0; i < results->row_count; i++)
        if (bench_costs_of(results, &results->rows[i]).rtl.us > 0)
            return true;
    return false;
}

void bench_print_tables(const bench_results *results) {
    print_measurements(results);
    putchar('\n');
    if (has_hardware_times(results)) {
        print_hardware_ratios(results);
        putchar('\n');
    }
    print_cpu_ratios(results);
    putchar('\n');
    bool has_rivals = print_rivals(results);
    if (has_rivals)
        putchar('\n');
    print_hardware_notes(results);
    for (size_t i = 0; i < results->row_count; i++) {
        const pqa_set *set = results->rows[i].set;
        if (set->no_core_note && results->rows[i].operation == PQA_OP_KEYGEN)
            printf("        No core runs %s: %s.\n", set->name, set->no_core_note);
    }
    printf(
        "CPU     %s, one thread, %s code, gcc %s.\n"
        "        Medians of %u timings, interleaved with the golden model's. A tick is one count\n"
        "        of rdtsc, here at %.0f MHz: ticks are not core cycles.\n",
        bench_name_cpu().text, results->portable ? "portable" : "fastest", __VERSION__,
        results->runs, results->ticks_per_us);
    if (has_scheme(results, "ML-KEM"))
        puts("        Its ML-KEM is mlkem-native, which expands the key on every call.");
    printf("Both    Keys are already loaded, messages have %d bytes, and making the coins is not\n"
           "        included.\n",
           BENCH_MESSAGE_BYTES);
    for (size_t i = 0; i < results->row_count; i++) {
        const pqa_set *set = results->rows[i].set;
        if (results->rows[i].operation == PQA_OP_ENCRYPT)
            printf("        In encrypt and decrypt, %s has its longest message: %zu bytes.\n",
                   set->name, set->max_message_bytes);
    }
    print_paper_notes(results);
    if (has_rivals)
        print_rival_notes(results);
}
