// pqa_unpacker, at full size, gives out exactly the bytes that came in, in order, and zeros beyond
// them. Its level is right, and it is ready whenever a user could be waiting for more.
module pqa_unpacker_proof (
    input logic clk_i, rst_i, clear_i, word_valid_i, take_i, pick_i,
    input logic [5:0] pick_index_i,
    input logic [3:0] word_count_i, take_count_i,
    input logic [63:0] word_data_i
);

  logic [71:0] data_o;
  logic [7:0] item;
  logic [5:0] held, ahead, taken_q;
  logic [4:0] level_o;
  logic word_ready_o, booted, drop, following, dropped_q;

  assign drop = rst_i || clear_i;

  pqa_unpacker u_dut (.*);

  pqa_boot_checker u_boot (
      .*,
      .booted_o(booted)
  );

  pqa_order_checker #(
      .MostIn (8),
      .MostOut(9)
  ) u_order (
      .clk_i,
      .enable_i(booted),
      .drop_i(drop),
      .pick_i,
      .pick_index_i,
      .in_count_i(word_valid_i && word_ready_o ? 6'(word_count_i) : '0),
      .in_items_i(word_data_i),
      .out_count_i(taken_q),
      .out_items_i(data_o),
      .held_o(held),
      .following_o(following),
      .ahead_o(ahead),
      .item_o(item)
  );

  always_ff @(posedge clk_i) begin
    taken_q <= take_i && !drop ? 6'(take_count_i) : '0;
    dropped_q <= drop;
  end

  // The byte of the ring that lies `offset` bytes after a place.
  function automatic logic [5:0] index(logic [5:0] place, logic [5:0] offset);
    logic [5:0] sum;
    sum = 6'({place[5:4], place[2:0]}) + offset;
    return sum < 24 ? sum : sum - 6'd24;
  endfunction

  logic [23:0][7:0] ring;
  assign ring = u_dut.ring_q;

  always_comb begin
    word_fits : assume (word_count_i <= 8);
    takes_what_is_there : assume (
        !take_i || (take_count_i inside {[1 : 9]} && take_count_i <= level_o));
    if (booted) begin
      level_is_right : assert (held == 6'(level_o) + taken_q && level_o <= 24 && taken_q <= 9);
      never_starves : assert (word_ready_o || level_o > 16);
      rest_is_zero : assert (data_o >> {taken_q, 3'b0} == '0);
      clear_zeroes : assert (!dropped_q || ring == '0);
      rows_are_one_hot : assert (
          u_dut.read_q.row inside {1, 2, 4} && u_dut.write_q.row inside {1, 2, 4});
      pointers_agree : assert (index(u_dut.read_q, 6'(level_o)) == index(u_dut.write_q, '0));
      item_in_place : assert (!following || ahead < taken_q ||
          item == ring[index(u_dut.read_q, ahead - taken_q)]);
      takes_nine_from_a_full_ring : cover (level_o == 24 && take_i && take_count_i == 9);
    end
  end

endmodule
