// Queues the input of an engine's youngest request, and cuts it into the pieces that it takes.
//
// The queue lets the shell go on to the other engine's request while this one waits for its turn to
// issue. What is left at the end of the input is erased, and only then may the next request start.
module pqa_engine_input
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input  logic opens_i,
    input  logic closes_i,
    output logic open_o,

    input  word_t word_i,
    input  logic  push_i,
    output logic  room_o,  // for the six words that may be under way, and one more

    output logic [4:0] level_o,
    input  logic       take_i,
    input  logic [3:0] take_count_i,
    output limb_t      taken_o        // in the next cycle
);

  localparam int unsigned Depth = 16, UnderWay = 6;

  logic [$clog2(Depth):0] queued;
  logic [63:0] data_q, data;
  logic [3:0] count_q, count;
  logic push_q, drop_q, valid, ready, unused_last;

  assign unused_last = word_i.last;

  always_ff @(posedge clk_i) begin
    open_o  <= !flush_i && !closes_i && (open_o || opens_i);
    drop_q  <= flush_i || closes_i;
    room_o  <= open_o && 32'(queued) < Depth - UnderWay;
    push_q  <= push_i && open_o && !closes_i;
    data_q  <= word_i.data;
    count_q <= word_i.count;
  end

  pqa_fifo #(
      .Width($bits({count, data})),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(drop_q),
      .push_i (push_q),
      .data_i ({count_q, data_q}),
      .level_o(queued),
      .data_o ({count, data}),
      .valid_o(valid),
      .ready_i(ready)
  );

  pqa_unpacker #(.MaxBytes(LimbBits / 8)) u_unpacker (
      .clk_i,
      .rst_i       (1'b0),
      .clear_i     (drop_q),
      .word_data_i (data),
      .word_count_i(count),
      .word_valid_i(valid),
      .word_ready_o(ready),
      .level_o,
      .take_i,
      .take_count_i,
      .data_o      (taken_o)
  );

  pqa_assert u_never_overflows (.clk_i, .rst_i(flush_i), .holds_i(!push_q || 32'(queued) < Depth));
  pqa_assert u_taken_only_while_open (.clk_i, .rst_i(flush_i), .holds_i(!take_i || open_o));

endmodule
