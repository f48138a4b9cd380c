// Where the walker of a Rainbow core may be: in one pass of the plan, at a place inside its grid,
// and at the address that the layout gives that place. Loading and using a key therefore agree.
module pqa_rainbow_walk_checker
  import pqa_rainbow_pkg::*;
#(
    parameter shape_t Shape = '0
) (
    input logic enable_i, loading_i, half_i,
    input logic [3:0] index_i,
    input pass_t pass_i,
    input group_t group_i,
    input lane_t lane_i,
    input slot_t column_i, row_column_i,
    input address_t address_i, row_address_i
);

  logic [Passes-1:0] in_pass;

  for (genvar i = 0; i < Passes; i++) begin : g_pass
    localparam pass_t Pass = describe(Shape, i);
    localparam int Groups = Pass.last_group - Pass.first_group + 1;
    localparam int Columns = Pass.last_column - Pass.first_column + 1;
    localparam int Skew = Pass.triangle ? Shape.lanes : 0;

    logic [Groups-1:0] in_group;

    for (genvar g = 0; g < Groups; g++) begin : g_group
      localparam slot_t First = Pass.first_column + Skew * g;
      localparam address_t Base =
          Pass.base + ((Columns * g - Skew * g * (g - 1) / 2) << Pass.both_halves);
      localparam lane_t LastLane = g == Groups - 1 ? Pass.last_lane : Shape.lanes - 1;

      assign in_group[g] = group_i == Pass.first_group + g &&
          lane_i <= (loading_i ? LastLane : '0) &&
          row_column_i == First + (Pass.triangle ? lane_i : '0) &&
          column_i >= row_column_i && column_i <= Pass.last_column &&
          row_address_i == Base + (address_t'(row_column_i - First) << Pass.both_halves) &&
          address_i == Base + (address_t'(column_i - First) << Pass.both_halves) +
              address_t'(half_i && Pass.both_halves);
    end

    assign in_pass[i] = index_i == i && pass_i == Pass && in_group != 0 &&
        (Pass.both_halves || half_i == Pass.half);
  end

  always_comb walks_the_layout : assert (!enable_i || in_pass != 0);

endmodule
