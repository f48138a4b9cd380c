// The words that wait for one of the core's inputs. A request's words are only a draft until
// keep_i, since its checksum comes last. Kept words leave at one a cycle.
module pqa_ethernet_inbox
  import pqa_ethernet_pkg::*;
#(
    parameter int unsigned Words = 512  // a power of two
) (
    input logic clk_i,
    input logic wipe_i,

    input  logic   push_i,      // at most every second cycle
    input  entry_t entry_i,
    output logic   overflow_o,  // a word of this draft found no room
    input  logic   settle_i,    // ends the draft, at least two cycles after its last word
    input  logic   keep_i,      // with settle_i

    output position_t taken_o,  // the words that have left the buffer
    output logic      moved_o,  // taken_o is about to grow

    output entry_t entry_o,
    output logic   valid_o,
    input  logic   ready_i
);

  localparam int unsigned AddressWidth = $clog2(Words);
  // Three reads may be under way when the queue reaches half of this.
  localparam int unsigned QueueDepth = 8;
  typedef logic [AddressWidth:0] pointer_t;

  pointer_t draft_q, kept_q;
  entry_t stored;
  logic [$clog2(QueueDepth):0] level;
  logic [1:0] reading_q;
  logic full_q;

  assign moved_o = kept_q != pointer_t'(taken_o) && level < $bits(level)'(QueueDepth / 2);

  always_ff @(posedge clk_i) begin
    full_q <= (draft_q ^ pointer_t'(taken_o)) == pointer_t'(Words);
    if (push_i && full_q) overflow_o <= 1'b1;
    if (push_i && !full_q) draft_q <= draft_q + 1'b1;
    if (settle_i) begin
      overflow_o <= 1'b0;
      if (keep_i) kept_q <= draft_q;
      else draft_q <= kept_q;
    end
    if (moved_o) taken_o <= taken_o + 1'b1;
    reading_q <= {reading_q[0], moved_o};
    if (wipe_i) {draft_q, kept_q, taken_o, reading_q, overflow_o} <= '0;
  end

  pqa_ethernet_ram #(
      .Width($bits(entry_t)),
      .AddressWidth(AddressWidth)
  ) u_ram (
      .clk_i,
      .wipe_i,
      .write_i(push_i && !full_q),
      .write_address_i(AddressWidth'(draft_q)),
      .write_data_i(entry_i),
      .read_address_i(AddressWidth'(taken_o)),
      .read_data_o(stored)
  );

  pqa_fifo #(
      .Width($bits(entry_t)),
      .Depth(QueueDepth)
  ) u_queue (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(wipe_i),
      .push_i (reading_q[1]),
      .data_i (stored),
      .level_o(level),
      .data_o (entry_o),
      .valid_o,
      .ready_i
  );

endmodule
