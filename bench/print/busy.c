#include "busy.h"

#include <stdio.h>

void bench_print_load_warning(bench_load load) {
    if (!bench_was_quiet(load))
        printf("WARNING: the machine was busy, so the CPU's times are too long. Run again when\n"
               "it is idle. Other work had %.0f %% of this processor, and %.0f %% of the others.\n",
               100 - 100 * bench_own_share(load), 100 * bench_others_share(load));
}

json_t *bench_json_with_load(json_t *object, bench_load load) {
    // clang-format off
    return bench_json_merge(object, json_pack("{sb sf sf}",
        "was_quiet", bench_was_quiet(load),
        "own_share", bench_own_share(load),
        "others_share", bench_others_share(load)));
    // clang-format on
}
