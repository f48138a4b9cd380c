// Reads an item's polynomial, adds its digits, and packs the sum: e = R + m', or a new h or list of
// F, which have no digits. A quad a cycle gives 5 bytes, then 6. The last gives 5, or in a list 4.
module pqa_ntru_polynomial_packer
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    // Steady from start_i until finished_o.
    input  set_t  set_i,
    input  item_t item_i,
    input  logic  is_list_i,
    input  logic  erases_i,
    input  logic  ends_field_i,
    input  logic  start_i,
    output logic  finished_o,    // with the last piece

    output quad_read_t read_o,
    input  quad_t      quad_i,
    input  digits_t    digits_i,

    input  logic   room_i,
    output piece_t piece_o
);

  index_t index_q, before_last_q;
  logic running_q, last_q, issues, valid, last, odd;

  assign issues = running_q && room_i;
  assign read_o = issues ? '{valid: 1'b1, erases: erases_i, item: item_i, index: index_q} : '0;

  always_ff @(posedge clk_i) begin
    if (is_list_i) before_last_q <= index_t'(set_i ? Weight[1] / 2 - 1 : Weight[0] / 2 - 1);
    else before_last_q <= last_quad(set_i, 1);

    running_q <= !clear_i && (start_i || (running_q && !(room_i && last_q)));
    if (!running_q) begin
      index_q <= '0;
      last_q  <= 1'b0;
    end else if (room_i) begin
      index_q <= index_q + 1'b1;
      last_q  <= index_q == before_last_q;
    end
  end

  pqa_ntru_delay #(
      .Width (3),
      .Cycles(ReadLatency + 1)
  ) u_tag (.clk_i, .data_i({issues, last_q, index_q[0]}), .data_o({valid, last, odd}));

  logic [$bits(quad_t)-1:0] sum_q;  // the first coefficient highest
  logic [3:0] nibble_q;
  logic [5:0][7:0] bytes;

  assign bytes = odd ? {nibble_q, sum_q} : {sum_q[43:4], 8'b0};

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) sum_q[11*(3-i)+:11] <= quad_i[i] + lift(digits_i[i]);

    if (clear_i || finished_o) nibble_q <= '0;
    else if (valid) nibble_q <= sum_q[3:0];

    finished_o <= valid && last;
    piece_o <= '0;
    if (valid) begin
      piece_o.valid <= 1'b1;
      piece_o.last  <= last && ends_field_i;
      piece_o.count <= last ? (is_list_i ? 4'd4 : 4'd5) : odd ? 4'd6 : 4'd5;
      for (int i = 0; i < 6; i++) piece_o.data[8*i+:8] <= bytes[5-i];
    end
  end

  pqa_assert starts_only_when_idle (.clk_i, .rst_i(clear_i), .holds_i(!(start_i && running_q)));

endmodule
