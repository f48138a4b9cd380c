// Sends the ciphertext e = R + m' as pieces, a quad a cycle: 5 bytes, then 6, and 5 for the last.
module pqa_ntru_emitter
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input set_t set_i,
    input logic start_i,

    output index_t  index_o,
    input  quad_t   quad_i,
    input  digits_t digits_i,

    input  logic   room_i,
    output piece_t piece_o
);

  logic running_q, issues, is_last, valid, last, odd;

  assign issues  = running_q && room_i;
  assign is_last = index_o == last_quad(set_i);

  always_ff @(posedge clk_i) begin
    running_q <= !halt_i && (start_i || (running_q && !(issues && is_last)));
    if (!running_q) index_o <= '0;
    else if (room_i) index_o <= index_o + 1'b1;
  end

  pqa_ntru_delay #(
      .Width (3),
      .Cycles(ReadLatency + 1)
  ) u_tag (.clk_i, .data_i({issues, is_last, index_o[0]}), .data_o({valid, last, odd}));

  logic [$bits(quad_t)-1:0] sum_q;  // the first coefficient highest
  logic [3:0] nibble_q;
  logic [5:0][7:0] bytes;

  assign bytes = odd ? {nibble_q, sum_q} : {sum_q[43:4], 8'b0};

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) sum_q[11*(3-i)+:11] <= quad_i[i] + lift(digits_i[i]);

    if (halt_i) nibble_q <= '0;
    else if (valid) nibble_q <= sum_q[3:0];

    piece_o <= '0;
    if (valid) begin
      {piece_o.valid, piece_o.last, piece_o.count} <= {1'b1, last, odd && !last ? 4'd6 : 4'd5};
      for (int i = 0; i < 6; i++) piece_o.data[8*i+:8] <= bytes[5-i];
    end
  end

endmodule
