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
    // Vectors of a key that are read and multiplied in each cycle.
    parameter int Lanes = 12,
    parameter int CyclesPerPivot = 3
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

  localparam shape_t Shape = '{bits: Set.bits, v: Set.v, o: Set.o1, lanes: Lanes};
  localparam int VectorBits = Shape.o * Shape.bits;
  localparam int VinegarBits = Shape.v * Shape.bits;

  if (Set.o1 != Set.o2 || Set.v <= Set.o1 || Set.v > 2 * Set.o1 || VectorBits > 128 ||
      VinegarBits <= 8 * SaltBytes) begin : g_bad_set
    $error("the set needs o1 = o2 < v <= 2 o1, a target of one hash, and a u longer than the salt");
  end
  if (Lanes > 2 ** $bits(lane_t) || all_groups(Shape) > 2 ** $bits(group_t) ||
      all_groups(Shape) * Lanes > 2 ** SlotWidth ||
      key_words(Shape) > 2 ** AddressWidth) begin : g_bad_lanes
    $error("with this many lanes the keys or the variables outgrow pqa_rainbow_pkg's numbers");
  end

  // verilator lint_off UNUSEDSIGNAL
  command_t command;
  // verilator lint_on UNUSEDSIGNAL
  profile_t profile_q;

  always_ff @(posedge clk_i) begin
    profile_q <= '{
        has_set: command.set_id == 8'(Set.id),
        has_opcode: command.opcode inside
            {OpcodeLoadPublic, OpcodeLoadPrivate, OpcodeSign, OpcodeVerify},
        has_batch: command.batch == 1,
        public_key_bytes: size_t'(Set.public_key_bytes),
        private_key_bytes: size_t'(Set.private_key_bytes),
        signature_bytes: size_t'(Set.signature_bytes),
        default: '0
    };
  end

  field_word_t field;
  key_word_t unused_key;
  cause_e cause;
  logic [7:0][7:0] coins;
  logic [63:0] result_data;
  logic field_valid, message_ready, word_ready, gearbox_ready, coin_valid, coin_ready, coin_used;
  logic result_valid, result_ready, start, done, clear, cancel, zeroise, wiping, loading;
  logic unused_kdi_ready, unused_key_valid, unused_ready_next, unused_target;
  duplex_outputs_t unused_duplex;

  pqa_shell #(
      .CoreId        (CoreId),
      .SetMask       (256'(1) << Set.id),
      .Operations    (RunsLoads | RunsSign | RunsVerify),
      .SignsWithCoins(1'b1)
  ) u_shell (
      .kdi_data_i     ('0),
      .kdi_last_i     (1'b0),
      .kdi_valid_i    (1'b0),
      .kdi_ready_o    (unused_kdi_ready),
      .key_o          (unused_key),
      .key_valid_o    (unused_key_valid),
      .key_ready_i    (1'b0),
      .command_o      (command),
      .profile_i      (profile_q),
      .start_o        (start),
      .field_o        (field),
      .field_valid_o  (field_valid),
      .field_ready_i  (field.is_message ? message_ready : loading ? gearbox_ready : word_ready),
      .coin_data_o    (coins),
      .coin_valid_o   (coin_valid),
      .coin_ready_i   (coin_ready),
      .coins_used_i   (4'(coin_used)),
      .result_data_i  (result_data),
      .result_secret_i(1'b0),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .cause_i        (cause),
      .done_i         (done && !result_valid),
      .clear_o        (clear),
      .cancel_o       (cancel),
      .zeroise_o      (zeroise),
      .wiping_i       (wiping),

      .room_i               (1'b1),
      .secret_field_o       (unused_duplex.field),
      .secret_field_valid_o (unused_duplex.field_valid),
      .secret_field_ready_i (1'b0),
      .secret_result_data_i ('0),
      .secret_result_valid_i(1'b0),
      .secret_result_ready_o(unused_duplex.result_ready),
      .retire_o             (unused_duplex.retire),
      .private_loaded_o     (unused_duplex.private_loaded),
      .public_loaded_o      (unused_duplex.public_loaded),
      .*
  );

  moves_t moves;
  address_t address;
  step_t step;
  logic [Lanes-1:0] writes;
  logic [2:0] coin_byte;
  logic [3:0] word_index;
  logic sending, send_ready, is_tail, vector_valid, scrub, restart, salted;
  logic target_valid, solved, singular, finished, sum_matches;

  pqa_rainbow_control #(.Shape(Shape)) u_control (
      .clk_i,
      .rst_i,
      .opcode_i      (command.opcode),
      .start_i       (start),
      .clear_i       (clear),
      .cancel_i      (cancel),
      .zeroise_i     (zeroise),
      .wiping_o      (wiping),
      .done_o        (done),
      .cause_o       (cause),
      .word_valid_i  (field_valid && !field.is_message),
      .word_ready_o  (word_ready),
      .coin_valid_i  (coin_valid),
      .coin_ready_o  (coin_ready),
      .coin_byte_o   (coin_byte),
      .coin_used_o   (coin_used),
      .sending_o     (sending),
      .send_ready_i  (send_ready),
      .word_index_o  (word_index),
      .loading_o     (loading),
      .is_tail_o     (is_tail),
      .vector_valid_i(vector_valid),
      .scrub_o       (scrub),
      .restart_o     (restart),
      .salted_o      (salted),
      .moves_o       (moves),
      .address_o     (address),
      .writes_o      (writes),
      .step_o        (step),
      .target_valid_i(target_valid),
      .solved_i      (solved),
      .singular_i    (singular),
      .finished_i    (finished),
      .matches_i     (sum_matches)
  );

  logic [VectorBits-1:0] key_vector, combination, column, solution;
  logic [all_groups(Shape)*Lanes*Shape.bits-1:0] variables;
  logic [8*SaltBytes-1:0] salt;
  logic [255:0] target;
  logic [63:0] signature_word;
  logic [ColumnOfA:0] adds;
  logic push, solves, solver_clear_q;

  assign unused_target = ^target;

  pqa_rainbow_gearbox #(
      .VectorBytes(VectorBits / 8),
      .TailBytes  ((VinegarBits - VectorBits) / 8)
  ) u_gearbox (
      .clk_i,
      .clear_i     (scrub),
      .word_i      (field.data),
      .word_valid_i(field_valid && loading),
      .word_ready_o(gearbox_ready),
      .is_tail_i   (is_tail),
      .valid_o     (vector_valid),
      .vector_o    (key_vector)
  );

  pqa_rainbow_hash u_hash (
      .clk_i,
      .clear_i        (scrub),
      .message_i      (field),
      .message_valid_i(field_valid && field.is_message),
      .message_ready_o(message_ready),
      .salt_i         (salt),
      .salted_i       (salted),
      .target_o       (target),
      .target_valid_o (target_valid)
  );

  pqa_rainbow_variables #(.Shape(Shape)) u_variables (
      .clk_i,
      .clear_i      (scrub),
      .moves_i      (moves),
      .coin_i       (coins[coin_byte]),
      .word_i       (field.data),
      .word_index_i (word_index),
      .target_i     (target[VectorBits+:VectorBits]),
      .solution_i   (solution),
      .adds_i       (adds),
      .combination_i(combination),
      .variables_o  (variables),
      .salt_o       (salt),
      .word_o       (signature_word)
  );

  pqa_rainbow_engine #(.Shape(Shape)) u_engine (
      .clk_i,
      .restart_i    (restart || scrub),
      .address_i    (address),
      .writes_i     (writes),
      .key_vector_i (key_vector),
      .step_i       (step),
      .variables_i  (variables),
      .target_i     (target[0+:2*VectorBits]),
      .combination_o(combination),
      .adds_o       (adds),
      .push_o       (push),
      .solve_o      (solves),
      .column_o     (column),
      .finished_o   (finished),
      .matches_o    (sum_matches)
  );

  (* keep *) always_ff @(posedge clk_i) solver_clear_q <= scrub;

  pqa_gf_gauss_jordan #(
      .Bits          (Shape.bits),
      .Size          (Shape.o),
      .CyclesPerPivot(CyclesPerPivot)
  ) u_solver (
      .clk_i,
      .clear_i   (solver_clear_q),
      .push_i    (push),
      .solve_i   (solves),
      .column_i  (column),
      .done_o    (solved),
      .singular_o(singular),
      .solution_o(solution)
  );

  pqa_slice u_result (
      .clk_i,
      .rst_i,
      .clear_i        (clear),
      .in_data_i      (signature_word),
      .in_valid_i     (sending),
      .in_ready_o     (send_ready),
      .in_ready_next_o(unused_ready_next),
      .out_data_o     (result_data),
      .out_valid_o    (result_valid),
      .out_ready_i    (result_ready)
  );

endmodule
