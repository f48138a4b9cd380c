// The compression function of SHA-2, chained over the blocks of a padded message.
//
// A block is 16 words, and last_i marks the 16th of the final block. The chain starts from
// initial_i, as it is in the cycle that takes the first word.
//
//   step 0 to 15            each waits for a word
//   step 1                  loads the working variables
//   step 2 to Rounds + 1    one round each
//   the last 3, and 1 more  add a and e to the hash value, which shifts through two adders
//
// So a block takes Rounds + 2 cycles, and the hash is valid that many cycles after the edge that
// takes the final block's first word. Timing never depends on the data. All data state is secret:
// clear_i zeroes it at once, and so does the cycle after the hash is taken.
module pqa_sha2_compress #(
    parameter int unsigned Width = 32  // 32 for SHA-256, 64 for SHA-384 and SHA-512
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  clear_i,
    input  logic [7:0][Width-1:0] initial_i,     // H0 in word 0
    input  logic [Width-1:0]      word_i,
    input  logic                  last_i,
    input  logic                  valid_i,
    output logic                  ready_o,
    output logic [7:0][Width-1:0] hash_o,
    output logic                  hash_valid_o,
    input  logic                  hash_ready_i
);

  if (Width != 32 && Width != 64) begin : g_bad_width
    $error("Width must be 32 or 64");
  end

  localparam int unsigned Rounds = Width == 32 ? 64 : 80;
  localparam logic [6:0] LastWordStep = 7'd15;
  localparam logic [6:0] LastStep = 7'(Rounds + 1);

  typedef logic [Width-1:0] word_t;

  logic [6:0] step_q;
  logic [1:0] folds_q;
  logic started_q, loading_q, expanding_q, folding_q, chained_q, closed_q, taken_q;
  logic wipe, in_fire, advance, last_fold;

  assign wipe = rst_i || clear_i || taken_q;
  assign ready_o = !expanding_q && !closed_q;
  assign in_fire = valid_i && ready_o;
  assign advance = in_fire || expanding_q;
  assign last_fold = folds_q == 2'd3;

  always_ff @(posedge clk_i) begin
    if (wipe) begin
      {step_q, folds_q, started_q, loading_q, expanding_q, folding_q, chained_q, closed_q} <= '0;
      {hash_valid_o, taken_q} <= '0;
    end else begin
      if (advance) begin
        step_q <= step_q == LastStep ? '0 : step_q + 1'b1;
        started_q <= step_q != LastStep;
        loading_q <= !started_q;
        expanding_q <= step_q >= LastWordStep && step_q != LastStep;
      end
      if (in_fire && last_i) closed_q <= 1'b1;
      folding_q <= step_q >= LastStep - 7'd3;
      if (folding_q) folds_q <= folds_q + 1'b1;
      if (last_fold) chained_q <= 1'b1;
      hash_valid_o <= (last_fold && closed_q) || (hash_valid_o && !hash_ready_i);
      taken_q <= hash_valid_o && hash_ready_i;
    end
  end

  word_t [7:0] hash_q;
  word_t scheduled, constant_q, a, e;

  assign hash_o = hash_q;

  pqa_sha2_schedule #(.Width(Width)) u_schedule (
      .clk_i,
      .clear_i (wipe),
      .step_i  (advance),
      .expand_i(expanding_q),
      .word_i,
      .word_o  (scheduled)
  );

  pqa_sha2_rounds #(.Width(Width)) u_rounds (
      .clk_i,
      .clear_i   (wipe),
      .step_i    (advance),
      .prepare_i (!started_q),
      .load_i    (loading_q),
      .start_i   (hash_q),
      .word_i    (scheduled),
      .constant_i(constant_q),
      .a_o       (a),
      .e_o       (e)
  );

  // The last four rounds leave the final d, c, b and a in a, and the final h, g, f and e in e.
  always_ff @(posedge clk_i) begin
    if (wipe) begin
      {hash_q, constant_q} <= '0;
    end else begin
      if (advance) constant_q <= Width'(pqa_sha2_pkg::round_constant(step_q) >> (64 - Width));
      if (folding_q) begin
        hash_q[3:0] <= {hash_q[2:0], hash_q[3] + a};
        hash_q[7:4] <= {hash_q[6:4], hash_q[7] + e};
      end else if (!started_q && !chained_q) begin
        hash_q <= initial_i;
      end
    end
  end

endmodule
