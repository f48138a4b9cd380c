// The fetch and the issue of pqa_engine's four threads, at shipping size and for any microcode: the
// ROM's outputs are free inputs. Any unit, turn or input may keep a thread waiting for any time.
module pqa_engine_proof
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i, rst_i, decided_i, rejected_i, exhausted_i,
    input threads_t start_i, retire_i, dirty_i,
    input step_address_t entry_i,
    input step_t first_step_i, step_i,
    input code_t code_i,
    input logic [4:0] input_level_i,
    input ready_t ready_i,
    input turns_t [Threads-1:0] blocked_i
);

  // The flush of pqa_hppk_flusher is longer still.
  localparam int unsigned FlushCycles = 7, Depth = 16;

  logic booted, flush_i, runs, last, take, in_sum;
  logic [2:0] flushed_q = '0;  // its cycles so far
  threads_t owner, issue, running, push, summing_q;
  issued_t head;
  move_t move;

  pqa_boot_checker u_boot (
      .*,
      .booted_o(booted)
  );

  assign flush_i = rst_i || flushed_q != FlushCycles;
  assign runs = booted && flushed_q == FlushCycles;
  assign move = head.code.a;

  pqa_engine_fetch u_fetch (
      .step_address_o(),
      .code_address_o(),
      .owner_i(owner),
      .issue_i(issue),
      .running_o(running),
      .push_o(push),
      .last_o(last),
      .*
  );

  pqa_engine_issue u_issue (
      .push_i(push),
      .last_i(last),
      .running_i(running),
      .owner_o(owner),
      .issue_o(issue),
      .take_o(take),
      .head_o(head),
      .a_place_o(),
      .b_place_o(),
      .in_sum_o(in_sum),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (flushed_q != FlushCycles) flushed_q <= flushed_q + 1'b1;
    else if (rst_i) flushed_q <= 1;
    if (flush_i) summing_q <= '0;
    else if (issue != '0) summing_q <= head.code.holds ? issue : '0;
  end

  always_comb begin
    // What the assembler and the dispatcher promise.
    sums_have_only_products : assume (!(in_sum || head.code.holds) || (u_issue.due & owner) == '0 ||
        (!head.code.waits && head.code.op inside {OpAdd, OpSubtract, OpShift}) ||
        (!in_sum && !head.code.waits && multiplies(head.code.op)));
    programs_end_their_sums : assume (!(head.last && head.code.holds));
    starts_one_thread : assume ((start_i & start_i - 1'b1) == '0);
    // An engine with no request has nothing in its queues.
    only_active_threads_issue : assume ((issue & ~u_issue.active_q) == '0);
    if (!booted) counts_from_zero : assert (flushed_q == 0);
    if (booted) begin
      flush_has_begun : assert (flushed_q != 0);
      one_thread_issues : assert (owner != '0 && (owner & owner - 1'b1) == '0 &&
          (issue & ~owner) == '0);
      no_thread_enters_anothers_sum : assert (summing_q == (in_sum ? owner : '0));
      a_sum_is_active : assert ((summing_q & ~u_issue.active_q) == '0);
      takes_only_what_is_there : assert (!take || input_level_i >= 5'(move.index));
      for (int k = 1; k < FlushCycles - 1; k++) begin
        if (!runs && flushed_q > k) assert (u_fetch.fetched_q[k] == '0);
      end
      if (!runs && flushed_q > 1) assert (u_fetch.issued_q == '0);
      if (!runs) assert (running == '0 && u_issue.due == '0);
      assert ((u_fetch.can_fetch_q & ~running) == '0);
      another_thread_fills_a_pause : cover (runs && issue[1] && gen_thread[0].owed_pause_q != 0);
    end
  end

  for (genvar t = 0; t < Threads; t++) begin : gen_thread
    logic [2:0] owed_pause_q;
    logic [5:0] level, under_way, fetched;
    logic was_dirty_q, was_blocked_q, is_busy;

    assign level = 6'(u_issue.gen_thread[t].u_queue.level);
    assign fetched = level + under_way + 6'(u_fetch.fetched_q[1][t]);
    assign is_busy = running[t] || u_fetch.seeks[t] || u_fetch.decides[t] || u_fetch.sought_q[3][t];

    always_comb begin
      under_way = '0;
      for (int k = 2; k <= 5; k++) under_way += 6'(u_fetch.fetched_q[k][t]);
    end

    always_ff @(posedge clk_i) begin
      if (flush_i) owed_pause_q <= '0;
      else if (issue[t]) owed_pause_q <= head.code.pause;
      else if (owed_pause_q != 0) owed_pause_q <= owed_pause_q - 1'b1;
      was_dirty_q <= dirty_i[t] && !issue[t];
      was_blocked_q <= 1'({blocked_i[t], 1'b0} >> u_issue.heads[t].code.turn);
    end

    always_comb begin
      starts_when_idle : assume (!(start_i[t] && is_busy));
      if (booted) begin
        keeps_every_pause : assert (owed_pause_q == u_issue.gen_thread[t].u_queue.pause_q &&
            (!u_issue.due[t] || owed_pause_q == 0));
        waits_for_its_wipe : assert (!(issue[t] && was_dirty_q));
        waits_for_its_turn : assert (!(issue[t] && head.code.waits && was_blocked_q));
        assert (u_issue.gen_thread[t].u_queue.valid == (level != 0));
        if (!runs) assert (level == 0 && u_fetch.gen_thread[t].owed_q == 0);
      end
      if (runs) begin
        code_queue_has_room : assert (fetched + 6'(u_fetch.can_fetch_q[t]) <= Depth);
        assert (6'(u_fetch.gen_thread[t].owed_q) == level + under_way + 6'(u_fetch.issued_q[t]));
      end
    end
  end

endmodule
