// What the virtual boards share as programs: their core, and what happens to them from outside.
//
// SIGUSR1 presses the reset button. SIGUSR2 lets a whole silence pass at once.
#ifndef PQA_SIM_BOARD_PROCESS_H
#define PQA_SIM_BOARD_PROCESS_H

#include "model.h"

_Noreturn void pqa_board_fail(const char *message);

// Ends the program with its usage, unless there is such a core.
const pqa_model_calls *pqa_board_model(const char *core);
int pqa_board_seed(void);

typedef struct pqa_board_events {
    bool stops;
    bool presses_reset;
    unsigned seconds; // that have passed
    bool has_input;   // act on the others first: they came before it
} pqa_board_events;

// From here on signals come only during a wait, so that none is missed just before it.
void pqa_board_catch_events(void);
pqa_board_events pqa_board_wait(int input, bool may_sleep);

#endif
