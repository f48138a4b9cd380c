// A core with nothing inside, whose outputs a bench drives. It takes the core's place on a board.
`define PQA_CORE pqa_puppet
`define PQA_CORE_HAS_KDI

module pqa_puppet (
    input  logic clk_i, rst_i, abort_i, zeroise_i,
    input  logic [127:0] kdi_data_i,
    input  logic [63:0] pdi_data_i, sdi_data_i, rdi_data_i,
    input  logic pdi_last_i, sdi_last_i, kdi_last_i, pdo_ready_i, sdo_ready_i,
    input  logic pdi_valid_i, sdi_valid_i, rdi_valid_i, kdi_valid_i,
    output logic [63:0] pdo_data_o, sdo_data_o,
    output logic pdo_last_o, sdo_last_o, pdo_valid_o, sdo_valid_o,
    output logic pdi_ready_o, sdi_ready_o, rdi_ready_o, kdi_ready_o, busy_o
);
endmodule
