// The timed tasks of every implementation, and the rounds in which they take turns.
#ifndef PQA_BENCH_RACE_H
#define PQA_BENCH_RACE_H

#include "bench.h"

enum { RACE_MOST_TASKS = 2048 };

typedef struct race_task race_task;

struct race_task {
    const char *code; // the implementation
    const char *set;
    const char *name; // an operation, or a part of one
    bool is_cold;     // each call starts from the key's bytes
    size_t items;     // in one call
    double share;     // of the time, among the tasks that are too slow to make every run

    // `turn` counts this task's calls, so that it can vary its input. False stops the race.
    bool (*call)(const race_task *task, size_t turn);
    void *context;
    unsigned which; // for `call`

    // The rest is the race's own.
    double first_ticks; // what one call took, before the rounds
    size_t calls_a_run, turns, runs;
    double spent_ticks;
    double *ticks; // of each run, for one item
};

typedef struct {
    pqa_error error;
    size_t runs;
    size_t seconds; // for all the rounds
    double ticks_per_us;
    double reading_ticks; // what reading the counter costs, which is taken off each run
    void *kept;           // the last block of race_keep(), which leads to the others
    size_t task_count;
    race_task tasks[RACE_MOST_TASKS];
} race;

// Measures the counter. Call it first.
void race_calibrate(race *self);

// Zeroed memory, aligned to a cache line, that lasts as long as the race. NULL if there is none.
void *race_keep(race *self, size_t len);

// Copies the task, and calls it at least once.
pqa_status race_enter(race *self, race_task task);

// Runs the rounds, then prints the conditions and each task's runs.
pqa_status race_run(race *self);

#endif
