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
    input logic [9:0]    key_read_address_i,
    input logic [9:0]    key_write_address_i,
    input logic [8:0]    work_read_address_i,
    input logic [8:0]    work_write_address_i,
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
  element_t work_word, stored;

  assign stored = control_q.store_result ? result_o : side_i;

  for (genvar half = 0; half < 2; half++) begin : g_key
    pqa_ram #(
        .Width($bits(element_t)),
        .AddressWidth($bits(key_read_address_i))
    ) u_half (
        .clk_i,
        .write_i(control_q.write_key[half]),
        .write_address_i(key_write_address_i),
        .write_data_i(half == 0 ? result_o : stored),
        .read_address_i(key_read_address_i),
        .read_data_o(key_word[half])
    );
  end

  pqa_ram #(
      .Width($bits(element_t)),
      .AddressWidth($bits(work_read_address_i))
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
    if (control_q.store) held_q[control_q.store_address] <= stored;
    held_o <= held_q[control_q.held_address];
  end

  element_t key_q, odd_q, y_q, a_q, b_q, term_q, product;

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

  assign z = control_q.add_previous ? sum_q : 32'(term_q);
  assign is_zero = sum_q == '0 || (sum_q[30:1] == '1 && sum_q[31] != sum_q[0]);

  always_ff @(posedge clk_i) begin
    key_q <= key_word[control_q.key_half];
    odd_q <= key_word[1];
    if (!control_q.has_x) x_o <= '0;
    else x_o <= control_q.rotate ? neighbour_i : control_q.crosses ? partner_i : key_q;
    if (!control_q.has_y) y_q <= '0;
    else y_q <= control_q.from_pair ? odd_q : held_o;
    a_q <= fold(32'(x_o) + 32'(shared_i));
    b_q <= fold(32'(y_q) + 32'(addend_i));
    if (!control_q.has_z) term_q <= '0;
    else term_q <= control_q.add_key ? key_q : work_word;
    sum_q <= 32'(({1'b0, z[30:0], z[31]} + {1'b0, product, 1'b1}) >> 1);
    result_o <= fold(control_q.bypass ? 32'(term_q) : sum_q);
    qualifies_o <= control_q.candidate && !(control_q.nonzero_only && is_zero);
  end

endmodule
