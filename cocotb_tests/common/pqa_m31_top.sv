// The array and its eliminator, joined as a core joins them. The bench shares the array's port.
module pqa_m31_top
  import pqa_m31_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  array_op_t                  op_i,
    input  logic       [RingSizes-1:0] ring_i,
    output selection_t                 selection_o,
    output logic                       reported_o,

    input  logic     start_i,
    input  system_t  system_i,
    input  logic     answer_i,
    input  column_t  row_i,
    output logic     busy_o,
    output logic     wants_o,
    input  logic     denied_i,
    output column_t  rank_o,
    output element_t value_o,
    output logic     value_valid_o
);

  array_op_t eliminator_op;
  lanes_t candidates;

  pqa_m31_array u_array (
      .wiping_i(clear_i),
      .op_i(op_i | eliminator_op),
      .candidates_i(candidates),
      .*
  );

  pqa_m31_gauss_jordan u_eliminator (
      .op_o(eliminator_op),
      .candidates_o(candidates),
      .selection_i(selection_o),
      .*
  );

endmodule
