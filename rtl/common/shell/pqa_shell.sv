// The API shell: the ports and wire protocol that every core shares
// (docs/integrate/hardware-api.md).
//
// The control reads one request at a time. It either sees the request through to its status, or
// hands it to the queue once its input is in and reads the next. The queue's requests are older
// than the control's, so they have the outlet first.
//
// Counting the edge that takes the instruction word as 0, the core sees start_o at edge 3, its
// first coin at edge 4 and its first input word at edge 5. The status is valid 2 edges after the
// first that sees done_i. Words move at one a cycle, and each header takes a cycle. Duplex adds a
// cycle before start_o and another after done_i.
//
// The core's side of the contract:
// - profile_i answers command_o one cycle after it changes. An output field has at least one byte.
//   IDENTIFY, ZEROISE and a refused instruction never start the core.
// - It takes every byte of its input without waiting for a result word to be taken.
// - It sends one whole output field, then the other, zero-padded.
// - cause_i is set no later than the first result word is offered, and stays until clear_o. Result
//   words are then taken and dropped, in the cycles that sending them would take.
// - done_i rises after the last result word was taken, or at any time with a cause, and stays until
//   clear_o. Input that is still to come is then checked and dropped.
// - clear_o makes it drop whatever it holds of the instruction. cancel_o also makes it wipe its
//   working memory; zeroise_o and rst_i, its keys too. wiping_i is high from the next cycle until
//   that is done. zeroise_o may come during any wipe, cancel_o during none.
//
// With Duplex the contract changes, so that a core can work on several requests:
// - start_o waits for room_i, which must be right two cycles after command_o changes or start_o
//   pulses. command_o holds until the core has taken that request's input and coins.
// - Inputs and coins belong to the youngest started request. The core takes all of them, whatever
//   its verdict, without waiting for that request's results to be taken. Older requests finish even
//   if that input never comes.
// - sdi's field comes on secret_field_o, and the secret result goes on secret_result_data_i. Each
//   stream may run in any order against the others. result_secret_i is ignored.
// - Results, cause_i and done_i belong to the oldest request. The core sends all its result words,
//   with a cause too, and then raises done_i. In the cycle after retire_o, all three belong to the
//   next request. clear_o means nothing.
// - cancel_o ends every request. The core wipes all but the slots that private_loaded_o and
//   public_loaded_o name from the next cycle on. It also pulses after a load that failed.
module pqa_shell
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter logic [  7:0] CoreId         = 8'd1,
    // Bit n says that the core has set n.
    parameter logic [255:0] SetMask        = '0,
    // The opcodes that some set of the core runs. The core never sees a start of another.
    parameter operations_t  Operations     = RunsKem,
    // The public key is not loaded, but comes on kdi with each instruction that needs it.
    parameter bit           HasKdi         = 1'b0,
    // SIGN opens rdi, as KEYGEN, ENCAPS and ENCRYPT always do.
    parameter bit           SignsWithCoins = 1'b0,
    // The most requests in flight.
    parameter int unsigned  Depth          = 1,
    // pdi and sdi run together, and so do pdo and sdo, under the second contract above.
    parameter bit           Duplex         = 1'b0,
    // Some profile has has_with_key; some has has_keep_key; all that draw coins have coin_words.
    parameter bit           HasWithKey     = Duplex,
    parameter bit           HasKeepKey     = Duplex,
    parameter bit           HasFixedCoins  = Duplex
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
    input  logic        sdo_ready_i,

    // Without HasKdi these inputs are ignored, and these outputs are zero.
    input  logic      [127:0] kdi_data_i,
    input  logic              kdi_last_i,
    input  logic              kdi_valid_i,
    output logic              kdi_ready_o,
    output key_word_t         key_o,
    output logic              key_valid_o,
    input  logic              key_ready_i,

    output command_t command_o,
    input  profile_t profile_i,
    output logic     start_o,

    output field_word_t field_o,
    output logic        field_valid_o,
    input  logic        field_ready_i,

    output logic [63:0] coin_data_o,
    output logic        coin_valid_o,
    input  logic        coin_ready_i,
    input  logic [ 3:0] coins_used_i,  // ignored where the profile has coin_words

    input  logic [63:0] result_data_i,
    input  logic        result_secret_i,
    input  logic        result_valid_i,
    output logic        result_ready_o,

    // Without Duplex these inputs are ignored, and these outputs are zero.
    input  logic               room_i,
    output field_word_t        secret_field_o,
    output logic               secret_field_valid_o,
    input  logic               secret_field_ready_i,
    input  logic        [63:0] secret_result_data_i,
    input  logic               secret_result_valid_i,
    output logic               secret_result_ready_o,

    input  cause_e cause_i,
    input  logic   done_i,
    output logic   retire_o,
    output logic   clear_o,
    output logic   cancel_o,
    output logic   zeroise_o,
    input  logic   wiping_i,
    output logic   private_loaded_o,
    output logic   public_loaded_o
);

  if (Depth < 1 || Depth > 255) begin : g_bad_depth
    $error("Depth must be from 1 to 255");
  end
  if (!Duplex && (Depth > 1 || HasWithKey || HasKeepKey)) begin : g_needs_duplex
    $error("Depth above 1, HasWithKey and HasKeepKey each need Duplex");
  end
  if (Duplex && HasKdi) begin : g_bad_kdi
    $error("a core cannot have both Duplex and kdi");
  end

  localparam identity_t Identity = '{
      magic: 16'(IdentityMagic),
      version: 8'(ProtocolVersion),
      core: CoreId,
      depth: 8'(Depth),
      has_with_key: HasWithKey,
      has_keep_key: HasKeepKey,
      has_fixed_coins: HasFixedCoins,
      reserved: '0,
      operations: Operations | 16'b1 << OpcodeIdentify | 16'b1 << OpcodeZeroise
  };

  logic stop;

  assign stop = abort_i || zeroise_i;

  // ---- The youngest request: its instruction word, its input and its coins ----

  instruction_t instruction;
  inputs_t inputs;
  ticket_t ticket;
  traits_t traits;
  cause_e refusal, fault, segment_fault;
  logic instruction_last, arrived, succeeded, idle, idle_next, start_next, run, run_next, discard;
  logic words_drained, segments_verified, key_open, key_bad_length, coins_owed;
  logic drained, verified, fed_q;

  assign drained = words_drained && !key_open && !coins_owed;
  assign verified = segments_verified && !key_open && !key_bad_length;
  assign fault = segment_fault == CauseNone && key_bad_length ? CauseBadLength : segment_fault;

  always_ff @(posedge clk_i) begin
    fed_q <= run && verified && !field_valid_o && !secret_field_valid_o && !coins_owed &&
        !coin_valid_o;
  end

  pqa_shell_intake #(
      .Duplex(Duplex)
  ) u_intake (
      .stop_i(stop),
      .idle_i(idle),
      .idle_next_i(idle_next),
      .run_i(run),
      .discard_i(discard),
      .inputs_i(inputs),
      .instruction_o(instruction),
      .instruction_last_o(instruction_last),
      .arrived_o(arrived),
      .drained_o(words_drained),
      .verified_o(segments_verified),
      .fault_o(segment_fault),
      .field_ready_i(field_ready_i || (!Duplex && done_i)),
      .*
  );

  pqa_shell_coin_port u_coin_port (
      .stop_i(stop),
      .start_next_i(start_next),
      .draws_next_i(run_next && traits.draws_coins),
      .words_i(ticket.coin_words),
      .owed_o(coins_owed),
      .*
  );

  if (HasKdi) begin : g_key_port
    pqa_shell_key_port u_key_port (
        .stop_i(stop),
        .opens_i(arrived && instruction.has_kdi),
        .run_i(run),
        .run_next_i(run_next),
        .discard_i(discard),
        .bytes_i(profile_i.public_key_bytes),
        .key_ready_i(key_ready_i || done_i),
        .open_o(key_open),
        .bad_length_o(key_bad_length),
        .*
    );
  end else begin : g_no_key_port
    logic unused_kdi;

    assign unused_kdi = ^{kdi_data_i, kdi_last_i, kdi_valid_i, key_ready_i};
    assign {kdi_ready_o, key_o, key_valid_o, key_open, key_bad_length} = '0;
  end

  pqa_shell_decoder #(
      .Operations(Operations),
      .HasKdi(HasKdi),
      .SignsWithCoins(SignsWithCoins),
      .HasQueue(Depth > 1),
      .Duplex(Duplex),
      .HasWithKey(HasWithKey),
      .HasKeepKey(HasKeepKey)
  ) u_decoder (
      .instruction_i(instruction),
      .instruction_last_i(instruction_last),
      .arrived_i(arrived),
      .succeeded_i(succeeded),
      .zeroise_i(zeroise_o),
      .refusal_o(refusal),
      .inputs_o(inputs),
      .ticket_o(ticket),
      .traits_o(traits),
      .*
  );

  // ---- Who has the outlet: the queue's oldest request, or else the control's ----

  ticket_t oldest;
  cause_e verdict, control_cause;
  logic done, identified, outlet_empty, alone, hand_over, queue_room, queue_busy_next;
  logic control_owes, control_started, control_sends_next, control_reports, control_retires;
  logic queue_owes, queue_sends_next, queue_reports, status_push;

  assign status_push = (control_reports || queue_reports) && outlet_empty;

  always_ff @(posedge clk_i) begin
    retire_o <= !(rst_i || stop) && status_push && (control_retires || queue_reports);
  end

  pqa_shell_control #(
      .Duplex(Duplex)
  ) u_control (
      .offered_i(pdi_valid_i),
      .refusal_i(refusal),
      .traits_i(traits),
      .verified_i(verified),
      .fault_i(fault),
      .fed_i(fed_q),
      .drained_i(drained),
      .done_i(traits.identifies ? identified : done),
      .cause_i(verdict),
      .idle_o(idle),
      .idle_next_o(idle_next),
      .start_next_o(start_next),
      .run_o(run),
      .run_next_o(run_next),
      .discard_o(discard),
      .alone_i(alone),
      .queue_room_i(queue_room),
      .queue_busy_next_i(queue_busy_next),
      .hand_over_o(hand_over),
      .owes_o(control_owes),
      .started_o(control_started),
      .sends_next_o(control_sends_next),
      .reports_o(control_reports),
      .retires_o(control_retires),
      .cause_o(control_cause),
      .outlet_empty_i(outlet_empty),
      .status_taken_i(pdo_ready_i),
      .succeeded_o(succeeded),
      .*
  );

  if (Depth > 1) begin : g_queue
    pqa_shell_queue #(
        .Entries(Depth - 1)
    ) u_queue (
        .clk_i,
        .clear_i(rst_i || stop),
        .ticket_i(ticket),
        .push_i(hand_over),
        .room_o(queue_room),
        .oldest_o(oldest),
        .owes_o(queue_owes),
        .empty_o(alone),
        .busy_next_o(queue_busy_next),
        .done_i(done),
        .outlet_empty_i(outlet_empty),
        .status_taken_i(pdo_ready_i),
        .sends_next_o(queue_sends_next),
        .reports_o(queue_reports)
    );
  end else begin : g_no_queue
    logic unused_hand_over;

    assign unused_hand_over = hand_over;
    assign oldest = ticket;
    assign alone = 1'b1;
    assign {queue_room, queue_owes, queue_busy_next, queue_sends_next, queue_reports} = '0;
  end

  // ---- The oldest request: its results and its status ----

  status_t status;

  pqa_shell_status u_status (
      .clk_i,
      .owed_i(control_owes || queue_owes),
      .push_i(status_push),
      .cause_i(alone ? control_cause : verdict),
      .coin_words_i(!alone || control_started ? oldest.coin_words : '0),
      .reading_i(control_owes),
      .counts_coins_i(run && traits.draws_coins && ticket.coin_words == 0),
      .coins_used_i,
      .alone_i(alone),
      .status_o(status)
  );

  pqa_shell_outlet #(
      .IdentityField({SetMask, Identity}),
      .Duplex(Duplex)
  ) u_outlet (
      .stop_i(stop),
      .run_next_i(control_sends_next || queue_sends_next),
      // With Duplex the outlet runs only for a request whose input is verified.
      .verified_i(Duplex || verified),
      .identify_i(traits.identifies && alone),
      .public_i(oldest.public_out),
      .secret_i(oldest.secret_out),
      .identified_o(identified),
      .cause_o(verdict),
      .done_o(done),
      .status_i(status),
      .status_push_i(status_push),
      .empty_o(outlet_empty),
      .*
  );

`ifndef SYNTHESIS
  // The power-up state is arbitrary, so nothing holds before the first reset. At time 0 that state
  // can also give this block an edge that the other modules never see.
  logic was_reset;

  initial was_reset = 1'b0;

  always @(posedge clk_i) begin
    if (rst_i && $time > 0) was_reset <= 1'b1;
    if (was_reset) begin
      one_user_of_the_outlet : assert (!(control_sends_next && queue_sends_next));
      one_status_at_a_time : assert (!(control_reports && queue_reports));
      a_load_starts_alone : assert (!(start_o && traits.runs_alone) || alone);
      only_checked_input_is_queued : assert (!hand_over || (verified && drained && queue_room));
      a_cancel_leaves_no_queue : assert (!(cancel_o || zeroise_o) || !queue_owes);
    end
  end
`endif

endmodule
