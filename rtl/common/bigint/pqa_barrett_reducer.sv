// x mod m for 2^31 < m < 2^32, given floor(2^65 / m). One a cycle, each with its own modulus.
//
// No core uses this: the hppk core reduces by a routine on its lanes. It is the twin of
// pqa_hls_barrett_reducer, and hls/kernels/barrett.x argues the bound that both rely on.
//
//   1 DSP inputs   2 digits of x * reciprocal   3 their sum, into the next DSPs' inputs
//   4 digits of quotient * m   5 the rest   6 its correction
module pqa_barrett_reducer (
    input  logic        clk_i,
    input  logic [63:0] x_i,
    input  logic [31:0] modulus_i,
    input  logic [33:0] reciprocal_i,
    output logic [31:0] remainder_o
);

  localparam int unsigned Latency = 6;
  localparam int unsigned Digit = 17;

  // Only the top of the first product is needed, and only the bottom of the second.
  // verilator lint_off UNUSEDSIGNAL
  logic [1:0][1:0][2*Digit-1:0] estimate, estimate_q;
  logic [2:0][2*Digit-1:0] multiple, multiple_q;
  // verilator lint_on UNUSEDSIGNAL
  logic [Latency-2:0][31:0] modulus_q;
  logic [Latency-3:0][32:0] low_q;
  logic [32:0] quotient, rest_q, corrected;

  for (genvar k = 0; k < 4; k++) begin : g_estimate
    pqa_dsp #(.Width(Digit)) u_dsp (
        .clk_i,
        .a_i      (x_i[30+Digit*(k/2)+:Digit]),
        .b_i      (reciprocal_i[Digit*(k%2)+:Digit]),
        .product_o(estimate[k/2][k%2])
    );
  end

  assign quotient = 33'(({estimate_q[1][1], estimate_q[0][0][Digit+:Digit]} +
                         51'(estimate_q[0][1]) + 51'(estimate_q[1][0])) >> Digit + 1);

  for (genvar k = 0; k < 3; k++) begin : g_multiple
    pqa_dsp #(.Width(Digit)) u_dsp (
        .clk_i,
        .a_i      (Digit'(quotient >> Digit * (k / 2))),
        .b_i      (Digit'(modulus_q[1] >> Digit * (k % 2))),
        .product_o(multiple[k])
    );
  end

  assign corrected = rest_q - 33'(modulus_q[Latency-2]);

  always_ff @(posedge clk_i) begin
    modulus_q <= {modulus_q[Latency-3:0], modulus_i};
    low_q <= {low_q[Latency-4:0], x_i[32:0]};
    {estimate_q, multiple_q} <= {estimate, multiple};
    rest_q <= low_q[Latency-3] - multiple_q[0][32:0] -
        {multiple_q[1][15:0] + multiple_q[2][15:0], Digit'(0)};
    remainder_o <= corrected[32] ? rest_q[31:0] : corrected[31:0];
  end

endmodule
