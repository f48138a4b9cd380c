// Both models drive each other only from registers. So each can be shown the other's outputs of
// before the edge, and the pair then behaves, cycle for cycle, as rtl/board/pqa_board.sv does.
#include "board_logic.h"

#include <exception>
#include <memory>

#include "Vpqa_board_logic.h"

struct pqa_board {
    VerilatedContext context;
    std::unique_ptr<Vpqa_board_logic> logic;
    const pqa_model_calls *calls = nullptr;
    void *core = nullptr;
};

namespace {

pqa_pins towards_core(const Vpqa_board_logic &logic) {
    const auto key_half = [&logic](size_t low) {
        return logic.kdi_data_o[low] | uint64_t{logic.kdi_data_o[low + 1]} << 32;
    };
    const auto input = [](uint64_t data, uint64_t high_data, CData last, CData valid) {
        return pqa_stream_pins{data, high_data, last != 0, valid != 0, false};
    };
    pqa_pins pins{};
    pins.reset = logic.rst_o;
    pins.abort = logic.abort_o;
    pins.zeroise = logic.zeroise_o;
    pins.streams[PQA_PDI] = input(logic.pdi_data_o, 0, logic.pdi_last_o, logic.pdi_valid_o);
    pins.streams[PQA_SDI] = input(logic.sdi_data_o, 0, logic.sdi_last_o, logic.sdi_valid_o);
    pins.streams[PQA_RDI] = input(logic.rdi_data_o, 0, 0, logic.rdi_valid_o);
    pins.streams[PQA_KDI] = input(key_half(0), key_half(2), logic.kdi_last_o, logic.kdi_valid_o);
    pins.streams[PQA_PDO].ready = logic.pdo_ready_o;
    pins.streams[PQA_SDO].ready = logic.sdo_ready_o;
    return pins;
}

void from_core(Vpqa_board_logic &logic, const pqa_pins &pins) {
    const pqa_stream_pins *streams = pins.streams;
    logic.busy_i = pins.busy;
    logic.pdi_ready_i = streams[PQA_PDI].ready;
    logic.sdi_ready_i = streams[PQA_SDI].ready;
    logic.rdi_ready_i = streams[PQA_RDI].ready;
    logic.kdi_ready_i = streams[PQA_KDI].ready;
    logic.pdo_data_i = streams[PQA_PDO].data;
    logic.pdo_last_i = streams[PQA_PDO].last;
    logic.pdo_valid_i = streams[PQA_PDO].valid;
    logic.sdo_data_i = streams[PQA_SDO].data;
    logic.sdo_last_i = streams[PQA_SDO].last;
    logic.sdo_valid_i = streams[PQA_SDO].valid;
}

} // namespace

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
