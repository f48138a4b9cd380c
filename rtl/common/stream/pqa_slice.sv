// A register slice with a skid buffer: one word a cycle, one cycle of latency, and no combinational
// path from one side to the other.
//
// A register that holds no word is zero, so a secret neither lingers here nor shows on out_data_o.
// clear_i drops the words held, and one that is taken at the same edge.
module pqa_slice #(
    parameter int unsigned Width = 64
) (
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input  logic [Width-1:0] in_data_i,
    input  logic             in_valid_i,
    output logic             in_ready_o,
    // in_ready_o's next value, for a user that registers a ready of its own.
    output logic             in_ready_next_o,

    output logic [Width-1:0] out_data_o,
    output logic             out_valid_o,
    input  logic             out_ready_i
);

  logic [Width-1:0] skid_q;
  logic drop, in_fire, out_free;

  assign drop = rst_i || clear_i;
  assign in_fire = in_valid_i && in_ready_o;
  assign out_free = !out_valid_o || out_ready_i;
  // The skid buffer is full exactly when in_ready_o is low.
  assign in_ready_next_o = drop || out_free || (in_ready_o && !in_valid_i);

  always_ff @(posedge clk_i) begin
    in_ready_o <= in_ready_next_o;

    if (drop || out_free) skid_q <= '0;
    else if (in_fire) skid_q <= in_data_i;

    if (drop) begin
      out_valid_o <= 1'b0;
      out_data_o  <= '0;
    end else if (out_free) begin
      out_valid_o <= in_valid_i || !in_ready_o;
      out_data_o  <= in_fire ? in_data_i : skid_q;
    end
  end

endmodule
