// One unit's queue of jobs: it shows the oldest request that the unit wants and has not finished.
//
// A report shows in job_o two cycles after it is made. The next job shows three cycles after
// finish_i.
module pqa_mlkem_jobs
  import pqa_mlkem_control_pkg::*;
(
    input logic        clk_i,
    input logic        halt_i,
    input scoreboard_t board_i,
    input logic        wanted_i,  // of board_i.newest_request

    input  logic finish_i,
    output job_t job_o
);

  logic [MaxDepth-1:0] owed_q;
  context_t owner_q, next_owner;
  logic chosen_q, unused;

  assign unused = ^board_i.newest_request;

  // Contexts are given out in rotation, so the oldest that is owed is the first after the last
  // served.
  always_comb begin
    next_owner = owner_q;
    for (int unsigned ahead = MaxDepth - 1; ahead > 0; ahead--) begin
      if (owed_q[owner_q+context_t'(ahead)]) next_owner = owner_q + context_t'(ahead);
    end
  end

  always_ff @(posedge clk_i) begin
    if (board_i.admits && wanted_i) owed_q[board_i.newest] <= 1'b1;
    if (!chosen_q) begin
      chosen_q <= owed_q != '0;
      owner_q  <= next_owner;
    end else if (finish_i) begin
      chosen_q <= 1'b0;
      owed_q[owner_q] <= 1'b0;
    end

    job_o.valid <= chosen_q && !finish_i;
    job_o.owner <= owner_q;
    job_o.request <= board_i.requests[owner_q];
    job_o.progress <= board_i.progress[owner_q];

    if (halt_i) begin
      owed_q <= '0;
      owner_q <= '0;
      chosen_q <= 1'b0;
      job_o.valid <= 1'b0;
    end
  end

  pqa_assert u_finishes_a_job (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!finish_i || job_o.valid)
  );

endmodule
