// Turns the pieces that pqa_engine sends into words. The engine cannot stall after issue, so a
// queue holds what is already in its pipeline when the words are held up.
module pqa_engine_output
  import pqa_isa_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    output logic   room_o,
    input  logic   send_i,
    input  piece_t piece_i,

    output logic    [63:0] data_o,
    output stream_e        stream_o,
    output logic           last_o,
    output logic           valid_o,
    input  logic           ready_i,
    output logic           empty_o
);

  localparam int unsigned Depth = 16;
  // Four pieces are in the engine, and room_o takes effect on the fifth.
  localparam int unsigned UnderWay = 5;

  logic [$clog2(Depth):0] level;
  logic [$bits(stream_e)-1:0] tag;
  logic queued, packer_ready, packer_empty;
  piece_t piece;

  always_ff @(posedge clk_i) room_o <= 32'(level) < Depth - UnderWay;

  pqa_fifo #(
      .Width($bits(piece_t)),
      .Depth(Depth)
  ) u_queue (
      .clk_i,
      .rst_i,
      .clear_i,
      .push_i (send_i),
      .data_i (piece_i),
      .level_o(level),
      .data_o (piece),
      .valid_o(queued),
      .ready_i(packer_ready)
  );

  pqa_packer #(.MaxBytes(LimbBits / 8)) u_packer (
      .clk_i,
      .rst_i,
      .clear_i,
      .data_i      (piece.data),
      .count_i     (piece.count),
      .flush_i     (piece.port[EndOfFieldBit]),
      .tag_i       (piece.port[$bits(stream_e)-1:0]),
      .valid_i     (queued),
      .ready_o     (packer_ready),
      .word_data_o (data_o),
      .word_tag_o  (tag),
      .word_last_o (last_o),
      .word_valid_o(valid_o),
      .word_ready_i(ready_i),
      .empty_o     (packer_empty)
  );

  assign stream_o = stream_e'(tag);
  assign empty_o  = !queued && packer_empty;

endmodule
