// The requests whose input is in, and the state machine that answers them in order.
//
// The tickets shift towards entry 0, so oldest_o comes straight from a register. An entry that holds
// no ticket copies ticket_i. So a push need only mark its entry as held, and while the queue is
// empty, oldest_o is the control's ticket, one cycle late. No ticket holds a secret.
module pqa_shell_queue
  import pqa_shell_pkg::*;
#(
    parameter int unsigned Entries = 3
) (
    input logic clk_i,
    input logic clear_i,

    input  ticket_t ticket_i,
    input  logic    push_i,       // only while room_o
    output logic    room_o,
    output ticket_t oldest_o,
    output logic    owes_o,       // a request is queued
    output logic    empty_o,      // none is, and the core has had time to retire the last
    output logic    busy_next_o,  // in the next cycle a request is queued, or its status is untaken

    input  logic done_i,
    input  logic outlet_empty_i,
    input  logic status_taken_i,
    output logic sends_next_o,    // the oldest request's results may pass in the next cycle
    output logic reports_o        // its status is pushed as soon as the outlet is empty
);

  // Two cycles pass between StFinish and StSend. In the first the core sees retire_o, and in the
  // second the outlet registers the done_i and cause_i of the next request.
  typedef enum logic [1:0] {
    StNext,  // the framers follow the oldest ticket
    StSend,
    StFinish,
    StStatus
  } state_e;

  state_e state_d, state_q;
  ticket_t [Entries-1:0] tickets_q, behind;
  logic [Entries-1:0] held_d, held_q;  // ones from bit 0 up
  logic pop_q;

  assign room_o = !held_q[Entries-1];
  assign owes_o = held_q[0];
  assign oldest_o = tickets_q[0];

  always_comb begin
    held_d = held_q;
    if (pop_q) held_d = held_d >> 1;
    if (push_i) held_d = held_d << 1 | Entries'(1);
    if (clear_i) held_d = '0;
  end

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StNext:   if (owes_o) state_d = StSend;
      StSend:   if (done_i) state_d = StFinish;
      StFinish: if (outlet_empty_i) state_d = StStatus;
      StStatus: if (status_taken_i) state_d = StNext;
    endcase
    if (clear_i) state_d = StNext;
  end

  assign sends_next_o = state_d == StSend;
  assign busy_next_o  = held_d[0] || state_d != StNext;

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    held_q <= held_d;
    reports_o <= state_d == StFinish;
    pop_q <= !clear_i && reports_o && outlet_empty_i;
    empty_o <= clear_i || (state_q == StNext && !owes_o && !push_i);
  end

  for (genvar i = 0; i < Entries; i++) begin : g_entry
    if (i + 1 < Entries) begin : g_inner
      assign behind[i] = held_q[i] ? tickets_q[i+1] : ticket_i;
    end else begin : g_last
      assign behind[i] = ticket_i;
    end

    always_ff @(posedge clk_i) if (pop_q || !held_q[i]) tickets_q[i] <= behind[i];
  end

endmodule
