// Copies a polynomial from the store into the multiplier, a quad a cycle.
//
// The multiplier's last words run on past coefficient N - 1, so a second lap repeats the first 9
// quads, moved down one place to close the gap in the last.
module pqa_ntru_filler
  import pqa_ntru_pkg::*;
(
    input logic   clk_i,
    input logic   halt_i,
    // verilator lint_off UNUSEDSIGNAL
    input sweep_t sweep_i,  // the multiplier needs only the low bits of the address
    // verilator lint_on UNUSEDSIGNAL

    input  set_t set_i,
    input  logic start_i,
    input  logic available_i,  // the first lap's next quad is in the store
    output logic busy_o,

    output logic   reading_o,
    output index_t index_o,
    input  quad_t  quad_i,

    output quad_t          quad_o,
    output logic           shift_o,
    output operand_write_t write_o   // of the word that ends with quad_o
);

  logic second_lap_q, available_q, issues, lap_ends;
  logic valid, second_lap, first, last, sweeping;

  assign issues = reading_o && (available_q || second_lap_q);
  assign lap_ends = index_o == (second_lap_q ? index_t'(Columns) : last_quad(set_i));

  always_ff @(posedge clk_i) begin
    available_q <= available_i;
    reading_o <= !halt_i && (start_i || (reading_o && !(second_lap_q && lap_ends)));
    busy_o <= !halt_i && (start_i || (busy_o && !last));
    if (!reading_o) {second_lap_q, index_o} <= '0;
    else if (issues && lap_ends) {second_lap_q, index_o} <= {1'b1, index_t'(0)};
    else if (issues) index_o <= index_o + 1'b1;
  end

  pqa_ntru_delay #(
      .Width (4),
      .Cycles(ReadLatency)
  ) u_tag (
      .clk_i,
      .data_i({issues, second_lap_q, index_o == 0, reading_o && second_lap_q && lap_ends}),
      .data_o({valid, second_lap, first, last})
  );

  pqa_ntru_copy u_sweeping (.clk_i, .data_i(sweep_i.active), .data_o(sweeping));

  // Each quad that arrives completes the one before it, and word 0 is whole at the tenth.
  quad_t before_q;
  logic [9:0] address_q;  // negative until then

  always_ff @(posedge clk_i) begin
    if (!busy_o) address_q <= -10'(Columns + 1);
    else if (valid) address_q <= address_q + 1'b1;

    if (sweeping) begin
      {before_q, quad_o} <= '0;
      shift_o <= 1'b1;
      write_o <= '{valid: sweep_i.erase, address: index_t'(sweep_i.address)};
    end else begin
      if (valid) before_q <= quad_i;
      quad_o <= !second_lap ? before_q : {quad_i[0], first ? before_q[2:0] : before_q[3:1]};
      shift_o <= valid;
      write_o <= '{valid: valid && !address_q[9], address: address_q[8:0]};
    end
  end

endmodule
