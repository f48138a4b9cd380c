#include "logic.h"

#include <exception>
#include <memory>

#include "Vpqa_ethernet_logic.h"
#include "core_wiring.h"
#include "pqa_datagrams.h"

struct pqa_ethernet_logic {
    VerilatedContext context;
    std::unique_ptr<Vpqa_ethernet_logic> logic;
    const pqa_model_calls *calls = nullptr;
    void *core = nullptr;
    unsigned clock_khz = 0;
    unsigned phase = 0; // of the core's clock, which has an edge each time this passes the PHY's
};

pqa_ethernet_logic *pqa_ethernet_create(const pqa_model_calls *core, unsigned clock_khz, int seed,
                                        pqa_error *error) {
    try {
        auto self = std::make_unique<pqa_ethernet_logic>();
        self->context.threads(1);
        self->context.randReset(2);
        self->context.randSeed(seed);
        self->logic = std::make_unique<Vpqa_ethernet_logic>(&self->context, "board");
        self->logic->address_i = PQA_UDP_ADDRESS;
        self->clock_khz = clock_khz;
        self->calls = core;
        self->core = core->create(seed, nullptr, error);
        return self->core ? self.release() : nullptr;
    } catch (const std::exception &failure) {
        pqa_error_set(error, "the simulator could not start: %s", failure.what());
        return nullptr;
    }
}

bool pqa_ethernet_tick(pqa_ethernet_logic *self, pqa_ethernet_pins *pins, pqa_error *error) {
    constexpr unsigned kPhyKhz = PQA_TICKS_PER_US * 1000;
    Vpqa_ethernet_logic &logic = *self->logic;
    self->phase += self->clock_khz;
    const bool has_edge = self->phase >= kPhyKhz;
    if (has_edge) {
        self->phase -= kPhyKhz;
        pqa_pins between = towards_core(logic);
        if (!self->calls->cycle(self->core, &between, error))
            return false;
        from_core(logic, between);
        pins->busy = between.busy;
        logic.second_i = pins->second;
        pins->second = false;
    }
    logic.reset_i = pins->reset;
    logic.phy_rx_data_i = pins->rx.data;
    logic.phy_rx_valid_i = pins->rx.valid;
    try {
        Verilated::threadContextp(&self->context);
        for (const bool is_high : {false, true}) {
            logic.phy_clk_i = is_high;
            logic.clk_i = is_high && has_edge;
            logic.eval();
        }
    } catch (const std::exception &failure) {
        pqa_error_set(error, "the simulator stopped: %s", failure.what());
        return false;
    }
    pins->tx = {logic.phy_tx_data_o, logic.phy_tx_valid_o != 0};
    pins->wiping = logic.wiping_o;
    return true;
}

void pqa_ethernet_destroy(pqa_ethernet_logic *self) {
    self->calls->destroy(self->core);
    Verilated::threadContextp(&self->context);
    delete self;
}
