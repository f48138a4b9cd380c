// How the shell's registers relate to what pqa_shell_proof has seen at the ports.
//
// These are asserted, never assumed. They rule out unreachable states, so that induction succeeds.
module pqa_shell_state_checker
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter bit HasKdi = 1'b0
) ();

  `define PROOF pqa_shell_proof
  `define CONTROL u_dut.u_control
  `define INTAKE u_dut.u_intake
  `define LANE u_dut.u_intake.g_lane[0]
  `define DEFRAMER `LANE.u_deframer
  `define OUTLET u_dut.u_outlet
  `define SLICE_IS_SOUND(slice) (slice.in_ready_o ? slice.skid_q == '0 : slice.out_valid_o)
  `define HOLDS_LAST(slice) (slice.out_data_o[64] || slice.skid_q[64])

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  localparam int ControlIdle = 1, ControlDecode = 2, ControlSettle = 3, ControlCheck = 4;
  localparam int ControlRun = 5, ControlFinish = 6, ControlStatus = 7;
  localparam int DeframerEmptyEnd = 2, DeframerDone = 3;
  localparam int FramerFirstHeader = 0, FramerNextHeader = 1, FramerPayload = 2, FramerDone = 3;

  logic idle, running, finishing, reporting, closed, input_ended, sent, secret_sent, core_runs;

  assign idle = `CONTROL.state_q == ControlIdle;
  assign running = `CONTROL.state_q == ControlRun;
  assign finishing = `CONTROL.state_q == ControlFinish;
  assign reporting = `CONTROL.state_q == ControlStatus;
  assign closed = !`PROOF.pdi_open_q && !`PROOF.sdi_open_q;
  assign input_ended = `DEFRAMER.state_q == DeframerDone ||
      (`DEFRAMER.state_q == DeframerEmptyEnd && `DEFRAMER.final_field_q);
  assign sent = `PROOF.pdo_used_q || `PROOF.sdo_used_q || `PROOF.sdo_ended_q || u_dut.sdo_valid_o ||
      (u_dut.pdo_valid_o && !reporting);
  assign secret_sent = `PROOF.sdo_ended_q || `HOLDS_LAST(`OUTLET.u_sdo);
  assign core_runs = running && !u_dut.traits.identifies && !u_dut.start_o;

  always_comb begin
    if (`PROOF.booted) begin
      slices : assert (`SLICE_IS_SOUND(`LANE.u_words) && `SLICE_IS_SOUND(u_dut.u_coin_port.u_coins) &&
          `SLICE_IS_SOUND(`DEFRAMER.u_out) && `SLICE_IS_SOUND(`OUTLET.u_pdo) &&
          `SLICE_IS_SOUND(`OUTLET.u_sdo));
      // These follow from a few cycles of history. Stated, they keep the induction shallow and quick.
      registers_follow_the_state : assert (u_dut.run == running && u_dut.busy_o == !idle &&
          u_dut.discard == !(`CONTROL.state_q inside {[ControlDecode : ControlRun]}) &&
          (u_dut.discard || !u_dut.clear_o) && (running || !u_dut.start_o) &&
          (u_dut.arrived || `CONTROL.state_q != ControlDecode));
      never_settles : assert (`CONTROL.state_q != ControlSettle);
      outlet_follows_the_state : assert (`OUTLET.run_q == running && `CONTROL.sends_q == running &&
          (!running || `OUTLET.identify_q == u_dut.traits.identifies));
      coins_are_owed_to_a_draw : assert (
          !u_dut.coins_owed || ((running || finishing) && `PROOF.draws_coins));
      is_decoded : assert (!`PROOF.pending_q || `CONTROL.state_q == ControlDecode ||
          (!u_dut.arrived && u_dut.u_decoder.is_q == u_dut.u_decoder.is_d));
      just_arrived : assert (`CONTROL.state_q != ControlDecode ||
          (`PROOF.pdi_open_q == !u_dut.instruction_last && !`LANE.word_valid &&
           `PROOF.sdi_open_q == u_dut.instruction.has_sdi &&
           `PROOF.kdi_open_q == (HasKdi && u_dut.instruction.has_kdi)));
      coins_follow_the_state : assert (u_dut.u_coin_port.draws_q == (running && u_dut.traits.draws_coins));
      idle_word : assert (`LANE.word_valid || !`LANE.word_last);
      pending : assert (`PROOF.pending_q ==
          `CONTROL.state_q inside {[ControlDecode : ControlStatus]});
      nothing_is_left : assert (`PROOF.pending_q ||
          (closed && !`PROOF.kdi_open_q && !sent && !`PROOF.was_started_q));
      same_instruction : assert (!`PROOF.pending_q ||
          (`PROOF.opcode_q == u_dut.instruction.opcode &&
           (reporting || u_dut.u_status.cycles_q == `PROOF.edge_q + 32'(`PROOF.edge_q != '1))));
      same_ports : assert (`INTAKE.pdi_open_q == (idle || `PROOF.pdi_open_q) &&
          `INTAKE.sdi_open_q == (`PROOF.sdi_open_q && !u_dut.arrived) &&
          u_dut.key_open == (`PROOF.kdi_open_q && !u_dut.arrived));
      status_is_alone : assert (`PROOF.status_valid == reporting && !`OUTLET.u_pdo.skid_q[64] &&
          (!reporting || (`OUTLET.public_room && `PROOF.status.cause == `CONTROL.cause_o)));
      status_ends_everything : assert (
          !reporting || (closed && !`PROOF.kdi_open_q && !u_dut.sdo_valid_o));
      same_coins : assert (
          !`PROOF.pending_q || u_dut.u_status.coin_bytes_q == 0 || `PROOF.used_coins_q);
      no_early_coins : assert (`PROOF.pending_q || !(`PROOF.used_coins_q || `PROOF.fixed_coins_q));
      public_framer_rests : assert (!(running && `PROOF.is_private) ||
          2'(`OUTLET.u_public_framer.state_q) == FramerDone);
    end

    if (`PROOF.trusted) begin
      rests_before_a_start : assert (!(`CONTROL.state_q inside {ControlDecode, ControlCheck}) ||
          (`PROOF.rested_q[0] && !u_dut.wiping_i && !sent && !`PROOF.was_started_q));
      core_is_started : assert (finishing || u_dut.clear_o || u_core.started_q == core_runs);
      core_is_at_rest : assert (u_core.started_q ||
          {u_core.offered_q, u_core.sending_q, u_core.left_q, u_core.done_q, u_core.failed_q} == '0);
      core_ends_well : assert (u_core.sending_q != 2'b11 &&
          (!u_core.done_q || u_core.failed_q || u_core.left_q == '0));
      core_is_done : assert (!(finishing && u_core.started_q) || u_dut.clear_o || u_core.done_q);

      secret_ends_once : assert (!(u_dut.sdo_last_o && !`OUTLET.secret_room) &&
          (`PROOF.has_secret || !secret_sent));
      if (running) begin
        was_accepted : assert (u_dut.u_decoder.is_q != '0 && !u_dut.traits.zeroises && !u_dut.wiping_i &&
            u_dut.instruction.has_sdi ==
                (`PROOF.opcode_q inside {OpcodeLoadPrivate, OpcodeEncrypt}) &&
            !(u_dut.instruction.has_sdi ? `PROOF.pdi_open_q : `PROOF.sdi_open_q) &&
            (`DEFRAMER.first_i.present || (u_dut.segments_verified && !u_dut.field_valid_o)));
        owes_only_a_fixed_count : assert (!u_dut.coins_owed || u_dut.profile_i.coin_words != 0);
        key_only_when_needed : assert (!(`PROOF.kdi_open_q || u_dut.key_valid_o) ||
            `PROOF.opcode_q inside {OpcodeEncaps, OpcodeVerify});
        last_is_on_its_way : assert (!`DEFRAMER.sound ||
            closed == (input_ended || `HOLDS_LAST(`LANE.u_words)));
        empty_end : assert (`DEFRAMER.state_q != DeframerEmptyEnd || `DEFRAMER.field_ends);
        sends_only_good_results : assert (!sent || (u_dut.verified && !u_core.failed_q &&
            (u_core.offered_q || u_dut.traits.identifies)));
        secret_follows_framer : assert (secret_sent == (`PROOF.has_secret && core_runs &&
            !u_core.failed_q && u_core.left_q[1] == 0));
      end else if (finishing || reporting) begin
        sent_means_success : assert (
            !sent || (closed && !`PROOF.kdi_open_q && `CONTROL.cause_o == CauseNone));
        success_means_sent : assert (
            `CONTROL.cause_o != CauseNone || secret_sent == `PROOF.has_secret);
      end
    end
  end

  if (HasKdi) begin : g_key_port
    always_comb begin
      if (`PROOF.booted) key_slice : assert (`SLICE_IS_SOUND(u_dut.g_key_port.u_key_port.u_words));
    end
  end

  // Each framer expects exactly the bytes that its source still has.
  for (genvar secret = 0; secret < 2; secret++) begin : g_framer
    `define FRAMER(name) (secret ? `OUTLET.u_secret_framer.name : `OUTLET.u_public_framer.name)

    logic [SizeWidth:0] later, expected, left;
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

      left = u_core.left_q[secret];
      for (int i = 0; i < IdentityBytes / WordBytes; i++) begin
        if (!secret && `OUTLET.identity_word_q[i]) left = IdentityBytes - WordBytes * i;
      end

      if (`PROOF.trusted && running && !u_dut.start_o) begin
        identity_is_one_hot : assert (
            (`OUTLET.identity_word_q & `OUTLET.identity_word_q - 1'b1) == '0);
        absent_field_is_done : assert (`FRAMER(field_i.present) || state == FramerDone);
        starts_after_the_input : assert (
            state == FramerFirstHeader || !`FRAMER(field_i.present) || u_dut.verified);
        header_has_payload : assert (state != FramerNextHeader || later != 0);
        if (state == FramerPayload) begin
          counts_its_segment : assert (
              `FRAMER(left_q) != 0 && `FRAMER(final_word_q) == (`FRAMER(left_q) <= 8));
          more_segments_follow : assert (
              `FRAMER(final_segment_q) || (`FRAMER(left_q) % 8 == 0 && later != 0));
        end
        if (!u_core.done_q || !u_core.failed_q) begin
          expects_what_is_left : assert (expected == left);
          one_field_at_a_time : assert (
              u_dut.traits.identifies || u_core.sending_q[secret] ||
              state inside {FramerFirstHeader, FramerDone});
          field_is_unfinished : assert (
              !u_core.sending_q[secret] || (u_core.offered_q && left != 0));
          identity_only_to_identify : assert (u_dut.traits.identifies || `OUTLET.identity_word_q == 0);
        end
      end
    end
  end

endmodule
