// The multiplier's datapath: in each cycle it adds 8 windows of 32 coefficients of its operand.
//
// The sum's 8 quads leave one a cycle, the first 8 cycles after last_i. Sums must end at least 8
// cycles apart.
module pqa_ntru_array
  import pqa_ntru_pkg::*;
(
    input logic clk_i,

    input quad_t          fill_i,
    input logic           shift_i,
    input operand_write_t write_i,

    input  logic       of_key_i,
    input  positions_t starts_i,
    input  logic       more_i,
    input  logic       last_i,
    output quad_t      sum_o
);

  // The operand shifts through 10 quads, whose first 39 coefficients are a word for every lane.
  // verilator lint_off UNUSEDSIGNAL
  quad_t [WordQuads:0] operand;
  // verilator lint_on UNUSEDSIGNAL
  operand_write_t write_q;
  operand_write_t [Blocks-1:0] writes;
  quad_t fill_q;

  always_ff @(posedge clk_i) begin
    fill_q  <= fill_i;
    write_q <= write_i;
  end

  assign operand[WordQuads] = fill_q;

  for (genvar i = 0; i < WordQuads; i++) begin : g_operand
    quad_t quad_q;
    logic  shift;

    pqa_ntru_copy u_shift (.clk_i, .data_i(shift_i), .data_o(shift));
    always_ff @(posedge clk_i) if (shift) quad_q <= operand[i+1];
    assign operand[i] = quad_q;
  end

  for (genvar i = 0; i < Blocks; i++) begin : g_write
    pqa_ntru_copy #($bits(write_q)) u_write (.clk_i, .data_i(write_q), .data_o(writes[i]));
  end

  coefficient_t [Window:0] even[Lanes];
  logic [Lanes-1:0] odd;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    pqa_ntru_lane u_lane (
        .clk_i,
        .write_i(writes),
        .word_i ((Blocks * BlockWidth)'(operand)),
        .of_key_i,
        .start_i(starts_i[l]),
        .even_o (even[l]),
        .odd_o  (odd[l])
    );
  end

  quad_t totals[Columns+1];
  logic more, last;

  pqa_ntru_delay #(
      .Width (2),
      .Cycles(6)
  ) u_control (.clk_i, .data_i({more_i, last_i}), .data_o({more, last}));

  for (genvar i = 0; i < Columns; i++) begin : g_column
    coefficient_t [Lanes-1:0][4:0] terms;

    for (genvar l = 0; l < Lanes; l++) begin : g_term
      assign terms[l] = even[l][4*i+:5];
    end

    pqa_ntru_column u_column (
        .clk_i,
        .odd_i  (odd),
        .even_i (terms),
        .more_i (more),
        .last_i (last),
        .next_i (totals[i+1]),
        .total_o(totals[i])
    );
  end

  assign totals[Columns] = '0;
  assign sum_o = totals[0];

endmodule
