// G, H, J, PRF and XOF (FIPS 203, section 4.1) on one sponge. Messages are read from the log. XOF's
// output becomes the matrix, and all other output is written to the log, in the order of the messages.
module pqa_mlkem_hasher
  import pqa_keccak_pkg::*;
  import pqa_mlkem_pkg::*;
(
    input logic    clk_i,
    input logic    clear_i,
    input logic    generates_i,
    input column_t last_column_i,
    input row_t    first_row_i,

    input  logic       start_i,
    input  hash_e      hash_i,
    input  address_t   address_i,
    input  logic [8:0] words_i,
    input  logic [3:0] times_i,
    input  logic       continues_i,
    output logic       feeding_o,
    output logic       busy_o,

    input  address_t filled_i,
    output address_t read_address_o,
    input  word_t    read_data_i,

    output log_write_t    word_o,
    output matrix_write_t matrix_o
);

  typedef struct packed {
    logic       valid;
    logic       closes;
    hash_e      hash;
    logic [3:0] index;
  } marks_t;

  // What the sponge needs to know beside a word.
  typedef struct packed {
    logic           last;
    logic [1:0]     bytes;
    sha3_function_e sponge;
    logic [7:0]     length;
    logic           samples;
    logic [3:0]     entry;
  } job_t;

  marks_t asked, marks_q[1:LogLatency-1], due;
  logic [2:0] blocks;
  logic [3:0] sampled_entry;
  logic room_q, digested_q, sampler_ended, sampler_filled;

  pqa_mlkem_feeder u_feeder (
      .room_i   (room_q),
      .valid_o  (asked.valid),
      .closes_o (asked.closes),
      .address_o(read_address_o),
      .hash_o   (asked.hash),
      .index_o  (asked.index),
      .blocks_o (blocks),
      .ended_i  (digested_q || sampler_ended),
      .short_i  (sampler_ended && !sampler_filled),
      .entry_i  (sampled_entry),
      .*
  );

  job_t job_d, job_q, job;
  logic [15:0] suffix, suffix_q;
  logic [7:0] matrix_length_q;
  logic [4:0] level;
  logic push_q, valid, ready;
  word_t word;

  assign due = marks_q[LogLatency-1];

  always_comb begin
    {job_d, suffix} = '0;
    {job_d.last, job_d.entry} = {due.closes, due.index};
    {job_d.sponge, job_d.length} = {Shake256, 8'(SeedWords)};
    unique case (due.hash)
      HashH: job_d.sponge = Sha3With256;
      HashG: {job_d.sponge, job_d.length} = {Sha3With512, 8'(2 * SeedWords)};
      HashSeeds: begin
        {job_d.sponge, job_d.length, job_d.bytes} = {Sha3With512, 8'(2 * SeedWords), 2'd1};
        suffix = 16'(last_column_i) + 1'b1;
      end
      HashEta2: {job_d.length, job_d.bytes, suffix} = {8'(words_of(1, Eta2)), 2'd1, 16'(due.index)};
      HashEta3: {job_d.length, job_d.bytes, suffix} = {8'(words_of(1, Eta3)), 2'd1, 16'(due.index)};
      HashMatrix: begin
        {job_d.sponge, job_d.length, job_d.bytes} = {Shake128, matrix_length_q, 2'd2};
        job_d.samples = 1'b1;
        // A's entry (i, j) comes from the bytes j and i. A loaded key keeps A transposed.
        suffix = generates_i ? {8'(due.index[3:2]), 8'(due.index[1:0])} :
                               {8'(due.index[1:0]), 8'(due.index[3:2])};
      end
      default: ;
    endcase
  end

  always_ff @(posedge clk_i) begin
    marks_q[1] <= asked;
    for (int stage = 2; stage < LogLatency; stage++) marks_q[stage] <= marks_q[stage-1];
    {push_q, job_q} <= {due.valid, job_d};
    suffix_q <= due.closes ? suffix : '0;
    matrix_length_q <= 8'({blocks, 4'b0}) + 8'({blocks, 2'b0}) + 8'(blocks);  // 21 words a block
    // Up to LogLatency + 3 words are on their way when this falls.
    room_q <= level < 5'(16 - (LogLatency + 3));
    if (clear_i) begin
      for (int stage = 1; stage < LogLatency; stage++) marks_q[stage].valid <= 1'b0;
      push_q <= 1'b0;
    end
  end

  pqa_fifo #(
      .Width($bits(job_t) + 64)
  ) u_queue (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i,
      .push_i (push_q),
      .data_i ({job_q, read_data_i | word_t'(suffix_q)}),
      .level_o(level),
      .data_o ({job, word}),
      .valid_o(valid),
      .ready_i(ready)
  );

  word_t digest;
  logic [3:0] digest_entry;
  logic digest_valid, digest_last, digest_samples;

  pqa_sha3 #(
      .TagWidth(5)
  ) u_sponge (
      .clk_i,
      .rst_i         (1'b0),
      .clear_i,
      .data_i        (word),
      .count_i       (3'(job.bytes)),
      .last_i        (job.last),
      .function_i    (job.sponge),
      .valid_i       (valid),
      .ready_o       (ready),
      .length_i      (job.length),
      .paced_i       (job.samples),
      .tag_i         ({job.samples, job.entry}),
      .hold_i        (1'b0),
      .digest_o      (digest),
      .digest_last_o (digest_last),
      .digest_tag_o  ({digest_samples, digest_entry}),
      .digest_valid_o(digest_valid)
  );

  always_ff @(posedge clk_i) begin
    word_o <= digest_valid && !digest_samples ? {2'b11, 5'b0, digest} : '0;
    digested_q <= digest_last && !digest_samples && !clear_i;
  end

  pqa_mlkem_sampler u_sampler (
      .clk_i,
      .clear_i,
      .first_row_i,
      .valid_i (digest_valid && digest_samples),
      .last_i  (digest_last),
      .entry_i (digest_entry),
      .word_i  (digest),
      .matrix_o,
      .ended_o (sampler_ended),
      .filled_o(sampler_filled),
      .entry_o (sampled_entry)
  );

endmodule
