// The rules of a stream, asserted of a design's output or assumed of its input.
//
// An offer stays, unchanged, until it is taken or drop_i is high. Between offers the data of an
// output is zero. Nothing is checked while enable_i is low, as it must be before the first reset.
module pqa_stream_checker #(
    parameter int unsigned Width  = 64,
    parameter bit          Assume = 1'b0
) (
    input logic             clk_i,
    input logic             enable_i,
    input logic             drop_i,
    input logic [Width-1:0] data_i,
    input logic             valid_i,
    input logic             ready_i
);

  logic [Width-1:0] data_q;
  logic stalled_q, holds;

  always_ff @(posedge clk_i) begin
    stalled_q <= enable_i && valid_i && !ready_i && !drop_i;
    data_q <= data_i;
  end

  assign holds = !stalled_q || (valid_i && data_i == data_q);

  always_comb begin
    if (enable_i && Assume) offer_is_held : assume (holds);
    if (enable_i && !Assume) begin
      offer_holds : assert (holds);
      idle_data_is_zero : assert (valid_i || data_i == '0);
    end
  end

endmodule
