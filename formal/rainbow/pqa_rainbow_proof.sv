// pqa_rainbow_control and its walker at shipping size. The datapath is cut out, so any system may
// be singular, any signature may match, and every stream and unit may take any time.
module pqa_rainbow_proof
  import pqa_protocol_pkg::*;
  import pqa_rainbow_sets_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter bit Large   = 1'b0,
    // For the covers only: a toy shape, a start after the wipe and no stalls keep the trace short.
    parameter bit Willing = 1'b0
) (
    input logic clk_i, rst_i, start_i, clear_i, cancel_i, zeroise_i,
    input logic word_valid_i, coin_valid_i, send_ready_i, vector_valid_i,
    input logic target_valid_i, solved_i, singular_i, finished_i, matches_i,
    input logic [3:0] opcode_i
);

  localparam set_t Set = Large ? RainbowI : Rainbow171212;
  localparam shape_t Shipped = '{bits: Set.bits, v: Set.v, o: Set.o1, lanes: Large ? 9 : 12};
  localparam shape_t Toy = '{bits: 8, v: 3, o: 2, lanes: 2};
  localparam shape_t Shape = Willing ? Toy : Shipped;
  localparam int Depth = 2 ** $clog2(key_words(Shape));
  localparam int PrivateWords = words_before(Shape, PassPublic), AllWords = key_words(Shape);
  localparam int VinegarBytes = Set.v * Set.bits / 8;
  // A write of zeros is good once scrub_o has had this long to reach the data.
  localparam int Settle = 8;

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  typedef enum logic [4:0] {
    StWipeKeys, StWipe, StIdle, StSkipSeed, StLoad, StReceive, StDrawBoth, StDrawVinegar,
    StDrawSalt, StDrawRest, StRun, StAwaitTarget, StAwaitA, StAwaitB, StDrain, StCompare, StJudge,
    StSend, StGiveUp, StDone
  } state_e;

  state_e state;
  logic [1:0][3:0] opcode_q;
  logic booted, wiping_o, done_o, sending_o, loading_o, scrub_o, restart_o, coin_ready_o;
  logic [Shape.lanes-1:0] writes_o;
  logic [2:0] coin_byte_o;
  address_t address_o;
  moves_t moves_o;
  step_t step_o;
  cause_e cause_o;

  pqa_rainbow_control #(.Shape(Shape)) u_dut (
      .word_ready_o(), .coin_used_o(), .word_index_o(), .is_tail_o(), .salted_o(), .*
  );

  assign state = state_e'(u_dut.state_q);

  if (Willing) begin : g_willing
    logic begun_q = 1'b0;
    always_ff @(posedge clk_i) begun_q <= 1'b1;
    assign booted = 1'b0;
    always_comb begin
      assume (begun_q || state == StIdle && u_dut.count_q == 0 && scrub_o &&
          cause_o == CauseNone && !wiping_o);
      assume (!(rst_i || clear_i || cancel_i || zeroise_i || singular_i || matches_i));
      assume (start_i == (begun_q && state == StIdle) &&
          opcode_i inside {OpcodeSign, OpcodeVerify} &&
          (!begun_q || opcode_i == opcode_q[0]));
      assume (word_valid_i && coin_valid_i && send_ready_i && target_valid_i && solved_i &&
          finished_i);
      signs_a_message : cover (done_o && opcode_i == OpcodeSign && cause_o == CauseNone);
      refuses_a_signature : cover (done_o && cause_o == CauseRefused);
    end
  end else begin : g_free
    pqa_boot_checker u_boot (.*, .booted_o(booted));
  end

  // The probes never change and start with any value, so they stand for every address.
  logic [$clog2(Depth)-1:0] key_probe_q;
  slot_t stash_probe_q;
  logic [1:0] regular_q, rested_q;
  logic key_due_q, stash_due_q, pulsed_q, was_done_q, matched_q;
  logic stop, settled, working, signing, walking, rewound, late, redrawing;
  logic [3:0] index;
  cause_e cause_q;

  assign stop = rst_i || cancel_i || zeroise_i;
  assign settled = u_dut.count_q >= Settle;
  assign index = u_dut.u_walker.index_q;
  assign working = !wiping_o && !done_o && state != StIdle;
  assign signing = working && opcode_i == OpcodeSign;
  assign late = state inside {StDrain, StSend};
  assign redrawing = state inside {StDrawVinegar, StDrawSalt};
  assign rewound = !restart_o &&
      (state inside {StSkipSeed, StReceive} || u_dut.drawing && u_dut.count_q != 0);
  assign walking = rewound || u_dut.running || loading_o ||
      state inside {StAwaitTarget, StAwaitA, StAwaitB};

  always_ff @(posedge clk_i) begin
    {key_probe_q, stash_probe_q} <= {key_probe_q, stash_probe_q};
    opcode_q <= {opcode_q[0], opcode_i};
    rested_q <= rst_i || clear_i || wiping_o ? '0 : {rested_q[0], 1'b1};
    pulsed_q <= stop;
    was_done_q <= done_o && !clear_i && !rst_i;
    cause_q <= cause_o;
    key_due_q <= rst_i || zeroise_i ||
        key_due_q && !(settled && &writes_o && address_o[$clog2(Depth)-1:0] == key_probe_q);
    stash_due_q <= stop || stash_due_q &&
        !(step_o.writes_stash && !step_o.to_stash && step_o.column == stash_probe_q && settled);
    if (u_dut.drawing) regular_q <= '0;
    else if (moves_o.a_takes_solution) regular_q <= {1'b0, !singular_i};
    else if (moves_o.b_takes_solution) regular_q[1] <= !singular_i;
    if (!done_o) matched_q <= state == StJudge && matches_i;
  end

  pqa_rainbow_walk_checker #(.Shape(Shape)) u_walk (
      .enable_i     (booted && walking),
      .loading_i    (loading_o),
      .half_i       (u_dut.u_walker.half_q),
      .index_i      (index),
      .pass_i       (u_dut.u_walker.pass_q),
      .group_i      (u_dut.u_walker.group_q),
      .lane_i       (u_dut.lane),
      .column_i     (u_dut.u_walker.column_q),
      .row_column_i (u_dut.u_walker.row_column_q),
      .address_i    (u_dut.address),
      .row_address_i(u_dut.u_walker.row_address_q)
  );

  // The count at which a sweep of `size` addresses first clears `probe` for good.
  function automatic int turn_of(int probe, int size);
    return probe < Settle ? probe + size : probe;
  endfunction

  // Not a case statement, which would become a ROM, whose contents the induction leaves free.
  int count_limit;

  assign count_limit =
      state == StWipeKeys ? Depth + 2 * Settle :
      state inside {StWipe, StGiveUp} ? 2 ** SlotWidth + 2 * Settle :
      state == StSkipSeed ? SeedBytes / WordBytes :
      state inside {StReceive, StSend} ? (Set.signature_bytes + 7) / WordBytes :
      state == StDrawBoth ? VinegarBytes + SaltBytes :
      state == StDrawVinegar ? VinegarBytes :
      state == StDrawSalt ? SaltBytes :
      state == StDrawRest ? VinegarBytes - SaltBytes : 1;

  // The states that each opcode may be in, and where the walker is then.
  logic in_order;

  always_comb begin
    case (state)
      StSkipSeed: in_order = opcode_i == OpcodeLoadPrivate;
      StLoad:
      in_order = opcode_i == (index == PassPublic ? OpcodeLoadPublic : OpcodeLoadPrivate);
      StReceive, StCompare, StJudge: in_order = opcode_i == OpcodeVerify;
      StRun: in_order = opcode_i == (index == PassPublic ? OpcodeVerify : OpcodeSign);
      StDrain: in_order = opcode_i inside {OpcodeVerify, OpcodeSign};
      StAwaitTarget: in_order = signing && index == PassS1;
      StAwaitA: in_order = signing && index == PassB6;
      StAwaitB: in_order = signing && index == PassT1 && regular_q[0];
      default: in_order = !working || signing && state <= StDone;
    endcase
  end

  always_comb begin
    if (booted || Willing) begin
      // The shell's contract. The covers keep it too, which shows that it can be kept.
      starts_when_rested : assume (!start_i || rested_q == '1 && !working && !done_o &&
          opcode_q == {2{opcode_i}} &&
          opcode_i inside {OpcodeLoadPublic, OpcodeLoadPrivate, OpcodeSign, OpcodeVerify});
      holds_the_opcode : assume (!(working || done_o) || opcode_i == opcode_q[0]);
      cancels_no_wipe : assume (!(cancel_i && wiping_o));
      clears_at_an_end : assume (cancel_i || zeroise_i ? clear_i :
          !(clear_i && (working || start_i)));
    end
    if (booted) begin
      wipes_when_asked : assert ((!pulsed_q || wiping_o) &&
          wiping_o == state inside {StWipeKeys, StWipe});
      wipes_every_key_word : assert (!key_due_q || state == StWipeKeys &&
          u_dut.count_q <= turn_of(key_probe_q, Depth));
      wipes_all_the_stash : assert (!stash_due_q || wiping_o &&
          u_dut.count_q <= turn_of(stash_probe_q, 2 ** SlotWidth));
      scrubs_while_it_sweeps : assert (!u_dut.sweeping || u_dut.count_q == 0 || scrub_o);
      scrubs_no_work : assert (!working || u_dut.sweeping || !scrub_o);
      counts_no_further : assert (u_dut.count_q < count_limit);
      waits_at_the_first_pass : assert (!rewound || index == u_dut.first_pass);
      rests_with_no_draws : assert (state != StIdle || scrub_o || u_dut.draws_q == 2);
      keeps_its_order : assert (in_order);
      only_loads_write_keys : assert (writes_o == 0 || state == StWipeKeys ||
          (writes_o & writes_o - 1'b1) == 0 &&
          (opcode_i == OpcodeLoadPrivate ? address_o < PrivateWords :
          opcode_i == OpcodeLoadPublic && address_o >= PrivateWords && address_o < AllWords));
      only_signing_takes_coins : assert (!(coin_ready_o || moves_o.salt_takes_coin) || signing);
      draws_within_the_limit : assert (!signing || u_dut.draws_q <= AttemptLimit &&
          (u_dut.draws_q < AttemptLimit || !(redrawing || late || u_dut.running && index >= PassB6
          || state == StAwaitB)));
      uses_only_regular_systems : assert (!signing || !(u_dut.running || late) ||
          (late || index >= PassT1 ? regular_q == '1 : index < PassB6 || regular_q[0]));
      sends_only_a_signature : assert (!sending_o || signing && cause_o == CauseNone);
      accepts_only_a_match : assert (!done_o || opcode_i != OpcodeVerify ||
          cause_o == (matched_q ? CauseNone : CauseRefused));
      fails_only_when_done : assert (done_o || cause_o == CauseNone);
      done_stays : assert (!was_done_q || done_o && cause_o == cause_q);
    end
  end

endmodule
