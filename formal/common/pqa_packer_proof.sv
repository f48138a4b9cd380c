// pqa_packer, at full size, gives out exactly the bytes that came in, in order and with their tags.
// It pads each field with zeros, marks its last word, and offers a word as soon as it has one.
module pqa_packer_proof (
    input logic clk_i, rst_i, clear_i, flush_i, valid_i, word_ready_i, pick_i,
    input logic [5:0] pick_index_i,
    input logic [3:0] count_i,
    input logic [1:0] tag_i,
    input logic [71:0] data_i
);

  // A field's padding counts as input, and its final byte is marked.
  typedef struct packed {
    logic       last;
    logic [1:0] tag;
    logic [7:0] data;
  } item_t;

  item_t [15:0] in_items;
  item_t [7:0] out_items;
  item_t item;
  logic [63:0] word_data_o;
  logic [5:0] held, ahead, padded_count;
  logic [1:0] word_tag_o, tag_q;
  logic ready_o, word_last_o, word_valid_o, empty_o, booted, drop, following;

  assign drop = rst_i || clear_i;
  assign padded_count = 6'(count_i) + (flush_i ? 6'(3'(-held - 6'(count_i))) : '0);

  always_comb begin
    for (int i = 0; i < 16; i++) begin
      in_items[i] = {flush_i && 6'(i + 1) == padded_count, tag_i, 8'(128'(data_i) >> 8 * i)};
    end
    for (int i = 0; i < 8; i++) begin
      out_items[i] = {word_last_o && i == 7, word_tag_o, word_data_o[8*i+:8]};
    end
  end

  always_ff @(posedge clk_i) if (valid_i && ready_o) tag_q <= tag_i;

  pqa_packer u_dut (.*);

  pqa_boot_checker u_boot (
      .*,
      .booted_o(booted)
  );

  pqa_stream_checker #(
      .Width(67)
  ) u_stream (
      .clk_i,
      .enable_i(booted),
      .drop_i(drop),
      .data_i({word_last_o, word_tag_o, word_data_o}),
      .valid_i(word_valid_o),
      .ready_i(word_ready_i)
  );

  pqa_order_checker #(
      .Width  ($bits(item_t)),
      .MostIn (16),
      .MostOut(8)
  ) u_order (
      .clk_i,
      .enable_i(booted),
      .drop_i(drop),
      .pick_i,
      .pick_index_i,
      .in_count_i(valid_i && ready_o ? padded_count : '0),
      .in_items_i(in_items),
      .out_count_i(word_valid_o && word_ready_i ? 6'd8 : '0),
      .out_items_i(out_items),
      .held_o(held),
      .following_o(following),
      .ahead_o(ahead),
      .item_o(item)
  );

  // The words inside, oldest first, each as {last, tag, data}.
  logic [66:0] unfinished, second, word;
  logic skid_full;

  assign skid_full = !u_dut.room;
  assign unfinished = {u_dut.spill_q && u_dut.spill_last_q, tag_q, u_dut.rest_q};
  assign second = skid_full ? u_dut.u_out.skid_q : unfinished;
  assign word = ahead < 8 && word_valid_o ? {word_last_o, word_tag_o, word_data_o}
      : ahead < 16 ? second : unfinished;

  always_comb begin
    piece_fits : assume (count_i inside {[1 : 9]} && data_i >> {count_i, 3'b0} == '0);
    tag_is_constant : assume (held[2:0] == 0 || tag_i == tag_q);
    if (booted) begin
      offers_whole_words : assert (word_valid_o == (held >= 8));
      ready_below_two_words : assert (ready_o == (held < 16));
      empty_is_right : assert (empty_o == (held == 0));
      count_agrees : assert (
          held == {3'(word_valid_o) + 3'(skid_full) + 3'(u_dut.spill_q), u_dut.fill_q});
      skid_is_second : assert (skid_full ? word_valid_o : u_dut.u_out.skid_q == '0);
      spill_is_a_word : assert (
          !u_dut.spill_q || (u_dut.fill_q == 0 && word_valid_o && u_dut.spill_tag_q == tag_q));
      unused_bytes_are_zero : assert (u_dut.spill_q || u_dut.rest_q >> {u_dut.fill_q, 3'b0} == '0);
      item_in_place : assert (!following ||
          item == {word[66] && ahead[2:0] == 7, word[65:64], word[8*ahead[2:0]+:8]});
      one_piece_ends_two_words : cover (held == 24 && u_dut.spill_last_q);
    end
  end

endmodule
