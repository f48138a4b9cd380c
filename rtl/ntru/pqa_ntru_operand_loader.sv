// Writes a polynomial into one half of the multiplier, as its quads come. Operands are public.
//
// The multiplier's last words run on past coefficient N - 1, so a second lap repeats the first 10
// quads, moved down one place to close the gap in the last.
module pqa_ntru_operand_loader
  import pqa_ntru_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    // verilator lint_off UNUSEDSIGNAL
    input sweep_t sweep_i,  // the multiplier needs only the low bits of the address
    // verilator lint_on UNUSEDSIGNAL

    input  quad_t quad_i,
    input  logic  valid_i,
    input  logic  last_i,
    input  logic  of_key_i,   // with each quad
    output logic  finished_o, // a product that is launched 2 cycles later finds every word written

    output quad_t          quad_o,
    output logic           shift_o,
    output operand_write_t write_o   // of the word that ends with quad_o
);

  (* ram_style = "distributed" *) quad_t first_quads_q[16];
  logic [3:0] saved_q, lap_q;
  logic lapping_q, lap_ends, sweeping;

  pqa_ntru_copy u_sweeping (.clk_i, .data_i(sweep_i.active), .data_o(sweeping));

  assign lap_ends = 32'(lap_q) == WordQuads - 1;

  quad_t arrived_q, before_q;
  logic valid_q, of_key_q, second_lap_q, first_q, last_q;

  always_ff @(posedge clk_i) begin
    lapping_q <= !clear_i && (last_i || (lapping_q && !lap_ends));
    lap_q <= lapping_q ? lap_q + 1'b1 : '0;
    finished_o <= 32'(lap_q) == WordQuads - 4;

    if (sweeping) arrived_q <= '0;
    else arrived_q <= lapping_q ? first_quads_q[lap_q] : quad_i;
    valid_q <= valid_i || lapping_q;
    second_lap_q <= lapping_q;
    first_q <= lap_q == 0;
    last_q <= lap_ends;
    if (valid_i || clear_i) of_key_q <= of_key_i;

    // Every quad after the first 15 lands on the last entry. A sweep goes round all of them.
    if (valid_q || sweeping) first_quads_q[saved_q] <= arrived_q;
    if (sweeping) saved_q <= sweep_i.address[3:0];
    else if (last_q) saved_q <= '0;
    else if (valid_q && saved_q != '1) saved_q <= saved_q + 1'b1;
  end

  // Each quad that arrives completes the one before it. Word 0 is whole at the eleventh, and every
  // second one after that completes another.
  logic [9:0] count_q;  // negative until then

  always_ff @(posedge clk_i) begin
    if (sweeping || last_q) count_q <= -10'(WordQuads);
    else if (valid_q) count_q <= count_q + 1'b1;
    if (valid_q || sweeping) before_q <= arrived_q;

    quad_o <= !second_lap_q ? before_q : {arrived_q[0], first_q ? before_q[2:0] : before_q[3:1]};
    shift_o <= valid_q || sweeping;
    if (sweeping) write_o <= {sweep_i.erases, sweep_i.address[8:0]};
    else write_o <= '{valid_q && !count_q[9] && !count_q[0], of_key_q, count_q[8:1]};
  end

  pqa_assert one_operand_at_a_time (.clk_i, .rst_i(clear_i), .holds_i(!(valid_i && lapping_q)));

endmodule
