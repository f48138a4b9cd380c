// The scheduler, whatever the contexts want: it walks each job's own words, from first to last.
module pqa_rainbow_schedule_checker
  import pqa_rainbow_pkg::*;
#(
    parameter shape_t Shape = '0
) (
    input logic clk_i, rst_i, booted,
    input logic [31:0] inputs_i
);

  localparam int Contexts = Shape.contexts;

  logic [Contexts-1:0] oldest_i, wants_i, granted_o;
  job_e [Contexts-1:0] jobs_i;
  source_t [Contexts-1:0] next_sources_o, sources_q;
  address_t next_address_o, address_q;
  step_t step_o;
  logic settled_q;

  assign {oldest_i, wants_i, jobs_i} = (6 * Contexts)'(inputs_i);

  pqa_rainbow_scheduler #(.Shape(Shape)) u_scheduler (.clear_i(rst_i), .sweep_o(), .*);

  logic [Jobs-1:0] in_job;
  int apply_word;

  assign apply_word = int'(u_scheduler.place_q.address) - base_of(Shape, JobApply);

  for (genvar job = 0; job < Jobs; job++) begin : g_job
    localparam int First = base_of(Shape, job_e'(job));
    localparam int Last = First + words_of(Shape, job_e'(job)) - 1;

    assign in_job[job] = u_scheduler.now_q.job == job_e'(job) &&
        int'(u_scheduler.place_q.address) >= First &&
        int'(u_scheduler.place_q.address) + int'(u_scheduler.place_q.left) == Last &&
        u_scheduler.last_q == (int'(u_scheduler.place_q.address) == Last);
  end

  always_ff @(posedge clk_i) begin
    settled_q <= booted;
    {address_q, sources_q} <= {next_address_o, next_sources_o};
  end

  logic [2**$bits(job_e)-1:0] has_job;

  for (genvar job = 0; job < $bits(has_job); job++) begin : g_has_job
    assign has_job[job] = job < Jobs && words_of(Shape, job_e'(job)) != 0;
  end

  always_comb begin
    one_is_the_oldest : assume ($countones(oldest_i) == 1);
    for (int i = 0; i < Contexts; i++) assume (has_job[jobs_i[i]]);

    if (booted) begin
      walks_its_job : assert (u_scheduler.now_q.valid ? in_job != '0 : u_scheduler.place_q == '0);
      grants_one_context : assert ($countones(granted_o) <= 1);
      chooses_a_job : assert (!u_scheduler.next_q.valid || has_job[u_scheduler.next_q.job]);
      counts_to_the_inverse : assert (in_job[JobApply] ?
          int'(u_scheduler.column_q) == apply_word &&
          u_scheduler.at_inverse_q == (apply_word == StepLatency) : !u_scheduler.at_inverse_q);
    end
    if (booted && settled_q) begin
      reads_only_its_own_key : assert (step_o.verifies == (int'(address_q) >= PublicBase));
      reads_only_its_own_inverse : assert (step_o.uses_inverse ?
          address_q == inverse_of(step_o.owner) :
          !(int'(address_q) inside {[InverseBase : PublicBase - 1]}));
      scales_by_one_vector : assert ($countones({sources_q, step_o.verifies}) <= 1);
      idles_on_the_empty_word : assert (address_q != '0 || step_o == '0);
      feeds_a_solver : cover (step_o.to_solver[1] && step_o.adds_residue[1]);
    end
  end

endmodule
