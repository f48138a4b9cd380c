// Each item's polynomial, digits and message length, with the dm0 check on the digits as they come.
//
// The polynomial is e and then R, or the w of key generation. The scheduler never lets two units
// write, or two read, one of these memories in the same cycle.
module pqa_ntru_store
  import pqa_ntru_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input sweep_t sweep_i,
    input set_t   set_i,

    input  quad_write_t [2:0] writes_i,
    input  quad_read_t        product_read_i,
    input  quad_read_t        sender_read_i,   // also of the digits
    output quad_t             quad_o,

    input  digits_t    digits_i,
    input  tag_t       digits_tag_i,
    input  item_t      digits_item_i,
    input  quad_read_t decoder_read_i,
    output digits_t    digits_o,
    output logic       weighed_o,
    output logic       light_o,

    // verilator lint_off UNUSEDSIGNAL
    input  items_t     items_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic [7:0] length_i,
    input  item_t      length_item_i,
    input  logic       length_valid_i,
    input  logic       retire_i,
    output logic [7:0] blind_length_o,  // each a cycle after its item
    output logic [7:0] mask_length_o,
    output logic [7:0] send_length_o
);

  localparam int unsigned AddressWidth = $bits(item_t) + $bits(index_t);

  quad_write_t write;
  quad_read_t quad_read, digits_read;

  assign write = writes_i[0].valid ? writes_i[0] : writes_i[1].valid ? writes_i[1] : writes_i[2];
  assign quad_read = product_read_i | sender_read_i;
  assign digits_read = decoder_read_i | sender_read_i;

  pqa_ntru_memory #(
      .AddressWidth(AddressWidth)
  ) u_polynomials (
      .clk_i,
      .sweep_i,
      .write_i        (write.valid),
      .write_address_i({write.item, write.index}),
      .write_data_i   (write.quad),
      .read_i         (quad_read.valid),
      .erase_i        (quad_read.erases),
      .read_address_i ({quad_read.item, quad_read.index}),
      .read_data_o    (quad_o)
  );

  digits_t digits_q;
  tag_t tag_q;
  set_t set_q;

  always_ff @(posedge clk_i) begin
    digits_q <= digits_i;
    tag_q <= digits_tag_i;
    set_q <= set_i;
  end

  pqa_ntru_memory #(
      .Width($bits(digits_t)),
      .AddressWidth(AddressWidth)
  ) u_digits (
      .clk_i,
      .sweep_i,
      .write_i        (tag_q.valid),
      .write_address_i({digits_item_i, tag_q.index}),
      .write_data_i   (digits_q),
      .read_i         (digits_read.valid),
      .erase_i        (digits_read.erases),
      .read_address_i ({digits_read.item, digits_read.index}),
      .read_data_o    (digits_o)
  );

  pqa_ntru_dm0_check u_dm0_check (
      .clk_i,
      .clear_i,
      .set_i     (set_q),
      .digits_i  (digits_q),
      .valid_i   (tag_q.valid),
      .last_i    (tag_q.last),
      .finished_o(weighed_o),
      .light_o
  );

  logic [Depth-1:0][7:0] lengths_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Depth; i++) begin
      if (clear_i || (retire_i && items_i.send == item_t'(i))) lengths_q[i] <= '0;
      else if (length_valid_i && length_item_i == item_t'(i)) lengths_q[i] <= length_i;
    end
    blind_length_o <= lengths_q[items_i.blind];
    mask_length_o  <= lengths_q[items_i.mask];
    send_length_o  <= lengths_q[items_i.send];
  end

  pqa_assert one_user_of_each_port (
      .clk_i,
      .rst_i(sweep_i.active),
      .holds_i($countones({writes_i[0].valid, writes_i[1].valid, writes_i[2].valid}) <= 1 &&
               !(sender_read_i.valid && (product_read_i.valid || decoder_read_i.valid)))
  );

endmodule
