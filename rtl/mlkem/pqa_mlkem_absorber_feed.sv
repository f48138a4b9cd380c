// Reads the absorber's messages from memory and pads them, a block of 17 words at a time:
//
//   H(ek)     t and rho, from a key that came in, or from a key generation
//   J(z, c)   after H(ek), if the decapsulation brought its key
//
// A block is read without a pause, so it begins only when all its words are stored. Its words show
// on word_o from the sixth cycle after begins_o, and word_o is zero otherwise.
module pqa_mlkem_absorber_feed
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
    input word_write_t ciphertext_i,
    input word_write_t key_i,
    input cursor_t     key_cursor_i,
    input word_write_t made_key_i,
    input cursor_t     made_key_cursor_i,

    input  logic    room_i,
    output logic    begins_o,
    output word_t   word_o,
    // These describe a block from its last read until the next block begins.
    output logic    final_o,
    output digest_t digest_o
);

  localparam int unsigned BlockWords = 17;
  localparam sizes_t LastOfCiphertext = ciphertext_sizes(-8'd1);
  localparam sizes_t LastOfT = vector_sizes(-8'd1);
  localparam sizes_t LastOfKey = vector_sizes(8'(SeedWords - 1));

  typedef enum logic [2:0] {
    StIdle,
    StZ,
    StBody,  // the ciphertext, or as much of ek as lies in one memory
    StRho,
    StPad,
    StZeros
  } state_e;

  state_e state_d, state_q;
  job_t job;
  word_count_t address_q, last_address_q, needed_q;
  logic [BlockWords-1:0] word_q;  // one-hot: the word of the block that is read in this cycle
  logic [1:0] settled_q;
  logic reading_q, rejects_q, key_hashed_q, stored_q, block_ends, message_ends, finishes;

  // A key that is kept is hashed by its load, and not by its key generation.
  request_t newest;
  logic wanted, unused;

  assign newest = board_i.newest_request;
  assign wanted = newest.decapsulates || (newest.expands && !(newest.generates && newest.keeps));
  assign unused = ^{newest, job};

  pqa_mlkem_jobs u_jobs (
      .clk_i,
      .halt_i,
      .board_i,
      .wanted_i(wanted),
      .finish_i(finishes),
      .job_o   (job)
  );

  assign begins_o = stored_q && settled_q[1] && room_i;
  assign block_ends = word_q[BlockWords-1];
  assign message_ends = block_ends && state_q inside {StPad, StZeros};
  assign finishes = message_ends && (rejects_q || !job.request.decapsulates);

  // Whether the job's next message is J, which makes the secret of an implicit rejection.
  logic rejects;

  assign rejects = key_hashed_q || !job.request.expands;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle: if (job.valid) state_d = rejects ? StZ : StBody;
      StZ: if (reading_q && address_q == '1) state_d = StBody;
      StBody: begin
        if (reading_q && address_q == last_address_q) begin
          state_d = job.request.generates ? StRho : StPad;
        end
      end
      StRho: if (reading_q && address_q[1:0] == '1) state_d = StPad;
      StPad: if (reading_q) state_d = StZeros;
      default: ;
    endcase
    if (message_ends || halt_i) state_d = StIdle;
  end

  function automatic logic reaches(cursor_t cursor, context_t owner, word_count_t words);
    return cursor.owner == owner && cursor.words >= words;
  endfunction

  cursor_t cursor_q;

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    word_q <= {word_q[BlockWords-2:0], begins_o};
    reading_q <= begins_o || (reading_q && !block_ends);
    if (reading_q) address_q <= address_q + 1'b1;
    if (message_ends) key_hashed_q <= !finishes;

    if (state_q == StIdle) begin
      rejects_q <= rejects;
      address_q <= rejects ? -word_count_t'(SeedWords) : '0;
      if (rejects) last_address_q <= LastOfCiphertext[job.request.last_column];
      else if (job.request.generates) last_address_q <= LastOfT[job.request.last_column];
      else last_address_q <= LastOfKey[job.request.last_column];
    end

    // stored_q speaks of the next block two cycles after address_q has come to rest.
    settled_q <= state_q == StIdle || reading_q || begins_o ? '0 : {settled_q[0], 1'b1};
    needed_q <= address_q + word_count_t'(BlockWords);
    cursor_q <= job.request.generates ? made_key_cursor_i : key_cursor_i;
    if (rejects_q) stored_q <= job.progress.z && job.progress.ciphertext[Columns];
    else if (job.request.generates ? job.progress.encoded : job.progress.rho) stored_q <= 1'b1;
    else stored_q <= reaches(cursor_q, job.owner, needed_q);

    if (block_ends) begin
      final_o <= message_ends;
      digest_o.owner <= job.owner;
      digest_o.slot <= rejects_q ? slot_of(job.owner) : job.request.slot;
      if (rejects_q) digest_o.seed <= SeedRejection;
      else digest_o.seed <= job.request.brings_private && !job.request.keeps ? SeedCheck : SeedHash;
      digest_o.is_sent <= job.request.generates;
    end

    if (halt_i) begin
      word_q <= '0;
      reading_q <= 1'b0;
      key_hashed_q <= 1'b0;
      final_o <= 1'b0;
      digest_o <= '0;
    end
  end

  // The reads.
  word_t seed, ciphertext, key, made_key;
  word_count_t read_address_q;
  context_t read_owner_q;
  slot_t read_slot_q;
  seed_e read_seed_q;
  logic [ReadLatency:0] pads_q, closes_q, shakes_q;
  logic reads_seed_q, reads_ciphertext_q, reads_key_q, reads_made_key_q, own_key_q, in_body;

  assign in_body = reading_q && state_q == StBody;

  always_ff @(posedge clk_i) begin
    read_address_q <= address_q;
    read_owner_q <= job.owner;
    read_slot_q <= job.request.slot;
    read_seed_q <= rejects_q ? SeedZ : SeedRho;
    own_key_q <= job.request.own_key;
    reads_seed_q <= reading_q && state_q inside {StZ, StRho};
    reads_ciphertext_q <= in_body && rejects_q;
    reads_key_q <= in_body && !rejects_q && !job.request.generates;
    reads_made_key_q <= in_body && job.request.generates;

    // FIPS 202's padding: 0x06 for SHA3-256 or 0x1f for SHAKE256, and the block's top bit.
    pads_q <= {pads_q[ReadLatency-1:0], reading_q && state_q == StPad};
    shakes_q <= {shakes_q[ReadLatency-1:0], reading_q && state_q == StPad && rejects_q};
    closes_q <= {closes_q[ReadLatency-1:0], message_ends};
    word_o <= seed | ciphertext | key | made_key | {closes_q[ReadLatency], 63'b0} |
        (pads_q[ReadLatency] ? 64'h06 : '0) | (shakes_q[ReadLatency] ? 64'h1f : '0);
  end

  pqa_mlkem_seeds #(
      .Depth (Depth),
      .Reader('{absorber: 1'b1, default: 1'b0})
  ) u_seeds (
      .clk_i,
      .sweep_i,
      .bus_i  (seed_i),
      .read_i (reads_seed_q),
      .erase_i(own_key_q),
      .slot_i (read_slot_q),
      .seed_i (read_seed_q),
      .index_i(read_address_q[1:0]),
      .data_o (seed)
  );

  // Each string has another writer, and all three may be written at once.
  word_write_t [2:0] writes;
  word_t [2:0] words;
  logic [2:0] reads;

  assign writes = {made_key_i, key_i, ciphertext_i};
  assign reads = {reads_made_key_q, reads_key_q, reads_ciphertext_q};
  assign {made_key, key, ciphertext} = words;

  for (genvar i = 0; i < 3; i++) begin : g_string
    pqa_mlkem_string #(
        .Depth(Depth)
    ) u_string (
        .clk_i,
        .sweep_i,
        .write_i  (writes[i]),
        .read_i   (reads[i]),
        .erase_i  (1'b1),
        .owner_i  (read_owner_q),
        .address_i(read_address_q),
        .data_o   (words[i])
    );
  end

endmodule
