#include "board_logic.h"

#include <exception>
#include <memory>

#include "Vpqa_board_logic.h"
#include "core_wiring.h"

struct pqa_board {
    VerilatedContext context;
    std::unique_ptr<Vpqa_board_logic> logic;
    const pqa_model_calls *calls = nullptr;
    void *core = nullptr;
};

pqa_board *pqa_board_create(const pqa_model_calls *core, int seed, pqa_error *error) {
    try {
        auto board = std::make_unique<pqa_board>();
        board->context.threads(1);
        board->context.randReset(2);
        board->context.randSeed(seed);
        board->logic = std::make_unique<Vpqa_board_logic>(&board->context, "board");
        board->calls = core;
        board->core = core->create(seed, nullptr, error);
        return board->core ? board.release() : nullptr;
    } catch (const std::exception &failure) {
        pqa_error_set(error, "the simulator could not start: %s", failure.what());
        return nullptr;
    }
}

bool pqa_board_cycle(pqa_board *board, pqa_board_pins *pins, pqa_error *error) {
    Vpqa_board_logic &logic = *board->logic;
    pqa_pins between = towards_core(logic);
    if (!board->calls->cycle(board->core, &between, error))
        return false;
    from_core(logic, between);
    logic.reset_i = pins->reset;
    logic.second_i = pins->second;
    logic.rx_i = pins->rx;
    try {
        Verilated::threadContextp(&board->context);
        for (const CData clock : {CData{0}, CData{1}}) {
            logic.clk_i = clock;
            logic.eval();
        }
    } catch (const std::exception &failure) {
        pqa_error_set(error, "the simulator stopped: %s", failure.what());
        return false;
    }
    pins->tx = logic.tx_o;
    pins->listening = logic.listening_o;
    return true;
}

void pqa_board_destroy(pqa_board *board) {
    board->calls->destroy(board->core);
    Verilated::threadContextp(&board->context);
    delete board;
}
