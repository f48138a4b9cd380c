// One hash of the core, with a register on every wire to and from it. A hash is large and has no
// DSP or RAM, so it is placed at the edge of the core, up to half a cycle away.
module pqa_hppk_hash_port #(
    parameter int unsigned DigestWords = 4  // 4 for SHA-256, 8 for SHA-384 and SHA-512
) (
    input logic clk_i,
    input logic clear_i,
    input logic sha384_i,

    input  logic [63:0] data_i,
    input  logic [ 3:0] count_i,
    input  logic        last_i,
    input  logic        valid_i,
    output logic        ready_o,

    output logic        digest_valid_o,
    input  logic        read_i,
    input  logic [ 2:0] word_index_i,
    input  logic        release_i,
    output logic [63:0] word_o           // two cycles after read_i, and otherwise zero
);

  logic [DigestWords-1:0][63:0] digest;
  logic [DigestWords-1:0] chosen_q;
  logic [63:0] data, word;
  logic [3:0] count;
  logic last, valid, ready, clear_q, release_q, unused_ready_next;

  (* keep *) always_ff @(posedge clk_i) begin
    clear_q   <= clear_i;
    release_q <= release_i;
    chosen_q  <= read_i ? DigestWords'(1) << word_index_i : '0;
  end

  always_comb begin
    word = '0;
    for (int i = 0; i < DigestWords; i++) word |= {64{chosen_q[i]}} & digest[i];
  end

  always_ff @(posedge clk_i) word_o <= word;

  pqa_slice #(.Width($bits({last, count, data}))) u_input (
      .clk_i,
      .rst_i      (1'b0),
      .clear_i    (clear_q),
      .in_data_i  ({last_i, count_i, data_i}),
      .in_valid_i (valid_i),
      .in_ready_o (ready_o),
      .in_ready_next_o(unused_ready_next),
      .out_data_o ({last, count, data}),
      .out_valid_o(valid),
      .out_ready_i(ready)
  );

  if (DigestWords == 4) begin : gen_sha256
    logic unused_sha384;
    assign unused_sha384 = sha384_i;

    pqa_sha256 u_hash (
        .rst_i         (1'b0),
        .clear_i       (clear_q),
        .data_i        (data),
        .count_i       (count),
        .last_i        (last),
        .valid_i       (valid),
        .ready_o       (ready),
        .digest_o      (digest),
        .digest_ready_i(release_q),
        .*
    );
  end else begin : gen_sha512
    // It has one message an operation. With no release, its widest net, the wipe, has no logic.
    logic unused_release;
    assign unused_release = release_q;

    pqa_sha512 u_hash (
        .rst_i         (1'b0),
        .clear_i       (clear_q),
        .data_i        (data),
        .count_i       (count),
        .last_i        (last),
        .valid_i       (valid),
        .ready_o       (ready),
        .digest_o      (digest),
        .digest_ready_i(1'b0),
        .*
    );
  end

endmodule
