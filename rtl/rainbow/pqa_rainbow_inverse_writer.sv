// Keeps the inverse of a context's first matrix in that context's word of the key memory, from the
// solver's last lap until JobApply has read it. Column i goes to lane i.
//
// The inverse is secret. vector_o follows the solver, so it is zero while that is idle.
module pqa_rainbow_inverse_writer
  import pqa_rainbow_pkg::*;
#(
    parameter int Width    = 96,
    parameter int Contexts = 3
) (
    input logic clk_i,
    input logic clear_i,

    // The columns come in consecutive cycles. owner_i is one-hot, from a cycle before the first.
    input logic [Contexts-1:0] owner_i,
    input logic                valid_i,
    input logic [Width-1:0]    column_i,

    // A pulse: this context's word has been read, and is now to be zeroed.
    input logic     used_i,
    input context_t user_i,

    output key_write_t       write_o,
    output logic [Width-1:0] vector_o
);

  context_t owner_q, user_q;
  lane_t lane_q;
  logic erases_q;

  always_ff @(posedge clk_i) begin
    owner_q <= '0;
    for (int i = 0; i < Contexts; i++) if (owner_i[i]) owner_q <= context_t'(i);
    lane_q   <= valid_i ? lane_q + 1'b1 : '0;
    vector_o <= column_i;

    // Another context's columns cannot wait, so the zeros do.
    if (clear_i) {erases_q, user_q} <= '0;
    else if (used_i) {erases_q, user_q} <= {1'b1, user_i};
    else if (!valid_i) {erases_q, user_q} <= '0;

    if (clear_i || !(valid_i || erases_q)) begin
      write_o <= '0;
    end else begin
      write_o <= '{
          one_lane: valid_i,
          all_lanes: !valid_i,
          lane: lane_q,
          address: inverse_of(valid_i ? owner_q : user_q)
      };
    end
  end

  pqa_assert u_erases_each_word_before_the_next_is_used (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(used_i && erases_q))
  );

endmodule
