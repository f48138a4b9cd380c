// Gives the evaluator to the oldest context that wants it, a job at a time and with no pause
// between jobs, and turns each of that job's words into a step. Nothing here is secret.
//
// JobInvert goes before any other. An inversion takes almost as long as a signature's jobs, so a
// stream would fall behind if the solver had to wait.
//
// A job's first step comes three cycles after wants_i, at the earliest. After granted_o, a context
// has three cycles to bring its wants_i and jobs_i up to date.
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

    // Cycle -1 of the evaluator. Those who use these keep them in registers of their own.
    output address_t                     next_address_o,  // comes from logic
    output source_t [Shape.contexts-1:0] next_sources_o,  // likewise

    // Cycle 0.
    output step_t  step_o,
    output sweep_t sweep_o
);

  localparam int Diagonals = diagonals_of(Shape), Skew = skew_of(Shape);

  // ---- The choice of the next job ----

  typedef struct packed {
    logic     valid;
    context_t owner;
    job_e     job;
  } choice_t;

  choice_t next_d, next_q, now_q;
  logic [Shape.contexts-1:0] urgent_q, asks;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Shape.contexts; i++) urgent_q[i] <= Shape.ahead && jobs_i[i] == JobInvert;
  end

  assign asks = (wants_i & urgent_q) != '0 ? wants_i & urgent_q : wants_i;

  always_comb begin
    next_d = '0;
    for (int oldest = 0; oldest < Shape.contexts; oldest++) begin
      choice_t choice;
      choice = '0;
      for (int age = Shape.contexts - 1; age >= 0; age--) begin
        context_t i;
        i = context_t'((oldest + age) % Shape.contexts);
        for (int j = 0; j < Shape.contexts; j++) begin
          if (i == context_t'(j) && asks[j]) choice = '{valid: 1'b1, owner: i, job: jobs_i[j]};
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
  logic last_q, at_inverse_q, free;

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
      {now_q, place_q, column_q, last_q, at_inverse_q} <= '0;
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
      at_inverse_q <= Shape.ahead && now_q.job == JobApply && int'(column_q) == StepLatency - 1;
    end
  end

  if (Diagonals < Shape.v || Diagonals <= Skew + Shape.o) begin : g_bad_shape
    $error("no job of signing may be longer than a sweep");
  end

  // ---- Each word's step ----

  step_t step;
  source_t source;
  sweep_t sweep;
  logic first, has_b5, has_b6;
  int mix_word;

  assign first = column_q == '0;
  assign has_b5 = Shape.ahead && int'(column_q) < Shape.o;
  assign has_b6 = int'(column_q) >= Skew;
  assign mix_word = int'(column_q[$clog2(MixT3+1)-1:0]);

  always_comb begin
    {step, source, sweep} = '0;
    step.owner = now_q.owner;
    step.column = column_q;
    case (now_q.job)
      JobInvert: begin
        source.u = 1'b1;
        step.to_solver[0] = 1'b1;
        step.opens_system = first;
      end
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
      // Each column is kept under the number of the word that will add it.
      JobB3: begin
        source.u = 1'b1;
        step.column = column_q + column_t'(Skew);
        step.to_stash[0] = 1'b1;
      end
      JobB2: begin
        source.u = 1'b1;
        step.to_stash[1] = 1'b1;
      end
      JobB1: begin
        source.u = 1'b1;
        step.effect.to_sum[1] = 1'b1;
      end
      // Its other words only pass the time.
      JobApply: begin
        source.target = first;
        source.a = at_inverse_q;
        step.adds_residue[0] = first;
        step.uses_inverse = at_inverse_q;
        step.effect.replaces_a = first || at_inverse_q;
      end
      JobB5: begin
        source.a = 1'b1;
        step.adds_stash[1] = 1'b1;
        step.effect.to_sum[1] = 1'b1;
      end
      JobSecond: begin
        source.a = 1'b1;
        step.parts_halves = Shape.ahead;
        step.adds_stash = {has_b5, has_b6 && !last_q};
        step.effect.to_sum[1] = has_b5;
        step.adds_residue[1] = last_q;
        step.to_solver[1] = has_b6;
        step.opens_system = int'(column_q) == Skew;
      end
      // The signature starts to leave as soon as its head is ready, and the rest stays ahead of it.
      // The sender needs a cycle's notice.
      JobMix: begin
        source.a = mix_word inside {MixT1Head, MixT1Tail};
        source.b = !source.a;
        step.effect.to_head = mix_word inside {MixT1Head, MixT4Head};
        step.effect.to_tail = mix_word inside {MixT1Tail, MixT4Tail};
        step.effect.to_a = mix_word == MixT3;
        step.effect.finishes = mix_word == MixT4Head - 1;
      end
      default: begin
        sweep.runs = 1'b1;
        sweep.opens_sweep = first;
        sweep.opens_last_sweep = int'(place_q.left) == Diagonals - 1;
        step.verifies = 1'b1;
        step.parts_halves = 1'b1;
        step.effect.to_sum = '1;
        step.effect.finishes = last_q;
      end
    endcase
  end

  assign next_address_o = at_inverse_q ? inverse_of(now_q.owner) : place_q.address;

  for (genvar i = 0; i < Shape.contexts; i++) begin : g_source
    assign next_sources_o[i] = now_q.valid && now_q.owner == context_t'(i) ? source : '0;
  end

  always_ff @(posedge clk_i) begin
    step_o  <= now_q.valid ? step : '0;
    sweep_o <= now_q.valid ? sweep : '0;
  end

  pqa_assert u_grants_only_what_is_wanted (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i((granted_o & ~wants_i) == '0)
  );

endmodule
