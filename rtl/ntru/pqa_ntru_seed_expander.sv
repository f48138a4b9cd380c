// Turns Z into its stream, H(Z, 0), H(Z, 1) and so on, for as long as wanted_i stays high.
//
// The units work in step, on a block each, for a round of 68 cycles. Their digests then shift out
// during 64 cycles of the next round, so the reader never has to stall the stream. A counter block
// has a fixed form, which spares the units any padding logic. Once wanted_i falls, nothing is left.
module pqa_ntru_seed_expander #(
    parameter int unsigned Units = 3
) (
    input logic clk_i,

    input  logic             wanted_i,
    input  logic [7:0][31:0] z_i,
    input  logic             z_valid_i,
    output logic             z_take_o,

    output logic [4*Units-1:0] stream_o,  // the first bit highest
    output logic               valid_o
);

  localparam int unsigned RoundCycles = 68, StreamCycles = 64, BlockWords = 16;
  localparam int unsigned CounterWord = 8, MarkerWord = 9, MessageBits = 288;

  logic [7:0][31:0] z_q;
  logic [BlockWords-1:0] word_q;  // one-hot, in a round's first cycles
  logic [6:0] cycle_q;
  logic running_q, resting_q, turning_q, in_z_q, closing_q, feeding_q, last_q, takes, begins, loads;

  assign takes  = wanted_i && z_valid_i && !running_q && !z_take_o;
  assign begins = z_take_o || (running_q && closing_q);

  pqa_ntru_copy u_loads (.clk_i, .data_i(takes), .data_o(loads));

  always_ff @(posedge clk_i) begin
    z_take_o <= takes;
    running_q <= wanted_i && (running_q || z_take_o);
    resting_q <= !(takes || z_take_o || running_q);
    cycle_q <= running_q && !closing_q ? cycle_q + 1'b1 : '0;
    closing_q <= 32'(cycle_q) == RoundCycles - 2;

    word_q <= {word_q[BlockWords-2:0], begins};
    in_z_q <= begins || word_q[6:0] != 0;
    turning_q <= takes || begins || word_q[6:0] != 0;
    feeding_q <= running_q && (word_q[0] || (feeding_q && !last_q));
    last_q <= word_q[BlockWords-1];

    if (resting_q) z_q <= '0;
    else if (turning_q) z_q <= loads ? z_i : {z_q[0], z_q[7:1]};
  end

  logic [7:0][31:0] initial_hash;
  logic [256*Units+4*Units-1:0] bits;  // the stream, and the zeros that follow it

  for (genvar i = 0; i < 8; i++) begin : g_initial
    assign initial_hash[i] = 32'(pqa_sha2_pkg::initial_word(1'b0, 3'(i)) >> 32);
  end

  assign bits[4*Units-1:0] = '0;

  for (genvar unit = 0; unit < Units; unit++) begin : g_unit
    localparam int unsigned Low = 256 * (Units - 1 - unit);

    logic [7:0][31:0] hash;
    logic [255:0] digest_q;
    logic [31:0] input_q;
    logic [15:0] counter_q;  // no stream reaches 200 blocks, but with a chance below 2^-400
    logic restarts, ends, rests, ready, hashed;

    pqa_ntru_copy #(3) u_control (
        .clk_i,
        .data_i({closing_q || !running_q, closing_q, !running_q}),
        .data_o({restarts, ends, rests})
    );

    always_ff @(posedge clk_i) begin
      if (rests) counter_q <= 16'(unit);
      else if (ends) counter_q <= counter_q + 16'(Units);

      input_q <= (in_z_q ? z_q[0] : '0) | (word_q[CounterWord] ? 32'(counter_q) : '0) |
          {word_q[MarkerWord], 31'b0} | (word_q[BlockWords-1] ? MessageBits : '0);

      if (rests) digest_q <= '0;
      else if (!ends) digest_q <= bits[Low+:256];
      else digest_q <= {hash[0], hash[1], hash[2], hash[3], hash[4], hash[5], hash[6], hash[7]};
    end

    assign bits[Low+4*Units+:256] = digest_q;

    pqa_sha2_compress u_compress (
        .clk_i,
        .rst_i       (1'b0),
        .clear_i     (restarts),
        .initial_i   (initial_hash),
        .word_i      (input_q),
        .last_i      (last_q),
        .valid_i     (feeding_q),
        .ready_o     (ready),
        .hash_o      (hash),
        .hash_valid_o(hashed),
        .hash_ready_i(1'b0)
    );

    pqa_assert keeps_in_step (
        .clk_i,
        .rst_i  (rests),
        .holds_i(hashed == ends && (ready || !feeding_q))
    );
  end

  logic ends_q;

  always_ff @(posedge clk_i) begin
    ends_q  <= closing_q;
    valid_o <= running_q && (ends_q || (valid_o && 32'(cycle_q) != StreamCycles));
  end

  assign stream_o = bits[256*Units+:4*Units];

endmodule
