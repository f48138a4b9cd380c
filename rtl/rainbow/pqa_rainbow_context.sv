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

    // The scheduler and the evaluator. rows_o and residue_o come a cycle after they are asked for.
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

  typedef logic [VectorBits-1:0] vector_t;

  logic [$clog2(Words)-1:0] word_index;
  logic salted, target_soon, target_valid, regular, sending, clear_q;
  logic [7:0] octant_matches_q;

  (* keep *) always_ff @(posedge clk_i) clear_q <= clear_i;

  pqa_rainbow_context_control #(.SignatureWords(Words)) u_control (
      .clear_i       (clear_q),
      .fed_i         (is_youngest_i && (coin_i.last || signature_takes_i[Words-1])),
      .salted_o      (salted),
      .finishes_i    (effect_i.finishes),
      .target_soon_i (target_soon),
      .target_valid_i(target_valid),
      .matches_i     (&octant_matches_q),
      .regular_o     (regular),
      .sending_o     (sending),
      .send_ready_i  (is_oldest_i && word_ready_i),
      .word_index_o  (word_index),
      .*
  );

  // ---- The target ----

  logic [SaltBytes-1:0][7:0] salt_q;
  // verilator lint_off UNUSEDSIGNAL
  logic [255:0] digest;  // the target may be shorter
  // verilator lint_on UNUSEDSIGNAL
  vector_t [1:0] target;

  assign target = digest[2*VectorBits-1:0];

  // JobFirst needs the target only for its last word.
  pqa_rainbow_target_hash #(.Lead(IssueLatency + Shape.o)) u_hash (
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
  vector_t a_q, b_q;

  always_ff @(posedge clk_i) begin
    if (is_youngest_i) begin
      if (coin_i.valid) salt_q <= {coin_i.data, salt_q[SaltBytes-1:1]};
      if (coin_i.moves_u) u_q <= {salt_q[0], u_q[VinegarBits-1:8]};
      for (int i = 0; i < SaltBytes; i++) begin
        if (signature_takes_i[(WBytes+i)/8]) salt_q[i] <= signature_word_i[(WBytes+i)%8];
      end
    end

    if (solving_o[0] && solver_done_i[0]) a_q <= solutions_i[0];
    if (solving_o[1] && solver_done_i[1]) b_q <= solutions_i[1];

    // A new salt needs u as it was drawn.
    if (regular) begin
      if (effect_i.to_head) u_q[0+:VectorBits] <= u_q[0+:VectorBits] ^ combination_i;
      if (effect_i.to_tail) begin
        u_q[VectorBits+:TailBits] <= u_q[VectorBits+:TailBits] ^ combination_i[0+:TailBits];
      end
    end
    if (effect_i.to_a) a_q <= a_q ^ combination_i;

    if (clear_q) {salt_q, u_q, a_q, b_q} <= '0;

    rows_o <= (source_i.u ? u_q : '0) | VinegarBits'(VectorBits'(
        (source_i.a ? a_q : '0) | (source_i.b ? b_q : '0) | (source_i.target ? target[1] : '0)));
  end

  logic [2**$clog2(Words)-1:0][63:0] signature;

  assign signature = $bits(signature)'({salt_q, b_q, a_q, u_q});
  assign word_valid_o = is_oldest_i && sending;
  assign word_o = word_valid_o && cause_o == CauseNone ? signature[word_index] : '0;

  // ---- The sums ----

  // Sum plus target is a system's right-hand side in signing, and zero for a good signature.
  vector_t [1:0] sums_q, residues;
  logic [7:0][VectorBits/4-1:0] octants;
  logic [1:0] adds_q;

  assign residues = sums_q ^ target;
  assign octants  = residues;

  always_ff @(posedge clk_i) begin
    adds_q <= effect_i.to_sum;
    for (int layer = 0; layer < 2; layer++) begin
      if (clear_q || effect_i.restarts) sums_q[layer] <= '0;
      else if (adds_q[layer]) sums_q[layer] <= sums_q[layer] ^ addends_i[layer];
    end
    residue_o <= (gives_residue_i[0] ? residues[0] : '0) | (gives_residue_i[1] ? residues[1] : '0);
    for (int i = 0; i < 8; i++) octant_matches_q[i] <= octants[i] == '0;
  end

  pqa_assert u_the_target_is_ready_in_time (
      .clk_i,
      .rst_i  (clear_i || clear_q),
      .holds_i(target_valid || !(source_i.target || gives_residue_i != '0))
  );

  pqa_assert u_solutions_are_ready_in_time (
      .clk_i,
      .rst_i  (clear_i || clear_q),
      .holds_i(!(source_i.a && solving_o[0]) && !(source_i.b && solving_o[1]))
  );

endmodule
