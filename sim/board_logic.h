// rtl/board/pqa_board_logic.sv under Verilator, wired to the pins of a core's model.
#ifndef PQA_SIM_BOARD_LOGIC_H
#define PQA_SIM_BOARD_LOGIC_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pqa_board pqa_board;

typedef struct pqa_board_pins {
    bool reset;
    bool second; // one has passed
    bool rx;
    bool tx;
    bool listening;
} pqa_board_pins;

// Every register and RAM starts with random bits. Returns NULL on failure.
pqa_board *pqa_board_create(const pqa_model_calls *core, int seed, pqa_error *error);
// Makes one rising edge, for the logic and the core alike, and reads the outputs after it.
bool pqa_board_cycle(pqa_board *board, pqa_board_pins *pins, pqa_error *error);
void pqa_board_destroy(pqa_board *board);

#ifdef __cplusplus
}
#endif

#endif
