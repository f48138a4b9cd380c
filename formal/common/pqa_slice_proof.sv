// pqa_slice keeps order, loses nothing, never idles while it holds a word, and is zero when empty.
module pqa_slice_proof #(
    localparam int unsigned Width = 64
) (
    input logic clk_i, rst_i, clear_i, in_valid_i, out_ready_i, pick_i,
    input logic [5:0] pick_index_i,
    input logic [Width-1:0] in_data_i
);

  logic [Width-1:0] out_data_o, item;
  logic [5:0] held, ahead;
  logic in_ready_o, in_ready_next_o, out_valid_o, booted, drop, following;

  assign drop = rst_i || clear_i;

  pqa_slice #(.Width(Width)) u_dut (.*);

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
      .data_i(out_data_o),
      .valid_i(out_valid_o),
      .ready_i(out_ready_i)
  );

  pqa_order_checker #(
      .Width(Width)
  ) u_order (
      .clk_i,
      .enable_i(booted),
      .drop_i(drop),
      .pick_i,
      .pick_index_i,
      .in_count_i(6'(in_valid_i && in_ready_o)),
      .in_items_i(in_data_i),
      .out_count_i(6'(out_valid_o && out_ready_i)),
      .out_items_i(out_data_o),
      .held_o(held),
      .following_o(following),
      .ahead_o(ahead),
      .item_o(item)
  );

  always_comb begin
    if (booted) begin
      holds_at_most_two : assert (held <= 2);
      offers_what_it_holds : assert (out_valid_o == (held != 0));
      ready_unless_full : assert (in_ready_o == (held != 2));
      empty_skid_is_zero : assert (held == 2 || u_dut.skid_q == '0);
      item_in_place : assert (!following || item == (ahead == 0 ? out_data_o : u_dut.skid_q));
      item_waits_in_skid : cover (following && ahead == 1 && out_ready_i);
    end
  end

endmodule
