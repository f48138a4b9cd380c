// Writes a key into the key memory as it arrives, at very nearly a word a cycle.
//
// Any bytes of the right length are a key. Since all randomness comes from the coins, the seed at
// the start of a private key is dropped. All data state is secret, and is zeroed between loads.
module pqa_rainbow_loader
  import pqa_protocol_pkg::*;
  import pqa_rainbow_sets_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter  shape_t Shape      = '0,
    localparam int     VectorBits = Shape.o * Shape.bits
) (
    input  logic clk_i,
    input  logic loading_i,    // rises at least a cycle before the first word
    input  logic is_public_i,  // and this at least a cycle before that
    output logic loaded_o,

    input  logic [63:0] word_i,
    input  logic        last_i,
    input  logic        valid_i,
    output logic        ready_o,

    output key_write_t            write_o,
    output logic [VectorBits-1:0] vector_o
);

  logic [63:0] word;
  logic [SeedBytes/WordBytes-1:0] seed_words_q;  // a one for each that is still to come
  logic [WriteLatency-1:0] written_q;            // the last write is on its way
  logic last, valid, ready, is_tail, vector_valid, ended, had_last_q, clear_q, unused_ready_next;

  pqa_slice #(.Width(65)) u_input (
      .clk_i,
      .rst_i          (1'b0),
      .clear_i        (clear_q),
      .in_data_i      ({word_i, last_i}),
      .in_valid_i     (valid_i),
      .in_ready_o     (ready_o),
      .in_ready_next_o(unused_ready_next),
      .out_data_o     ({word, last}),
      .out_valid_o    (valid),
      .out_ready_i    (ready)
  );

  // A key is whole words, so its last may be an empty one, which comes after every vector.
  always_ff @(posedge clk_i) begin
    clear_q <= !loading_i;
    had_last_q <= !clear_q && (had_last_q || (valid && ready && last));
    written_q <= clear_q ? '0 : {written_q[WriteLatency-2:0], ended};
    loaded_o <= !clear_q && had_last_q && written_q[WriteLatency-1];
    if (clear_q) seed_words_q <= is_public_i ? '0 : '1;
    else if (valid) seed_words_q <= seed_words_q >> 1;
  end

  pqa_rainbow_key_unpacker #(
      .VectorBytes(VectorBits / 8),
      .TailBytes  ((Shape.v - Shape.o) * Shape.bits / 8)
  ) u_unpacker (
      .clk_i,
      .clear_i     (clear_q),
      .word_i      (word),
      .word_valid_i(valid && !seed_words_q[0]),
      .word_ready_o(ready),
      .is_tail_i   (is_tail),
      .valid_o     (vector_valid),
      .vector_o
  );

  pqa_rainbow_key_placer #(.Shape(Shape)) u_placer (
      .clk_i,
      .rewind_i (clear_q),
      .is_public_i,
      .step_i   (vector_valid),
      .is_tail_o(is_tail),
      .write_o,
      .ended_o  (ended)
  );

endmodule
