// The exponentiator that the engines share, with a register on every wire to and from it.
//
// The engine whose turn it is not sends zeros. A port's number is its stage in pqa_engine's
// pipeline.
module pqa_hppk_exponentiator
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input  power_write_t                 write5_i,
    output logic                         ready_o,   // two cycles before a GET may issue
    input  far_read_t                    read2_i,
    output logic         [PowerBits-1:0] power5_o   // zero unless it was read
);

  // pqa_modexp's cycles, less the 6 from ready_o to the read.
  localparam int unsigned Countdown = 2 * Lanes * ($clog2(65'(PowerExponent) + 1) + 1) - 6;

  logic [$clog2(Countdown+1)-1:0] left_q;
  power_write_t write6_q;
  far_read_t read3_q, read4_q;
  logic [Lanes-1:0][PowerBits-1:0] powers;
  logic clear4_q, busy, unused_fields;

  assign unused_fields = ^{read4_q.releases, read4_q.index[2]};

  always_ff @(posedge clk_i) begin
    write6_q   <= write5_i;
    read3_q    <= read2_i;
    read4_q    <= read3_q;
    clear4_q   <= flush_i || read3_q.releases;
    ready_o    <= !clear4_q && (ready_o || left_q == 1);
    power5_o   <= read4_q.valid ? powers[read4_q.index[1:0]] : '0;
    if (clear4_q) left_q <= '0;
    else if (write6_q.starts) left_q <= $bits(left_q)'(Countdown);
    else if (left_q != 0) left_q <= left_q - 1'b1;
  end

  pqa_modexp #(
      .Offset  (PowerOffset),
      .Exponent(PowerExponent)
  ) u_modexp (
      .clk_i,
      .rst_i   (1'b0),
      .clear_i (clear4_q),
      .write_i (write6_q.writes),
      .value_i (write6_q.value),
      .start_i (write6_q.starts),
      .busy_o  (busy),
      .powers_o(powers)
  );

  pqa_assert u_used_only_at_rest (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(!busy || !(write6_q.writes || write6_q.starts || read4_q.valid))
  );

endmodule
