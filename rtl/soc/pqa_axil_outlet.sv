// The FIFO of one output stream. It takes nothing after a packet's last word until that has been
// read, so the level and one flag tell the host where the packet ends.
module pqa_axil_outlet #(
    parameter int unsigned Depth = 16
) (
    input logic clk_i,
    input logic clear_i,

    input  logic [63:0] data_i,
    input  logic        last_i,
    input  logic        valid_i,
    output logic        ready_o,

    output logic [ 7:0] level_o,
    output logic        full_o,
    output logic        ends_o,
    output logic [63:0] data_o,   // zero unless valid_o
    output logic        valid_o,
    input  logic        pop_i
);

  logic [$clog2(Depth):0] level;
  logic in_fire;

  assign level_o = 8'(level);
  assign full_o  = level[$clog2(Depth)];
  assign ready_o = !full_o && !ends_o;
  assign in_fire = valid_i && ready_o;

  always_ff @(posedge clk_i) begin
    if (clear_i) ends_o <= 1'b0;
    else if (in_fire) ends_o <= last_i;
    else if (pop_i && level == 1) ends_o <= 1'b0;
  end

  pqa_fifo #(
      .Width(64),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i,
      .push_i (in_fire),
      .data_i,
      .level_o(level),
      .data_o,
      .valid_o,
      .ready_i(pop_i)
  );

endmodule
