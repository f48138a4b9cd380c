// Picks the first lane that qualifies, with a latency of 3. It serves both to read one element and
// to search for a pivot, and takes the same time wherever the lane is.
module pqa_m31_selector
  import pqa_m31_pkg::*;
(
    input  logic                 clk_i,
    input  element_t [Lanes-1:0] values_i,
    input  lanes_t               qualifies_i,
    output selection_t           selection_o
);

  function automatic selection_t first_of_two(selection_t [1:0] pair);
    return pair[0].found ? pair[0] : pair[1];
  endfunction

  function automatic selection_t first_of_four(selection_t [3:0] four);
    return first_of_two({first_of_two(four[3:2]), first_of_two(four[1:0])});
  endfunction

  selection_t [Lanes-1:0] lanes;
  selection_t [Lanes/4-1:0] fours_q;
  selection_t [1:0] halves_q;
  selection_t first;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    assign lanes[l] = '{found: qualifies_i[l], lane: lane_t'(l), value: values_i[l]};
  end

  assign first = first_of_two(halves_q);

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Lanes / 4; i++) fours_q[i] <= first_of_four(lanes[4*i+:4]);
    for (int i = 0; i < 2; i++) halves_q[i] <= first_of_four(fours_q[4*i+:4]);
    selection_o <= first;
    if (!first.found || first.value == Modulus) selection_o.value <= '0;
  end

endmodule
