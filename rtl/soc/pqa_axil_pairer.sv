// Joins two 64-bit words into one of kdi, the first in the low half. A packet with an odd number
// of words is padded with zeros.
module pqa_axil_pairer (
    input logic clk_i,
    input logic clear_i,

    input  logic [63:0] in_data_i,
    input  logic        in_last_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,

    output logic [127:0] out_data_o,
    output logic         out_last_o,
    output logic         out_valid_o,
    input  logic         out_ready_i
);

  logic has_low_q;

  assign in_ready_o = !out_valid_o;

  always_ff @(posedge clk_i) begin
    if (clear_i || (out_valid_o && out_ready_i)) begin
      {out_data_o, out_last_o, out_valid_o, has_low_q} <= '0;
    end else if (in_valid_i && in_ready_o) begin
      if (has_low_q) out_data_o[127:64] <= in_data_i;
      else out_data_o[63:0] <= in_data_i;
      has_low_q   <= 1'b1;
      out_last_o  <= in_last_i;
      out_valid_o <= has_low_q || in_last_i;
    end
  end

endmodule
