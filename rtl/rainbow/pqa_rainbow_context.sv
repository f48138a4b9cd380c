// All that belongs to one request at work: its state machine, its hash, its variables and its sums.
//
// The contexts share the evaluator and the solvers. What a context gives to a shared unit is zero
// unless it was asked for, so those outputs are joined by OR. At the end of signing u, a and b have
// become the three parts of the signature. All data state is secret, and clear_i zeroes it.
module pqa_rainbow_context
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_rainbow_sets_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter  shape_t Shape       = '0,
    localparam int     VectorBits  = Shape.o * Shape.bits,
    localparam int     VinegarBits = Shape.v * Shape.bits,
    localparam int     Words       = signature_words_of(Shape)
) (
    input logic clk_i,
    input logic clear_i,

    // The request.
    input  logic   start_i,
    input  logic   signs_i,
    input  logic   tries_once_i,
    output logic   free_o,
    output logic   done_o,
    output cause_e cause_o,

    // Its input, which is for the youngest context.
    input  logic             is_youngest_i,
    input  field_word_t      message_i,
    input  logic             message_valid_i,
    output logic             message_ready_o,
    input  logic [7:0][7:0]  signature_word_i,
    input  logic [Words-1:0] signature_takes_i,
    input  coin_t            coin_i,
    input  logic             exhausted_i,
    output redraw_t          redraw_o,

    // The scheduler and the evaluator. rows_o and residue_o come two cycles after they are asked
    // for, and effect_i comes a cycle before its combination.
    output logic                       wants_o,
    output job_e                       job_o,
    input  logic                       granted_i,
    input  source_t                    source_i,
    output logic [VinegarBits-1:0]     rows_o,
    input  logic [1:0]                 gives_residue_i,
    output logic [VectorBits-1:0]      residue_o,
    input  effect_t                    effect_i,
    input  logic [VectorBits-1:0]      combination_i,
    input  logic [1:0][VectorBits-1:0] addends_i,

    // The two solvers.
    input  logic [1:0]                 solver_busy_i,
    input  logic [1:0]                 solver_soon_i,
    input  logic [1:0]                 solver_done_i,
    input  logic [1:0]                 singular_i,
    input  logic [1:0][VectorBits-1:0] solutions_i,
    output logic [1:0]                 solving_o,

    // Its signature, or zeros in place of one.
    input  logic        is_oldest_i,
    output logic [63:0] word_o,
    output logic        word_valid_o,
    input  logic        word_ready_i
);

  localparam int TailBits = VinegarBits - VectorBits;
  localparam int WBytes = variables_of(Shape) * Shape.bits / 8;
  localparam int SliceBits = VectorBits / Slices;

  typedef logic [Slices-1:0][SliceBits-1:0] vector_t;

  logic salted, target_soon, target_valid, regular, sending, sent, finishes_q, clear_q;
  logic [7:0] octant_matches_q;

  (* keep *) always_ff @(posedge clk_i) clear_q <= clear_i;

  always_ff @(posedge clk_i) finishes_q <= effect_i.finishes;

  pqa_rainbow_context_control #(.Shape(Shape)) u_control (
      .clear_i       (clear_q),
      .fed_i         (is_youngest_i && (coin_i.last || signature_takes_i[Words-1])),
      .salted_o      (salted),
      .finishes_i    (finishes_q),
      .target_soon_i (target_soon),
      .target_valid_i(target_valid),
      .matches_i     (&octant_matches_q),
      .regular_o     (regular),
      .sending_o     (sending),
      .sent_i        (sent),
      .*
  );

  // ---- What steers the vectors ----

  // Pairs are for the two layers.
  typedef struct packed {
    logic       clears;
    source_t    source;
    logic [1:0] takes_solution;  // in every cycle of a solve, whose last one counts
    logic       to_head;
    logic       to_a;
    logic       restarts;
    logic [1:0] to_sum;
    logic [1:0] gives_residue;
  } steering_t;

  steering_t steering;
  steering_t [Slices-1:0] steerings;
  logic [1:0] solving, to_sum_q;
  logic to_tail_q, tail_is_source_q;

  assign solving = solving_o & ~solver_done_i;

  // A new salt needs u as it was drawn, so only a regular attempt changes it.
  assign steering = '{
      clears: clear_i,
      source: source_i,
      takes_solution: Shape.ahead ? {solving[1], effect_i.replaces_a} : solving,
      to_head: effect_i.to_head && regular,
      to_a: effect_i.to_a,
      restarts: effect_i.restarts || clear_i,
      to_sum: to_sum_q,
      gives_residue: gives_residue_i
  };

  pqa_rainbow_copies #(.Width($bits(steering))) u_steerings (
      .clk_i,
      .value_i (steering),
      .copies_o(steerings)
  );

  always_ff @(posedge clk_i) begin
    to_sum_q <= effect_i.to_sum;
    to_tail_q <= effect_i.to_tail && regular;
    tail_is_source_q <= source_i.u;
  end

  // ---- The target ----

  logic [SaltBytes-1:0][7:0] salt_q;
  // verilator lint_off UNUSEDSIGNAL
  logic [255:0] digest;  // the target may be shorter
  // verilator lint_on UNUSEDSIGNAL
  vector_t [1:0] target;

  assign target = digest[2*VectorBits-1:0];

  // JobApply needs the target for its first word, and JobFirst only for its last.
  pqa_rainbow_target_hash #(.Lead(IssueLatency + (Shape.ahead ? 0 : Shape.o))) u_hash (
      .clk_i,
      .clear_i,
      .message_i,
      .message_valid_i(is_youngest_i && message_valid_i),
      .message_ready_o,
      .salt_i         (salt_q),
      .salted_i       (salted),
      .target_o       (digest),
      .target_soon_o  (target_soon),
      .target_valid_o (target_valid)
  );

  // ---- The variables ----

  logic [VinegarBits-1:0] u_q;
  vector_t a_q, b_q, head, combination;
  vector_t [1:0] solutions;

  assign head = u_q[0+:VectorBits];
  assign combination = combination_i;
  assign solutions = {solutions_i[1], Shape.ahead ? combination_i : solutions_i[0]};

  always_ff @(posedge clk_i) begin
    if (is_youngest_i) begin
      if (coin_i.valid) salt_q <= {coin_i.data, salt_q[SaltBytes-1:1]};
      if (coin_i.moves_u) u_q <= {salt_q[0], u_q[VinegarBits-1:8]};
      for (int i = 0; i < SaltBytes; i++) begin
        if (signature_takes_i[(WBytes+i)/8]) salt_q[i] <= signature_word_i[(WBytes+i)%8];
      end
    end

    if (to_tail_q) begin
      u_q[VectorBits+:TailBits] <= u_q[VectorBits+:TailBits] ^ combination_i[0+:TailBits];
    end
    if (clear_q) {salt_q, u_q[VectorBits+:TailBits]} <= '0;
    rows_o[VectorBits+:TailBits] <= tail_is_source_q ? u_q[VectorBits+:TailBits] : '0;

    for (int i = 0; i < Slices; i++) begin
      if (steerings[i].takes_solution[0]) a_q[i] <= solutions[0][i];
      if (steerings[i].takes_solution[1]) b_q[i] <= solutions[1][i];
      if (steerings[i].to_head) u_q[i*SliceBits+:SliceBits] <= head[i] ^ combination[i];
      if (steerings[i].to_a) a_q[i] <= a_q[i] ^ combination[i];
      if (steerings[i].clears) {u_q[i*SliceBits+:SliceBits], a_q[i], b_q[i]} <= '0;

      rows_o[i*SliceBits+:SliceBits] <=
          (steerings[i].source.u ? head[i] : '0) | (steerings[i].source.a ? a_q[i] : '0) |
          (steerings[i].source.b ? b_q[i] : '0) | (steerings[i].source.target ? target[1][i] : '0);
    end
  end

  pqa_rainbow_sender #(.Words(Words)) u_sender (
      .clk_i,
      .clear_i    (clear_q),
      .sends_i    (sending && is_oldest_i),
      .succeeded_i(cause_o == CauseNone),
      .signature_i((64 * Words)'({salt_q, b_q, a_q, u_q})),
      .sent_o     (sent),
      .word_o,
      .valid_o    (word_valid_o),
      .ready_i    (word_ready_i)
  );

  // ---- The sums ----

  // Sum plus target is a system's right-hand side in signing, and zero for a good signature.
  vector_t [1:0] sums_q, added, residues;
  logic [7:0][VectorBits/4-1:0] octants;

  assign added    = sums_q ^ addends_i;
  assign residues = sums_q ^ target;
  assign octants  = residues;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Slices; i++) begin
      for (int layer = 0; layer < 2; layer++) begin
        if (steerings[i].restarts) sums_q[layer][i] <= '0;
        else if (steerings[i].to_sum[layer]) sums_q[layer][i] <= added[layer][i];
      end
      residue_o[i*SliceBits+:SliceBits] <= (steerings[i].gives_residue[0] ? residues[0][i] : '0) |
                                           (steerings[i].gives_residue[1] ? residues[1][i] : '0);
    end
    for (int i = 0; i < 8; i++) octant_matches_q[i] <= octants[i] == '0;
  end

  pqa_assert u_the_target_is_ready_in_time (
      .clk_i,
      .rst_i  (clear_i || clear_q),
      .holds_i(target_valid || !(steerings[0].source.target || steerings[0].gives_residue != '0))
  );

  pqa_assert u_solutions_are_ready_in_time (
      .clk_i,
      .rst_i  (clear_i || clear_q),
      .holds_i(({steerings[0].source.b, steerings[0].source.a} & solving_o) == '0)
  );

endmodule
