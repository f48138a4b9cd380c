// The control flow of one thread: it goes through its program's steps, and counts off their code.
//
// A step names a run of code, so programs share code and repeat it without a branch, and the fetch
// can run ahead of the lanes. The one decision is a redraw: after such a step the thread waits for
// that step's check. At the draw limit it skips to the last step, which draws nothing, because the
// shell needs every result word even of a failure.
module pqa_engine_sequencer
  import pqa_isa_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input logic          start_i,
    input step_address_t entry_i,
    input step_t         first_step_i,

    output logic          seeks_o,
    output step_address_t step_address_o,
    input  logic          seek_taken_i,
    input  logic          found_i,         // step_i is the step that it sought
    input  step_t         step_i,

    output logic          running_o,
    output logic          running_next_o,
    output code_address_t code_address_o,
    output logic          ends_program_o,
    input  logic          fetch_i,

    input  logic decided_i,    // until decides_o is high too
    input  logic rejected_i,
    input  logic exhausted_i,
    output logic decides_o
);

  logic [$bits(step_i.length)-1:0] left_q;
  action_e action_q;
  logic last_q, ends_step, skips, loads, goes_on, resumes;
  step_t step;

  assign step = start_i ? first_step_i : step_i;
  assign skips = found_i && exhausted_i && step_i.action != ActionFinish;
  assign loads = start_i || (found_i && !skips);
  assign ends_step = fetch_i && last_q;
  assign goes_on = ends_step && action_q == ActionContinue;
  assign resumes = decides_o && decided_i;
  assign running_next_o = !flush_i && (loads || (running_o && !ends_step));
  assign ends_program_o = last_q && action_q == ActionFinish;

  always_ff @(posedge clk_i) begin
    running_o <= running_next_o;
    seeks_o   <= !flush_i && (goes_on || resumes || skips || (seeks_o && !seek_taken_i));
    decides_o <= !flush_i && (decides_o ? !decided_i : ends_step && action_q == ActionRedraw);

    if (start_i) step_address_o <= entry_i;
    else if (goes_on || skips || (resumes && !rejected_i)) step_address_o <= step_address_o + 1'b1;

    // A thread that is not running follows the step in every cycle, so `loads` drives no wide
    // enable.
    if (!running_o) begin
      code_address_o <= step.first;
      left_q         <= step.length;
      last_q         <= step.length == 1;
      action_q       <= action_e'(step.action);
    end else if (fetch_i) begin
      code_address_o <= code_address_o + 1'b1;
      left_q         <= left_q - 1'b1;
      last_q         <= left_q == 2;
    end
  end

  pqa_assert u_fetched_only_while_running (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(!fetch_i || running_o)
  );
  pqa_assert u_started_only_while_idle (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(!start_i || !(running_o || seeks_o || decides_o || found_i))
  );

endmodule
