// The rdi port, which is open only for a started request that draws coins.
//
// With a fixed count it takes exactly that many words, even after a fault or an early end has made
// them useless, so that the next request's coins may wait right behind them. Without one it reads
// ahead for as long as the request runs. Words that the core has not taken by then are dropped.
module pqa_shell_coin_port
  import pqa_shell_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        stop_i,        // abort or zeroise: close the port at this edge
    input  logic        start_next_i,
    input  logic        draws_next_i,  // the core may draw coins in the next cycle
    input  coin_count_t words_i,       // the fixed count, or 0; holds from start_next_i on
    output logic        owed_o,        // some of that count are still to come

    input  logic [63:0] rdi_data_i,
    input  logic        rdi_valid_i,
    output logic        rdi_ready_o,

    output logic [63:0] coin_data_o,
    output logic        coin_valid_o,
    input  logic        coin_ready_i
);

  coin_count_t left_q;
  logic is_fixed, in_fire, owed_d, draws_q, room_next, unused_room;

  assign is_fixed = words_i != 0;
  assign in_fire = rdi_valid_i && rdi_ready_o;
  assign owed_d = !(rst_i || stop_i) &&
      (start_next_i ? is_fixed : owed_o && !(in_fire && left_q == 1));

  always_ff @(posedge clk_i) begin
    owed_o <= owed_d;
    draws_q <= !rst_i && draws_next_i;
    rdi_ready_o <= room_next && (owed_d || (!rst_i && draws_next_i && !is_fixed));

    if (!owed_o) left_q <= words_i;
    else if (in_fire) left_q <= left_q - 1'b1;
  end

  pqa_slice #(
      .Width(64)
  ) u_coins (
      .clk_i,
      .rst_i,
      .clear_i(!draws_q),
      .in_data_i(rdi_data_i),
      .in_valid_i(in_fire),
      .in_ready_o(unused_room),
      .in_ready_next_o(room_next),
      .out_data_o(coin_data_o),
      .out_valid_o(coin_valid_o),
      .out_ready_i(coin_ready_i)
  );

endmodule
