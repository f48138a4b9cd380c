// The wires between a Verilated board's logic and a core's model, for C++.
//
// Both models drive each other only from registers. So each can be shown the other's outputs of
// before the edge, and the pair then behaves, cycle for cycle, as the one design does on a board.
#ifndef PQA_SIM_CORE_WIRING_H
#define PQA_SIM_CORE_WIRING_H

#include <verilated.h>

#include "model.h"

template <typename Logic> pqa_pins towards_core(const Logic &logic) {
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

template <typename Logic> void from_core(Logic &logic, const pqa_pins &pins) {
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

#endif
