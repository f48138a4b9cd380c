// Constant time, for two copies of a unit that share their controls and have their own secrets.
//
// What the copies show must be the same in every cycle. Their registers start with different
// values too. The cover is an operation that ends although the two were given different secrets.
module pqa_twin_checker #(
    parameter int unsigned Width = 1
) (
    input logic                  clk_i,
    input logic                  enable_i,
    input logic                  clear_i,
    input logic [1:0][Width-1:0] shown_i,
    input logic                  secrets_differ_i,  // in a cycle in which the unit takes them
    input logic                  ends_i
);

  logic differed_q;

  always_ff @(posedge clk_i) differed_q <= !clear_i && (differed_q || secrets_differ_i);

  always_comb begin
    if (enable_i) begin
      secrets_do_not_steer : assert (shown_i[0] == shown_i[1]);
      ends_with_different_secrets : cover (ends_i && differed_q);
    end
  end

endmodule
