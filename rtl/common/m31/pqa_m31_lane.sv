// One lane of pqa_m31_array: a multiplier between its adders, and its slice of the three memories.
//
// All of its data is secret. The registers keep nothing: idle operations flush them.
module pqa_m31_lane
  import pqa_m31_pkg::*;
#(
    parameter bit HlsMultiplier = 1'b0
) (
    input logic clk_i,

    input lane_control_t control_i,
    input key_address_t  key_read_address_i,
    input key_address_t  key_write_address_i,
    input work_address_t work_read_address_i,
    input work_address_t work_write_address_i,
    input element_t      shared_i,
    input element_t      addend_i,
    input element_t      side_i,

    input  element_t neighbour_i,
    output element_t x_o,
    input  element_t partner_i,
    output element_t held_o,

    output element_t result_o,
    output logic     qualifies_o
);

  lane_control_t control_q;

  // Without `keep`, synthesis would merge the lanes' copies into one that drives the whole chip.
  (* keep *) always_ff @(posedge clk_i) control_q <= control_i;

  element_t [1:0] key_word;
  element_t work_word;

  pqa_ram #(
      .Width(2 * $bits(element_t)),
      .AddressWidth($bits(key_address_t))
  ) u_key (
      .clk_i,
      .write_i(control_q.write_key),
      .write_address_i(key_write_address_i),
      .write_data_i({side_i, shared_i}),
      .read_address_i(key_read_address_i),
      .read_data_o(key_word)
  );

  pqa_ram #(
      .Width($bits(element_t)),
      .AddressWidth($bits(work_address_t))
  ) u_work (
      .clk_i,
      .write_i(control_q.write_work),
      .write_address_i(work_write_address_i),
      .write_data_i(result_o),
      .read_address_i(work_read_address_i),
      .read_data_o(work_word)
  );

  (* ram_style = "distributed" *) element_t held_q[2**$bits(held_address_t)];

  always_ff @(posedge clk_i) begin
    if (control_q.store) begin
      held_q[control_q.store_address] <= control_q.store_result ? result_o : side_i;
    end
  end

  assign held_o = held_q[control_q.held_address];

  element_t key_q, y_q, crossed_q, a_q, b_q, work_q, product;

  if (HlsMultiplier) begin : g_hls
    pqa_hls_m31_multiplier u_multiplier (
        .clk_i,
        .a_i(a_q),
        .b_i(b_q),
        .product_o(product)
    );
  end else begin : g_rtl
    pqa_m31_multiplier u_multiplier (
        .clk_i,
        .a_i(a_q),
        .b_i(b_q),
        .product_o(product)
    );
  end

  // The sum is at most 2q. Its top bit goes round as the next addition's carry, so the loop has
  // one carry chain.
  logic [31:0] sum_q, z;
  logic is_zero;

  assign z = control_q.add_previous ? sum_q : 32'(work_q);
  assign is_zero = sum_q == '0 || (sum_q[30:1] == '1 && sum_q[31] != sum_q[0]);

  always_ff @(posedge clk_i) begin
    key_q <= control_q.from_key ? key_word[control_q.key_half] : '0;
    x_o <= control_q.rotate ? neighbour_i : key_q | shared_i;
    y_q <= held_o;
    crossed_q <= control_q.crosses ? partner_i : '0;
    a_q <= fold(32'(x_o) + 32'(crossed_q));
    b_q <= fold(32'(y_q) + 32'(addend_i));
    work_q <= control_q.add_work ? work_word : '0;
    sum_q <= 32'(({1'b0, z[30:0], z[31]} + {1'b0, product, 1'b1}) >> 1);
    result_o <= fold(sum_q);
    qualifies_o <= control_q.candidate && !(control_q.nonzero_only && is_zero);
  end

endmodule
