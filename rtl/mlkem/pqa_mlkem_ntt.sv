// The NTT or its inverse (FIPS 203, algorithms 9 and 10) as a pipeline of seven layers, each with
// two butterflies and a commutator. It takes a frame in every 64 cycles, and its latency is 127.
//
// The 128 pairs of coefficients have indices p6..p0. One bit picks the half of the quad, and that
// is the bit across which the butterflies work. The other six are the cycle:
//
//   forward, after   half  cycle
//   the input        p0    p5 p4 p3 p2 p1 p6
//   commutator 0     p6    p5 p4 p3 p2 p1 p0
//   commutator 1     p5    p6 p4 p3 p2 p1 p0     and so on, to
//   commutator 5     p1    p6 p5 p4 p3 p2 p0
//   commutator 6     p0    p6 p5 p4 p3 p2 p1
//
// So layer n finds its twiddle's index in the cycle's top n bits. The inverse is the mirror image.
// valid_i leads its frame by a cycle, and valid_o by Lead. Zeros between frames wipe the pipeline.
module pqa_mlkem_ntt
  import pqa_mlkem_pkg::*;
#(
    parameter bit          Inverse = 1'b0,
    parameter int unsigned Lead    = 1      // at most the last layer's latency, which is 10
) (
    input  logic  clk_i,
    input  logic  park_i,   // see pqa_mlkem_delay
    input  logic  valid_i,
    input  quad_t quad_i,
    output logic  valid_o,
    output quad_t quad_o
);

  localparam int unsigned Layers = 7;
  localparam int unsigned ButterflyLatency = MultiplierLatency + 2;
  localparam int unsigned OneOver128 = 3303;

  // The inverse's last layer also divides by 128.
  function automatic coefficient_t [63:0] twiddles(int unsigned layer);
    coefficient_t [63:0] by_cycle;
    for (int unsigned cycle = 0; cycle < 64; cycle++) begin
      automatic int unsigned twiddle = zeta(2 ** layer + (cycle >> (6 - layer)), Inverse);
      by_cycle[cycle] = montgomery(Inverse && layer == 0 ? twiddle * OneOver128 % Q : twiddle);
    end
    return by_cycle;
  endfunction

  logic park_q;

  (* keep *)
  always_ff @(posedge clk_i) park_q <= park_i;

  for (genvar stage = 0; stage < Layers; stage++) begin : g_stage
    localparam int unsigned Layer = Inverse ? Layers - 1 - stage : stage;
    localparam int unsigned Bit = Layer == 0 ? 0 : 6 - Layer;
    localparam int unsigned CommutatorLatency = 2 ** Bit + 1;
    localparam int unsigned Latency = ButterflyLatency + CommutatorLatency;
    localparam bit Scales = Inverse && Layer == 0;
    localparam coefficient_t [63:0] Twiddles = twiddles(Layer);
    localparam coefficient_t Scale = montgomery(OneOver128);

    quad_t arriving, leaving, unmixed, mixed, unordered, ordered;
    coefficient_t twiddle_q;
    position_t cycle_q;
    logic [Latency:1] valid_q;
    logic valid, valid_late, multiplies, reorders;

    if (stage == 0) begin : g_first
      assign valid = valid_i;
      assign arriving = quad_i;
    end else begin : g_later
      assign valid = g_stage[stage-1].valid_late;
      assign arriving = g_stage[stage-1].leaving;
    end

    if (Inverse) begin : g_inverse
      assign unmixed = arriving;
      assign unordered = mixed;
      assign leaving = ordered;
      assign multiplies = valid_q[2];
      assign reorders = valid_q[ButterflyLatency];
    end else begin : g_forward
      assign unordered = arriving;
      assign unmixed = ordered;
      assign leaving = mixed;
      assign reorders = valid;
      assign multiplies = valid_q[CommutatorLatency];
    end

    assign valid_late = valid_q[stage==Layers-1?Latency+1-Lead : Latency];

    always_ff @(posedge clk_i) begin
      valid_q <= {valid_q[Latency-1:1], valid};
      cycle_q <= multiplies ? cycle_q + 1'b1 : '0;
      twiddle_q <= Twiddles[cycle_q];
    end

    for (genvar i = 0; i < 2; i++) begin : g_butterfly
      pqa_mlkem_butterfly #(
          .Inverse(Inverse),
          .Scales (Scales)
      ) u_butterfly (
          .clk_i,
          .a_i      (unmixed[i]),
          .b_i      (unmixed[i+2]),
          .twiddle_i(twiddle_q),
          .scale_i  (Scale),
          .a_o      (mixed[i]),
          .b_o      (mixed[i+2])
      );
    end

    pqa_mlkem_commutator #(
        .Bit(Bit)
    ) u_commutator (
        .clk_i,
        .park_i (park_q),
        .valid_i(reorders),
        .quad_i (unordered),
        .quad_o (ordered)
    );
  end

  assign valid_o = g_stage[Layers-1].valid_late;
  assign quad_o  = g_stage[Layers-1].leaving;

endmodule
