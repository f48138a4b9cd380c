// The FIFO of one input stream. A word pushed in one cycle shows in room_o in the next.
module pqa_axil_inlet #(
    parameter int unsigned Depth = 16
) (
    input logic clk_i,
    input logic clear_i,

    input  logic        push_i,
    input  logic [63:0] data_i,
    input  logic        last_i,
    output logic [ 7:0] room_o,
    output logic        full_o,

    output logic [63:0] data_o,
    output logic        last_o,
    output logic        valid_o,
    input  logic        ready_i
);

  logic [$clog2(Depth):0] level;

  assign room_o = 8'(Depth) - 8'(level);
  assign full_o = level[$clog2(Depth)];

  pqa_fifo #(
      .Width(65),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i,
      .push_i,
      .data_i ({last_i, data_i}),
      .level_o(level),
      .data_o ({last_o, data_o}),
      .valid_o,
      .ready_i
  );

endmodule
