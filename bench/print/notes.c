// The notes under the quick comparison: where each figure comes from.
#include <string.h>

#include "measure/machine.h"
#include "print.h"

static void print_rival_notes(const benchmark *bench) {
    enum { MOST_RIVALS = 8 };
    const char *named[MOST_RIVALS];
    size_t count = 0;
    FOR_EACH_ROW (row, bench) {
        for (const bench_published *rival = NULL;
             (rival = bench_next_rival(rival, row->set->name, row->operation));) {
            size_t at = 0;
            while (at < count && strcmp(named[at], bench_rival_name(rival)) != 0)
                at++;
            if (at < count || count == MOST_RIVALS)
                continue;
            if (count == 0)
                puts("Rivals  Quoted from bench/published.csv. They expand the key on every call.");
            named[count++] = bench_rival_name(rival);
            printf("        %s: %s.\n", bench_rival_name(rival), rival->caveat);
        }
    }
}

// Whether no earlier row is of its scheme and has its operation.
static bool opens_scheme(const benchmark *bench, const bench_row *row) {
    for (const bench_row *earlier = bench->rows; earlier < row; earlier++)
        if (earlier->operation == row->operation &&
            strcmp(earlier->set->scheme, row->set->scheme) == 0)
            return false;
    return true;
}

static void print_scheme_notes(const benchmark *bench) {
    FOR_EACH_ROW (row, bench) {
        const pqa_set *set = row->set;
        if (row->operation == PQA_OP_KEYGEN && opens_scheme(bench, row))
            printf("Label   %s, %s: %s.\n", set->scheme, pqa_security_label(set->security),
                   set->security_note);
    }
}

static void print_cpu_notes(const benchmark *bench) {
    printf(
        "CPU     %s, one thread, %s code, gcc %s.\n"
        "        Medians of %zu timings, interleaved with the golden model's. A tick is one count\n"
        "        of rdtsc, here at %.0f MHz: ticks are not core cycles.\n",
        bench_name_cpu().text, bench->is_portable ? "portable" : "fastest", __VERSION__,
        bench->race.runs, bench->race.ticks_per_us);
    FOR_EACH_ROW (row, bench)
        if (row->operation & (PQA_OP_ENCAPS | PQA_OP_VERIFY) && row->cpu->is_cold &&
            opens_scheme(bench, row))
            printf("        Its %s expands the key in every call, so it stands against the FPGA's "
                   "cold call.\n",
                   row->set->scheme);
}

static void print_stream_note(const benchmark *bench) {
    FOR_EACH_ROW (row, bench) {
        if (row->streams_with_one_key) {
            printf(
                "        A stream of %s is one call on %zu items, with one key and fixed coins.\n",
                row->set->scheme, row->stream_items);
            break;
        }
    }
    FOR_EACH_ROW (row, bench) {
        if (row->fresh_stream.checked) {
            printf("        A cold call starts from the key's bytes. A stream is one call on %zu "
                   "items, each\n"
                   "        with a fresh key.\n",
                   row->stream_items);
            return;
        }
    }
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

static void print_hardware_notes(const benchmark *bench) {
    if (bench_outputs_checked(bench) == 0) {
        puts("FPGA    Nothing ran on the RTL.");
        return;
    }
    printf(
        "FPGA    Cycles are simulated, at the core's ports, with all input and output. Time is "
        "cycles over\n"
        "        the routed clock; nothing ran on a board. Keygen on the RTL is a median of %d.\n",
        BENCH_KEYGEN_INPUTS);
    FOR_EACH_ROW (row, bench)
        if (bench_opens_core(bench, row))
            print_core_note(row->core);
    FOR_EACH_ROW (row, bench) {
        if (row->batch > 1 && row->core) {
            puts("        SMES streams its public key at 16 bytes a cycle, which assumes a key "
                 "memory\n"
                 "        of 1.6 GB/s at 100 MHz; enc xN is each of a batch of N.");
            break;
        }
    }
    FOR_EACH_ROW (row, bench)
        if (row->operation == PQA_OP_KEYGEN && row->set->public_key_bytes > BENCH_LARGE_KEY_BYTES &&
            opens_scheme(bench, row))
            printf("        %s makes its large keys %s, and at most %d times on the CPU.\n",
                   row->set->scheme, row->core ? "once on the RTL" : "only in software",
                   BENCH_LARGE_KEYGEN_INPUTS);
    FOR_EACH_ROW (row, bench) {
        if (row->core && strcmp(row->set->scheme, "Rainbow") == 0) {
            printf(
                "        Rainbow's signing is a median of %d: a singular system makes it longer.\n",
                BENCH_OTHER_INPUTS);
            break;
        }
    }
    printf("        All %zu outputs of the RTL matched the golden model.\n",
           bench_outputs_checked(bench));
}

static void print_paper_notes(const benchmark *bench) {
    const bench_published *previous = NULL;
    FOR_EACH_ROW (row, bench) {
        const bench_published *source = bench_costs_of(bench, row).source;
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
                   "        start from the key's bytes, like the FPGA's cold ones.\n",
                   source->clock_mhz, source->cpu);
        previous = source;
    }
}

void bench_print_notes(const benchmark *bench) {
    print_hardware_notes(bench);
    FOR_EACH_ROW (row, bench) {
        const pqa_set *set = row->set;
        if (set->no_core_note && row->operation == PQA_OP_KEYGEN)
            printf("        No core runs %s: %s.\n", set->name, set->no_core_note);
    }
    print_cpu_notes(bench);
    printf("Both    Keys are already loaded, messages have %d bytes, and making the coins is not\n"
           "        included.\n",
           BENCH_MESSAGE_BYTES);
    FOR_EACH_ROW (row, bench) {
        const pqa_set *set = row->set;
        if (row->operation == PQA_OP_ENCRYPT)
            printf("        In encrypt and decrypt, %s has its longest message: %zu bytes.\n",
                   set->name, set->max_message_bytes);
    }
    FOR_EACH_ROW (row, bench)
        if (row->has_tail && opens_scheme(bench, row))
            printf(
                "        %s signs %d messages that stand for %d by their attempts. Its figure is "
                "their\n"
                "        median, but against a rival their mean.\n",
                row->set->scheme, BENCH_SIGNING_INPUTS, BENCH_SIGNING_POPULATION);
    print_stream_note(bench);
    print_paper_notes(bench);
    print_rival_notes(bench);
    print_scheme_notes(bench);
}
