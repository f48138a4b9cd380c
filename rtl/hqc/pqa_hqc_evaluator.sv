// A row of cells, of which cell j multiplies itself by alpha^-j in each step. It computes the
// syndromes by Horner's rule, and later evaluates the locator and the evaluator at each place.
//
// For that search the lower Split cells hold the evaluator polynomial and the others the locator,
// so the locator's two sums carry a factor z^Split. An order acts on the cells at the second edge
// after it. The outputs, two cycles after an order, show the cells as they were before it.
module pqa_hqc_evaluator
  import pqa_hqc_pkg::*;
  import pqa_hqc_field_pkg::*;
#(
    parameter int unsigned Split = 29
) (
    input logic clk_i,
    input set_t set_i,

    input logic     zero_i,
    input logic     step_i,         // and add byte_i to every cell
    // Move the cells up, with byte_i entering the lowest that moves.
    input logic     shift_lower_i,
    input logic     shift_upper_i,
    input element_t byte_i,

    output element_t syndrome_o,  // cell 2t
    output element_t lower_sum_o,
    output element_t even_sum_o,
    output element_t odd_sum_o
);

  localparam int unsigned Cells = 2 * Split + 1;

  // The choice between a step and a shift steers a LUT for every bit, too many for one register.
  localparam int unsigned CellsPerCopy = 10;
  localparam int unsigned StepCopies = (Cells + CellsPerCopy - 1) / CellsPerCopy;

  element_t [Cells-1:0] cells;
  element_t byte_q, lower_sum, even_sum, odd_sum, syndrome;
  logic zero_q, joined_q;
  logic [1:0] changes_q;  // the lower cells, and the upper
  logic [StepCopies-1:0] steps;

  always_ff @(posedge clk_i) begin
    zero_q <= zero_i;
    joined_q <= shift_lower_i;
    changes_q <= {step_i || shift_upper_i, step_i || shift_lower_i};
    byte_q <= byte_i;
  end

  for (genvar copy = 0; copy < StepCopies; copy++) begin : g_copy
    logic step_q;

    (* keep *) always_ff @(posedge clk_i) step_q <= step_i;

    assign steps[copy] = step_q;
  end

  for (genvar j = 0; j < Cells; j++) begin : g_cell
    localparam multiples_t Factor = multiples_of(power_of(AlphaInverse, j));

    element_t cell_q, below, stepped;

    assign stepped = scaled(Factor, cell_q) ^ byte_q;

    if (j == 0) begin : g_lowest
      assign below = byte_q;
    end else begin : g_other
      assign below = j == Split && !joined_q ? byte_q : cells[j-1];
    end

    always_ff @(posedge clk_i) begin
      if (zero_q) cell_q <= '0;
      else if (changes_q[j>=Split]) cell_q <= steps[j/CellsPerCopy] ? stepped : below;
    end

    assign cells[j] = cell_q;
  end

  always_comb begin
    lower_sum = '0;
    even_sum  = '0;
    odd_sum   = '0;
    for (int unsigned j = 0; j < Split; j++) lower_sum ^= cells[j];
    for (int unsigned j = Split; j < Cells; j += 2) even_sum ^= cells[j];
    for (int unsigned j = Split + 1; j < Cells; j += 2) odd_sum ^= cells[j];

    syndrome = cells[ParityBytes[0]];
    for (int s = 1; s < Sets; s++) if (set_i == set_t'(s)) syndrome = cells[ParityBytes[s]];
  end

  always_ff @(posedge clk_i) begin
    syndrome_o  <= syndrome;
    lower_sum_o <= lower_sum;
    even_sum_o  <= even_sum;
    odd_sum_o   <= odd_sum;
  end

endmodule
