// pqa_fifo keeps order, loses nothing, counts right, and zeroes every entry that it has finished
// with. The depth is the default; the width is reduced, as no bit of a word affects another.
module pqa_fifo_proof #(
    localparam int unsigned Width = 2,
    localparam int unsigned Depth = 16
) (
    input logic clk_i, rst_i, clear_i, push_i, ready_i, pick_i,
    input logic [5:0] pick_index_i,
    input logic [Width-1:0] data_i
);

  logic [Width-1:0] data_o, item;
  logic [5:0] held, ahead;
  logic [4:0] level_o, waiting, spent, quiet_q;
  logic valid_o, booted, drop, following;

  assign drop = rst_i || clear_i;

  pqa_fifo #(
      .Width(Width),
      .Depth(Depth)
  ) u_dut (
      .*
  );

  pqa_boot_checker u_boot (
      .*,
      .booted_o(booted)
  );

  pqa_stream_checker #(
      .Width(Width)
  ) u_stream (
      .clk_i,
      .enable_i(booted),
      .drop_i(drop),
      .data_i(data_o),
      .valid_i(valid_o),
      .ready_i(ready_i)
  );

  pqa_order_checker #(
      .Width(Width)
  ) u_order (
      .clk_i,
      .enable_i(booted),
      .drop_i(drop),
      .pick_i,
      .pick_index_i,
      .in_count_i(6'(push_i)),
      .in_items_i(data_i),
      .out_count_i(6'(valid_o && ready_i)),
      .out_items_i(data_o),
      .held_o(held),
      .following_o(following),
      .ahead_o(ahead),
      .item_o(item)
  );

  // The cycles for which it has been empty and left alone.
  always_ff @(posedge clk_i) begin
    if (drop || push_i || valid_o) quiet_q <= '0;
    else if (quiet_q != Depth) quiet_q <= quiet_q + 1'b1;
  end

  assign waiting = u_dut.write_q - u_dut.read_q;
  assign spent = u_dut.read_q - u_dut.scrub_q;

  always_comb begin
    never_pushed_when_full : assume (!push_i || level_o != Depth);
    if (booted) begin
      level_is_right : assert (6'(level_o) == held && held <= Depth);
      offers_what_it_holds : assert (valid_o == (held != 0));
      pointers_agree : assert (
          waiting == level_o - 5'(valid_o) && 6'(spent) + 6'(waiting) <= Depth);
      item_in_place : assert (!following ||
          item == (ahead == 0 ? data_o : u_dut.entries_q[4'(u_dut.read_q + ahead - 1)]));
      scrubs_in_time : assert (6'(spent) + 6'(quiet_q) <= Depth && (quiet_q == 0 || !valid_o));
      fills_up : cover (level_o == Depth);
      ends_up_clean : cover (quiet_q == Depth);
    end
  end

  for (genvar i = 0; i < Depth; i++) begin : g_entry
    logic in_use;
    assign in_use = 5'(4'(i - u_dut.scrub_q)) < spent + waiting;
    always_comb if (booted) free_entry_is_zero : assert (in_use || u_dut.entries_q[i] == '0);
  end

endmodule
