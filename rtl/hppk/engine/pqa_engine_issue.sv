// Chooses the thread that issues: the owner.
//
// The owner keeps the lanes through a sum, because they have one accumulator. Between sums it gives
// them up if it must pause or wait, or if another thread has a move to make. Then the oldest thread
// that is ready takes over, with no idle cycle. No data has a say in this.
module pqa_engine_issue
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
#(
    parameter int unsigned QueueDepth = 16
) (
    input logic clk_i,
    input logic flush_i,

    input threads_t start_i,
    input threads_t retire_i,

    input threads_t push_i,
    input code_t    code_i,
    input logic     last_i,
    input threads_t running_i,

    input logic [4:0]           input_level_i,
    input ready_t               ready_i,
    input turns_t [Threads-1:0] blocked_i,
    input threads_t             dirty_i,

    output threads_t owner_o,
    output threads_t issue_o,
    output logic     take_o,
    // The owner's first instruction, whether it issues or not, and the places of its operands.
    output issued_t  head_o,
    output place_t   a_place_o,
    output place_t   b_place_o,
    output logic     in_sum_o   // the last instruction to issue left a sum unfinished
);

  issued_t [Threads-1:0] heads;
  threads_t due, yields, wants, urgent, takes, holds, leaves, ends, active_q, rivals;
  thread_t oldest_q;
  logic preempts;

  function automatic threads_t oldest_of(threads_t threads, thread_t oldest);
    oldest_of = '0;
    for (int first = 0; first < Threads; first++) begin
      logic seen = 1'b0;
      for (int age = 0; age < Threads; age++) begin
        thread_t t = thread_t'(first + age);
        oldest_of[t] |= oldest == thread_t'(first) && threads[t] && !seen;
        seen |= threads[t];
      end
    end
  endfunction

  assign preempts = (urgent & ~owner_o) != '0;
  assign rivals = (preempts ? urgent : wants) & ~owner_o;
  assign take_o = (issue_o & takes) != '0;

  always_comb begin
    head_o = '0;
    a_place_o = '0;
    b_place_o = '0;
    for (int t = 0; t < Threads; t++) begin
      if (owner_o[t]) begin
        head_o |= heads[t];
        a_place_o |= place_of(heads[t].code.a, thread_t'(t));
        b_place_o |= place_of(heads[t].code.b, thread_t'(t));
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      owner_o  <= threads_t'(1);
      oldest_q <= '0;
      active_q <= '0;
      in_sum_o <= 1'b0;
    end else begin
      if (start_i != '0 && active_q == '0) owner_o <= start_i;
      else if ((leaves & owner_o) != '0 && (wants & ~owner_o) != '0) begin
        owner_o <= oldest_of(rivals, oldest_q);
      end
      if (retire_i != '0) oldest_q <= oldest_q + 1'b1;
      active_q <= start_i | active_q & ~(issue_o & ends);
      in_sum_o <= (holds & owner_o) != '0;
    end
  end

  for (genvar t = 0; t < Threads; t++) begin : gen_thread
    // A part of a sum waits for nothing but its code, so it issues whenever it is due.
    assign holds[t] = due[t] ? heads[t].code.holds : in_sum_o;
    assign leaves[t] = !holds[t] &&
        (!due[t] || yields[t] || (preempts && multiplies(heads[t].code.op)));
    assign takes[t] = heads[t].code.op == OpTake;
    assign ends[t] = heads[t].last;

    pqa_engine_queue #(
        .Thread(thread_t'(t)),
        .Depth (QueueDepth)
    ) u_queue (
        .clk_i,
        .flush_i,
        .push_i   (push_i[t]),
        .code_i,
        .last_i,
        .running_i(running_i[t]),
        .input_level_i,
        .ready_i,
        .blocked_i(blocked_i[t]),
        .dirty_i  (dirty_i[t]),
        .owns_i   (owner_o[t]),
        .head_o   (heads[t]),
        .due_o    (due[t]),
        .issue_o  (issue_o[t]),
        .yields_o (yields[t]),
        .wants_o  (wants[t]),
        .urgent_o (urgent[t])
    );
  end

  pqa_assert u_one_owner (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(owner_o != '0 && (owner_o & owner_o - 1'b1) == '0)
  );
  pqa_assert u_a_sum_has_only_products (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(!in_sum_o || issue_o == '0 || head_o.code.op inside {OpAdd, OpSubtract, OpShift})
  );

endmodule
