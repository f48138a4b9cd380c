// Compress_1 and ByteEncode_1 (FIPS 203, algorithm 15, line 7): a decryption's frame to the seed
// bus.
//
// The frame's halves alternate, so every other nibble of the last 31 is one word of the message.
// Words 0 and 2 are complete in the middle of the frame, and 1 and 3 at its end. They wait in a
// register for the bus, and zeros push them out. The next decryption must not arrive before this
// one's report.
module pqa_mlkem_message
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input logic      valid_i,
    input context_t  owner_i,
    input position_t cycle_i,
    input quad_t     quad_i,

    output logic        claim_o,
    input  logic        grant_i,
    output seed_write_t seed_o,
    output report_t     report_o
);

  // The coefficients that are nearer to q / 2 than to 0.
  localparam coefficient_t LowestOne = coefficient_t'((Q + 3) / 4);
  localparam coefficient_t HighestOne = coefficient_t'(3 * Q / 4);

  logic [3:0] above_q, below_q;
  logic [30:0][3:0] nibbles_q;
  word_t [SeedWords-1:0] words_q;
  word_t word;
  context_t owner_q;
  logic [SeedWords-1:0] leaving_q;
  logic completes_q;
  logic collecting_q, ended_q, full_q, shifts_q, leaves;

  always_comb for (int n = 0; n < 16; n++) word[4*n+:4] = nibbles_q[2*n];

  assign leaves = full_q && grant_i;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) begin
      above_q[i] <= valid_i && quad_i[i] >= LowestOne;
      below_q[i] <= quad_i[i] <= HighestOne;
    end
    nibbles_q <= {above_q & below_q, nibbles_q[30:1]};

    completes_q <= valid_i && cycle_i[4:1] == '1;
    ended_q <= valid_i && cycle_i == '1;
    if (valid_i) begin
      collecting_q <= 1'b1;
      owner_q <= owner_i;
    end
    if (valid_i && cycle_i == 6'd61) claim_o <= 1'b1;
    if (ended_q) full_q <= 1'b1;

    leaving_q <= {leaving_q[SeedWords-2:0], leaves};
    if (leaves) begin
      full_q <= 1'b0;
      collecting_q <= 1'b0;
    end
    if (leaving_q[SeedWords-2]) claim_o <= 1'b0;

    shifts_q <= completes_q || leaves || !collecting_q;
    if (shifts_q) words_q <= {word, words_q[SeedWords-1:1]};

    seed_o <= '0;
    if (leaving_q != '0) begin
      seed_o.readers.noise <= 1'b1;
      seed_o.readers.addends <= 1'b1;
      seed_o.slot <= slot_of(owner_q);
      seed_o.seed <= SeedMessage;
      seed_o.index <= {leaving_q[1] || leaving_q[3], leaving_q[2] || leaving_q[3]};
      seed_o.data <= words_q[0];
    end

    report_o <= '0;
    report_o.owner <= owner_q;
    report_o.stored.message <= leaving_q[0];

    if (halt_i) begin
      collecting_q <= 1'b0;
      full_q <= 1'b0;
      claim_o <= 1'b0;
      owner_q <= '0;
    end
  end

  pqa_assert u_one_message_at_a_time (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!valid_i || !(full_q || leaving_q != '0))
  );

endmodule
