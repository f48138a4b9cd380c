// The oldest request's status word, with its two counters. Both stop at their largest value.
module pqa_shell_status
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
(
    input logic clk_i,

    input logic        owed_i,        // a request is in flight
    input logic        push_i,        // status_o is taken; never in two cycles running
    input cause_e      cause_i,
    input coin_count_t coin_words_i,  // the request's fixed count, or 0

    // Coins without a fixed count. A request that draws them is never queued, so one counter serves.
    input logic       reading_i,       // the control has a request
    input logic       counts_coins_i,  // it draws such coins now
    input logic [3:0] coins_used_i,
    input logic       alone_i,         // it is also the oldest

    output status_t status_o
);

  // A count runs from the edge that takes the instruction word, or from the first that sees the
  // previous status. The count during the cycle after that edge would be pushed at the next edge,
  // and be seen on the port at the second.
  localparam logic [31:0] FirstCount = 32'd2;

  logic [31:0] cycles_q;
  logic [19:0] coin_bytes_q;
  logic [20:0] coin_sum;
  logic pushed_q;

  assign coin_sum = 21'(coin_bytes_q) + 21'(coins_used_i);

  always_ff @(posedge clk_i) begin
    pushed_q <= push_i;
    if (pushed_q || !owed_i) cycles_q <= FirstCount;
    else if (cycles_q != '1) cycles_q <= cycles_q + 1'b1;

    if (!reading_i) coin_bytes_q <= '0;
    else if (counts_coins_i) coin_bytes_q <= coin_sum[20] ? '1 : coin_sum[19:0];
  end

  assign status_o = '{
          outcome: cause_i == CauseNone ? OutcomeSuccess : OutcomeFailure,
          cause: cause_i,
          coin_bytes: 20'(coin_words_i * WordBytes) | (alone_i ? coin_bytes_q : '0),
          cycles: cycles_q
      };

endmodule
