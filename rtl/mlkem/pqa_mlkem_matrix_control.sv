// The one controller of the matrix's sponges and samplers, which all work in step.
//
// A block of SHAKE128 has 112 candidates, so time is cut into periods of 28 cycles. In each, the
// sponges run one permutation while the samplers take the block before it. A pass is three blocks,
// and the next pass begins at once. One entry in 120 falls short: then its pass is run again after
// the next one, with a block more. That is the only place where data steers the core, and the data
// is public.
//
//   phase   0      1      2 to 25   8         19       21 to 24
//           copy   load   rounds    verdict   choose   fetch rho
module pqa_mlkem_matrix_control
  import pqa_sponge_pkg::*;
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Samplers = MaxSamplers
) (
    input logic clk_i,
    input logic halt_i,

    input  pass_t pass_i,
    output logic  take_o,

    output logic  fetches_o,  // a word of the rho of next_o, in each of these four cycles
    output pass_t next_o,

    output sponge_order_t                order_o,
    output pass_t                        current_o,  // whose seeds the sponges load
    output logic                         sample_o,
    output logic                         last_o,
    output pass_t                        writing_o,  // whose quads leave the samplers
    input  logic          [Samplers-1:0] filled_i,
    output report_t                      report_o
);

  localparam int unsigned Period = 28;
  localparam int unsigned Copy = 0, Load = 1, FirstRound = 2, Verdict = 8, Choose = 19, Fetch = 21;

  // One-hot, and a cycle ahead of the table above: what is decided in a phase shows in the next
  // cycle.
  logic [Period-1:0] phase_q;
  // A pass is chosen (next_o), permuted (current_o), copied out (squeezed_q), then written.
  pass_t squeezed_q, retry_q;
  logic [OrderLatency:1] sample_q, last_q;
  logic [4:0] round_q;
  logic [2:0] blocks_left_q;
  logic ends_pass_q, squeezed_last_q, writing_last_q, loads_q, rounds_q, waits, short;

  // With nothing under way, the count waits in the phase that chooses.
  assign waits = phase_q[Choose] && !current_o.valid && !squeezed_q.valid &&
      !retry_q.valid && !pass_i.valid;
  assign take_o = phase_q[Choose] && ends_pass_q && !retry_q.valid && pass_i.valid;

  always_comb begin
    short = 1'b0;
    for (int unsigned n = 0; n < Samplers; n++) short |= writing_o.entries[n].valid && !filled_i[n];
  end

  // Three words are four cycles of candidates, so the output rests in every fourth phase.
  logic in_rest, squeezes, judges;

  always_comb begin
    in_rest = 1'b0;
    for (int unsigned phase = 3; phase < Period; phase += 4) in_rest |= phase_q[phase];
  end

  assign squeezes = phase_q[Copy] ? current_o.valid : squeezed_q.valid;
  assign judges = phase_q[Verdict+1] && writing_o.valid && writing_last_q;

  always_ff @(posedge clk_i) begin
    phase_q <= {phase_q[Period-2:0], phase_q[Period-1]};
    if (waits) phase_q[Choose+:2] <= 2'b01;
    ends_pass_q <= !current_o.valid || blocks_left_q == '0;

    if (phase_q[Choose] && ends_pass_q) begin
      next_o <= retry_q.valid ? retry_q : pass_i;
      retry_q.valid <= 1'b0;
    end
    fetches_o <= phase_q[Fetch+:SeedWords] != '0 && next_o.valid;

    if (phase_q[Copy]) begin
      squeezed_q <= current_o;
      squeezed_last_q <= ends_pass_q;
      loads_q <= next_o.valid;
      blocks_left_q <= ends_pass_q ? 3'(next_o.extra_blocks) + 3'd2 : blocks_left_q - 1'b1;
      if (ends_pass_q) current_o <= next_o;
      next_o.valid <= 1'b0;
    end

    if (phase_q[FirstRound-1]) rounds_q <= current_o.valid;
    else if (round_q == LastRound) rounds_q <= 1'b0;
    round_q <= rounds_q ? round_q + 1'b1 : '0;
    order_o.copy <= phase_q[Copy];
    order_o.zero <= phase_q[Copy] && ends_pass_q;
    order_o.add <= phase_q[Load] && loads_q;
    order_o.step <= (phase_q[Load] && loads_q) || rounds_q;
    order_o.index <= rounds_q ? round_q : LoadIndex;
    order_o.shift <= !in_rest || halt_i;

    sample_q <= {sample_q[OrderLatency-1:1], squeezes && !in_rest};
    last_q <= {last_q[OrderLatency-1:1], phase_q[Period-1] && squeezed_last_q};
    sample_o <= sample_q[OrderLatency];
    last_o <= last_q[OrderLatency];

    if (phase_q[Verdict+1]) begin
      writing_o <= squeezed_q;
      writing_last_q <= squeezed_last_q;
    end
    if (judges && short) begin
      retry_q <= writing_o;
      retry_q.extra_blocks <= writing_o.extra_blocks + 1'b1;
    end

    report_o <= '0;
    report_o.owner <= writing_o.owner;
    for (int unsigned n = 0; n < Samplers; n++) begin
      automatic entry_t entry = writing_o.entries[n];
      if (judges && !short && entry.valid) report_o.stored.entries[entry.row][entry.column] <= 1'b1;
    end

    if (halt_i) begin
      phase_q <= Period'(1) << Choose;
      next_o <= '0;
      current_o <= '0;
      squeezed_q <= '0;
      writing_o <= '0;
      retry_q <= '0;
      blocks_left_q <= '0;
      squeezed_last_q <= 1'b0;
      writing_last_q <= 1'b0;
      loads_q <= 1'b0;
      rounds_q <= 1'b0;
      order_o.zero <= 1'b1;
    end
  end

  pqa_assert u_one_retry_at_a_time (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!(judges && short && retry_q.valid))
  );

endmodule
