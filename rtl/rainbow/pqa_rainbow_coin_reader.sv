// Hands the youngest context its coins, a byte a cycle, and counts its draws.
//
// The coins hold u's, until one gives a regular first layer, and then salts. So that hashing need
// not wait for that verdict, the bytes after each u are taken for its salt at once. If the layer
// proves singular they were the start of the next u: the salt and u are one shift register, which
// then moves on by the length of a u. So every coin taken is used.
module pqa_rainbow_coin_reader
  import pqa_rainbow_sets_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter int VinegarBytes = 17
) (
    input logic clk_i,
    input logic clear_i,

    input  logic    start_i,       // draw a u and a salt for a new request
    input  logic    tries_once_i,  // and drop the rest of their last word
    input  redraw_t redraw_i,
    output logic    exhausted_o,   // the last draw was the last allowed

    input  logic [7:0][7:0] word_i,
    input  logic            word_valid_i,
    output logic            word_ready_o,

    output coin_t coin_o
);

  logic [5:0] left_q;  // bytes after the next
  logic [2:0] place_q;
  logic [$clog2(AttemptLimit):0] draws_q;
  logic drawing_q, last_q, moves_u_q, drops_rest_q, takes;

  if (VinegarBytes <= SaltBytes || VinegarBytes + SaltBytes > 2 ** $bits(left_q)) begin : g_bad
    $error("u must be longer than the salt, and both must fit the counter");
  end

  assign takes = drawing_q && word_valid_i;
  assign word_ready_o = drawing_q && (place_q == '1 || (last_q && drops_rest_q));

  always_ff @(posedge clk_i) begin
    coin_o <= takes ? '{data: word_i[place_q], valid: 1'b1, moves_u: moves_u_q, last: last_q} : '0;
    exhausted_o <= int'(draws_q) == AttemptLimit;

    if (clear_i) begin
      {left_q, place_q, draws_q, drawing_q, last_q, moves_u_q, drops_rest_q} <= '0;
    end else if (start_i) begin
      left_q <= 6'(VinegarBytes + SaltBytes - 1);
      place_q <= '0;
      draws_q <= 2;
      drawing_q <= 1'b1;
      last_q <= 1'b0;
      moves_u_q <= 1'b1;
      drops_rest_q <= tries_once_i;
    end else if (redraw_i != '0) begin
      left_q <= 6'((redraw_i.u ? VinegarBytes :
                    redraw_i.salt ? SaltBytes : VinegarBytes - SaltBytes) - 1);
      if (!redraw_i.rest) draws_q <= draws_q + 1'b1;
      drawing_q <= 1'b1;
      last_q <= redraw_i.rest && VinegarBytes - SaltBytes == 1;
      moves_u_q <= redraw_i.u;
    end else if (takes) begin
      left_q <= left_q - 1'b1;
      place_q <= place_q + 1'b1;
      drawing_q <= !last_q;
      last_q <= left_q == 1;
    end
  end

  pqa_assert u_one_draw_at_a_time (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(drawing_q && (start_i || redraw_i != '0)))
  );

endmodule
