// Why the shell cannot hang: a ranking argument, which makes never_hangs inductive.
//
// `rank` bounds the steps that the shell can take without progress, and only progress raises it.
// In every state either it falls by itself, or there is one `helpful` neighbour at whose turn it
// falls or progress comes. A round has a turn of each, so rounds + rank never grows. All of this is
// asserted, never assumed.
module pqa_shell_rank_checker
  import pqa_shell_pkg::*;
#(
    parameter bit HasKdi = 1'b0
) ();

  `define PROOF pqa_shell_proof
  `define LANE u_dut.u_intake.g_lane[0]
  `define DEFRAMER `LANE.u_deframer
  `define OUTLET u_dut.u_outlet
  `define WORDS_IN(slice) (6'(slice.out_valid_o) + 6'(!slice.in_ready_o))

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  localparam int ControlWipe = 0, ControlDecode = 2, ControlCheck = 4;
  localparam int DeframerHeader = 0, DeframerPayload = 1, DeframerEmptyEnd = 2, DeframerDone = 3;
  localparam int FramerFirstHeader = 0, FramerPayload = 2, FramerDone = 3;
  // The bits of the liveness checker's `turns`.
  localparam logic [7:0] Pdi = 128, Sdi = 64, Kdi = 32, Pdo = 16, Sdo = 8, Rdi = 4, Core = 2, Wipe = 1;

  logic [5:0] key_words, leaving, to_frame, to_read, rank;
  logic [7:0] helpful;
  logic [2:0] control;
  logic [1:0] deframer, public_framer, secret_framer;
  logic key_ends, pulses, opens_a_port, reads, drops;

  if (HasKdi) begin : g_key_port
    assign key_words = `WORDS_IN(u_dut.g_key_port.u_key_port.u_words);
    assign key_ends = u_dut.key_o.last || u_dut.g_key_port.u_key_port.u_words.skid_q[0];
  end else begin : g_no_key_port
    assign {key_words, key_ends} = '0;
  end

  assign control = 3'(u_dut.u_control.state_q);
  assign deframer = 2'(`DEFRAMER.state_q);
  assign public_framer = 2'(`OUTLET.u_public_framer.state_q);
  assign secret_framer = 2'(`OUTLET.u_secret_framer.state_q);

  // A word weighs more the farther it has to go, so that each move lowers the sum.
  assign leaving = `WORDS_IN(`OUTLET.u_pdo) + `WORDS_IN(`OUTLET.u_sdo);
  assign to_frame = 6'(public_framer < FramerPayload) + 6'(secret_framer < FramerPayload) +
      6'($countones(5'(-`OUTLET.identity_word_q)));
  assign to_read = 6'd3 * `WORDS_IN(`LANE.u_words) + (deframer == DeframerEmptyEnd ? 6'd2 : '0) +
      `WORDS_IN(`DEFRAMER.u_out) + key_words + 6'(!u_dut.coin_valid_o);

  // What the shell does with no help.
  assign pulses = u_dut.cancel_o || u_dut.zeroise_o;
  assign opens_a_port = (u_liveness.in_open_i & ~u_liveness.in_ready_i) != '0 ||
      (u_dut.coins_owed && !u_dut.rdi_ready_o);
  assign reads = deframer == DeframerHeader ? `LANE.word_valid : `DEFRAMER.emit_fire;
  assign drops = u_core.done_q && (u_dut.verified || u_dut.field_valid_o || u_dut.key_valid_o);

  always_comb begin
    rank = '0;
    helpful = '0;
    if (control == ControlDecode) begin
      rank = 45;
    end else if (control == ControlCheck) begin
      rank = 44;
    end else if (u_state.running) begin
      rank = 6'd9 + 6'(!`OUTLET.measured_q) + 6'(!u_core.done_q) + to_read + 6'd2 * to_frame + leaving;
      if (!`OUTLET.measured_q) helpful = '0;
      else if (u_dut.pdo_valid_o) helpful = Pdo;
      else if (u_dut.sdo_valid_o) helpful = Sdo;
      else if (u_dut.traits.identifies || u_dut.fault != 0 || reads || drops) helpful = '0;
      else if (u_dut.pdi_ready_o) helpful = Pdi;
      else if (u_dut.sdi_ready_o) helpful = Sdi;
      else if (u_dut.kdi_ready_o) helpful = Kdi;
      else if (u_dut.rdi_ready_o && !u_dut.coin_valid_o) helpful = Rdi;
      else helpful = Core;
    end else if (u_state.finishing) begin
      rank = 6'd2 + 6'(pulses) + 6'(opens_a_port) + leaving;
      if (pulses || opens_a_port) helpful = '0;
      else if (u_dut.pdo_valid_o) helpful = Pdo;
      else if (u_dut.sdo_valid_o) helpful = Sdo;
      else if (u_dut.pdi_ready_o) helpful = Pdi;
      else if (u_dut.sdi_ready_o) helpful = Sdi;
      else if (u_dut.kdi_ready_o) helpful = Kdi;
      else if (u_dut.rdi_ready_o) helpful = Rdi;
      else helpful = Wipe;
    end else if (u_state.reporting) begin
      rank = 1;
      helpful = Pdo;
    end else if (control == ControlWipe) begin
      rank = 6'd1 + 6'(pulses);
      helpful = pulses ? '0 : Wipe;
    end
  end

  field_word_t first, second;
  logic [1:0] fields_unread;

  assign first = u_dut.field_o;
  assign second = `DEFRAMER.u_out.skid_q;
  assign fields_unread = deframer == DeframerDone ? 0 : `DEFRAMER.final_field_q ? 1 : 2;

  always_comb begin
    if (`PROOF.trusted) begin
      rank_pays_for_rounds : assert (7'(u_liveness.rounds_q) + 7'(rank) +
          7'((u_liveness.turns_q & helpful) != '0) <= 45);
      identity_is_one_segment : assert (!(u_state.running && u_dut.traits.identifies) ||
          public_framer == FramerFirstHeader || public_framer == FramerDone ||
          (public_framer == FramerPayload && `OUTLET.u_public_framer.final_segment_q));

      // What the core still waits for is on its way.
      if (u_state.core_runs && !u_core.done_q && `DEFRAMER.sound) begin
        fields_are_coming : assert (u_liveness.fields_due_q <= 2 &&
            3'(u_liveness.fields_due_q) == 3'(fields_unread) + 3'(first.last) + 3'(second.last));
        key_is_coming : assert (
            !u_liveness.key_due_q || u_dut.key_open || u_dut.key_bad_length || key_ends);
        only_last_words_are_empty : assert (
            (!u_dut.field_valid_o || first.count != 0 || first.last) &&
            (`DEFRAMER.room || second.count != 0 || second.last));
        payload_has_bytes : assert (deframer != DeframerPayload ||
            (`DEFRAMER.left_q != 0 && `DEFRAMER.final_word_q == (`DEFRAMER.left_q <= 8)));
      end
    end
  end

endmodule
