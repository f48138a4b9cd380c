// The controller of a Rainbow core. It sees no data but two verdicts, singular_i and matches_i.
// docs/schemes/rainbow/core.md has the state chart.
//
// The coins hold u's, until one gives a regular first layer, and then salts. So that hashing need
// not wait for that verdict, the bytes after each u are taken for its salt at once. If the layer
// proves singular they were the start of the next u: the salt and u are one shift register, which
// then moves on by the length of a u. So every coin taken is used.
module pqa_rainbow_control
  import pqa_protocol_pkg::*;
  import pqa_rainbow_sets_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter shape_t Shape = '0
) (
    input logic clk_i,
    input logic rst_i,

    // The shell.
    input  logic [3:0] opcode_i,
    input  logic       start_i,
    input  logic       clear_i,
    input  logic       cancel_i,
    input  logic       zeroise_i,
    output logic       wiping_o,
    output logic       done_o,
    output cause_e     cause_o,

    // The streams. A word is one of a key or of a signature.
    input  logic       word_valid_i,
    output logic       word_ready_o,
    input  logic       coin_valid_i,
    output logic       coin_ready_o,
    output logic [2:0] coin_byte_o,
    output logic       coin_used_o,
    output logic       sending_o,
    input  logic       send_ready_i,
    output logic [3:0] word_index_o,  // of the signature, in either direction

    // Loading.
    output logic loading_o,
    output logic is_tail_o,
    input  logic vector_valid_i,

    // The datapath.
    output logic                   scrub_o,    // drop every secret but the keys
    output logic                   restart_o,  // rewind, and zero the sum
    output logic                   salted_o,
    output moves_t                 moves_o,
    output address_t               address_o,
    output logic [Shape.lanes-1:0] writes_o,
    output step_t                  step_o,
    input  logic                   target_valid_i,
    input  logic                   solved_i,
    input  logic                   singular_i,
    input  logic                   finished_i,
    input  logic                   matches_i
);

  localparam int VinegarBytes = Shape.v * Shape.bits / 8;
  localparam int SignatureBytes = (Shape.v + 2 * Shape.o) * Shape.bits / 8 + SaltBytes;
  localparam int SignatureWords = (SignatureBytes + WordBytes - 1) / WordBytes;
  // A sweep laps itself: its first writes come before the zeros have filled the pipeline.
  localparam int Overlap = 16;
  localparam int KeySweep = 2 ** $clog2(key_words(Shape)) + Overlap;
  localparam int StashSweep = 2 ** SlotWidth + Overlap;

  typedef enum logic [4:0] {
    StWipeKeys,
    StWipe,
    StIdle,
    StSkipSeed,
    StLoad,
    StReceive,
    StDrawBoth,
    StDrawVinegar,
    StDrawSalt,
    StDrawRest,     // of a u that is the last draw allowed
    StRun,
    StAwaitTarget,
    StAwaitA,
    StAwaitB,
    StDrain,
    StCompare,
    StJudge,
    StSend,
    StGiveUp,
    StDone
  } state_e;

  state_e state_d, state_q;
  cause_e cause_d;
  logic [AddressWidth:0] count_q;
  logic [$clog2(AttemptLimit):0] draws_q;
  logic signs_q, verifies_q, loads_public_q, loads_q, solved_q;
  logic ticks, last_tick, counted, solved, exhausted, drawing, sweeping, running;

  pass_e first_pass;
  address_t address;
  lane_t lane;
  step_t step;
  then_e then;
  logic ends_pass, ends_key;

  assign first_pass = signs_q ? PassA2 : verifies_q || loads_public_q ? PassPublic : PassS1;
  assign running = state_q == StRun;
  assign loading_o = state_q == StLoad;

  pqa_rainbow_walker #(.Shape(Shape)) u_walker (
      .clk_i,
      .loading_i  (loads_q),
      .rewind_i   (scrub_o || restart_o),
      .first_i    (first_pass),
      .step_i     (running || loading_o && vector_valid_i),
      .address_o  (address),
      .lane_o     (lane),
      .is_tail_o,
      .step_o     (step),
      .ends_pass_o(ends_pass),
      .ends_key_o (ends_key),
      .then_o     (then)
  );

  function automatic logic is_last(logic [AddressWidth:0] count, int total);
    return int'(count) == total - 1;
  endfunction

  // What each counting state counts, and how many.
  always_comb begin
    case (state_q)
      StSkipSeed, StReceive: ticks = word_valid_i;
      StSend:                ticks = send_ready_i;
      default:               ticks = sweeping || drawing && coin_valid_i;
    endcase
    case (state_q)
      StWipeKeys:        last_tick = is_last(count_q, KeySweep);
      StWipe, StGiveUp:  last_tick = is_last(count_q, StashSweep);
      StSkipSeed:        last_tick = is_last(count_q, SeedBytes / WordBytes);
      StReceive, StSend: last_tick = is_last(count_q, SignatureWords);
      StDrawBoth:        last_tick = is_last(count_q, VinegarBytes + SaltBytes);
      StDrawVinegar:     last_tick = is_last(count_q, VinegarBytes);
      StDrawSalt:        last_tick = is_last(count_q, SaltBytes);
      StDrawRest:        last_tick = is_last(count_q, VinegarBytes - SaltBytes);
      default:           last_tick = 1'b0;
    endcase
  end

  assign counted = ticks && last_tick;
  assign solved = solved_i || solved_q;
  assign exhausted = int'(draws_q) == AttemptLimit;
  assign drawing = state_q inside {StDrawBoth, StDrawVinegar, StDrawSalt, StDrawRest};
  assign sweeping = state_q inside {StWipeKeys, StWipe, StGiveUp};

  always_comb begin
    state_d = state_q;
    cause_d = cause_o;
    case (state_q)
      StWipeKeys, StWipe: if (counted) state_d = StIdle;
      StIdle: begin
        if (start_i) begin
          state_d = signs_q ? StDrawBoth : verifies_q ? StReceive :
                    loads_public_q ? StLoad : StSkipSeed;
        end
      end
      StSkipSeed: if (counted) state_d = StLoad;
      StLoad: if (vector_valid_i && ends_key) state_d = StDone;
      StReceive, StDrawBoth, StDrawVinegar, StDrawSalt: if (counted) state_d = StRun;
      StDrawRest: if (counted) state_d = StGiveUp;
      StRun: begin
        if (ends_pass) begin
          case (then)
            ThenAwaitTarget: state_d = StAwaitTarget;
            ThenAwaitA:      state_d = StAwaitA;
            ThenAwaitB:      state_d = StAwaitB;
            ThenFinish:      state_d = StDrain;
            default: ;
          endcase
        end
      end
      StAwaitTarget: if (target_valid_i) state_d = StRun;
      // Only now is it known whether the last draw allowed was a salt, or the start of a u.
      StAwaitA: begin
        if (solved && exhausted) state_d = singular_i ? StDrawRest : StGiveUp;
        else if (solved) state_d = singular_i ? StDrawVinegar : StRun;
      end
      StAwaitB: if (solved) state_d = singular_i ? StDrawSalt : StRun;
      StDrain: if (finished_i) state_d = signs_q ? StSend : StCompare;
      StCompare: if (target_valid_i) state_d = StJudge;
      StJudge: begin
        cause_d = matches_i ? CauseNone : CauseRefused;
        state_d = StDone;
      end
      StSend: if (counted) state_d = StDone;
      StGiveUp: begin
        if (counted) begin
          cause_d = CauseDrawLimit;
          state_d = StDone;
        end
      end
      StDone: if (clear_i) state_d = StIdle;
      default: state_d = StWipeKeys;
    endcase
    if (cancel_i) state_d = StWipe;
    if (rst_i || zeroise_i) state_d = StWipeKeys;
    if (rst_i || clear_i) cause_d = CauseNone;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    cause_o <= cause_d;
    wiping_o <= rst_i || zeroise_i || cancel_i || wiping_o && !counted;

    signs_q <= opcode_i == OpcodeSign;
    verifies_q <= opcode_i == OpcodeVerify;
    loads_public_q <= opcode_i == OpcodeLoadPublic;
    loads_q <= opcode_i inside {OpcodeLoadPublic, OpcodeLoadPrivate};

    if (rst_i || zeroise_i || cancel_i || counted) count_q <= '0;
    else if (ticks) count_q <= count_q + 1'b1;

    // The first attempt has drawn a u and a salt, and each retry draws one of them again.
    if (scrub_o) draws_q <= 2;
    else if (counted && state_q inside {StDrawVinegar, StDrawSalt}) draws_q <= draws_q + 1'b1;

    if (scrub_o) coin_byte_o <= '0;
    else if (moves_o.salt_takes_coin) coin_byte_o <= coin_byte_o + 1'b1;
    coin_used_o <= moves_o.salt_takes_coin;

    // The first solve may end while B1's pass is still running.
    solved_q <= solved && running;
    scrub_o <= clear_i || sweeping;
    restart_o <= state_q == StIdle && !start_i || drawing && !last_tick;
    salted_o <= !(drawing || sweeping || state_q inside {StIdle, StReceive});
  end

  assign done_o = state_q == StDone;
  assign word_ready_o = state_q inside {StSkipSeed, StReceive};
  assign coin_ready_o = drawing && coin_byte_o == '1;
  assign sending_o = state_q == StSend;
  assign word_index_o = count_q[3:0];

  assign moves_o = '{
          salt_takes_coin: drawing && coin_valid_i,
          u_takes_salt: state_q inside {StDrawBoth, StDrawVinegar} && coin_valid_i,
          takes_word: state_q == StReceive && word_valid_i,
          b_takes_target: state_q == StAwaitTarget && target_valid_i,
          a_takes_solution: state_q == StAwaitA && solved,
          b_takes_solution: state_q == StAwaitB && solved
      };

  always_comb begin
    address_o = sweeping ? address_t'(count_q) : address;
    step_o = running ? step : '0;
    if (sweeping) begin
      step_o.column = slot_t'(count_q);
      step_o.writes_stash = 1'b1;
    end
    for (int i = 0; i < Shape.lanes; i++) begin
      writes_o[i] = state_q == StWipeKeys || loading_o && vector_valid_i && lane == lane_t'(i);
    end
  end

endmodule
