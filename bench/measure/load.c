#include "load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double least_own_share = 0.97;
// Work elsewhere slows this thread through a shared core, cache or power budget. A virtual machine
// hides which processors share them, so all count alike.
static const double most_others_share = 0.25;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double jiffy_seconds(void) {
    return 1 / (double)sysconf(_SC_CLK_TCK);
}

static double seconds_worked(void) {
    enum { USER, NICE, SYSTEM, IDLE, IO_WAIT, INTERRUPTS, SOFT_INTERRUPTS, STOLEN, COLUMNS };
    static const char label[] = "cpu ";
    char line[256], *next = line + strlen(label);
    FILE *file = fopen("/proc/stat", "re");
    if (!file)
        return 0;
    const bool found = fgets(line, sizeof line, file) && strncmp(line, label, strlen(label)) == 0;
    fclose(file);
    double jiffies = 0;
    for (int column = 0; found && column < COLUMNS; column++) {
        const double count = (double)strtoull(next, &next, 10);
        jiffies += column == IDLE || column == IO_WAIT ? 0 : count;
    }
    return jiffies * jiffy_seconds();
}

bench_load bench_load_now(void) {
    bench_load now = {.everyone = seconds_worked()};
    now.own = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    now.wall = seconds_on(CLOCK_MONOTONIC);
    return now;
}

void bench_load_add_since(bench_load *sum, bench_load start) {
    const bench_load now = bench_load_now();
    sum->wall += now.wall - start.wall;
    sum->own += now.own - start.own;
    sum->everyone += now.everyone - start.everyone;
}

static double share_of(double part, double whole) {
    if (part <= 0 || whole <= 0)
        return 0;
    return part < whole ? part / whole : 1;
}

double bench_own_share(bench_load load) {
    return share_of(load.own, load.wall);
}

double bench_others_share(bench_load load) {
    // The columns are rounded to jiffies, which must not make a short race look disturbed.
    const double rounding = 2 * jiffy_seconds();
    const double others = (double)sysconf(_SC_NPROCESSORS_ONLN) - 1;
    // This thread's own processor worked throughout, for it or for another.
    return share_of(load.everyone - load.wall - rounding, others * load.wall);
}

bool bench_was_quiet(bench_load load) {
    return bench_own_share(load) >= least_own_share &&
           bench_others_share(load) <= most_others_share;
}
