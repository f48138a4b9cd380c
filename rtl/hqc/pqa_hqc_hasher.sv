// Runs one hash or stream at a time on the reader's words, and puts its output on the write bus.
module pqa_hqc_hasher
  import pqa_keccak_pkg::*;
  import pqa_hqc_pkg::*;
(
    input logic  clk_i,
    input logic  clear_i,
    input mode_t mode_i,

    input  logic  launch_i,
    input  hash_e job_i,
    output logic  busy_o,
    output logic  first_list_o,  // the first 4r bytes of the output have not all been written

    input  word_t      word_i,
    input  logic       last_i,
    input  logic [2:0] count_i,
    input  logic       valid_i,
    output logic       ready_o,

    output write_t write_o
);

  localparam int unsigned LengthWidth = 10;

  typedef logic [LengthWidth-1:0] length_t;

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i(mode_i.set), .clear_o(clear), .set_o(set));

  // The job's first word is at least four cycles behind its launch, which leaves time to look it
  // up.
  hash_e job_q;
  sha3_function_e function_d, function_q;
  length_t length_d, length_q;
  write_t route_d, route_q;

  always_comb begin
    function_d = Shake256;
    length_d = length_t'(SeedWords);
    route_d = '0;
    route_d.to_text = !(job_q inside {HashKeyStream, HashNoiseStream, HashH});
    unique case (job_q)
      HashASigma: begin
        // Key generation needs no sigma. A load draws the longest, which covers the last key's.
        if (mode_i.loads_private) length_d = length_t'(2 * SeedWords);
        route_d.address = mode_i.loads_private ? PrivateHashAt : SecretAt;
      end
      HashDRho, HashKTheta: begin
        function_d = Sha3With512;
        length_d = length_t'(2 * SeedWords);
        route_d.address = job_q == HashDRho ? KeyStreamSeedAt : SecretAt;
      end
      HashKeyStream: begin
        // Likewise, a load draws the longest stream.
        length_d = length_t'(for_set(set, KeyStreamWords));
        if (mode_i.loads_private) length_d = length_t'(KeyStreamWords[Sets-1]);
        route_d.to_sampler = 1'b1;
        route_d.address = mode_i.loads_private ? PrivateStreamAt : '0;
      end
      HashNoiseStream: begin
        length_d = length_t'(for_set(set, NoiseStreamWords));
        route_d.to_sampler = 1'b1;
      end
      HashH: begin
        length_d = length_t'(for_set(set, RingWords));
        route_d.to_public_key = mode_i.loads_public;
        route_d.to_private_key = mode_i.loads_private;
        route_d.to_filler = !mode_i.loads_public;
        route_d.address = KeyHAt;
      end
      HashKeyDigest: begin
        function_d = Sha3With256;
        route_d.address = mode_i.loads_private ? PrivateHashAt : PublicHashAt;
      end
      default: begin
        function_d = Sha3With256;
        route_d.address = RejectionAt;
      end
    endcase
  end

  word_t digest;
  logic digest_valid, digest_last, begins_q, unused_tag, unused_mode;

  always_ff @(posedge clk_i) begin
    if (launch_i) job_q <= job_i;
    begins_q <= launch_i;
    function_q <= function_d;
    length_q <= length_d;

    if (begins_q) route_q <= route_d;
    else if (digest_valid) route_q.address <= route_q.address + 1'b1;

    write_o <= digest_valid ? route_q : '0;
    write_o.data <= digest;

    if (digest_last) busy_o <= 1'b0;
    if (digest_last || (digest_valid &&
        route_q.address == address_t'(for_set(set, divided(NoiseWeight, 2), -1)))) begin
      first_list_o <= 1'b0;
    end
    if (launch_i) begin
      busy_o <= 1'b1;
      first_list_o <= 1'b1;
    end

    if (clear) begin
      job_q <= HashASigma;
      route_q <= '0;
      busy_o <= 1'b0;
      first_list_o <= 1'b0;
    end
  end

  pqa_sha3 #(
      .LengthWidth(LengthWidth)
  ) u_sponge (
      .clk_i,
      .rst_i         (1'b0),
      .clear_i       (clear),
      .data_i        (word_i),
      .count_i,
      .last_i,
      .function_i    (function_q),
      .valid_i,
      .ready_o,
      .length_i      (length_q),
      .paced_i       (1'b0),
      .tag_i         (1'b0),
      .hold_i        (1'b0),
      .digest_o      (digest),
      .digest_last_o (digest_last),
      .digest_tag_o  (unused_tag),
      .digest_valid_o(digest_valid)
  );

  assign unused_mode = ^mode_i;

  pqa_assert u_words_come_only_within_a_job (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!valid_i || (busy_o && !begins_q))
  );

endmodule
