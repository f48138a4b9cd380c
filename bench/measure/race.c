#include "race.h"

#include <float.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"
#include "median.h"

enum {
    // The counter may move in steps of some nanoseconds, so a run repeats a shorter call.
    SHORTEST_RUN_US = 1,
    // A call that is longer than this refills the caches in a small part of its time.
    LONGEST_WARMED_US = 2000,
    // One short call does not train the predictors, and would favour the second of two like tasks.
    WARMING_US = 200,
    FIRST_CALLS = 4,
};

void race_calibrate(race *self) {
    double readings[101];
    const size_t count = sizeof readings / sizeof *readings;
    for (size_t i = 0; i < count; i++) {
        uint64_t start = bench_ticks();
        readings[i] = (double)(bench_ticks() - start);
    }
    self->reading_ticks = bench_median(readings, count);
    self->ticks_per_us = bench_ticks_per_us();
}

void *race_keep(race *self, size_t len) {
    const size_t line = 64, whole = line + (len + line - 1) / line * line;
    uint8_t *block = aligned_alloc(line, whole);
    if (!block)
        return NULL;
    memset(block, 0, whole);
    *(void **)block = self->kept;
    self->kept = block;
    return block + line;
}

static pqa_status time_calls(race *self, race_task *task, size_t calls, double *ticks) {
    bool done = true;
    uint64_t start = bench_ticks();
    for (size_t i = 0; i < calls; i++)
        done &= task->call(task, task->turns++);
    *ticks = (double)(bench_ticks() - start);
    task->spent_ticks += *ticks;
    *ticks = *ticks > self->reading_ticks + 1 ? *ticks - self->reading_ticks : 1;
    if (done)
        return PQA_OK;
    return PQA_FAIL(&self->error, PQA_ERR_DEVICE, "%s of %s by %s failed, or gave a wrong result",
                    task->name, task->set, task->code);
}

static bool needs_warming(const race *self, const race_task *task) {
    return task->first_ticks < LONGEST_WARMED_US * self->ticks_per_us;
}

pqa_status race_enter(race *self, race_task task) {
    if (self->task_count == RACE_MOST_TASKS)
        return PQA_FAIL(&self->error, PQA_ERR_SYSTEM, "more than %d tasks", RACE_MOST_TASKS);
    pqa_status status = time_calls(self, &task, 1, &task.first_ticks);
    // The first call may have met a cold cache, or another process. Only the slowest tasks have to
    // make do with it.
    const double patience = 10 * LONGEST_WARMED_US * self->ticks_per_us;
    for (int i = 1; i < FIRST_CALLS && status == PQA_OK && task.first_ticks < patience; i++) {
        double ticks;
        status = time_calls(self, &task, 1, &ticks);
        task.first_ticks = ticks < task.first_ticks ? ticks : task.first_ticks;
    }
    if (status != PQA_OK)
        return status;
    task.calls_a_run = 1 + (size_t)(SHORTEST_RUN_US * self->ticks_per_us / task.first_ticks);
    task.spent_ticks = 0;
    if (task.most_runs == 0 || task.most_runs > self->runs)
        task.most_runs = self->runs;
    task.ticks = race_keep(self, task.most_runs * sizeof *task.ticks);
    self->tasks[self->task_count++] = task;
    return task.ticks ? PQA_OK : PQA_FAIL_MEMORY(&self->error);
}

// The most ticks that a task with a share of 1 may take, such that all fit in the race's time. A
// task that needs less leaves the rest to the others.
static double find_allowance(const race *self) {
    if (self->seconds == 0)
        return FLT_MAX;
    const double budget = (double)self->seconds * 1e6 * self->ticks_per_us;
    double low = 0, high = budget;
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2, total = 0;
        for (const race_task *task = self->tasks; task < self->tasks + self->task_count; task++) {
            double wanted = task->first_ticks * (double)(task->calls_a_run * task->most_runs);
            total += wanted < middle * task->share ? wanted : middle * task->share;
        }
        *(total > budget ? &high : &low) = middle;
    }
    return low;
}

// Brings the task up to this part of its runs, or of its time. A call that alone would overrun
// the time is not made again.
static pqa_status take_turn(race *self, race_task *task, double part, double allowance) {
    const size_t due_runs = (size_t)(part * (double)task->most_runs + 0.5);
    const double due_ticks = part * allowance * task->share - task->first_ticks / 2;
    pqa_status status = PQA_OK;
    double ticks;
    if (task->first_ticks > allowance * task->share || task->runs >= due_runs ||
        task->spent_ticks >= due_ticks)
        return PQA_OK;
    const double warm_at = task->spent_ticks + WARMING_US * self->ticks_per_us;
    while (status == PQA_OK && needs_warming(self, task) && task->spent_ticks < warm_at)
        status = time_calls(self, task, task->calls_a_run, &ticks);
    while (status == PQA_OK) {
        status = time_calls(self, task, task->calls_a_run, &ticks);
        task->ticks[task->runs++] = ticks / (double)(task->calls_a_run * task->items);
        if (task->runs >= due_runs || task->spent_ticks >= due_ticks)
            break;
    }
    return status;
}

// Leaves the runs in the order in which they were made.
static pqa_status summarise(race *self, race_task *task) {
    if (task->runs == 0) {
        task->calls_a_run = 1;
        task->ticks[task->runs++] = task->first_ticks / (double)task->items;
    }
    double *sorted = malloc(task->runs * sizeof *sorted);
    if (!sorted)
        return PQA_FAIL_MEMORY(&self->error);
    memcpy(sorted, task->ticks, task->runs * sizeof *sorted);
    task->median_ticks = bench_median(sorted, task->runs);
    task->p99_ticks = sorted[(task->runs - 1) - task->runs / 100];
    task->mean_ticks = 0;
    for (size_t run = 0; run < task->runs; run++)
        task->mean_ticks += sorted[run] / (double)task->runs;
    free(sorted);
    return PQA_OK;
}

// Every task takes part in each round, so that a change in the machine's speed meets them all.
pqa_status race_run(race *self) {
    const double allowance = find_allowance(self);
    const bench_load start = bench_load_now();
    double cycles_per_tick[RACE_ROUNDS];
    pqa_status status = PQA_OK;
    for (int round = 0; round < RACE_ROUNDS; round++) {
        race_progress("timing: round %d of %d", round + 1, RACE_ROUNDS);
        cycles_per_tick[round] = bench_cycles_per_tick();
        for (size_t i = 0; i < self->task_count && status == PQA_OK; i++)
            status = take_turn(self, &self->tasks[i], (round + 1.0) / RACE_ROUNDS, allowance);
    }
    race_progress("%s", "");
    bench_load_add_since(&self->load, start);
    self->cycles_per_tick = bench_median(cycles_per_tick, RACE_ROUNDS);
    for (size_t i = 0; i < self->task_count && status == PQA_OK; i++)
        status = summarise(self, &self->tasks[i]);
    return status;
}

void race_progress(const char *format, ...) {
    if (!isatty(STDERR_FILENO))
        return;
    va_list values;
    va_start(values, format);
    fputs("\r\033[K", stderr);
    vfprintf(stderr, format, values);
    va_end(values);
}
