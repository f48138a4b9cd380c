// What Winograd's identity adds to an image, and must be taken away: see pqa_smes_key_streamer.
//
// It watches the key and the monomials go by, and sums k k' for each row and u u' for each item.
// Three multipliers do this for all 32 lanes. The items' sums and their last monomials are secret.
module pqa_smes_corrections
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,

    // Only some fields of each matter here.
    // verilator lint_off UNUSEDSIGNAL
    input array_op_t       streamed_i,
    input scalar_command_t command_i,
    input element_t        product_i,   // ScalarDelay cycles after its command

    // ScalarDelay cycles after a command with `corrects`, and otherwise zero.
    output element_t correction_o,

    input logic     sweep_i,
    input address_t sweep_address_i  // zeroed while sweep_i is high
);

  scalar_command_t command_q[1:ScalarDelay];
  // verilator lint_on UNUSEDSIGNAL

  // The ages of a command at which its sums are asked for, chosen and folded.
  localparam int unsigned Fold = ScalarDelay - 1, Choose = Fold - 2, Ask = Choose - 2;
  localparam int unsigned TurnBits = 7;

  logic [TurnBits-1:0] turn_q;
  logic streams_q;
  element_t [1:0] row_sums;

  always_ff @(posedge clk_i) begin
    command_q[1] <= command_i;
    for (int age = 2; age <= ScalarDelay; age++) command_q[age] <= command_q[age-1];
    streams_q <= streamed_i.write_work;
    turn_q <= TurnBits'(streamed_i.target.word);
  end

  for (genvar e = 0; e < 2; e++) begin : g_row
    element_t first_q, second_q;

    always_ff @(posedge clk_i) begin
      first_q  <= streamed_i.shared[e];
      second_q <= streamed_i.addend[e];
    end

    pqa_smes_accumulator #(.AddressWidth(TurnBits)) u_sums (
        .clk_i,
        .add_i          (streams_q),
        .address_i      (turn_q),
        .a_i            (first_q),
        .b_i            (second_q),
        .read_address_i (command_q[Ask].address[TurnBits:1]),
        .sum_o          (row_sums[e]),
        .sweep_i,
        .sweep_address_i(TurnBits'(sweep_address_i))
    );
  end

  (* ram_style = "distributed" *) element_t last_monomials_q[MaxBatch];
  element_t earlier_q, later_q, item_sum;
  item_t item_q;
  logic made_q, completes_pair_q;

  // Each item's monomial is kept until its next, so the two of a pair meet.
  always_ff @(posedge clk_i) begin
    made_q <= command_q[ScalarDelay].is_monomial || sweep_i;
    completes_pair_q <= command_q[ScalarDelay].completes_pair;
    item_q <= sweep_i ? item_t'(sweep_address_i) : command_q[ScalarDelay].item;
    later_q <= command_q[ScalarDelay].is_monomial && !sweep_i ? product_i : '0;
    earlier_q <= last_monomials_q[command_q[ScalarDelay].item];
    if (made_q) last_monomials_q[item_q] <= later_q;
  end

  pqa_smes_accumulator #(.AddressWidth($bits(item_t))) u_item_sums (
      .clk_i,
      .add_i          (completes_pair_q),
      .address_i      (item_q),
      .a_i            (earlier_q),
      .b_i            (later_q),
      .read_address_i (command_q[Ask].item),
      .sum_o          (item_sum),
      .sweep_i,
      .sweep_address_i(item_t'(sweep_address_i))
  );

  element_t row_term_q, item_term_q;
  logic [31:0] both_q;

  always_ff @(posedge clk_i) begin
    row_term_q <= row_sums[command_q[Choose].address[0]];
    item_term_q <= item_sum;
    both_q <= 32'(row_term_q) + 32'(item_term_q);
    correction_o <= command_q[Fold].corrects ? ~fold(both_q) : '0;
  end

endmodule
