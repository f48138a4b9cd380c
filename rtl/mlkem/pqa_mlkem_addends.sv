// A queue of up to eight polynomials, each of which is added to one row of a product and then zeroed.
//
// The zeroing uses the write port, so the last addend must be in before the first row arrives.
module pqa_mlkem_addends
  import pqa_mlkem_pkg::*;
(
    input logic     clk_i,
    input logic     clear_i,
    input logic     sweep_i,
    input address_t sweep_address_i,

    input logic  push_i,
    input logic  in_order_i,  // the addends' frames are in the NTT's domain
    input quad_t addend_i,    // zero without push_i

    // Rows come with their halves alternating. valid_i leads by a cycle, and valid_o does not.
    input  logic  valid_i,
    input  quad_t row_i,
    output logic  valid_o,
    output quad_t sum_o
);

  address_t pushed_q, popped_q, read_address, spent_q, write_address_q;
  position_t position;
  quad_t write_data_q, addend, addend_q, row_q;
  logic [4:1] valid_q;
  logic write_q;

  assign read_address = {popped_q[8:6], alternating(popped_q[5:0])};
  assign position = in_order_i ? pushed_q[5:0] : alternating(pushed_q[5:0]);
  assign valid_o = valid_q[4];

  pqa_ram #(
      .Width($bits(quad_t))
  ) u_memory (
      .clk_i,
      .write_i        (write_q),
      .write_address_i(write_address_q),
      .write_data_i   (write_data_q),
      .read_address_i (read_address),
      .read_data_o    (addend)
  );

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[3:1], valid_i};
    if (push_i) pushed_q <= pushed_q + 1'b1;
    if (valid_i) popped_q <= popped_q + 1'b1;
    if (clear_i) {pushed_q, popped_q} <= '0;

    spent_q <= read_address;
    write_q <= sweep_i || valid_q[1] || push_i;
    write_data_q <= addend_i;
    if (sweep_i) write_address_q <= sweep_address_i;
    else if (valid_q[1]) write_address_q <= spent_q;
    else write_address_q <= {pushed_q[8:6], position};

    {addend_q, row_q} <= valid_q[1] ? {addend, row_i} : '0;
  end

  for (genvar i = 0; i < 4; i++) begin : g_coefficient
    pqa_mlkem_adder u_adder (
        .clk_i,
        .a_i     (row_q[i]),
        .b_i     (addend_q[i]),
        .result_o(sum_o[i])
    );
  end

endmodule
