// Reads the requests' results from the lanes, in order, and packs them into words for the shell.
//
// A program has a list of its results' limbs, each of which waits for one of the program's marks.
// The sender goes round that list, once for each request. It runs ahead of the shell as far as its
// queue allows, so that a request's first word is waiting when the last one's status has gone.
module pqa_hppk_sender
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    // A new program starts, in this slot.
    input logic          changes_i,
    input slots_t        start_i,
    input logic          has_results_i,
    input send_address_t first_send_i,
    input send_address_t last_send_i,

    output send_address_t send_address_o,
    input  send_t         send_i,          // a cycle later

    input  report_t      [Engines-1:0] reports_i,
    output result_read_t [Engines-1:0] reads_o,
    input  limb_t        [Engines-1:0] results_i,  // four cycles later

    output logic [63:0] data_o,
    output logic        public_valid_o,
    input  logic        public_ready_i,
    output logic        secret_valid_o,
    input  logic        secret_ready_i,
    output logic        sent_o,          // from the oldest request's last word until retire_i
    input  logic        retire_i
);

  localparam int unsigned Depth = 16, ListDepth = 8, ReadLatency = 5;

  logic flush_q;

  (* keep *) always_ff @(posedge clk_i) flush_q <= flush_i;

  // ---- The list, read ahead ----

  logic [$clog2(ListDepth):0] list_level;
  logic [2:1] listed_q;
  logic restart_q, lists_q, send_valid, reads;
  send_t send_q, send;

  always_ff @(posedge clk_i) begin
    restart_q <= flush_q || changes_i;
    // Three entries are on their way, and this takes effect on the fourth.
    lists_q   <= !restart_q && has_results_i && 32'(list_level) < ListDepth - 3;
    listed_q  <= restart_q ? '0 : {listed_q[1], lists_q};
    send_q    <= send_i;
    if (restart_q || (lists_q && send_address_o == last_send_i)) send_address_o <= first_send_i;
    else if (lists_q) send_address_o <= send_address_o + 1'b1;
  end

  pqa_fifo #(
      .Width($bits(send_t)),
      .Depth(ListDepth)
  ) u_list (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(restart_q),
      .push_i (listed_q[2]),
      .data_i (send_q),
      .level_o(list_level),
      .data_o (send),
      .valid_o(send_valid),
      .ready_i(reads)
  );

  // ---- The reads ----

  typedef struct packed {
    logic [3:0] count;
    logic ends_field, in_last_field, is_secret;
  } label_t;

  logic [Threads-1:0][Engines-1:0][Marks-1:0] marks_q;  // ones from bit 0 up
  logic [Marks-1:0] reached, reached_q;
  logic [$clog2(Depth):0] level;
  logic [ReadLatency:1] read_q;
  label_t [ReadLatency:1] labels_q;
  slots_t slot_q;
  thread_t thread;
  logic [Engines-1:0] engine;
  logic room_q, ends_request;

  always_comb begin
    reached = '0;
    thread  = '0;
    engine  = '0;
    for (int t = 0; t < Threads; t++) begin
      engine |= slot_q[t];
      if (slot_q[t] != '0) thread |= thread_t'(t);
      for (int e = 0; e < Engines; e++) if (slot_q[t][e]) reached |= marks_q[t][e];
    end
  end

  assign reads = send_valid && room_q && 1'(reached_q >> send.mark);
  assign ends_request = reads && send.ends_field && send.in_last_field;

  always_ff @(posedge clk_i) begin
    room_q    <= 32'(level) < Depth - ReadLatency - 1;
    reached_q <= ends_request ? '0 : reached;
    if (flush_q) slot_q <= '0;
    else if (changes_i) slot_q <= start_i;
    else if (ends_request) slot_q <= later_slots(slot_q, 1);

    for (int e = 0; e < Engines; e++) begin
      for (int t = 0; t < Threads; t++) begin
        if (flush_q || (ends_request && slot_q[t][e])) marks_q[t][e] <= '0;
        else if (reports_i[e].marked[t]) marks_q[t][e] <= {marks_q[t][e][Marks-2:0], 1'b1};
      end
      reads_o[e].lanes   <= Lanes'(reads && engine[e]) << send.lane;
      reads_o[e].address <= {thread, send.address};
    end

    read_q <= {read_q[ReadLatency-1:1], reads};
    labels_q <= {
      labels_q[ReadLatency-1:1], send.count, send.ends_field, send.in_last_field, send.is_secret
    };
  end

  // ---- The words ----

  limb_t result, piece;
  label_t label;
  logic piece_valid, piece_ready, word_valid, word_taken, is_secret, in_last_field, ends_field;
  logic sent_q, closed_q, unused_empty;

  always_comb begin
    result = '0;
    for (int e = 0; e < Engines; e++) result |= results_i[e];
  end

  pqa_fifo #(
      .Width($bits({label, piece})),
      .Depth(Depth)
  ) u_pieces (
      .clk_i,
      .rst_i  (flush_q),
      .clear_i(1'b0),
      .push_i (read_q[ReadLatency]),
      .data_i ({labels_q[ReadLatency], result}),
      .level_o(level),
      .data_o ({label, piece}),
      .valid_o(piece_valid),
      .ready_i(piece_ready)
  );

  pqa_packer #(.MaxBytes(LimbBits / 8)) u_packer (
      .clk_i,
      .rst_i       (flush_q),
      .clear_i     (1'b0),
      .data_i      (piece),
      .count_i     (label.count),
      .flush_i     (label.ends_field),
      .tag_i       ({label.in_last_field, label.is_secret}),
      .valid_i     (piece_valid),
      .ready_o     (piece_ready),
      .word_data_o (data_o),
      .word_tag_o  ({in_last_field, is_secret}),
      .word_last_o (ends_field),
      .word_valid_o(word_valid),
      .word_ready_i(word_taken),
      .empty_o     (unused_empty)
  );

  assign public_valid_o = word_valid && !closed_q && !is_secret;
  assign secret_valid_o = word_valid && !closed_q && is_secret;
  assign word_taken = !closed_q && (is_secret ? secret_ready_i : public_ready_i);
  assign sent_o = sent_q || (word_taken && ends_field && in_last_field);

  // It stays closed for a cycle after retire_i, in which the next request's verdict is fetched.
  always_ff @(posedge clk_i) begin
    sent_q   <= !flush_q && !retire_i && sent_o;
    closed_q <= sent_o;
  end

  pqa_assert u_pieces_never_overflow (
      .clk_i,
      .rst_i  (flush_q),
      .holds_i(!read_q[ReadLatency] || 32'(level) < Depth)
  );
  pqa_assert u_list_never_overflows (
      .clk_i,
      .rst_i  (flush_q),
      .holds_i(!listed_q[2] || 32'(list_level) < ListDepth)
  );

endmodule
