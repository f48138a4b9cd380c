// The text memory, and the reader of its spans, which go to the hash or to the host.
//
// A key or ciphertext is read while it is still being written: the reader stops at the first word
// that this operation has not yet stored. A queue absorbs the words that are on their way when the
// hash or the host pauses, so no ready signal reaches further back than that queue.
module pqa_hqc_reader
  import pqa_hqc_pkg::*;
(
    input logic  clk_i,
    input logic  clear_i,
    input mode_t mode_i,
    input logic  sweeping_i,

    input  logic  launch_i,
    input  span_e span_i,
    input  logic  rejects_i,      // the secret to send is J's. Like the lanes' offsets, it steers
                                  // only an address within block RAM
    output logic  busy_o,         // the span is being read
    output logic  outlet_busy_o,  // or some of it has not been taken

    input write_t write_i,

    output word_t word_o,

    // A hash's last word has 0 to 6 bytes, its domain byte included.
    output logic       hash_valid_o,
    input  logic       hash_ready_i,
    output logic       hash_last_o,
    output logic [2:0] hash_count_o,

    output logic result_valid_o,
    input  logic result_ready_i,
    output logic result_secret_o
);

  localparam int unsigned QueueDepth = 16;

  // How a span ends. A hash's input of whole words ends with one more, which is not read from RAM.
  typedef enum logic [1:0] {
    EndOpen,
    EndBare,
    EndDomain,     // a domain byte
    EndTailDomain  // the span's partial last word, and a domain byte
  } ending_e;

  typedef struct packed {
    address_t   first;
    address_t   words_less_two;
    ending_e    ending;
    logic [7:0] domain;
    logic       sends;
    logic       secret;
  } plan_t;

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i(mode_i.set), .clear_o(clear), .set_o(set));

  plan_t plan;

  always_comb begin
    // Most spans are a seed and a closing word.
    plan = '{default: '0, words_less_two: address_t'(SeedWords - 1), ending: EndBare};
    unique case (span_i)
      ReadSeed, SendSeed: plan.first = CoinsAt;
      ReadA: plan.first = mode_i.generates ? SecretAt : PrivateHashAt;
      ReadD: plan.first = KeyStreamSeedAt;
      ReadHashPrefix: plan.first = mode_i.encapsulates ? PublicHashAt : PrivateHashAt;
      ReadMessage: plan.first = CoinsAt;
      ReadTheta: plan.first = ThetaAt;
      ReadRejectionPrefix: plan.first = PrivateHashAt;
      SendSecret: plan.first = rejects_i ? RejectionAt : SecretAt;
      default: plan.first = TextAt;
    endcase
    unique case (span_i)
      ReadHashPrefix, SendSeed, SendSecret: plan.words_less_two = address_t'(SeedWords - 2);
      ReadMessage: plan.words_less_two = address_t'(for_set(set, MessageWords, SaltWords - 1));
      ReadRejectionPrefix: begin
        plan.words_less_two = address_t'(for_set(set, MessageWords, SeedWords - 2));
      end
      ReadKey, SendKey: plan.words_less_two = address_t'(for_set(set, RingWords, SeedWords - 2));
      ReadCiphertext, SendCiphertext: begin
        plan.words_less_two = address_t'(for_set(set, times(RingWords, 2), SaltWords - 3));
      end
      default: ;
    endcase
    unique case (span_i)
      ReadSeed: plan.domain = 8'(for_set(set, MessageBytes));
      ReadKey: plan.domain = 8'h01;
      ReadA: plan.domain = 8'h02;
      ReadCiphertext: plan.domain = 8'h03;
      default: ;
    endcase
    plan.sends  = span_i inside {SendSeed, SendSecret, SendKey, SendCiphertext};
    plan.secret = span_i inside {SendSeed, SendSecret};
    if (plan.sends || span_i inside {ReadHashPrefix, ReadRejectionPrefix}) plan.ending = EndOpen;
    if (span_i inside {ReadSeed, ReadA, ReadMessage}) plan.ending = EndDomain;
    if (span_i inside {ReadKey, ReadCiphertext}) plan.ending = EndTailDomain;
  end

  typedef struct packed {
    logic       valid;
    logic       sends;
    logic       secret;
    ending_e    ending;  // EndOpen but in a span's last word
    logic [7:0] domain;
  } marks_t;

  // The text from TextAt is stored in order. frontier_q is the first word that is not yet there.
  address_t address_q, left_q, frontier_q;
  marks_t span_q, marks;
  logic at_last_q, closes_q, stored_q, room_q, reads;

  assign reads = busy_o && room_q && (closes_q || address_q != frontier_q);

  always_ff @(posedge clk_i) begin
    stored_q <= write_i.to_text && write_i.address >= TextAt;
    if (stored_q) frontier_q <= frontier_q + 1'b1;

    // The counters follow the plan until a launch starts them, which keeps it off their enable.
    if (!busy_o) begin
      busy_o <= launch_i;
      address_q <= launch_i ? plan.first : ScratchAt;
      left_q <= plan.words_less_two;
      at_last_q <= 1'b0;
      closes_q <= 1'b0;
      span_q <= '{
          valid: 1'b0,
          sends: plan.sends,
          secret: plan.secret,
          ending: plan.ending,
          domain: plan.domain
      };
    end else if (reads) begin
      busy_o <= !at_last_q;
      address_q <= address_q + 1'b1;
      left_q <= left_q - 1'b1;
      at_last_q <= left_q == '0;
      closes_q <= left_q == '0 && span_q.ending inside {EndBare, EndDomain};
    end

    if (clear) begin
      busy_o <= 1'b0;
      frontier_q <= TextAt;
    end
  end

  always_comb begin
    marks = span_q;
    marks.valid = reads;
    if (!at_last_q) marks.ending = EndOpen;
  end

  word_t stored;

  pqa_hqc_memory u_text (
      .clk_i,
      .write_i        (write_i.to_text),
      .write_address_i(write_i.address),
      .write_data_i   (write_i.data),
      .read_address_i (address_q),
      .read_data_o    (stored)
  );

  typedef struct packed {
    logic       sends;
    logic       secret;
    logic       last;
    logic [2:0] count;
    word_t      word;
  } item_t;

  marks_t [2:1] marks_q;  // index n holds the read of n cycles ago
  item_t item_q, head;
  logic [$clog2(QueueDepth):0] level;
  logic push_q, empties_q, head_valid;

  always_ff @(posedge clk_i) begin
    marks_q <= clear ? '0 : {marks_q[1], marks};
    push_q <= marks_q[2].valid && !clear;
    // The queue zeroes its entries only once its clear has ended, so the sweep interrupts that.
    empties_q <= clear_i && !sweeping_i;

    item_q.sends <= marks_q[2].sends;
    item_q.secret <= marks_q[2].secret;
    item_q.last <= marks_q[2].ending != EndOpen;
    unique case (marks_q[2].ending)
      EndOpen: item_q.word <= stored;
      EndBare: item_q.word <= '0;
      EndDomain: item_q.word <= word_t'(marks_q[2].domain);
      default: begin
        item_q.word <= stored | moved_up(set, TailByteBits, word_t'(marks_q[2].domain), '0);
      end
    endcase
    unique case (marks_q[2].ending)
      EndDomain: item_q.count <= 3'd1;
      EndTailDomain: item_q.count <= 3'(for_set(set, TailBytes, 1));
      default: item_q.count <= '0;
    endcase

    // Half of the queue is kept for the reads that are on their way.
    room_q <= level < $bits(level)'(QueueDepth / 2);
    outlet_busy_o <= !clear && (launch_i || busy_o || marks_q[1].valid || marks_q[2].valid ||
                                push_q || head_valid);
  end

  pqa_fifo #(
      .Width($bits(item_t)),
      .Depth(QueueDepth)
  ) u_queue (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(empties_q),
      .push_i (push_q),
      .data_i (item_q),
      .level_o(level),
      .data_o (head),
      .valid_o(head_valid),
      .ready_i(head.sends ? result_ready_i : hash_ready_i)
  );

  assign word_o = head.word;
  assign hash_valid_o = head_valid && !head.sends;
  assign hash_last_o = head.last;
  assign hash_count_o = head.count;
  assign result_valid_o = head.sends;
  assign result_secret_o = head.secret;

  logic unused_bits;

  assign unused_bits = ^{mode_i, write_i};

  pqa_assert u_queue_never_overflows (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!push_q || level != $bits(level)'(QueueDepth))
  );

endmodule
