// The dm0 check: counts each digit of m' as it is stored.
module pqa_ntru_dm0_check
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input set_t    set_i,
    input digits_t digits_i,
    input logic    valid_i,
    input logic    last_i,

    output logic finished_o,
    output logic light_o
);

  // The ones in each 4-bit number: a table is one level of logic, and a sum is carry chains.
  localparam logic [15:0][3:0] Ones = 64'h4332_3221_3221_2110;

  // Each digit starts dm0 in debt, and is short while its balance is negative.
  logic [2:0][11:0] balance_q;
  logic [2:0][2:0] tally_d, tally_q;
  logic [1:0] ending_q;
  logic counting_q;

  always_comb begin
    for (int digit = 0; digit < 3; digit++) begin
      logic [3:0] hits;
      for (int i = 0; i < 4; i++) hits[i] = digits_i[i] == digit_t'(digit);
      tally_d[digit] = 3'(Ones[hits]);
    end
  end

  always_ff @(posedge clk_i) begin
    tally_q <= valid_i ? tally_d : '0;
    ending_q <= {ending_q[0], valid_i && last_i};
    counting_q <= !clear_i && (valid_i || (counting_q && !ending_q[1]));
    for (int digit = 0; digit < 3; digit++) begin
      if (counting_q) balance_q[digit] <= balance_q[digit] + 12'(tally_q[digit]);
      else balance_q[digit] <= set_i ? -12'(Weight[1]) : -12'(Weight[0]);
    end
    finished_o <= ending_q[1];
    light_o <= ending_q[1] && (balance_q[0][11] || balance_q[1][11] || balance_q[2][11]);
  end

endmodule
