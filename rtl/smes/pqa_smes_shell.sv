// The API shell's parts, joined for a core that has both a queue and kdi, which pqa_shell refuses.
//
// The contract is that of pqa_shell with Duplex, and these rules:
// - A request with a key on kdi draws coins with no fixed count, so it never moves to the queue.
//   The core takes all of that key.
// - KEYGEN empties the private slot as it starts, because it needs the slot's memory.
module pqa_smes_shell
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter logic [  7:0] CoreId     = 8'd1,
    parameter logic [255:0] SetMask    = '0,
    parameter operations_t  Operations = RunsKem,
    parameter int unsigned  Depth      = 2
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
    input  logic [ 3:0] coins_used_i,

    input  logic [63:0] result_data_i,
    input  logic        result_valid_i,
    output logic        result_ready_o,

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
    output logic   cancel_o,
    output logic   zeroise_o,
    input  logic   wiping_i,
    output logic   private_loaded_o
);

  localparam identity_t Identity = '{
      magic: 16'(IdentityMagic),
      version: 8'(ProtocolVersion),
      core: CoreId,
      depth: 8'(Depth),
      operations: Operations | 16'b1 << OpcodeIdentify | 16'b1 << OpcodeZeroise,
      default: '0
  };

  logic stop, unused_clear, unused_public_loaded;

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
      .Duplex(1'b1)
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

  pqa_shell_key_port u_key_port (
      .stop_i(stop),
      .opens_i(arrived && instruction.has_kdi),
      .run_i(run),
      .run_next_i(run_next),
      .discard_i(discard),
      .bytes_i(profile_i.public_key_bytes),
      .open_o(key_open),
      .bad_length_o(key_bad_length),
      .*
  );

  pqa_shell_decoder #(
      .Operations(Operations),
      .HasKdi(1'b1),
      .HasQueue(1'b1),
      .Duplex(1'b1)
  ) u_decoder (
      .instruction_i(instruction),
      .instruction_last_i(instruction_last),
      .arrived_i(arrived),
      .succeeded_i(succeeded),
      .zeroise_i(zeroise_o || (start_o && command_o.opcode == OpcodeKeygen)),
      .public_loaded_o(unused_public_loaded),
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
      .Duplex(1'b1)
  ) u_control (
      .clear_o(unused_clear),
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
      .Duplex(1'b1)
  ) u_outlet (
      .stop_i(stop),
      .run_next_i(control_sends_next || queue_sends_next),
      // The outlet runs only for a request whose input is verified.
      .verified_i(1'b1),
      .result_secret_i(1'b0),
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
      no_streamed_key_is_queued : assert (!(hand_over && instruction.has_kdi));
      a_cancel_leaves_no_queue : assert (!(cancel_o || zeroise_o) || !queue_owes);
    end
  end
`endif

endmodule
