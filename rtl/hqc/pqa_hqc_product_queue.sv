// Holds the product's words until the noise to add to them has been sampled, so that the multiplier
// never waits. It has room for a whole product.
//
// The words are secret. Each cycle without a push zeroes one that has been read.
module pqa_hqc_product_queue
  import pqa_hqc_pkg::*;
(
    input  logic   clk_i,
    input  logic   clear_i,
    input  sweep_t sweep_i,
    output logic   busy_o,   // some word is not yet erased

    input logic  push_i,
    input word_t word_i,

    output logic  any_o,
    input  logic  pop_i,
    output word_t word_o  // four cycles after pop_i
);

  typedef logic [9:0] pointer_t;

  // The words from erase_q up to read_q are spent, and those from there up to write_q wait.
  pointer_t erase_q, read_q, write_q, waiting_q;
  logic [1:0] popped_q;
  logic clear_q, erases;

  assign erases = !push_i && erase_q != read_q;

  always_ff @(posedge clk_i) begin
    clear_q <= clear_i;
    if (clear_q) begin
      erase_q <= '0;
      read_q <= '0;
      write_q <= '0;
      waiting_q <= '0;
      popped_q <= '0;
      any_o <= 1'b0;
      busy_o <= 1'b0;
    end else begin
      if (push_i) write_q <= write_q + 1'b1;
      if (popped_q[1]) read_q <= read_q + 1'b1;
      if (erases) erase_q <= erase_q + 1'b1;
      if (push_i != pop_i) waiting_q <= push_i ? waiting_q + 1'b1 : waiting_q - 1'b1;
      popped_q <= {popped_q[0], pop_i};
      any_o <= push_i || waiting_q[9:1] != '0 || (any_o && !pop_i);
      busy_o <= erase_q != write_q;
    end
  end

  pointer_t write_address;
  logic unused_sweep;

  assign write_address = sweep_i.active ? sweep_i.address[9:0] : push_i ? write_q : erase_q;
  assign unused_sweep  = sweep_i.address[10];

  pqa_hqc_memory #(
      .AddressWidth($bits(pointer_t))
  ) u_memory (
      .clk_i,
      .write_i        (push_i || erases || sweep_i.active),
      .write_address_i(write_address),
      .write_data_i   (push_i ? word_i : '0),
      .read_address_i (read_q),
      .read_data_o    (word_o)
  );

  pqa_assert u_never_overflows (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!push_i || write_q + 1'b1 != erase_q)
  );

  pqa_assert u_never_underflows (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!pop_i || waiting_q != '0)
  );

endmodule
