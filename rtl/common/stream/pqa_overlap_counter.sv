// Tells a wrapper, from a core's ports alone, whether the coins that wait at a status are spare.
//
// They are unless that status's instruction had `overlap`, for then they belong to later requests.
// No instruction follows one without the flag before its status, so any such is the youngest in
// flight. It is therefore enough to count those that have the flag.
module pqa_overlap_counter
  import pqa_protocol_pkg::*;
(
    input logic clk_i,
    input logic clear_i,  // reset, abort or zeroise

    input logic [63:0] pdi_data_i,
    input logic        pdi_last_i,
    input logic        pdi_fire_i,
    input logic        status_fire_i,

    // Right from three cycles after an instruction word or a status, which is before the next status.
    output logic coins_are_spare_o
);

  // verilator lint_off UNUSEDSIGNAL
  instruction_t instruction;
  // verilator lint_on UNUSEDSIGNAL
  // A core's depth is at most 255, and one more status may wait to be taken.
  logic [8:0] count_q;
  logic in_packet_q, began_q, ended_q;

  assign instruction = pdi_data_i;

  always_ff @(posedge clk_i) begin
    if (pdi_fire_i) in_packet_q <= !pdi_last_i;
    began_q <= pdi_fire_i && !in_packet_q && instruction.overlap;
    ended_q <= status_fire_i && !coins_are_spare_o;
    count_q <= count_q + 9'(began_q) - 9'(ended_q);
    coins_are_spare_o <= count_q == 0;

    if (clear_i) begin
      {in_packet_q, began_q, ended_q} <= '0;
      count_q <= '0;
      coins_are_spare_o <= 1'b1;
    end
  end

endmodule
