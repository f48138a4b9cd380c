// Says whose the frames inside a transform are. It holds no more than four, and shows the oldest.
module pqa_mlkem_labels #(
    parameter int unsigned Width = 8
) (
    input logic clk_i,
    input logic halt_i,

    input  logic             push_i,
    input  logic [Width-1:0] label_i,
    input  logic             pop_i,
    output logic [Width-1:0] label_o
);

  localparam int unsigned Depth = 4;

  logic [$clog2(Depth):0] level;
  logic valid;

  pqa_fifo #(
      .Width(Width),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .rst_i  (halt_i),
      .clear_i(1'b0),
      .push_i,
      .data_i (label_i),
      .level_o(level),
      .data_o (label_o),
      .valid_o(valid),
      .ready_i(pop_i)
  );

  pqa_assert u_every_frame_has_its_label (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i((!push_i || int'(level) < Depth) && (!pop_i || valid))
  );

endmodule
