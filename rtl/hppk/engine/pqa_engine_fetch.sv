// The control flow of pqa_engine: it reads a program's steps, and fetches each step's code.
//
// A step names a run of code, so programs share code and repeat it without a branch, and the fetch
// can run ahead of the lanes. The one decision is a redraw: after such a step the fetch waits for
// the pipeline to settle, and runs the step again if a check rejected the draw. After DrawLimit
// rejections in a row it runs the program that wipes working memory instead. A step may try two
// draws at once, and then the count starts again when the first of them has passed.
//
// The two wipe programs outrank all else, and reset starts the one that wipes the keys too.
module pqa_engine_fetch
  import pqa_isa_pkg::*;
#(
    parameter int unsigned DrawLimit = pqa_protocol_pkg::DrawLimit
) (
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,
    input logic cancel_i,
    input logic zeroise_i,

    input  step_address_t entry_i,     // steady from the cycle before start_i
    input  logic          start_i,
    output logic          running_o,
    output logic          done_o,      // until clear_i; never after a wipe that was asked for
    output logic          wiping_o,
    output logic          exhausted_o, // pulses at the draw limit

    output step_address_t step_address_o,
    input  step_t         step_i,          // one cycle later
    output code_address_t code_address_o,
    output logic          fetch_o,

    input logic room_i,        // the queue can take all the code that is under way, and more
    input logic settled_i,     // every instruction fetched before this cycle has had its effect
    input logic rejected_i,    // pulses when a check rejects a draw
    input logic second_draw_i  // with rejected_i: the step's first draw passed
);

  typedef enum logic [2:0] {
    StIdle,
    StSeek,    // step_i does not show step_q yet
    StLoad,
    StRun,
    StSettle
  } state_e;

  state_e state_q, state_d;
  step_address_t step_q, step_d;  // the next step; during a redraw step, that step itself
  action_e action_q;
  logic [$bits(step_i.length)-1:0] left_q;
  logic [$clog2(DrawLimit+1)-1:0] rejections_q;
  logic last_q, fresh_q, rejected_q, second_draw_q, load, wipe, settled, redraw, finished;

  assign wipe = rst_i || zeroise_i || cancel_i;
  assign running_o = state_q != StIdle;
  assign step_address_o = running_o ? step_q : entry_i;
  assign fetch_o = state_q == StRun && room_i;
  assign settled = state_q == StSettle && settled_i;
  assign redraw = settled && action_q == ActionRedraw;
  assign finished = settled && action_q != ActionRedraw;
  assign exhausted_o = redraw && rejected_q && 32'(rejections_q) == DrawLimit - 1;

  always_comb begin
    state_d = state_q;
    step_d  = step_q;
    load    = 1'b0;
    unique case (state_q)
      StIdle: load = start_i;
      StSeek: state_d = StLoad;
      StLoad: load = 1'b1;
      StRun: begin
        if (fetch_o && last_q) begin
          if (action_q != ActionContinue) state_d = StSettle;
          else if (fresh_q) state_d = StLoad;
          else load = 1'b1;
        end
      end
      StSettle: begin
        if (settled) state_d = redraw ? StSeek : StIdle;
        if (exhausted_o) step_d = step_address_t'(WipeScratchStep);
        else if (redraw && !rejected_q) step_d = step_q + 1'b1;
      end
      default: state_d = StIdle;
    endcase
    if (load) begin
      state_d = StRun;
      // A choice, since step_i comes too late from its block RAM to enter a carry chain.
      step_d  = step_i.action == ActionRedraw ? step_address_o : step_address_o + 1'b1;
    end
    if (wipe) begin
      state_d = StSeek;
      step_d  = step_address_t'(rst_i || zeroise_i ? WipeKeysStep : WipeScratchStep);
    end
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    step_q  <= step_d;
    fresh_q <= load;
    if (load) begin
      code_address_o <= step_i.first;
      left_q         <= step_i.length;
      last_q         <= step_i.length == 1;
      action_q       <= action_e'(step_i.action);
    end else if (fetch_o) begin
      code_address_o <= code_address_o + 1'b1;
      left_q         <= left_q - 1'b1;
      last_q         <= left_q == 2;
    end

    rejected_q <= running_o && !redraw && (rejected_q || rejected_i);
    if (!running_o || redraw && !rejected_q) begin
      rejections_q  <= '0;
      second_draw_q <= 1'b0;
    end else if (rejected_i && second_draw_i && !second_draw_q) begin
      rejections_q  <= '0;
      second_draw_q <= 1'b1;
    end else if (redraw) begin
      rejections_q <= rejections_q + 1'b1;
    end

    wiping_o <= wipe || wiping_o && !finished;
    done_o   <= !wipe && !clear_i && (done_o || finished && !wiping_o);
  end

endmodule
