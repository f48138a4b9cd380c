// The core's controller: it launches one step at a time, and waits for the units to finish it.
//
// A failed check of a ciphertext is only noted. It steers no step, and shows first in cause_o, as
// the last step begins. The one loop is encryption's dm0 retry.
module pqa_ntru_sequencer
  import pqa_protocol_pkg::*;
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input  logic   start_i,
    input  logic   loads_i,
    input  logic   decrypts_i,
    input  logic   is_kem_i,
    output logic   started_o,
    output logic   done_o,
    output cause_e cause_o,

    output steps_t  launch_o,  // a step's first cycle
    output steps_t  during_o,
    input  report_t report_i
);

  typedef enum logic [3:0] {
    StIdle,
    StKey,
    StMessage,
    StCoins,
    StRecover,
    StBlind,
    StMask,
    StCiphertext,
    StText,
    StDone
  } state_e;

  state_e state_d, state_q;
  steps_t during_d;
  report_t noted_q;
  cause_e verdict;
  logic [$clog2(DrawLimit)-1:0] retries_q;
  logic last_try_q, retrying;

  assign retrying = noted_q.finished && state_q == StMask && !decrypts_i && noted_q.light;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle: if (start_i) state_d = loads_i ? StKey : decrypts_i ? StRecover : StMessage;
      StKey, StText: if (noted_q.finished) state_d = StDone;
      StMessage: if (noted_q.finished) state_d = noted_q.too_long ? StDone : StCoins;
      StCoins: if (noted_q.finished) state_d = StBlind;
      StRecover: if (noted_q.finished) state_d = StMask;
      StBlind: if (noted_q.finished) state_d = decrypts_i ? StText : StMask;
      StMask: begin
        if (retrying) state_d = last_try_q ? StDone : StCoins;
        else if (noted_q.finished) state_d = decrypts_i ? StBlind : StCiphertext;
      end
      StCiphertext: if (noted_q.finished) state_d = is_kem_i ? StText : StDone;
      StDone: ;
      default: state_d = StIdle;
    endcase
  end

  assign during_d = '{
          key: state_d == StKey,
          message: state_d == StMessage,
          coins: state_d == StCoins,
          recover: state_d == StRecover,
          blind: state_d == StBlind,
          mask: state_d == StMask,
          ciphertext: state_d == StCiphertext,
          text: state_d == StText
      };

  // The cause, if the present step ends now.
  always_comb begin
    verdict = cause_o;
    unique case (state_q)
      StKey: begin
        if (noted_q.key_header) verdict = CauseKeyHeader;
        else if (noted_q.key_position) verdict = CauseKeyPosition;
        else if (noted_q.key_repeat) verdict = CauseKeyRepeat;
      end
      StMessage: if (noted_q.too_long) verdict = CauseTooLong;
      StMask: if (retrying && last_try_q) verdict = CauseDrawLimit;
      StBlind: if (decrypts_i && (noted_q.light || noted_q.flaw)) verdict = CauseRefused;
      default: ;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i) begin
      state_q <= StIdle;
      cause_o <= CauseNone;
      {launch_o, during_o, started_o, done_o, noted_q, retries_q, last_try_q} <= '0;
    end else begin
      state_q <= state_d;
      during_o <= during_d;
      launch_o <= during_d & ~during_o;
      started_o <= started_o || start_i;
      done_o <= state_d == StDone;
      if (noted_q.finished) cause_o <= verdict;

      // Units that a wipe has stopped may still report while the sequencer is idle.
      noted_q <= started_o ? noted_q | report_i : '0;
      noted_q.finished <= started_o && report_i.finished;
      if (retrying) noted_q.light <= 1'b0;
      if (retrying) retries_q <= retries_q + 1'b1;
      last_try_q <= 32'(retries_q) == DrawLimit - 1;
    end
  end

endmodule
