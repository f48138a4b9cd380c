// Who enters the race, and what is found of our own sets. What these calls allocate is needed until
// the program ends.
#ifndef PQA_BENCH_ENTRANTS_H
#define PQA_BENCH_ENTRANTS_H

#include "checked.h"
#include "peers/peer.h"
#include "race.h"

// ---- ours.c ----

// One operation of one set.
typedef struct {
    const pqa_set *set;
    pqa_operation operation;
    const char *core;    // that runs it, and so whose clock counts; NULL if none does
    size_t batch;        // more than 1 if so many items share one pass of a streamed key
    size_t stream_items; // the length of its streams
    bool has_tail;       // it takes a varying number of attempts: see attempts.h

    bench_count single;        // with the key loaded; for one item of `batch`
    bench_count cold;          // with the key in the request
    bench_count stream;        // with one key, loaded
    bench_count fresh_stream;  // with a fresh key in each request
    bool streams_with_one_key; // and its core takes no key with a request

    // Each is NULL if it was not timed.
    const race_task *cpu, *cpu_cold, *cpu_stream, *cpu_fresh_stream, *golden;
} bench_row;

enum { BENCH_MOST_ROWS = 1024 };

typedef struct {
    race race;
    pqa_device *hardware;

    bool counts_cycles;
    bool times_cpu;
    bool is_portable;   // the CPU code is the portable one
    bool is_for_report; // every stream, and every variant of the CPU code

    size_t row_count;
    bench_row rows[BENCH_MOST_ROWS];
} benchmark;

// The benchmark's keys are its own, so they skip the pairwise check, which no peer makes either.
pqa_status bench_open_device(pqa_error *error, pqa_device **device, const char *name,
                             pqa_options options);

// Appends the set's rows: counts their cycles, checks the CPU code, and enters it in the race.
pqa_status enter_our_set(benchmark *self, const pqa_set *about);

// ---- probes.c ----

extern const char *const phase_names[PHASES];

// Enters the phases of an encryption, if the set is NTRUEncrypt's.
pqa_status enter_phases(race *self, const workload *work);

// ---- peers.c ----

typedef struct {
    const peer *code;
    size_t set_count; // 0 if this CPU cannot run it
    peer_set sets[PEER_MOST_SETS];
} loaded_peer;

pqa_status load_peer(race *self, loaded_peer *loaded, const char *path);

// Enters a set only if a round trip succeeds, and a damaged one does not.
pqa_status enter_peer_set(race *self, const peer *code, const peer_set *set);

#endif
