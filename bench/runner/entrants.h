// Who enters the race. What these calls allocate is needed until the program ends.
#ifndef PQA_BENCH_ENTRANTS_H
#define PQA_BENCH_ENTRANTS_H

#include "peers/peer.h"
#include "race.h"
#include "workload.h"

// ---- ours.c ----

// Counts the set's cycles on each of the `hardware` devices, checks the CPU code, and enters that
// and the golden model.
pqa_status enter_our_set(race *self, const pqa_set *set, pqa_device *const *hardware,
                         size_t hardware_count);

// ---- probes.c ----

extern const char *const phase_names[PHASES];

// Enters what explains a set's time on the CPU: NTRU's phases, or a bare reading of Rainbow's key.
pqa_status enter_probes(race *self, const workload *work);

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
