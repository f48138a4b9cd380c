// The figures that are built into the program: quoted ones, routed ones and the streams' lengths.
#ifndef PQA_BENCH_FIGURES_H
#define PQA_BENCH_FIGURES_H

#include <stdbool.h>

#include "pqaccel.h"

typedef struct {
    const char *set;
    const char *operation;
    const char *precision; // "exact", "about" or "under"
    const char *paper;
    const char *table;
    const char *cpu;
    const char *caveat;
    double cycles;
    double clock_mhz; // 0 if it is not known
} bench_published;

typedef struct {
    const char *core;
    const char *device;
    unsigned speed_grade;
    unsigned lut4;
    unsigned ff;
    unsigned dsp;
    unsigned bram;
    double fmax_mhz;
    bool is_current; // routed from the sources that were simulated
} bench_routed;

// Each gives NULL where there is no figure.
const bench_published *bench_find_published(const char *set, const char *operation);
const bench_routed *bench_find_routed(const char *core);

// A rival is another implementation that expands the key on every call. Its figures have the
// operation "encaps/NAME". This gives the one after `previous`, or the first after NULL.
const bench_published *bench_next_rival(const bench_published *previous, const char *set,
                                        pqa_operation operation);
const char *bench_rival_name(const bench_published *rival);

size_t bench_stream_items(const pqa_set *set);

#endif
