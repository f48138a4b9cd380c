// When the driver gives a core up, by a clock and a link that the test controls.
#include "check.h"
#include "driver/driver.h"

typedef struct {
    pqa_link link;
    unsigned exchanges;
    unsigned news_period; // one exchange in this many hears of the core, which is busy; 0 for none
    uint32_t step_ms;
    uint32_t now_ms;
} stuck_core;

static pqa_result exchange(pqa_link *link, pqa_lane lanes[PQA_STREAMS], pqa_core_state *state) {
    stuck_core *self = (stuck_core *)link;
    (void)lanes;
    self->exchanges++;
    self->now_ms += self->step_ms;
    const bool has_news = self->news_period && self->exchanges % self->news_period == 0;
    *state = has_news ? PQA_CORE_IS_BUSY : PQA_CORE_IS_UNHEARD;
    return PQA_RESULT_OK;
}

static pqa_result pulse(pqa_link *link, pqa_signal signal) {
    (void)link, (void)signal;
    return PQA_RESULT_OK;
}

static uint32_t now_ms(void *context) {
    return ((stuck_core *)context)->now_ms;
}

// With a timeout of one second, across the wrap of the clock.
static unsigned exchanges_until_timeout(uint32_t step_ms, unsigned news_period) {
    stuck_core core = {{exchange, pulse}, 0, news_period, step_ms, UINT32_MAX - 500};
    const pqa_system system = {.context = &core, .now_ms = now_ms};
    pqa_driver driver;
    CHECK(pqa_driver_open(&driver, &core.link, &system, 1000) == PQA_RESULT_TIMEOUT);
    return core.exchanges;
}

TEST(the_timeout_counts_silence_and_a_stalled_core_apart) {
    CHECK(exchanges_until_timeout(1, 0) == 1000 && exchanges_until_timeout(1, 1) == 1000);
    // A board that takes 0.9 s for each reply is slow, not silent.
    CHECK(exchanges_until_timeout(100, 9) == 90 && exchanges_until_timeout(100, 11) == 10);
    // The program itself was stopped.
    CHECK(exchanges_until_timeout(60000, 0) == 1000 / PQA_EXCHANGE_MS);
}
