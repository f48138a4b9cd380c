// rtl/board/ethernet/pqa_ethernet_logic.sv under Verilator, wired to the pins of a core's model.
#ifndef PQA_SIM_ETHERNET_LOGIC_H
#define PQA_SIM_ETHERNET_LOGIC_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

// A tick is a cycle of the PHY's clock, and the time of one byte on the wire.
enum { PQA_TICKS_PER_US = 125 };

typedef struct pqa_ethernet_logic pqa_ethernet_logic;

typedef struct pqa_phy_byte {
    uint8_t data;
    bool valid;
} pqa_phy_byte;

typedef struct pqa_ethernet_pins {
    bool reset;
    bool second; // one has passed. It is cleared once the logic has seen it
    pqa_phy_byte rx, tx;
    bool wiping;
    bool busy;
} pqa_ethernet_pins;

// Every register and RAM starts with random bits. The clock is at most the PHY's. Returns NULL on
// failure.
pqa_ethernet_logic *pqa_ethernet_create(const pqa_model_calls *core, unsigned clock_khz, int seed,
                                        pqa_error *error);
// Makes one rising edge of the PHY's clock, and one of the core's if that is due.
bool pqa_ethernet_tick(pqa_ethernet_logic *self, pqa_ethernet_pins *pins, pqa_error *error);
void pqa_ethernet_destroy(pqa_ethernet_logic *self);

#ifdef __cplusplus
}
#endif

#endif
