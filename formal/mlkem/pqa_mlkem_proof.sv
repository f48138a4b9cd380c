// The ML-KEM core's queue, at full size: the scoreboard, and the jobs of any one unit.
//
// Requests come whenever there is room. The unit wants any of them and takes any time, and the others
// report anything. The proof follows one bit of progress, K, for which all the others stand.
module pqa_mlkem_proof
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i, halt_i, start_i, leaves_i, wanted_i, finish_i,
    input request_t request_i,
    input report_t report_i
);

  scoreboard_t board;
  job_t job;
  logic room;

  pqa_halt_checker u_halt (.*);
  pqa_mlkem_scoreboard u_scoreboard (.*, .room_o(room), .reports_i(report_i), .board_o(board));
  pqa_mlkem_jobs u_jobs (.*, .board_i(board), .job_o(job));

  // Each context's request as the ports show it, and the order of their ages.
  logic [MaxDepth-1:0] in_flight_q, owed_q, reported_q, decapsulates_q;
  context_t oldest_q, due;
  logic [4:1] started_q;
  logic [2:0] waited_q;
  logic left_q;

  always_comb begin
    due = oldest_q;
    for (int age = MaxDepth - 1; age >= 0; age--) begin
      if (owed_q[oldest_q+context_t'(age)]) due = oldest_q + context_t'(age);
    end
  end

  always_ff @(posedge clk_i) begin
    started_q <= {started_q[3:1], start_i};
    left_q <= leaves_i;
    waited_q <= owed_q != '0 && !job.valid ? waited_q + 1'b1 : '0;
    if (report_i.stored.secret) reported_q[report_i.owner] <= 1'b1;
    if (finish_i) owed_q[job.owner] <= 1'b0;
    if (leaves_i) begin
      in_flight_q[oldest_q] <= 1'b0;
      oldest_q <= oldest_q + 1'b1;
    end
    if (board.admits) begin
      in_flight_q[board.newest] <= 1'b1;
      owed_q[board.newest] <= wanted_i;
      reported_q[board.newest] <= 1'b0;
      decapsulates_q[board.newest] <= board.newest_request.decapsulates;
    end
    if (halt_i) {in_flight_q, owed_q, oldest_q, started_q, waited_q, left_q} <= '0;
  end

  always_comb begin
    if (!halt_i) begin
      starts_only_with_room : assume (!start_i || (room && started_q == '0));
      a_kept_key_runs_alone : assume (!(start_i && request_i.keeps) || in_flight_q == '0);
      finishes_only_a_job : assume (!finish_i || job.valid);
      leaves_when_finished : assume (!leaves_i || (in_flight_q[oldest_q] && !owed_q[oldest_q]));

      no_context_is_given_twice : assert (!board.admits || !in_flight_q[board.newest]);
      jobs_come_in_order : assert (!job.valid || (owed_q[due] && job.owner == due));
      a_job_shows_its_request : assert (!job.valid || job.request.decapsulates == decapsulates_q[job.owner]);
      no_progress_of_another : assert (!(job.valid && job.progress.secret) || reported_q[job.owner]);
      no_job_is_forgotten : assert (waited_q <= 3);
      room_is_offered : assert (room || left_q || in_flight_q == '1 || board.admits);

      fills_the_queue : cover (in_flight_q == '1 && job.valid && job.owner == 2 && job.progress.secret);
    end
  end

endmodule
