// Streams words of the scalar memory into SHA-256 or out of the core, and deals with the digest.
//
// H_d(x) hashes the words of x and then the byte d. A job that sends an odd number of words
// leaves its last one here, to go out with the first of the next job.
// With no stalls, the time depends on the job's length alone. All data is secret.
module pqa_smes_output_unit
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic start_i,
    input  job_t job_i,
    output logic busy_o,
    output logic match_o,  // of the last job that compared, until the next job

    output address_t        read_address_o,
    input  logic     [31:0] read_data_i,
    output logic            digest_write_o,
    output address_t        digest_address_o,
    output logic     [31:0] digest_word_o,

    output logic [63:0] result_o,
    output logic        result_secret_o,
    output logic        result_valid_o,
    input  logic        result_ready_i
);

  localparam int unsigned Entries = 8;
  // A read is in the FIFO's level this many cycles later.
  localparam int unsigned InFlight = 3;
  // By now a word from the array is in the memory. The rest follow at one a cycle, but for two
  // gaps.
  localparam int unsigned Trail = IssueDelay + SelectionDelay + 8;

  typedef enum logic [2:0] {
    StIdle,
    StTrail,
    StFetch,
    StDomain,
    StAwaitDigest,
    StDigest,
    StDrain
  } state_e;

  // What the word being read is for.
  typedef struct packed {logic fetched, domain, digest;} use_t;

  state_e state_d, state_q;
  // verilator lint_off UNUSEDSIGNAL
  job_t job_q;
  // verilator lint_on UNUSEDSIGNAL
  use_t use_d, use_q, used_q;
  logic [$clog2(Entries):0] level;
  logic room, digest_valid, word_valid_q, ends_digest_q;
  logic [2:0] index_q, next_index_q;
  logic [$clog2(Trail)-1:0] waited_q;

  assign room = 32'(level) < Entries - InFlight;
  assign use_d = '{
          fetched: state_q inside {StFetch, StDomain} && room,
          domain: state_q == StDomain,
          digest: state_q == StDigest
      };

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle: if (start_i) state_d = job_i.trails ? StTrail : StFetch;
      StTrail: if (32'(waited_q) == Trail - 1) state_d = StFetch;
      StFetch: if (room && job_q.words == 1) state_d = job_q.hashes ? StDomain : StDrain;
      StDomain: if (room) state_d = StAwaitDigest;
      StAwaitDigest: if (digest_valid) state_d = StDigest;
      StDigest: if (next_index_q == '1) state_d = StDrain;
      StDrain: if (use_q == '0 && used_q == '0 && level == 0 && !word_valid_q) state_d = StIdle;
      default: state_d = StIdle;
    endcase
  end

  logic [DigestWords-1:0][31:0] digest;
  logic [31:0] data_q;

  assign read_address_o = job_q.address;
  assign busy_o = state_q != StIdle;
  assign digest_write_o = used_q.digest && !job_q.compares;
  assign digest_address_o = job_q.digest_address;

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    use_q <= use_d;
    used_q <= use_q;
    waited_q <= state_q == StTrail ? waited_q + 1'b1 : '0;
    if (use_d.fetched || use_d.digest) job_q.address <= job_q.address + 1'b1;
    if (use_d.fetched) job_q.words <= job_q.words - 1'b1;
    if (state_q == StAwaitDigest) job_q.address <= job_q.digest_address;
    if (used_q.digest) job_q.digest_address <= job_q.digest_address + 1'b1;
    if (use_d.digest) next_index_q <= next_index_q + 1'b1;
    index_q <= next_index_q;
    ends_digest_q <= next_index_q == '1;

    data_q <= use_q.domain ? 32'(job_q.secret) : read_data_i;
    digest_word_o <= use_q.digest ? digest[index_q] : '0;
    if (used_q.digest && data_q != digest_word_o) match_o <= 1'b0;

    if (start_i) begin
      job_q   <= job_i;
      match_o <= 1'b1;
    end
    if (clear_i) begin
      state_q <= StIdle;
      {job_q, use_q, used_q, next_index_q, match_o} <= '0;
    end
  end

  logic [31:0] half, low_q;
  logic half_is_domain, half_valid, half_ready, has_low_q, completes, hash_ready, word_last_q;
  logic [3:0] word_bytes_q;

  pqa_fifo #(
      .Width(33),
      .Depth(Entries)
  ) u_fifo (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i,
      .push_i (used_q.fetched),
      .data_i ({used_q.domain, data_q}),
      .level_o(level),
      .data_o ({half_is_domain, half}),
      .valid_o(half_valid),
      .ready_i(half_ready)
  );

  // A word leaves at most every second cycle, so its register is free again in time.
  assign completes  = has_low_q || half_is_domain;
  assign half_ready = !(completes && word_valid_q);

  always_ff @(posedge clk_i) begin
    if (job_q.hashes ? hash_ready : result_ready_i) word_valid_q <= 1'b0;
    if (!word_valid_q) begin
      word_valid_q <= half_valid && completes;
      result_o <= has_low_q ? {half, low_q} : 64'(half);
      word_last_q <= half_is_domain;
      word_bytes_q <= !half_is_domain ? 4'd8 : has_low_q ? 4'd5 : 4'd1;
    end
    if (half_valid && half_ready) begin
      has_low_q <= !completes;
      low_q <= completes ? '0 : half;
    end
    if (clear_i) {word_valid_q, has_low_q, low_q} <= '0;
  end

  assign result_secret_o = job_q.secret;
  assign result_valid_o  = word_valid_q && !job_q.hashes;

  pqa_sha256 u_sha256 (
      .clk_i,
      .rst_i         (1'b0),
      .clear_i,
      .data_i        (result_o),
      .count_i       (word_bytes_q),
      .last_i        (word_last_q),
      .valid_i       (word_valid_q && job_q.hashes),
      .ready_o       (hash_ready),
      .digest_o      (digest),
      .digest_valid_o(digest_valid),
      .digest_ready_i(ends_digest_q)
  );

  pqa_assert the_fifo_has_room (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!used_q.fetched || 32'(level) < Entries)
  );
  pqa_assert no_word_is_left_for_a_hash (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!start_i || (!busy_o && !(job_i.hashes && has_low_q)))
  );

endmodule
