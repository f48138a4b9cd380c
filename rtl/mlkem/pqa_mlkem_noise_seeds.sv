// The two registers from which pqa_mlkem_noise loads its sponge, and what fills them:
//
//   for G         m or d    H(ek), or zero in key generation
//   for the PRF   r or sigma    zero
//
// The next request's seeds are fetched while the last PRF of the one before still runs. A register
// stands still only while it holds a seed of use. Otherwise zeros pass through it.
module pqa_mlkem_noise_seeds
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth = MaxDepth
) (
    input logic        clk_i,
    input logic        halt_i,
    input sweep_t      sweep_i,
    input scoreboard_t board_i,
    input seed_write_t seed_i,

    output logic     primed_o,   // seeds_o will hold G's input two cycles from now
    output context_t owner_o,
    output request_t request_o,
    input  logic     takes_i,    // it is needed then, and no later
    input  logic     refills_i,  // word_i of the next cycle goes into the first register
    input  word_t    word_i,
    input  logic     spent_i,    // the first register is needed two cycles from now, and no later

    output word_t [2*SeedWords-1:0] seeds_o
);

  job_t job;

  assign owner_o = job.owner;
  assign request_o = job.request;

  pqa_mlkem_jobs u_jobs (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i(board_i.newest_request.operates),
      .finish_i(takes_i),
      .job_o   (job)
  );

  // Whichever seed is stored first is fetched first. A seed that nobody wrote reads as zero.
  localparam int unsigned Message = 0, Hash = 1;
  logic [1:0] stored, due, reading_q, full_q, index_q;
  logic [1:0] all_read_q;
  logic in_use_q, ends, begins;

  assign stored = {job.progress.hash || job.request.generates, job.progress.message};
  assign due = stored & ~full_q & ~reading_q;
  assign ends = index_q == '1;
  assign begins = job.valid && !in_use_q && (reading_q == '0 || ends);
  assign primed_o = all_read_q[1];

  always_ff @(posedge clk_i) begin
    index_q <= reading_q != '0 ? index_q + 1'b1 : '0;
    if (ends) begin
      full_q <= full_q | reading_q;
      reading_q <= '0;
    end
    if (begins) reading_q <= due[Hash] ? 2'b10 : due;
    all_read_q <= {all_read_q[0], full_q == '1};

    if (takes_i) begin
      in_use_q <= 1'b1;
      full_q[Hash] <= 1'b0;
      all_read_q <= '0;
    end
    if (spent_i) begin
      in_use_q <= 1'b0;
      full_q[Message] <= 1'b0;
    end
    if (halt_i) begin
      in_use_q <= 1'b0;
      full_q <= '0;
      reading_q <= '0;
    end
  end

  word_t fetched, refill_q;
  logic [1:0][ReadLatency-1:0] open_q;
  logic refills_q;

  pqa_mlkem_seeds #(
      .Depth (Depth),
      .Reader('{noise: 1'b1, default: 1'b0})
  ) u_seeds (
      .clk_i,
      .sweep_i,
      .bus_i  (seed_i),
      .read_i (reading_q != '0),
      .erase_i(reading_q[Message] || job.request.own_key),
      .slot_i (reading_q[Message] ? slot_of(job.owner) : job.request.slot),
      .seed_i (reading_q[Message] ? SeedMessage : SeedHash),
      .index_i(index_q),
      .data_o (fetched)
  );

  // A word reaches the registers a cycle after it leaves the memory, or the sponge.
  always_ff @(posedge clk_i) begin
    refills_q <= refills_i;
    refill_q  <= refills_q ? word_i : fetched;
  end

  for (genvar half = 0; half < 2; half++) begin : g_register
    word_t [SeedWords-1:0] words_q;
    logic shifts_q;

    always_ff @(posedge clk_i) begin
      open_q[half] <= {open_q[half][ReadLatency-2:0], !full_q[half]};
      // The second register sits out G's output, which is not for it.
      shifts_q <= half == Message ? open_q[half][ReadLatency-1] || refills_q
                                  : open_q[half][ReadLatency-1] && !refills_q;
      if (shifts_q) words_q <= {refill_q, words_q[SeedWords-1:1]};
    end

    assign seeds_o[half*SeedWords+:SeedWords] = words_q;
  end

endmodule
