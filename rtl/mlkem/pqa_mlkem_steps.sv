// Counts through the frames of each job of one unit: a lap of the columns, and perhaps a second
// lap.
//
// After take_i the outputs are stale for three cycles, which a frame of 64 outlasts.
module pqa_mlkem_steps
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic        clk_i,
    input logic        halt_i,
    input scoreboard_t board_i,
    input logic        wanted_i,

    // Of job_o: whether it has a second lap, and whether that has only one frame.
    input logic two_laps_i,
    input logic short_lap_i,

    output job_t  job_o,
    output step_t step_o,
    output logic  lap_ends_o,
    input  logic  take_i
);

  logic took_q, job_ends;

  assign lap_ends_o = step_o.column == job_o.request.last_column ||
      (step_o.second_lap && short_lap_i);
  assign job_ends   = lap_ends_o && step_o.second_lap == two_laps_i;

  pqa_mlkem_jobs u_jobs (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i,
      .finish_i(took_q && job_ends),
      .job_o
  );

  always_ff @(posedge clk_i) begin
    took_q <= take_i;
    if (took_q) begin
      step_o.column <= lap_ends_o ? '0 : step_o.column + 1'b1;
      if (lap_ends_o) step_o.second_lap <= !job_ends;
    end
    if (halt_i) begin
      took_q <= 1'b0;
      step_o <= '0;
    end
  end

endmodule
