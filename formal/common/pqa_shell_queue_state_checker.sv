// How the registers of the shell with Duplex relate to what its host and its core have seen.
//
// These are asserted, never assumed. They rule out unreachable states, so that induction succeeds.
module pqa_shell_queue_state_checker
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter int unsigned Depth = 4
) ();

  `define PROOF pqa_shell_queue_proof
  `define CONTROL u_dut.u_control
  `define QUEUE u_dut.g_queue.u_queue
  `define COINS u_dut.u_coin_port
  `define OUTLET u_dut.u_outlet
  `define RESULTS u_dut.u_outlet.u_results
  `define SLICE_IS_SOUND(slice) (slice.in_ready_o ? slice.skid_q == '0 : slice.out_valid_o)
  `define HOLDS_LAST(slice) (slice.out_data_o[64] || slice.skid_q[64])

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  localparam int ControlWipe = 0, ControlIdle = 1, ControlDecode = 2, ControlCheck = 4;
  localparam int ControlRun = 5, ControlFinish = 6, ControlStatus = 7;
  localparam int QueueNext = 0, QueueSend = 1, QueueFinish = 2, QueueStatus = 3;
  localparam int DeframerEmptyEnd = 2, DeframerDone = 3;
  localparam int FramerFirstHeader = 0, FramerNextHeader = 1, FramerPayload = 2, FramerDone = 3;

  function automatic size_t words_of(logic [SizeWidth:0] bytes);
    return size_t'(bytes >> 3) + size_t'(bytes[2:0] != 0);
  endfunction

  logic [2:0] control, queued;
  logic [1:0] queue, sent;
  logic checking, running, finishing, reporting, in_flight, in_core, identifies, closed;
  logic sending, finished, secret_sent, fails;

  assign control = 3'(`CONTROL.state_q);
  assign queue = 2'(`QUEUE.state_q);
  assign queued = 3'($countones(`QUEUE.held_q));
  assign checking = control inside {[ControlDecode : ControlCheck]};
  assign running = control == ControlRun;
  assign finishing = control == ControlFinish;
  assign reporting = control == ControlStatus;
  assign identifies = u_dut.traits.identifies && u_dut.alone;
  assign closed = !u_host.pdi_open_q && !u_host.sdi_open_q;
  // The control's request, to the host and to the core.
  assign in_flight = u_dut.control_owes && !(reporting && u_host.status_held_q);
  assign in_core = (running && !u_dut.start_o && !u_dut.traits.identifies) ||
      (u_dut.control_retires && (finishing || (reporting && u_dut.retire_o)));
  // The oldest request: the outlet runs for it, or has run and its status is not yet old.
  assign sending = `OUTLET.run_q;
  assign finished = queue == QueueFinish || (u_dut.alone && finishing) || u_host.status_is_new;
  assign fails = u_dut.alone && !running ? u_dut.control_cause != CauseNone
                                         : u_core.cause_q != CauseNone;
  assign sent = {u_host.sdo_used_q || u_dut.sdo_valid_o, u_host.pdo_used_q || u_host.public_valid};
  assign secret_sent = u_host.sdo_ended_q || `HOLDS_LAST(`OUTLET.u_sdo);

  always_comb begin
    if (`PROOF.booted) begin
      slices : assert (`SLICE_IS_SOUND(`COINS.u_coins) && `SLICE_IS_SOUND(`OUTLET.u_pdo) &&
          `SLICE_IS_SOUND(`OUTLET.u_sdo));
      control_follows_its_state : assert (u_dut.run == running &&
          u_dut.idle == (control == ControlIdle) && u_dut.discard == !(checking || running) &&
          (running || !u_dut.start_o) && (!u_dut.arrived || control <= ControlDecode) &&
          (u_dut.arrived || control != ControlDecode) && !(u_dut.arrived && u_dut.idle) &&
          (!`PROOF.wipe || control == ControlWipe || (finishing && u_dut.alone)));
      queue_is_sound : assert ((`QUEUE.held_q & `QUEUE.held_q + 1'b1) == '0 &&
          (queue inside {QueueNext, QueueStatus} || queued != 0) &&
          `QUEUE.pop_q == (queue == QueueStatus && u_host.status_is_new) &&
          (!`QUEUE.pop_q || queued != 0) && (!u_dut.alone || (queue == QueueNext && queued == 0)));
      some_need_to_be_alone : assert (u_dut.alone || !(control == ControlWipe || reporting ||
          `CONTROL.sends_q || (running && u_dut.traits.runs_alone) ||
          (finishing && (u_dut.control_retires || u_dut.control_cause == CauseNone))));
      sends_only_its_own : assert (!`CONTROL.sends_q ||
          (running && u_dut.verified && !u_dut.traits.overlaps));
      outlet_has_one_user : assert (sending == (`CONTROL.sends_q || queue == QueueSend) &&
          (!sending || `OUTLET.identify_q == identifies));
      same_count : assert (u_host.count_q == queued + 3'(in_flight));
      same_cycles : assert (u_host.count_q == 0 || u_host.status_is_new ||
          u_dut.u_status.cycles_q == u_host.edge_q + 32'(u_host.edge_q != '1));
      status_is_alone : assert (u_host.status_valid == (reporting || queue == QueueStatus) &&
          !`OUTLET.u_pdo.skid_q[64] && (!u_host.status_valid || `OUTLET.public_room) &&
          (!reporting || (u_host.status.cause == u_dut.control_cause &&
                          u_host.success == (u_dut.control_cause == CauseNone))));
      sends_only_in_its_turn : assert (sending || finished || {sent, secret_sent} == '0);

      same_ports : assert (u_dut.u_intake.pdi_open_q == (u_dut.idle || u_host.pdi_open_q) &&
          u_dut.u_intake.sdi_open_q == (u_host.sdi_open_q && !u_dut.arrived));
      leaves_nothing_unread : assert ((u_dut.control_owes && !reporting) || closed);
      same_instruction : assert (
          !(u_dut.control_owes || queued != 0) || u_host.word_q == u_dut.instruction);
      is_decoded : assert (!u_dut.control_owes || control == ControlDecode ||
          u_dut.u_decoder.is_q == u_dut.u_decoder.is_d);
      queues_only_what_overlaps : assert (
          u_dut.control_owes || queued == 0 || (u_host.overlaps && u_host.is_read));
      same_start : assert (!u_dut.control_owes || (u_host.started_q == u_dut.control_started &&
          !(checking && (u_host.started_q || u_dut.control_retires)) &&
          (!running || (u_host.started == !u_dut.traits.identifies && !u_dut.control_retires))));
      coins_are_owed_to_a_draw : assert (!u_dut.coins_owed || ((running || finishing) &&
          u_host.coins_taken_q < u_host.coins_due &&
          `COINS.left_q == u_host.coins_due - u_host.coins_taken_q));
      if (u_dut.control_owes && !u_host.youngest.coins_vary) begin
        same_coins : assert (u_dut.u_status.coin_bytes_q == 0 &&
            (u_dut.coins_owed || u_host.coins_taken_q == u_host.coins_due));
      end
      if (running) begin
        was_accepted : assert (u_dut.u_decoder.is_q != '0 && !u_dut.traits.zeroises);
      end
      if (running || control == ControlCheck) begin
        command_is_steady : assert (`PROOF.command_q[0] == u_dut.command_o);
        free_entry_follows : assert (!u_dut.alone || u_dut.oldest == u_dut.ticket);
      end
    end

    if (`PROOF.trusted) begin
      wipes_alone : assert (!(u_dut.wiping_i || `CONTROL.wiping) || control == ControlWipe ||
          (finishing && u_dut.alone && !u_dut.control_retires && !u_dut.control_reports));
      same_requests : assert (`PROOF.wipe || u_core.count_q == queued + 3'(in_core));
      core_is_at_rest : assert ((u_core.count_q != 0 || !u_core.decided_q) &&
          (u_core.decided_q || (!u_core.done_q && u_core.cause_q == CauseNone)) &&
          (!u_core.done_q || u_core.left_q[0] == '0));
      if (finished && u_core.count_q != 0 && !`PROOF.wipe) begin
        core_is_done : assert (u_core.done_q && fails == (u_core.cause_q != CauseNone) &&
            (!u_dut.alone || u_dut.control_cause == u_core.cause_q));
      end
      secret_ends_once : assert (!(u_dut.sdo_last_o && !`OUTLET.secret_room) &&
          (u_host.sdo_used_q || !u_host.sdo_ended_q));
      if (finished) begin
        sent_suits_the_verdict : assert ({sent, secret_sent} == (fails ? '0 :
            {u_host.oldest.secret_kind != '0, u_host.oldest.public_kind != '0,
             u_host.oldest.secret_kind != '0}));
        sent_after_the_input : assert (fails || !u_dut.alone || closed);
      end
    end
  end

  // Each queued ticket is that of the host's request, and of the core's, in the same place.
  for (genvar i = 0; i < Depth; i++) begin : g_place
    ticket_t ticket;
    logic is_queued, is_untouched;

    assign is_queued = i < queued;
    assign ticket = is_queued ? `QUEUE.tickets_q[i%(Depth-1)] : u_dut.ticket;
    assign is_untouched = i < u_core.count_q && !`PROOF.wipe && (i != 0 || !(sending || finished));

    always_comb begin
      if (`PROOF.booted && is_queued) begin
        same_ticket : assert (u_host.requests[i] ==
            {ticket.public_out.kind, ticket.secret_out.kind, 1'b0, ticket.coin_words} &&
            ticket.public_out.present == (ticket.public_out.kind != '0) &&
            ticket.secret_out.present == (ticket.secret_out.kind != '0));
      end
      if (`PROOF.trusted && is_untouched) begin
        same_sizes : assert (u_core.left_q[i][0] == words_of(ticket.public_out.bytes) &&
            u_core.left_q[i][1] == words_of(ticket.secret_out.bytes) &&
            ticket.public_out.present == (ticket.public_out.bytes != 0) &&
            ticket.secret_out.present == (ticket.secret_out.bytes != 0));
      end
    end
  end

  // A packet's port closes exactly when its last word is on its way. Lane 0 is pdi's, and 1 sdi's.
  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    `define LANE u_dut.u_intake.g_lane[lane]
    `define DEFRAMER `LANE.u_deframer

    logic is_open, has_packet, has_ended;

    assign is_open = lane ? u_host.sdi_open_q : u_host.pdi_open_q;
    assign has_packet = lane ? u_dut.instruction.has_sdi : !u_dut.instruction_last;
    assign has_ended = `DEFRAMER.state_q == DeframerDone ||
        (`DEFRAMER.state_q == DeframerEmptyEnd && `DEFRAMER.final_field_q);

    always_comb begin
      if (`PROOF.booted) begin
        slices : assert (`SLICE_IS_SOUND(`LANE.u_words) && `SLICE_IS_SOUND(`DEFRAMER.u_out));
        if (checking || running) begin
          last_closes_the_port : assert (!(is_open && `HOLDS_LAST(`LANE.u_words)) &&
              (!`LANE.word_last || (`LANE.word_valid && `LANE.u_words.in_ready_o)));
        end
        if (checking) begin
          waits_in_its_slice : assert (is_open == (has_packet && !`HOLDS_LAST(`LANE.u_words)) &&
              (has_packet || !`LANE.word_valid));
        end
        if (running) begin
          last_is_on_its_way : assert (
              !`DEFRAMER.sound || is_open == !(has_ended || `HOLDS_LAST(`LANE.u_words)));
          nothing_follows_last : assert (!(`DEFRAMER.sound && has_ended && `LANE.word_valid));
          empty_end : assert (`DEFRAMER.state_q != DeframerEmptyEnd || `DEFRAMER.field_ends);
          identify_reads_nothing : assert (!u_dut.traits.identifies ||
              (`DEFRAMER.verified_o && !`DEFRAMER.field_valid_o));
        end
      end
    end
  end

  // Each framer expects exactly the words that the core and the result port still have.
  for (genvar secret = 0; secret < 2; secret++) begin : g_framer
    `define FRAMER(name) (secret ? `OUTLET.u_secret_framer.name : `OUTLET.u_public_framer.name)
    `define WORDS `RESULTS.g_duplex.g_stream[secret].u_words

    logic [SizeWidth:0] later, expected;
    size_t left;
    logic [1:0] state;

    assign state = secret ? 2'(`OUTLET.u_secret_framer.state_q)
                          : 2'(`OUTLET.u_public_framer.state_q);

    always_comb begin
      later = `FRAMER(unannounced_q) - (`FRAMER(announced_q) ? SegmentBytes : 0);
      if (state == FramerFirstHeader) expected = `FRAMER(field_i.bytes);
      else if (state == FramerNextHeader) expected = later;
      else if (state == FramerPayload)
        expected = `FRAMER(left_q) + (`FRAMER(final_segment_q) ? 0 : later);
      else expected = '0;

      left = size_t'(`WORDS.out_valid_o) + size_t'(!`WORDS.in_ready_o);
      if (!identifies) left += u_core.left_q[0][secret];
      for (int i = 0; i < IdentityBytes / WordBytes; i++) begin
        if (!secret && `OUTLET.identity_word_q[i]) left = IdentityBytes / WordBytes - i;
      end

      if (`PROOF.booted) begin
        slice : assert (`SLICE_IS_SOUND(`WORDS) &&
            `RESULTS.g_duplex.ready_q[secret] == (sending && `WORDS.in_ready_o));
        absent_field_is_done : assert (!sending || `FRAMER(field_i.present) || state == FramerDone);
        absent_field_is_not_sent : assert (!sent[secret] ||
            (secret ? u_host.oldest.secret_kind : u_host.oldest.public_kind) != '0);
      end
      if (`PROOF.trusted && sending && !(u_dut.start_o && u_dut.alone)) begin
        identity_is_one_hot : assert ((identifies || `OUTLET.identity_word_q == '0) &&
            (`OUTLET.identity_word_q & `OUTLET.identity_word_q - 1'b1) == '0);
        expects_what_is_left : assert (words_of(expected) == left);
        words_are_the_cores : assert (!`WORDS.out_valid_o || u_core.decided_q);
        header_has_payload : assert (state == FramerDone || expected != 0);
        if (state == FramerPayload) begin
          counts_its_segment : assert (
              `FRAMER(left_q) != 0 && `FRAMER(final_word_q) == (`FRAMER(left_q) <= 8));
          more_segments_follow : assert (
              `FRAMER(final_segment_q) || (`FRAMER(left_q) % 8 == 0 && later != 0));
        end
        if (`FRAMER(field_i.present) && state != FramerFirstHeader) begin
          has_begun : assert (sent[secret] == !fails && (identifies || u_core.decided_q));
        end else begin
          has_not_begun : assert (!sent[secret]);
        end
        if (secret) begin
          ends_with_its_framer : assert (secret_sent == (sent[secret] && state == FramerDone));
        end
      end
    end
  end

endmodule
