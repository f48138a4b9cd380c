// Gives the evaluator to the oldest context that wants it, a job at a time and with no pause
// between jobs, and turns each of that job's words into a step. Nothing here is secret.
//
// A job's first step comes IssueLatency cycles after wants_i, at the earliest. After granted_o, a
// context has two cycles to bring its wants_i and jobs_i up to date.
module pqa_rainbow_scheduler
  import pqa_rainbow_pkg::*;
#(
    parameter shape_t Shape = '0
) (
    input logic clk_i,
    input logic clear_i,

    input  logic [Shape.contexts-1:0] oldest_i,  // one-hot
    input  logic [Shape.contexts-1:0] wants_i,
    input  job_e [Shape.contexts-1:0] jobs_i,
    output logic [Shape.contexts-1:0] granted_o,

    // Cycle 0 of the evaluator.
    output address_t                     address_o,
    output step_t                        step_o,
    output source_t [Shape.contexts-1:0] sources_o,
    output sweep_t                       sweep_o
);

  localparam int Diagonals = diagonals_of(Shape);

  // ---- The choice of the next job ----

  typedef struct packed {
    logic     valid;
    context_t owner;
    job_e     job;
  } choice_t;

  choice_t next_d, next_q, now_q;

  always_comb begin
    next_d = '0;
    for (int oldest = 0; oldest < Shape.contexts; oldest++) begin
      choice_t choice;
      choice = '0;
      for (int age = Shape.contexts - 1; age >= 0; age--) begin
        context_t i;
        i = context_t'((oldest + age) % Shape.contexts);
        for (int j = 0; j < Shape.contexts; j++) begin
          if (i == context_t'(j) && wants_i[j]) choice = '{valid: 1'b1, owner: i, job: jobs_i[j]};
        end
      end
      if (oldest_i[oldest]) next_d |= choice;
    end
  end

  // ---- The walk over its words ----

  typedef struct packed {
    address_t   address;
    logic [7:0] left;     // words after this one
  } place_t;

  place_t start, place_q;
  place_t [Jobs-1:0] starts;
  column_t column_q;
  logic last_q, free;

  for (genvar job = 0; job < Jobs; job++) begin : g_start
    localparam int Base = base_of(Shape, job_e'(job)), Words = words_of(Shape, job_e'(job));
    assign starts[job] = '{address: address_t'(Base), left: 8'(Words - 1)};
  end

  always_comb begin
    start = '0;
    for (int job = 0; job < Jobs; job++) begin
      if (next_q.valid && next_q.job == job_e'(job)) start |= starts[job];
    end
  end

  assign free = last_q || !now_q.valid;

  always_ff @(posedge clk_i) begin
    next_q <= clear_i ? '0 : next_d;
    for (int i = 0; i < Shape.contexts; i++) begin
      granted_o[i] <= !clear_i && free && next_q.valid && next_q.owner == context_t'(i);
    end

    if (clear_i) begin
      {now_q, place_q, column_q, last_q} <= '0;
    end else if (free) begin
      now_q <= next_q;
      place_q <= start;
      column_q <= '0;
      last_q <= 1'b0;
    end else begin
      place_q.address <= place_q.address + 1'b1;
      place_q.left <= place_q.left - 1'b1;
      // Only JobPublic is long enough to start its columns again.
      column_q <= int'(column_q) == Diagonals - 1 ? '0 : column_q + 1'b1;
      last_q <= place_q.left == 1;
    end
  end

  if (Diagonals < Shape.v || Diagonals <= Shape.o) begin : g_bad_shape
    $error("no job of signing may be longer than a sweep");
  end

  // ---- Each word's step ----

  step_t step;
  source_t source;
  sweep_t sweep;
  logic first;

  assign first = column_q == '0;

  always_comb begin
    {step, source, sweep} = '0;
    step.owner = now_q.owner;
    step.column = column_q;
    case (now_q.job)
      JobA1: begin
        source.u = 1'b1;
        step.effect.restarts = first;
        step.effect.to_sum[0] = 1'b1;
      end
      JobFirst: begin
        source.u = !last_q;
        source.target = last_q;
        step.adds_residue[0] = last_q;
        step.to_solver[0] = 1'b1;
        step.opens_system = first;
      end
      JobB3, JobB2: begin
        source.u = 1'b1;
        step.stash_half = now_q.job == JobB2;
        step.to_stash = 1'b1;
      end
      JobB1: begin
        source.u = 1'b1;
        step.effect.to_sum[1] = 1'b1;
      end
      JobB5: begin
        source.a = 1'b1;
        step.stash_half = 1'b1;
        step.adds_stash = 1'b1;
        step.effect.to_sum[1] = 1'b1;
      end
      JobSecond: begin
        source.a = 1'b1;
        step.adds_stash = !last_q;
        step.adds_residue[1] = last_q;
        step.to_solver[1] = 1'b1;
        step.opens_system = first;
      end
      // The signature starts to leave as soon as its head is ready, and the rest stays ahead of it.
      JobMix: begin
        source.a = int'(column_q) inside {MixT1Head, MixT1Tail};
        source.b = !source.a;
        step.effect.to_head = int'(column_q) inside {MixT1Head, MixT4Head};
        step.effect.to_tail = int'(column_q) inside {MixT1Tail, MixT4Tail};
        step.effect.to_a = int'(column_q) == MixT3;
        step.effect.finishes = int'(column_q) == MixT4Head;
      end
      default: begin
        sweep.runs = 1'b1;
        sweep.opens_sweep = first;
        sweep.opens_last_sweep = int'(place_q.left) == Diagonals - 1;
        step.verifies = 1'b1;
        step.effect.to_sum = '1;
        step.effect.finishes = last_q;
      end
    endcase
  end

  always_ff @(posedge clk_i) begin
    address_o <= place_q.address;
    step_o <= now_q.valid ? step : '0;
    sweep_o <= now_q.valid ? sweep : '0;
    for (int i = 0; i < Shape.contexts; i++) begin
      sources_o[i] <= now_q.valid && now_q.owner == context_t'(i) ? source : '0;
    end
  end

  pqa_assert u_grants_only_what_is_wanted (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i((granted_o & ~wants_i) == '0)
  );

endmodule
