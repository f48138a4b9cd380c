// Gives one request to the RTL, the cpu device and the golden model, and ends the program if they
// disagree.
#ifndef PQA_SOAK_CONTEST_H
#define PQA_SOAK_CONTEST_H

#include "call.h"
#include "rig.h"

enum { OPCODES = PQA_OPCODE_DECRYPT + 1 };
enum { ON_CPU, ON_RTL, SIDES };

typedef struct {
    uint64_t done, refused, bad_key, bad_coins; // how the compared items ended
    uint64_t cut;                               // calls that gave nothing to compare
    uint64_t cycles;
    uint64_t usual_cycles; // for an item of the latest call that was done
} tally;

typedef struct {
    rig rig;
    pqa_device *cpu;
    uint64_t seed;
    size_t wipe_period;  // a call is cut by zeroise or reset once in about this many
    uint64_t operations; // items compared so far, without the key loads
    tally tallies[OPCODES];
    uint64_t cuts[CUT_KINDS];
    uint64_t keys_seen_gone; // after a wipe of which the driver knew nothing
} contest;

// Whether the core holds no such key, and reads it again in every operation.
bool is_streamed(const pqa_set *set, pqa_key_kind kind);

// Returns false if the call was cut short. Otherwise `answers` passed, and are the caller's to
// free.
bool compare_call(contest *self, answer answers[SIDES], pqa_key *const keys[SIDES],
                  const request *asked);

// Loads a key that the core streams. It is the first encapsulation that must refuse a bad one.
void compare_streamed_load(contest *self, pqa_key *loaded[SIDES], const request *asked);

_Noreturn void fail_contest(const contest *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
