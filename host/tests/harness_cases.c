// What the simulator's harness promises the soak.
#include <stdlib.h>

#include "check.h"
#include "sim.h"

typedef struct {
    char *text;
    size_t len;
} waveform;

static waveform power_up(unsigned seed) {
    waveform wave;
    pqa_transport *core;
    pqa_error error;
    FILE *trace = open_memstream(&wave.text, &wave.len);
    SUCCEED(pqa_sim_open_seeded(&core, &error, "hppk-hls", trace, seed));
    core->close(core);
    CHECK(fclose(trace) == 0);
    return wave;
}

TEST(the_seed_decides_the_power_up_state) {
    waveform first = power_up(1), other = power_up(2), again = power_up(1);
    CHECK(strcmp(first.text, again.text) == 0 && strcmp(first.text, other.text) != 0);
    free(first.text);
    free(other.text);
    free(again.text);
}
