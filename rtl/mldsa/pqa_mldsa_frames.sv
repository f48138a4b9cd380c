// The arithmetic thread: every frame passes through the one transform, in one of its directions.
//
//   forward   X or c -> transform -> the vector or a key
//   inverse   a row times the vector -> transform -> pqa_mldsa_finisher
//
// Two counters follow an operation: one reads its operands, and one, a fixed time later, disposes
// of its result. Up to four frames lie between them.
module pqa_mldsa_frames
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_transform_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic   clk_i,
    input logic   halt_i,
    input logic   park_i,
    input sweep_t sweep_i,

    input  frame_t frame_i,
    input  logic   valid_i,
    output logic   ready_o,
    output logic   has_read_o,  // a pulse for each operation, after its last operand
    output logic   stored_o,    // a pulse for each forward one, when it is complete

    input  challenge_write_t         challenge_i,
    output x_read_t                  x_read_o,
    input  quad_t                    x_i,
    output matrix_read_t             matrix_read_o,
    input  quad_t        [Banks-1:0] matrix_i,

    // A beat of a result. If it is an inverse one, its quad follows after ResultLead cycles.
    output beat_t result_o,
    output quad_t quad_o
);

  // From a beat at the first counter to the transform's input.
  localparam int unsigned ForwardLead = ReadLatency + 2;
  localparam int unsigned InverseLead = ReadLatency + 3 + DotLatency;
  // From a frame's first beat at the first counter to the cycle in which the second takes it.
  localparam int unsigned ForwardDelay = ForwardLead + ForwardLatency;
  localparam int unsigned InverseDelay = InverseLead + InverseLatency - ResultLead;
  localparam int unsigned LongerDelay = ForwardDelay > InverseDelay ? ForwardDelay : InverseDelay;

  // A mark that has passed the nearer tap must be gone before the transform can turn round.
  if (2 * LongerDelay - ForwardDelay - InverseDelay >= 64) begin : g_taps_apart
    $error("the transform's two latencies differ by a frame or more");
  end

  logic halt_q, park_q;

  (* keep *)
  always_ff @(posedge clk_i) {halt_q, park_q} <= {halt_i, park_i};

  // ---- Operands ----

  beat_t operand;
  quad_t sum, entering_q, transformed;
  trit_t [Lanes-1:0] trits;
  position_t position_q;
  logic [ReadLatency:0] fetching_q;
  logic [ReadLatency:1] fetching_x_q;
  logic inverse_q, reads_challenge_q, sum_valid, enters_q, transformed_valid, fetches;

  pqa_mldsa_frame_counter u_operands (
      .clk_i,
      .halt_i(halt_q),
      .frame_i,
      .valid_i,
      .ready_o,
      .beat_o(operand),
      .ends_o(has_read_o)
  );

  assign fetches = operand.valid && !operand.frame.inverse;

  always_ff @(posedge clk_i) begin
    if (operand.valid || halt_q) inverse_q <= operand.frame.inverse && !halt_q;
    x_read_o <= '0;
    if (fetches && !operand.frame.takes_challenge) begin
      x_read_o <= '{valid: 1'b1, slot: operand.frame.slot, position: forward_input(operand.beat)};
    end
    reads_challenge_q <= fetches && operand.frame.takes_challenge;
    position_q <= forward_input(operand.beat);
    fetching_q <= {fetching_q[ReadLatency-1:0], fetches};
    fetching_x_q <= {fetching_x_q[ReadLatency-1:1], x_read_o.valid};

    enters_q <= fetching_q[ReadLatency] || sum_valid;
    for (int lane = 0; lane < Lanes; lane++) begin
      automatic coefficient_t c = {23{trits[lane].is_minus_one}} & coefficient_t'(Q - 1);
      c[0] = trits[lane].is_one;
      entering_q[lane] <= fetching_x_q[ReadLatency] ? x_i[lane] : sum[lane] | c;
    end
  end

  pqa_mldsa_memory #(
      .Width       ($bits(trits)),
      .AddressWidth($bits(position_t))
  ) u_challenge (
      .clk_i,
      .sweeps_i       (sweep_i.scratch),
      .swept_i        (sweep_i.address),
      .write_i        (challenge_i.valid),
      .write_address_i(challenge_i.position),
      .write_data_i   (challenge_i.trits),
      .read_i         (reads_challenge_q),
      .erase_i        (1'b0),
      .read_address_i (position_q),
      .data_o         (trits)
  );

  pqa_mldsa_transform u_transform (
      .clk_i,
      .halt_i   (halt_q),
      .park_i   (park_q),
      .inverse_i(inverse_q),
      .valid_i  (enters_q),
      .quad_i   (entering_q),
      .valid_o  (transformed_valid),
      .quad_o   (transformed)
  );

  // ---- Results ----

  frame_t queued, passing_q;
  quad_t forward_q;
  logic [LongerDelay-1:1] marks_q;  // a frame that enters the transform, by its age
  logic [3:0] unused_level;
  logic is_due_q, any_queued, result_ready, result_ends;

  always_ff @(posedge clk_i) begin
    automatic logic begins = operand.valid && !operand.is_first_half && operand.beat == 0;

    marks_q <= {marks_q[LongerDelay-2:1], begins};
    passing_q <= operand.frame;
    passing_q.wide <= 1'b0;
    is_due_q <= inverse_q ? marks_q[InverseDelay-1] : marks_q[ForwardDelay-1];

    forward_q <= transformed;
    quad_o <= inverse_q ? transformed : '0;
    stored_o <= result_ends && !result_o.frame.inverse;
  end

  pqa_fifo #(
      .Width($bits(frame_t)),
      .Depth(8)
  ) u_under_way (
      .clk_i,
      .rst_i  (park_q),
      .clear_i(1'b0),
      .push_i (marks_q[1]),
      .data_i (passing_q),
      .level_o(unused_level),
      .data_o (queued),
      .valid_o(any_queued),
      .ready_i(is_due_q)
  );

  pqa_mldsa_frame_counter u_results (
      .clk_i,
      .halt_i (halt_q),
      .frame_i(queued),
      .valid_i(is_due_q),
      .ready_o(result_ready),
      .beat_o (result_o),
      .ends_o (result_ends)
  );

  pqa_mldsa_product u_product (
      .clk_i,
      .halt_i   (halt_q),
      .sweep_i,
      .storing_i(result_o),
      .quad_i   (forward_q),
      .reading_i(operand),
      .matrix_read_o,
      .matrix_i,
      .valid_o  (sum_valid),
      .quad_o   (sum)
  );

  pqa_assert u_results_keep_step (
      .clk_i,
      .rst_i  (halt_q),
      .holds_i(!is_due_q || (any_queued && result_ready && (inverse_q || transformed_valid)))
  );

  pqa_assert u_turns_only_when_empty (
      .clk_i,
      .rst_i  (halt_q),
      .holds_i(!(operand.valid && operand.frame.inverse != inverse_q && any_queued))
  );

endmodule
