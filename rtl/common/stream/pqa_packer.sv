// The gearbox from pieces of 1 to MaxBytes to 64-bit words, first byte lowest.
//
// A piece's bytes beyond count_i must be zero. flush_i ends a field, whose last word is padded with
// zeros and marked. tag_i, constant over a field, travels with its words.
//
// A word is offered in the cycle after the piece that completes it. A piece that completes two
// holds ready_o low for one cycle, so the output never idles while pieces of 8 or 9 bytes come.
// ready_o depends on no input.
module pqa_packer #(
    parameter int unsigned MaxBytes = 9
) (
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input  logic [8*MaxBytes-1:0] data_i,
    input  logic [           3:0] count_i,
    input  logic                  flush_i,
    input  logic [           1:0] tag_i,
    input  logic                  valid_i,
    output logic                  ready_o,

    output logic [63:0] word_data_o,
    output logic [ 1:0] word_tag_o,
    output logic        word_last_o,
    output logic        word_valid_o,
    input  logic        word_ready_i,
    output logic        empty_o
);

  if (MaxBytes < 1 || MaxBytes > 9) begin : g_bad_size
    $error("MaxBytes must be 1 to 9, so that a piece lies within two words");
  end

  // The next word so far: fill_q bytes of it, or all of it when spill_q. Its other bytes are zero.
  logic [63:0] rest_q;
  logic [2:0] fill_q;
  logic spill_q, spill_last_q;
  logic [1:0] spill_tag_q;

  logic [63:0] low, high;
  logic [4:0] total;
  logic room, fire, completes_one, completes_two, unused_room_next;

  assign ready_o = room && !spill_q;
  assign fire = valid_i && ready_o;
  assign empty_o = !word_valid_o && !spill_q && fill_q == '0;

  assign {high, low} = 128'(rest_q) | (spill_q ? '0 : 128'(data_i) << {fill_q, 3'b0});
  assign total = 5'(fill_q) + 5'(count_i);
  assign completes_one = flush_i || total >= 8;
  assign completes_two = flush_i ? total > 8 : total == 16;

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i || (spill_q && room)) begin
      rest_q <= '0;
      fill_q <= '0;
      spill_q <= 1'b0;
      spill_last_q <= 1'b0;
      spill_tag_q <= '0;
    end else if (fire) begin
      rest_q <= completes_one ? high : low;
      fill_q <= flush_i ? '0 : total[2:0];
      spill_q <= completes_two;
      spill_last_q <= flush_i;
      spill_tag_q <= tag_i;
    end
  end

  logic [1:0] tag;
  logic last;
  assign {last, tag} = spill_q ? {spill_last_q, spill_tag_q} : {flush_i && !completes_two, tag_i};

  pqa_slice #(
      .Width(67)
  ) u_out (
      .clk_i,
      .rst_i,
      .clear_i,
      .in_data_i({last, tag, low}),
      .in_valid_i(spill_q || (valid_i && completes_one)),
      .in_ready_o(room),
      .in_ready_next_o(unused_room_next),
      .out_data_o({word_last_o, word_tag_o, word_data_o}),
      .out_valid_o(word_valid_o),
      .out_ready_i(word_ready_i)
  );

endmodule
