// Takes a core's place in the SoC's model, and joins its pins to the sim device's model of that
// core. So the core's RTL is compiled once for all uses, and its clock can be left stopped.
//
// The pins are exchanged at the falling edge. That adds no cycle, since a core's outputs come from
// registers, and so do those of the logic that drives it.
module `PQA_CORE (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         abort_i,
    input  logic         zeroise_i,
    output logic         busy_o,
    input  logic [ 63:0] pdi_data_i,
    input  logic         pdi_last_i,
    input  logic         pdi_valid_i,
    output logic         pdi_ready_o,
    input  logic [ 63:0] sdi_data_i,
    input  logic         sdi_last_i,
    input  logic         sdi_valid_i,
    output logic         sdi_ready_o,
    input  logic [ 63:0] rdi_data_i,
    input  logic         rdi_valid_i,
    output logic         rdi_ready_o,
`ifdef PQA_CORE_HAS_KDI
    input  logic [127:0] kdi_data_i,
    input  logic         kdi_last_i,
    input  logic         kdi_valid_i,
    output logic         kdi_ready_o,
`endif
    output logic [ 63:0] pdo_data_o,
    output logic         pdo_last_o,
    output logic         pdo_valid_o,
    input  logic         pdo_ready_i,
    output logic [ 63:0] sdo_data_o,
    output logic         sdo_last_o,
    output logic         sdo_valid_o,
    input  logic         sdo_ready_i
);

  localparam int Pdi = 0, Sdi = 1, Rdi = 2, Kdi = 3, Pdo = 4, Sdo = 5;

  import "DPI-C" function void pqa_pins_offer(
    input int stream,
    input longint unsigned data,
    input longint unsigned high_data,
    input bit last,
    input bit valid
  );
  import "DPI-C" function bit pqa_pins_cycle(
    input bit reset,
    input bit abort_core,
    input bit zeroise,
    input bit pdo_ready,
    input bit sdo_ready
  );
  import "DPI-C" function bit pqa_pins_ready(input int stream);
  import "DPI-C" function bit pqa_pins_valid(input int stream);
  import "DPI-C" function bit pqa_pins_last(input int stream);
  import "DPI-C" function longint unsigned pqa_pins_data(input int stream);

  always @(negedge clk_i) begin
    pqa_pins_offer(Pdi, pdi_data_i, '0, pdi_last_i, pdi_valid_i);
    pqa_pins_offer(Sdi, sdi_data_i, '0, sdi_last_i, sdi_valid_i);
    pqa_pins_offer(Rdi, rdi_data_i, '0, 1'b0, rdi_valid_i);
`ifdef PQA_CORE_HAS_KDI
    pqa_pins_offer(Kdi, kdi_data_i[63:0], kdi_data_i[127:64], kdi_last_i, kdi_valid_i);
`endif
    busy_o <= pqa_pins_cycle(rst_i, abort_i, zeroise_i, pdo_ready_i, sdo_ready_i);
    pdi_ready_o <= pqa_pins_ready(Pdi);
    sdi_ready_o <= pqa_pins_ready(Sdi);
    rdi_ready_o <= pqa_pins_ready(Rdi);
`ifdef PQA_CORE_HAS_KDI
    kdi_ready_o <= pqa_pins_ready(Kdi);
`endif
    pdo_data_o  <= pqa_pins_data(Pdo);
    pdo_last_o  <= pqa_pins_last(Pdo);
    pdo_valid_o <= pqa_pins_valid(Pdo);
    sdo_data_o  <= pqa_pins_data(Sdo);
    sdo_last_o  <= pqa_pins_last(Sdo);
    sdo_valid_o <= pqa_pins_valid(Sdo);
  end

endmodule
