// A Rainbow core: signing and verification for one set, with both keys on the chip.
//
// This module only routes. pqa_rainbow_pkg.sv has the plan, and docs/schemes/rainbow/core.md is the
// manual.
module pqa_rainbow
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_rainbow_sets_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter logic [7:0] CoreId = pqa_rainbow_ids_pkg::CoreRainbow171212,
    parameter set_t Set = Rainbow171212,
    // A verification sweeps the diagonals so many times, each on 1 / Stride of the variables.
    parameter int Stride = 3,
    // Requests at work together.
    parameter int Contexts = 3,
    // See pqa_rainbow_pkg.sv. It pays only if a matrix can be inverted in the time of two hashes.
    parameter bit WorksAhead = 1'b1
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic abort_i,
    input  logic zeroise_i,
    output logic busy_o,

    input  logic [63:0] pdi_data_i,
    input  logic        pdi_last_i,
    input  logic        pdi_valid_i,
    output logic        pdi_ready_o,
    input  logic [63:0] sdi_data_i,
    input  logic        sdi_last_i,
    input  logic        sdi_valid_i,
    output logic        sdi_ready_o,
    input  logic [63:0] rdi_data_i,
    input  logic        rdi_valid_i,
    output logic        rdi_ready_o,
    output logic [63:0] pdo_data_o,
    output logic        pdo_last_o,
    output logic        pdo_valid_o,
    input  logic        pdo_ready_i,
    output logic [63:0] sdo_data_o,
    output logic        sdo_last_o,
    output logic        sdo_valid_o,
    input  logic        sdo_ready_i
);

  localparam shape_t Shape = '{
      bits: Set.bits, v: Set.v, o: Set.o1, stride: Stride, contexts: Contexts, ahead: WorksAhead
  };
  localparam int VectorBits = Shape.o * Shape.bits;
  localparam int VinegarBits = Shape.v * Shape.bits;

  if (Set.o1 != Set.o2 || Set.v <= Set.o1 || Set.v > 2 * Set.o1 ||
      !(VectorBits inside {[64 : 128]}) || Set.signature_bytes % WordBytes == 0) begin : g_bad_set
    $error("the set needs o1 = o2 < v <= 2 o1, a target of one hash, and a ragged signature");
  end
  if (lanes_of(Shape) > 2 ** $bits(lane_t) || diagonals_of(Shape) > 2 ** $bits(column_t) ||
      Contexts > 2 ** $bits(context_t) || words_of(Shape, JobPublic) >= PublicBase ||
      base_of(Shape, JobMix) + MixT3 >= InverseBase) begin : g_bad_shape
    $error("the keys, the lanes or the contexts outgrow pqa_rainbow_pkg's numbers");
  end

  // ---- The shell ----

  // No request brings or keeps a key, nothing is sent on sdo, and the loader counts for itself.
  // verilator lint_off UNUSEDSIGNAL
  command_t command;
  field_word_t secret_field;
  key_word_t key;
  logic kdi_ready, key_valid, secret_result_ready, shell_clear;
  // verilator lint_on UNUSEDSIGNAL
  profile_t profile_q;
  logic signs_q, tries_once_q, loads_q, loads_public_q, tries_once;

  // The shell queues only a request whose count of coins is fixed. So a batch of 0 asks for one
  // attempt at a signature, and leaves any retry to the host.
  assign tries_once = command.opcode == OpcodeSign && command.batch == 0;

  always_ff @(posedge clk_i) begin
    signs_q <= command.opcode == OpcodeSign;
    tries_once_q <= tries_once;
    loads_q <= command.opcode inside {OpcodeLoadPublic, OpcodeLoadPrivate};
    loads_public_q <= command.opcode == OpcodeLoadPublic;
    profile_q <= '{
        has_set: command.set_id == 8'(Set.id),
        has_opcode: command.opcode inside
            {OpcodeLoadPublic, OpcodeLoadPrivate, OpcodeSign, OpcodeVerify},
        has_batch: command.batch == 1 || tries_once,
        coin_words: tries_once ? coin_count_t'((Set.attempt_coin_bytes + 7) / WordBytes) : '0,
        public_key_bytes: size_t'(Set.public_key_bytes),
        private_key_bytes: size_t'(Set.private_key_bytes),
        signature_bytes: size_t'(Set.signature_bytes),
        default: '0
    };
  end

  field_word_t field;
  cause_e cause;
  coin_t coin;
  logic [63:0] coin_word, result;
  logic [Contexts-1:0] youngest, message_ready;
  logic room, start, done, retire, cancel, zeroise, wiping, private_loaded, public_loaded, loading;
  logic field_valid, field_ready, secret_field_valid, key_ready, signature_ready;
  logic coin_valid, coin_ready, result_valid, result_ready;

  assign field_ready = field.is_message ? (message_ready & youngest) != '0 :
                       loading ? key_ready : signature_ready;

  // One more request than there are contexts can wait, decoded, for room.
  pqa_shell #(
      .CoreId        (CoreId),
      .SetMask       (256'(1) << Set.id),
      .Operations    (RunsLoads | RunsSign | RunsVerify),
      .SignsWithCoins(1'b1),
      .Depth         (Contexts + 1),
      .Duplex        (1'b1),
      .HasWithKey    (1'b0),
      .HasKeepKey    (1'b0),
      .HasFixedCoins (1'b0)
  ) u_shell (
      .kdi_data_i           ('0),
      .kdi_last_i           (1'b0),
      .kdi_valid_i          (1'b0),
      .kdi_ready_o          (kdi_ready),
      .key_o                (key),
      .key_valid_o          (key_valid),
      .key_ready_i          (1'b0),
      .command_o            (command),
      .profile_i            (profile_q),
      .room_i               (room),
      .start_o              (start),
      .field_o              (field),
      .field_valid_o        (field_valid),
      .field_ready_i        (field_ready),
      .secret_field_o       (secret_field),
      .secret_field_valid_o (secret_field_valid),
      .secret_field_ready_i (key_ready),
      .coin_data_o          (coin_word),
      .coin_valid_o         (coin_valid),
      .coin_ready_i         (coin_ready),
      .coins_used_i         (4'(coin.valid)),
      .result_data_i        (result),
      .result_secret_i      (1'b0),
      .result_valid_i       (result_valid),
      .result_ready_o       (result_ready),
      .secret_result_data_i ('0),
      .secret_result_valid_i(1'b0),
      .secret_result_ready_o(secret_result_ready),
      .cause_i              (cause),
      .done_i               (done && !result_valid),
      .retire_o             (retire),
      .clear_o              (shell_clear),
      .cancel_o             (cancel),
      .zeroise_o            (zeroise),
      .wiping_i             (wiping),
      .private_loaded_o     (private_loaded),
      .public_loaded_o      (public_loaded),
      .*
  );

  // ---- The keys ----

  key_write_t load_write, wipe_write;
  logic [VectorBits-1:0] key_vector;
  logic clear, sweeps, loaded;

  pqa_rainbow_wiper u_wiper (
      .clk_i,
      .start_i         (rst_i || cancel || zeroise),
      .private_loaded_i(private_loaded),
      .public_loaded_i (public_loaded),
      .wiping_o        (wiping),
      .clear_o         (clear),
      .sweeps_o        (sweeps),
      .write_o         (wipe_write)
  );

  // A load reads just one of the two streams, and the other is then zero.
  pqa_rainbow_loader #(.Shape(Shape)) u_loader (
      .clk_i,
      .loading_i  (loading),
      .is_public_i(loads_public_q),
      .loaded_o   (loaded),
      .word_i     (field.data | secret_field.data),
      .last_i     (field.last || secret_field.last),
      .valid_i    (field_valid || secret_field_valid),
      .ready_o    (key_ready),
      .write_o    (load_write),
      .vector_o   (key_vector)
  );

  // ---- The contexts ----

  // What each context gives to the shared units, and all of that joined.
  typedef struct packed {
    logic [VinegarBits-1:0] rows;
    logic [VectorBits-1:0]  residue;
    logic [1:0]             solving;
    redraw_t                redraw;
    logic [63:0]            word;
    logic                   word_valid;
  } offer_t;

  offer_t offers[Contexts], offer;
  logic [Contexts-1:0] starts, clears, oldest, free, finished, wants, granted;
  cause_e [Contexts-1:0] causes;
  job_e [Contexts-1:0] jobs;
  source_t [Contexts-1:0] sources;
  effect_t [Contexts-1:0] effects;
  logic [Contexts-1:0][1:0] gives_residue;
  logic [VectorBits-1:0] combination;
  logic [1:0][VectorBits-1:0] addends, solutions;
  logic [1:0] solver_busy_q, solver_soon, solver_done, singular;
  // verilator lint_off UNUSEDSIGNAL
  logic [1:0] solver_valid;  // only an inverse has more than one column
  // verilator lint_on UNUSEDSIGNAL
  logic [63:0] signature_word;
  logic [signature_words_of(Shape)-1:0] signature_takes;
  logic exhausted, word_ready, unused_ready_next;

  pqa_rainbow_dispatcher #(.Contexts(Contexts)) u_dispatcher (
      .clk_i,
      .clear_i   (clear),
      .loads_i   (loads_q),
      .start_i   (start),
      .retire_i  (retire),
      .room_o    (room),
      .done_o    (done),
      .cause_o   (cause),
      .loading_o (loading),
      .loaded_i  (loaded),
      .starts_o  (starts),
      .clears_o  (clears),
      .youngest_o(youngest),
      .oldest_o  (oldest),
      .free_i    (free),
      .done_i    (finished),
      .causes_i  (causes)
  );

  pqa_rainbow_coin_reader #(.VinegarBytes(VinegarBits / 8)) u_coin_reader (
      .clk_i,
      .clear_i     (clear),
      .start_i     (start && signs_q),
      .tries_once_i(tries_once_q),
      .redraw_i    (offer.redraw),
      .exhausted_o (exhausted),
      .word_i      (coin_word),
      .word_valid_i(coin_valid),
      .word_ready_o(coin_ready),
      .coin_o      (coin)
  );

  for (genvar i = 0; i < Contexts; i++) begin : g_context
    pqa_rainbow_context #(.Shape(Shape)) u_context (
        .clk_i,
        .clear_i          (clears[i]),
        .start_i          (starts[i]),
        .signs_i          (signs_q),
        .tries_once_i     (tries_once_q),
        .free_o           (free[i]),
        .done_o           (finished[i]),
        .cause_o          (causes[i]),
        .is_youngest_i    (youngest[i]),
        .message_i        (field),
        .message_valid_i  (field_valid && field.is_message),
        .message_ready_o  (message_ready[i]),
        .signature_word_i (signature_word),
        .signature_takes_i(signature_takes),
        .coin_i           (coin),
        .exhausted_i      (exhausted),
        .redraw_o         (offers[i].redraw),
        .wants_o          (wants[i]),
        .job_o            (jobs[i]),
        .granted_i        (granted[i]),
        .source_i         (sources[i]),
        .rows_o           (offers[i].rows),
        .gives_residue_i  (gives_residue[i]),
        .residue_o        (offers[i].residue),
        .effect_i         (effects[i]),
        .combination_i    (combination),
        .addends_i        (addends),
        .solver_busy_i    (solver_busy_q),
        .solver_soon_i    (solver_soon),
        .solver_done_i    (solver_done),
        .singular_i       (singular),
        .solutions_i      (solutions),
        .solving_o        (offers[i].solving),
        .is_oldest_i      (oldest[i]),
        .word_o           (offers[i].word),
        .word_valid_o     (offers[i].word_valid),
        .word_ready_i     (word_ready)
    );
  end

  always_comb begin
    offer = '0;
    for (int i = 0; i < Contexts; i++) offer |= offers[i];
  end

  pqa_slice u_result (
      .clk_i,
      .rst_i          (1'b0),
      .clear_i        (clear),
      .in_data_i      (offer.word),
      .in_valid_i     (offer.word_valid),
      .in_ready_o     (word_ready),
      .in_ready_next_o(unused_ready_next),
      .out_data_o     (result),
      .out_valid_o    (result_valid),
      .out_ready_i    (result_ready)
  );

  // ---- The arithmetic that they share ----

  address_t address;
  step_t step;
  sweep_t sweep;
  logic [monomials_of(Shape)*Shape.bits-1:0] monomials;
  logic [1:0] to_solver;
  logic opens_system;

  pqa_rainbow_scheduler #(.Shape(Shape)) u_scheduler (
      .clk_i,
      .clear_i       (clear),
      .oldest_i      (oldest),
      .wants_i       (wants),
      .jobs_i        (jobs),
      .granted_o     (granted),
      .next_address_o(address),
      .next_sources_o(sources),
      .step_o        (step),
      .sweep_o       (sweep)
  );

  pqa_rainbow_monomials #(.Shape(Shape)) u_monomials (
      .clk_i,
      .clear_i     (clear),
      .word_i      (field.data),
      .word_valid_i(field_valid && !field.is_message && !loading),
      .word_ready_o(signature_ready),
      .word_o      (signature_word),
      .takes_o     (signature_takes),
      .sweep_i     (sweep),
      .monomials_o (monomials)
  );

  key_write_t inverse_write;
  logic [VectorBits-1:0] inverse_vector;

  if (WorksAhead) begin : g_ahead
    logic [Contexts-1:0] inverting;

    always_comb for (int i = 0; i < Contexts; i++) inverting[i] = offers[i].solving[0];

    pqa_rainbow_inverse_writer #(
        .Width   (VectorBits),
        .Contexts(Contexts)
    ) u_inverse_writer (
        .clk_i,
        .clear_i (clear),
        .owner_i (inverting),
        .valid_i (solver_valid[0]),
        .column_i(solutions[0]),
        .used_i  (step.uses_inverse),
        .user_i  (step.owner),
        .write_o (inverse_write),
        .vector_o(inverse_vector)
    );
  end else begin : g_no_inverse
    assign {inverse_write, inverse_vector} = '0;
  end

  pqa_rainbow_evaluator #(.Shape(Shape)) u_evaluator (
      .clk_i,
      .key_write_i    (load_write | wipe_write | inverse_write),
      .key_vector_i   (key_vector | inverse_vector),
      .sweeps_i       (sweeps),
      .next_address_i (address),
      .step_i         (step),
      .rows_i         (offer.rows),
      .monomials_i    (monomials),
      .gives_residue_o(gives_residue),
      .residue_i      (offer.residue),
      .combination_o  (combination),
      .to_solver_o    (to_solver),
      .opens_system_o (opens_system),
      .effects_o      (effects),
      .addends_o      (addends)
  );

  always_ff @(posedge clk_i) solver_busy_q <= offer.solving;

  // JobB5 needs a for its first word, and JobMix needs b only for that of t4. JobApply needs the
  // inverse for a later word, but in the key memory.
  localparam int FirstLead = WorksAhead ? StepLatency + 1 - WriteLatency : 0;

  for (genvar layer = 0; layer < 2; layer++) begin : g_layer
    pqa_rainbow_solver #(
        .Bits   (Shape.bits),
        .Size   (Shape.o),
        .Inverts(WorksAhead && layer == 0),
        .Lead   (IssueLatency + (layer == 0 ? FirstLead : MixT4Head))
    ) u_solver (
        .clk_i,
        .busy_i      (solver_busy_q[layer]),
        .next_valid_i(to_solver[layer]),
        .first_i     (opens_system),
        .column_i    (combination),
        .valid_o     (solver_valid[layer]),
        .solution_o  (solutions[layer]),
        .soon_o      (solver_soon[layer]),
        .done_o      (solver_done[layer]),
        .singular_o  (singular[layer])
    );
  end

endmodule
