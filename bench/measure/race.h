// The one timing loop: tasks enter a race, and take turns in its rounds.
#ifndef PQA_BENCH_RACE_H
#define PQA_BENCH_RACE_H

#include <stdbool.h>

#include "error.h"
#include "load.h"

enum { RACE_MOST_TASKS = 2048, RACE_ROUNDS = 20 };

typedef struct race_task race_task;

struct race_task {
    const char *code; // the implementation
    const char *set;
    const char *name; // an operation, or a part of one
    bool is_cold;     // each item starts from its key's bytes
    size_t items;     // in one call
    double share;     // of the time, among the tasks that are too slow to make every run
    size_t most_runs; // 0 for as many as the race asks

    // `turn` counts this task's calls, so that it can vary its input. False stops the race.
    bool (*call)(const race_task *task, size_t turn);
    void *context;
    unsigned which; // for `call`

    // The results: the ticks of each run, for one item.
    size_t runs;
    double *ticks;
    double median_ticks, mean_ticks, p99_ticks;

    // The rest is the race's own.
    double first_ticks; // what one call took, before the rounds
    size_t calls_a_run, turns;
    double spent_ticks;
};

typedef struct {
    pqa_error error;
    size_t runs;    // asked of each task
    size_t seconds; // for all the rounds; 0 for no limit
    double ticks_per_us;
    double reading_ticks; // what reading the counter costs, which is taken off each run
    void *kept;           // the last block of race_keep(), which leads to the others

    double cycles_per_tick; // in the last rounds
    bench_load load;        // in all rounds so far

    size_t task_count;
    race_task tasks[RACE_MOST_TASKS];
} race;

// Measures the counter. Call it first.
void race_calibrate(race *self);

// Zeroed memory, aligned to a cache line, that lasts as long as the race. NULL if there is none.
void *race_keep(race *self, size_t len);

// Copies the task to the end of `tasks`, and calls it at least once.
pqa_status race_enter(race *self, race_task task);

pqa_status race_run(race *self);

// Overwrites one line of standard error, if that is a terminal.
void race_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
