// The NTT and its inverse (FIPS 204, algorithms 41 and 42) in one pipeline of eight layers, each of
// two butterflies. It takes frames at any distance, and inverse_i may change only while it is
// empty. The inverse's result is 2^23 times too large, which undoes the division in pqa_mldsa_dot.
//
// Algorithm 42 has another kind of butterfly, and sharing that would take as many LUTs as it saves.
// So the inverse is a cyclic transform by decimation in time, with the forward's butterflies, and a
// last step multiplies coefficient j by zeta^-j / 256.
//
// A coefficient has the index p7..p0. One bit picks the half of its quad, and that is the bit
// across which the butterflies work. Before a layer, a commutator trades it for a bit of the cycle,
// or wires trade it for the bit that picks the lane within the half:
//
//   layer   cycle's bit   forward: half  cycle               inverse: half  cycle
//   input                          p1    p5 p6 p7 p2 p3 p4            p1    p2 p7 p6 p5 p4 p3
//   0       3                      p7    p5 p6 p1 p2 p3 p4            p0    by wires
//   1       4                      p6    p5 p7 p1 p2 p3 p4            p1    by wires
//   2       5                      p5    p6 p7 p1 p2 p3 p4            p2    p1 p7 p6 p5 p4 p3
//   3       0                      p4    p6 p7 p1 p2 p3 p5            p3    p1 p7 p6 p5 p4 p2
//   4       1                      p3    p6 p7 p1 p2 p4 p5            p4    p1 p7 p6 p5 p3 p2
//   5       2                      p2    p6 p7 p1 p3 p4 p5            p5    p1 p7 p6 p4 p3 p2
//   6       3                      p1    p6 p7 p2 p3 p4 p5            p6    p1 p7 p5 p4 p3 p2
//   7       4                      p0    by wires                     p7    p1 p6 p5 p4 p3 p2
//   output  5                      p1    by wires                     p1    p7 p6 p5 p4 p3 p2
//
// Zeros between frames wipe the pipeline.
module pqa_mldsa_transform
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_transform_pkg::*;
(
    input  logic  clk_i,
    input  logic  halt_i,
    input  logic  park_i,     // see pqa_mldsa_delay
    input  logic  inverse_i,  // steady from 3 cycles before a frame
    input  logic  valid_i,
    input  quad_t quad_i,
    output logic  valid_o,
    output quad_t quad_o
);

  localparam int unsigned Layers = 8;
  localparam int unsigned TwiddleLead = 2;
  localparam coefficient_t Scale = 2 ** 23 / 256;

  // Step n comes before layer n, and the last step after them all.
  function automatic bit commutes(int unsigned step, bit inverse);
    return inverse ? step >= 2 : step < Layers - 1;
  endfunction

  function automatic int unsigned traded_bit(int unsigned step);
    return (step + 3) % 6;
  endfunction

  function automatic quad_t transposed(quad_t quad);
    return {quad[3], quad[1], quad[2], quad[0]};
  endfunction

  // Which coefficient is in a lane of a layer, found by undoing the steps so far.
  function automatic logic [7:0] index_at(int layer, bit inverse, position_t cycle,
                                          logic [1:0] lane);
    logic [7:0] place = {cycle, lane};
    for (int step = layer; step >= 0; step--) begin
      automatic logic [2:0] other = commutes(step, inverse) ? 3'(2 + traded_bit(step)) : 3'd0;
      automatic logic half = place[1];
      place[1] = place[other];
      place[other] = half;
    end
    return {inverse ? inverse_input(place[7:2]) : forward_input(place[7:2]), place[1:0]};
  endfunction

  function automatic coefficient_t [1:0][63:0] twiddles(int layer, logic [1:0] lane);
    coefficient_t [1:0][63:0] factors;
    for (int unsigned n = 0; n < 64; n++) begin
      automatic logic [7:0] block = 8'({1'b1, index_at(layer, 1'b0, 6'(n), lane)} >> (8 - layer));
      automatic logic [7:0] offset = index_at(layer, 1'b1, 6'(n), lane) << (8 - layer);
      automatic logic [7:0] reversed = {<<{block}};
      factors[0][n] = montgomery(zeta(9'(reversed)));
      factors[1][n] = montgomery(zeta(-9'(offset)));
    end
    return factors;
  endfunction

  function automatic coefficient_t [63:0] twists(logic [1:0] lane);
    coefficient_t [63:0] factors;
    for (int unsigned n = 0; n < 64; n++) begin
      factors[n] = montgomery(times(zeta(-9'({6'(n), lane})), Scale));
    end
    return factors;
  endfunction

  quad_t quad_q;

  always_ff @(posedge clk_i) quad_q <= quad_i;

  for (genvar step = 0; step <= Layers; step++) begin : g_step
    // How far the marks of a frame run ahead of it. Layer 0 has the same twiddle in every cycle.
    localparam int unsigned Lead = step == 0 ? 1 : TwiddleLead;
    localparam int unsigned Latency = 2 ** traded_bit(step) + 1;
    localparam bit [1:0] Commutes = {commutes(step, 1'b1), commutes(step, 1'b0)};

    quad_t arriving, commuted, ordered;
    logic [Latency:1] valid_q;
    logic valid, valid_ordered, inverse_q, park_q;

    if (step == 0) begin : g_first
      assign {valid, arriving} = {valid_i, quad_q};
    end else begin : g_later
      assign valid = g_step[step-1].g_layer.valid_mixed;
      assign arriving = g_step[step-1].g_layer.mixed;
    end

    (* keep *)
    always_ff @(posedge clk_i) {inverse_q, park_q} <= {inverse_i, park_i};

    always_ff @(posedge clk_i) valid_q <= {valid_q[Latency-1:1], valid && Commutes[inverse_q]};

    pqa_mldsa_commutator #(
        .Bit(traded_bit(step))
    ) u_commutator (
        .clk_i,
        .park_i (park_q),
        .valid_i(valid_q[Lead]),
        .quad_i (arriving),
        .quad_o (commuted)
    );

    if (step == Layers) begin : g_last
      // Only the inverse goes on from here.
      assign {valid_ordered, ordered} = {valid_q[Latency], commuted};
    end else begin : g_layer
      localparam int unsigned Marks = ButterflyLatency + Lead - TwiddleLead;

      quad_t mixed;
      logic [Marks:1] mixing_q;
      logic valid_mixed;

      assign valid_ordered = Commutes[inverse_q] ? valid_q[Latency] : valid;
      assign ordered = Commutes[inverse_q] ? commuted : transposed(arriving);
      assign valid_mixed = mixing_q[Marks];

      always_ff @(posedge clk_i) mixing_q <= {mixing_q[Marks-1:1], valid_ordered};

      for (genvar i = 0; i < 2; i++) begin : g_butterfly
        coefficient_t twiddle;

        pqa_mldsa_twiddles #(
            .Table(twiddles(step, i)),
            .Large(step >= 5)
        ) u_twiddles (
            .clk_i,
            .inverse_i(inverse_q),
            .valid_i  (valid_ordered),
            .twiddle_o(twiddle)
        );

        pqa_mldsa_butterfly u_butterfly (
            .clk_i,
            .a_i      (ordered[i]),
            .b_i      (ordered[i+2]),
            .twiddle_i(twiddle),
            .a_o      (mixed[i]),
            .b_o      (mixed[i+2])
        );
      end
    end
  end

  quad_t twisted;

  for (genvar i = 0; i < Lanes; i++) begin : g_twist
    coefficient_t twist;

    pqa_mldsa_twiddles #(
        .Table({2{twists(i)}}),
        .Large(1'b1)
    ) u_twiddles (
        .clk_i,
        .inverse_i(1'b1),
        .valid_i  (g_step[Layers].valid_ordered),
        .twiddle_o(twist)
    );

    pqa_mldsa_multiplier u_multiplier (
        .clk_i,
        .a_i      (g_step[Layers].ordered[i]),
        .b_i      (twist),
        .product_o(twisted[i])
    );
  end

  // A commutator that is passed by still fills, so only what belongs to a frame is let out.
  logic [TwiddleLead+MultiplierLatency:1] twisting_q;
  logic [TwiddleLead:1] leaving_q;

  always_ff @(posedge clk_i) begin
    twisting_q <= {twisting_q[$high(twisting_q)-1:1], g_step[Layers].valid_ordered};
    leaving_q <= {leaving_q[1], g_step[Layers].valid && !g_step[Layers].inverse_q};
    valid_o <= twisting_q[$high(twisting_q)] || leaving_q[TwiddleLead];
    quad_o <= (twisting_q[$high(twisting_q)] ? twisted : '0) |
        (leaving_q[TwiddleLead] ? transposed(g_step[Layers].arriving) : '0);
  end

  pqa_assert #(
      .ResetCycles(2 * InverseLatency)
  ) u_keeps_its_direction (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(inverse_i == g_step[0].inverse_q || !(valid_i || g_step[2].valid_q != '0))
  );

endmodule
