// Divides each request's matrix into passes of one entry for each sampler, row by row.
//
// The entries of a pass lie in different columns, so no two samplers need the same memory. Where it
// can, sampler n takes column n, and most memories then have one writer.
module pqa_mlkem_passes
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Samplers = MaxSamplers
) (
    input logic        clk_i,
    input logic        halt_i,
    input scoreboard_t board_i,

    output pass_t pass_o,  // valid once its rho is stored
    input  logic  take_i   // pass_o is stale for the next four cycles
);

  job_t job;
  logic [3:0] number_q;
  logic final_q;

  pqa_mlkem_jobs u_jobs (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i(board_i.newest_request.expands),
      .finish_i(take_i && final_q),
      .job_o   (job)
  );

  always_ff @(posedge clk_i) begin
    if (take_i) number_q <= final_q ? '0 : number_q + 1'b1;
    if (halt_i) number_q <= '0;

    pass_o <= '0;
    pass_o.valid <= job.valid && job.progress.rho;
    pass_o.owner <= job.owner;
    pass_o.slot <= job.request.slot;
    pass_o.transposed <= !job.request.generates;
    final_q <= 1'b0;
    for (int unsigned k = SmallestRank; k <= Columns; k++) begin
      for (int unsigned number = 0; number < passes_of(Samplers, k); number++) begin
        if (job.request.last_column == column_t'(k - 1) && number_q == 4'(number)) begin
          pass_o.entries <= entries_of(Samplers, k, number);
          final_q <= number == passes_of(Samplers, k) - 1;
        end
      end
    end
  end

endmodule
