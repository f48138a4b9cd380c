// Asserts that items leave a design in the order they came, none changed, lost or invented.
//
// It follows one item, which the solver chooses through pick_i and pick_index_i, so what holds for
// that item holds for all. The outputs let a harness say where in the design the item must be.
module pqa_order_checker #(
    parameter int unsigned Width   = 8,
    parameter int unsigned MostIn  = 1,  // items in one cycle
    parameter int unsigned MostOut = 1
) (
    input logic clk_i,
    input logic enable_i,
    input logic drop_i,

    input logic       pick_i,
    input logic [5:0] pick_index_i,

    input logic [        5:0]            in_count_i,
    input logic [ MostIn-1:0][Width-1:0] in_items_i,
    input logic [        5:0]            out_count_i,
    input logic [MostOut-1:0][Width-1:0] out_items_i,

    output logic [      5:0] held_o,
    output logic             following_o,
    output logic [      5:0] ahead_o,      // how many leave before the item
    output logic [Width-1:0] item_o
);

  logic leaves;
  assign leaves = following_o && ahead_o < out_count_i;

  always_ff @(posedge clk_i) begin
    held_o <= held_o + in_count_i - out_count_i;
    if (following_o) begin
      following_o <= !leaves;
      ahead_o <= ahead_o - out_count_i;
    end else if (pick_i && pick_index_i < in_count_i) begin
      following_o <= 1'b1;
      ahead_o <= held_o - out_count_i + pick_index_i;
      item_o <= in_items_i[pick_index_i];
    end
    if (drop_i) {held_o, following_o} <= '0;
  end

  always_comb begin
    if (enable_i) begin
      none_invented : assert (out_count_i <= held_o);
      item_is_held : assert (!following_o || ahead_o < held_o);
      in_order : assert (!leaves || out_items_i[ahead_o] == item_o);
      item_leaves : cover (leaves && item_o != '0);
    end
  end

endmodule
