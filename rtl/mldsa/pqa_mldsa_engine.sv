// The ML-DSA core's units and memories, and the four threads of microcode that drive them.
//
//   mover     words: the ports, the store and the outbox -> the hash, the matrix, the inbox, ...
//   drainer   the hash's output -> words, or a sampler -> X and the outbox, or c
//   codec     inbox -> X, and X -> outbox
//   frames    X -> transform -> vector; matrix times vector -> transform -> finisher
module pqa_mldsa_engine
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic   clk_i,
    input logic   halt_i,
    input logic   park_i,
    input sweep_t sweep_i,

    output scrub_t scrub_o,
    input  logic   scrubbed_i,

    input  set_t   set_i,
    input  logic   begins_i,       // a request
    input  logic   is_external_i,
    input  block_e block_i,
    input  logic   launch_i,
    output logic   busy_o,
    input  logic   attempt_i,
    input  logic   encode_i,

    output logic out_of_bound_o,
    output logic too_many_hints_o,
    output logic refuses_o,

    input  input_t port_i,
    input  logic   port_valid_i,
    output logic   port_ready_o,
    input  word_t  coin_i,
    input  logic   coin_valid_i,
    output logic   coin_ready_o,
    output bus_t   bus_o,
    input  logic   outlet_room_i
);

  // ---- The threads ----

  move_t move;
  drain_t drain;
  coding_t coding;
  frame_t frame;
  logic [Threads-1:0] valid, ready;
  logic [Counters-1:0] completes, completes_q;
  logic stored, finished, differs, z_too_large, malformed;

  assign completes[CountFrames] = stored || finished;

  // The units lie all over the chip.
  always_ff @(posedge clk_i) begin
    completes_q <= completes;
    refuses_o   <= differs || z_too_large || malformed;
  end

  pqa_mldsa_threads u_threads (
      .clk_i,
      .halt_i,
      .set_i,
      .block_i,
      .start_i    (launch_i),
      .busy_o,
      .valid_o    (valid),
      .ready_i    (ready),
      .completes_i(completes_q),
      .move_o     (move),
      .drain_o    (drain),
      .coding_o   (coding),
      .frame_o    (frame)
  );

  // ---- Words ----

  word_read_t store_read, inbox_read, outbox_read;
  word_t store_word, inbox_word, outbox_word, hint_word, digest;
  digest_write_t digest_write;
  word_write_t packed_write;
  logic erase, hint_valid, hint_ready, hash_room, digest_valid, digest_ready, stop;

  pqa_mldsa_mover u_mover (
      .clk_i,
      .halt_i,
      .begins_i,
      .set_i,
      .move_i       (move),
      .valid_i      (valid[int'(CountMover)]),
      .ready_o      (ready[int'(CountMover)]),
      .completes_o  (completes[CountMover]),
      .port_i,
      .port_valid_i,
      .port_ready_o,
      .coin_i,
      .coin_valid_i,
      .coin_ready_o,
      .hint_i       (hint_word),
      .hint_valid_i (hint_valid),
      .hint_ready_o (hint_ready),
      .store_read_o (store_read),
      .store_i      (store_word),
      .outbox_read_o(outbox_read),
      .erase_o      (erase),
      .outbox_i     (outbox_word),
      .room_i       (hash_room && outlet_room_i),
      .bus_o,
      .differs_o    (differs)
  );

  pqa_mldsa_words u_words (
      .clk_i,
      .halt_i,
      .sweep_i,
      .bus_i        (bus_o),
      .digest_i     (digest_write),
      .packed_i     (packed_write),
      .store_read_i (store_read),
      .store_o      (store_word),
      .inbox_read_i (inbox_read),
      .inbox_o      (inbox_word),
      .outbox_read_i(outbox_read),
      .erase_i      (erase),
      .outbox_o     (outbox_word)
  );

  pqa_mldsa_hash u_hash (
      .clk_i,
      .halt_i,
      .park_i,
      .bus_i  (bus_o),
      .room_o (hash_room),
      .word_o (digest),
      .valid_o(digest_valid),
      .ready_i(digest_ready),
      .stop_i (stop)
  );

  // ---- X, which holds the polynomials outside the NTT domain, and those who use it ----

  x_read_t codec_read, frames_read, finisher_read, x_read;
  x_write_t drainer_write, codec_write, finisher_write, x_write;
  quad_t x, result_quad;
  challenge_write_t challenge;
  high_bits_t high;
  secret_bits_t secret;
  beat_t result;

  assign x_read  = codec_read | frames_read | finisher_read;
  assign x_write = drainer_write | codec_write | finisher_write;

  pqa_mldsa_memory #(
      .AddressWidth($bits(slot_t) + $bits(position_t)),
      .Erases      (1'b1)
  ) u_x (
      .clk_i,
      .sweeps_i       (sweep_i.scratch),
      .swept_i        (sweep_i.address),
      .write_i        (x_write.valid),
      .write_address_i({x_write.slot, x_write.position}),
      .write_data_i   (x_write.quad),
      .read_i         (x_read.valid),
      .erase_i        (codec_read.valid),
      .read_address_i ({x_read.slot, x_read.position}),
      .data_o         (x)
  );

  pqa_assert u_one_user_of_each_port (
      .clk_i,
      .rst_i(halt_i),
      .holds_i($countones({codec_read.valid, frames_read.valid, finisher_read.valid}) <= 1 &&
               $countones({drainer_write.valid, codec_write.valid, finisher_write.valid}) <= 1)
  );

  pqa_mldsa_drainer u_drainer (
      .clk_i,
      .halt_i,
      .park_i,
      .set_i,
      .is_external_i,
      .drain_i     (drain),
      .valid_i     (valid[int'(CountDrainer)]),
      .ready_o     (ready[int'(CountDrainer)]),
      .completes_o (completes[CountDrainer]),
      .word_i      (digest),
      .word_valid_i(digest_valid),
      .word_ready_o(digest_ready),
      .stop_o      (stop),
      .write_o     (digest_write),
      .x_write_o   (drainer_write),
      .secret_o    (secret),
      .challenge_o (challenge)
  );

  pqa_mldsa_codec u_codec (
      .clk_i,
      .halt_i,
      .set_i,
      .coding_i      (coding),
      .valid_i       (valid[int'(CountCodec)]),
      .ready_o       (ready[int'(CountCodec)]),
      .completes_o   (completes[CountCodec]),
      .inbox_read_o  (inbox_read),
      .inbox_i       (inbox_word),
      .x_write_o     (codec_write),
      .too_large_o   (z_too_large),
      .x_read_o      (codec_read),
      .x_i           (x),
      .high_i        (high),
      .secret_i      (secret),
      .outbox_write_o(packed_write),
      .scrub_o,
      .scrubbed_i
  );

  // ---- Arithmetic ----

  matrix_read_t matrix_read;
  quad_t [Banks-1:0] entries;

  pqa_mldsa_matrix u_matrix (
      .clk_i,
      .halt_i,
      .set_i,
      .sweep_i,
      .bus_i      (bus_o),
      .completes_o(completes[CountMatrix]),
      .read_i     (matrix_read),
      .quads_o    (entries)
  );

  pqa_mldsa_frames u_frames (
      .clk_i,
      .halt_i,
      .park_i,
      .sweep_i,
      .frame_i      (frame),
      .valid_i      (valid[int'(CountFrames)]),
      .ready_o      (ready[int'(CountFrames)]),
      .has_read_o   (completes[CountOperands]),
      .stored_o     (stored),
      .challenge_i  (challenge),
      .x_read_o     (frames_read),
      .x_i          (x),
      .matrix_read_o(matrix_read),
      .matrix_i     (entries),
      .result_o     (result),
      .quad_o       (result_quad)
  );

  pqa_mldsa_finisher u_finisher (
      .clk_i,
      .halt_i,
      .park_i,
      .set_i,
      .sweep_i,
      .result_i    (result),
      .quad_i      (result_quad),
      .bus_i       (bus_o),
      .completes_o (finished),
      .x_read_o    (finisher_read),
      .x_i         (x),
      .x_write_o   (finisher_write),
      .high_o      (high),
      .out_of_bound_o,
      .attempt_i,
      .too_many_hints_o,
      .encode_i,
      .hint_word_o (hint_word),
      .hint_valid_o(hint_valid),
      .hint_ready_i(hint_ready),
      .decoded_o   (completes[CountHints]),
      .malformed_o (malformed)
  );

endmodule
