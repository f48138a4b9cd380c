// From the vectors to the results, a row in every 64 cycles:
//
//   row * vector -> inverse NTT -> + addend -> encoder     u and v
//                                           -> message     a decryption's m
//   row * vector ----------------> + addend -> encoder     s and t, which stay in the NTT's domain
//
// Nothing here stalls, and no control depends on a coefficient.
module pqa_mlkem_arithmetic
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth = MaxDepth
) (
    input logic        clk_i,
    input logic        halt_i,
    input logic        park_i,
    input sweep_t      sweep_i,
    input scoreboard_t board_i,

    input entry_write_t [Columns-1:0] entries_i,
    input key_write_t                 key_i,
    input frame_write_t               vector_i,
    input frame_write_t               v_i,
    input word_write_t                noise_i,
    input seed_write_t                seed_i,

    output logic        claim_o,
    input  logic        grant_i,
    output seed_write_t seed_o,

    output word_write_t       word_o,
    output logic              is_s_o,       // word_o is of s, and not of t or a ciphertext
    output logic              is_hashed_o,  // it is of a t whose H(ek) is to be sent
    output cursor_t           cursor_o,
    output report_t     [1:0] reports_o
);

  localparam int unsigned ProductLatency = 15;

  row_order_t order;
  position_t position;
  quad_t product;
  logic valid;

  pqa_mlkem_row_scheduler u_scheduler (
      .clk_i,
      .halt_i,
      .board_i,
      .message_stored_i(reports_o[0].stored.message),
      .valid_o         (valid),
      .position_o      (position),
      .order_o         (order)
  );

  pqa_mlkem_product #(
      .Depth(Depth)
  ) u_product (
      .clk_i,
      .sweep_i,
      .entries_i,
      .key_i,
      .vector_i,
      .valid_i   (valid),
      .position_i(position),
      .order_i   (order),
      .product_o (product)
  );

  logic [ProductLatency:1] inverts_q, bypasses_q;
  quad_t inverting_q, restored;
  logic begins_q, restored_soon;

  always_ff @(posedge clk_i) begin
    inverts_q <= {inverts_q[ProductLatency-1:1], valid && !stays_transformed(order.row.kind)};
    bypasses_q <= {bypasses_q[ProductLatency-1:1], valid && stays_transformed(order.row.kind)};
    begins_q <= valid && position == '0;
    inverting_q <= inverts_q[ProductLatency] ? product : '0;
  end

  pqa_mlkem_ntt #(
      .Inverse(1'b1),
      .Lead   (AddendLead)
  ) u_inverse (
      .clk_i,
      .park_i,
      .valid_i(inverts_q[ProductLatency]),
      .quad_i (inverting_q),
      .valid_o(restored_soon),
      .quad_o (restored)
  );

  row_t adding, row;
  position_t cycle;
  quad_t sum;
  logic bypassed_soon, next_row, sum_valid;

  assign bypassed_soon = bypasses_q[ProductLatency-AddendLead];

  pqa_mlkem_labels #(
      .Width($bits(row_t))
  ) u_labels (
      .clk_i,
      .halt_i,
      .push_i (begins_q),
      .label_i(order.row),
      .pop_i  (next_row),
      .label_o(adding)
  );

  pqa_mlkem_addends #(
      .Depth(Depth)
  ) u_addends (
      .clk_i,
      .sweep_i,
      .noise_i,
      .seed_i,
      .vector_i,
      .v_i,
      .valid_i(restored_soon || bypassed_soon),
      .row_i  (adding),
      .next_o (next_row),
      .quad_i (restored | (bypasses_q[ProductLatency] ? product : '0)),
      .valid_o(sum_valid),
      .row_o  (row),
      .cycle_o(cycle),
      .sum_o  (sum)
  );

  pqa_mlkem_message u_message (
      .clk_i,
      .halt_i,
      .valid_i (sum_valid && row.kind == RowMessage),
      .owner_i (row.owner),
      .cycle_i (cycle),
      .quad_i  (sum),
      .claim_o,
      .grant_i,
      .seed_o,
      .report_o(reports_o[0])
  );

  pqa_mlkem_encoder u_encoder (
      .clk_i,
      .halt_i,
      .valid_i (sum_valid && row.kind != RowMessage),
      .row_i   (row),
      .cycle_i (cycle),
      .quad_i  (sum),
      .word_o,
      .is_s_o,
      .is_hashed_o,
      .cursor_o,
      .report_o(reports_o[1])
  );

  pqa_assert u_one_row_at_the_adder (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!(restored_soon && bypassed_soon))
  );

endmodule
