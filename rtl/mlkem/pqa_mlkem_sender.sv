// Sends the oldest request's results and gives its verdict, erasing each word as it reads it.
//
// A decapsulation's second ciphertext is stored like an encapsulation's, but is compared with the
// first and not sent. Whether they differ is secret. It changes only the order in which K and J(z,
// c) are read, of which the first is sent and the second is dropped.
module pqa_mlkem_sender
  import pqa_protocol_pkg::*;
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
    input word_write_t encoded_i,
    input logic        is_s_i,
    input cursor_t     cursor_i,

    // A word may go to two of these: pdo, sdo, and the load of a kept key.
    output word_t       data_o,
    output logic  [2:0] valid_o,
    input  logic  [2:0] ready_i,

    output cause_e cause_o,
    output logic   done_o,
    input  logic   retire_i,
    output logic   leaves_o
);

  localparam int unsigned QueueDepth = 16;

  typedef struct packed {
    logic       valid;
    logic       is_sent;
    logic [2:0] ports;
    logic       holds;     // a word of the key's H(ek), to be compared with the next word
    logic       checks;
    logic       compares;
  } marks_t;

  // Stage 0 asks the memories. Then come their data, the word, and its nibbles' comparisons.
  localparam int unsigned Arrival = ReadLatency, Joined = Arrival + 1, Compared = Joined + 1;

  job_t job;
  part_e part;
  word_count_t address, address_q;
  marks_t marks_q[0:Compared];
  logic [$clog2(QueueDepth):0] level;
  logic read, room_q, in_flight, queued, finishes, hash_differs_q, ciphertext_differs_q, unused;

  always_comb begin
    in_flight = read;
    for (int stage = 0; stage <= Compared; stage++) in_flight |= marks_q[stage].valid;
  end

  assign unused = ^job;

  pqa_mlkem_sender_control u_control (
      .clk_i,
      .halt_i,
      .board_i,
      .cursor_i,
      .room_i   (room_q),
      .reading_i(in_flight),
      .holding_i(queued),
      .job_o    (job),
      .read_o   (read),
      .part_o   (part),
      .address_o(address),
      .done_o,
      .retire_i,
      .finish_o (finishes)
  );

  slot_t slot_q;
  seed_e seed_q;
  logic [1:0] index_q;
  logic reads_encoded_q, reads_seed_q, is_s_q, is_private, is_public;

  assign is_private = part inside {PartS, PartT, PartRho, PartHash, PartZ, PartSecret, PartChosen};
  assign is_public  = part inside {PartT, PartRho, PartCiphertext};

  always_ff @(posedge clk_i) begin
    marks_q[0] <= '0;
    if (read) begin
      marks_q[0] <= '{
          valid: 1'b1,
          is_sent: is_private || is_public,
          ports: {is_private && job.request.keeps, is_private && !job.request.keeps, is_public},
          holds: part == PartCheck && !address[0],
          checks: part == PartCheck && address[0],
          compares: part == PartCompare
      };
    end
    for (int stage = 1; stage <= Compared; stage++) marks_q[stage] <= marks_q[stage-1];

    address_q <= address;
    is_s_q <= part == PartS;
    reads_encoded_q <= read && part inside {PartS, PartT, PartCiphertext, PartCompare};
    reads_seed_q <= read && !(part inside {PartS, PartT, PartCiphertext, PartCompare});
    slot_q <= part == PartCheck ? job.request.slot : slot_of(job.owner);
    index_q <= part == PartCheck ? address[2:1] : address[1:0];
    unique case (part)
      PartRho: seed_q <= SeedRho;
      PartHash: seed_q <= SeedHash;
      PartZ: seed_q <= SeedZ;
      PartCheck: seed_q <= address[0] ? SeedCheck : SeedHash;
      PartChosen: seed_q <= ciphertext_differs_q ? SeedRejection : SeedSecret;
      PartOther: seed_q <= ciphertext_differs_q ? SeedSecret : SeedRejection;
      default: seed_q <= SeedSecret;
    endcase
  end

  word_t encoded, ciphertext, seed;

  pqa_mlkem_memory #(
      .OffsetWidth(1 + $bits(word_count_t)),
      .Depth      (Depth)
  ) u_encoded (
      .clk_i,
      .sweep_i,
      .write_i       (encoded_i.valid),
      .write_region_i(encoded_i.owner),
      .write_offset_i({is_s_i, encoded_i.address}),
      .write_data_i  (encoded_i.data),
      .read_i        (reads_encoded_q),
      .erase_i       (1'b1),
      .read_region_i (job.owner),
      .read_offset_i ({is_s_q, address_q}),
      .data_o        (encoded)
  );

  pqa_mlkem_string #(
      .Depth(Depth)
  ) u_ciphertext (
      .clk_i,
      .sweep_i,
      .write_i  (ciphertext_i),
      .read_i   (marks_q[0].compares),
      .erase_i  (1'b1),
      .owner_i  (job.owner),
      .address_i(address_q),
      .data_o   (ciphertext)
  );

  pqa_mlkem_seeds #(
      .Depth (Depth),
      .Reader('{sender: 1'b1, default: 1'b0})
  ) u_seeds (
      .clk_i,
      .sweep_i,
      .bus_i  (seed_i),
      .read_i (reads_seed_q),
      .erase_i(1'b1),
      .slot_i (slot_q),
      .seed_i (seed_q),
      .index_i(index_q),
      .data_o (seed)
  );

  // A memory that is not read gives zero. So one XOR both selects a word and compares two.
  word_t held_q, word_q;
  logic [15:0] nibble_set_q;

  always_ff @(posedge clk_i) begin
    held_q <= marks_q[Arrival].holds ? seed : '0;
    word_q <= encoded ^ ciphertext ^ seed ^ held_q;
    for (int n = 0; n < 16; n++) nibble_set_q[n] <= word_q[4*n+:4] != '0;
    if (nibble_set_q != '0 && marks_q[Compared].checks) hash_differs_q <= 1'b1;
    if (nibble_set_q != '0 && marks_q[Compared].compares) ciphertext_differs_q <= 1'b1;
    if (leaves_o || halt_i) begin
      hash_differs_q <= 1'b0;
      ciphertext_differs_q <= 1'b0;
    end

    leaves_o <= finishes && !halt_i;
    if (!job.valid || finishes) cause_o <= CauseNone;
    else if (job.progress.bad_element) cause_o <= CauseKeyElement;
    else cause_o <= hash_differs_q ? CauseKeyHash : CauseNone;
  end

  // The queue takes the words that are on their way when the host stalls: up to 8.
  logic [2:0] ports, taken_q;
  logic all_taken;

  assign valid_o   = ports & ~taken_q;
  assign all_taken = (valid_o & ~ready_i) == '0;

  always_ff @(posedge clk_i) begin
    room_q  <= int'(level) < QueueDepth / 2;
    taken_q <= all_taken || halt_i ? '0 : taken_q | (valid_o & ready_i);
  end

  pqa_fifo #(
      .Width(3 + $bits(word_t)),
      .Depth(QueueDepth)
  ) u_queue (
      .clk_i,
      .rst_i  (halt_i),
      .clear_i(1'b0),
      .push_i (marks_q[Joined].is_sent),
      .data_i ({marks_q[Joined].ports, word_q}),
      .level_o(level),
      .data_o ({ports, data_o}),
      .valid_o(queued),
      .ready_i(all_taken)
  );

  pqa_assert u_queue_has_room (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!marks_q[Joined].is_sent || int'(level) < QueueDepth)
  );

endmodule
