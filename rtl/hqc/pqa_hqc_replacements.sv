// Decides which items of a noise list are replaced by their own index, as the list is walked from
// its last item to its first, one a cycle with no gap.
//
// Item i is replaced if its position p is one that a later item drew, which the bitmap tells, or if
// item p was itself replaced. The second is looked up here, p - i items back in the history of
// verdicts. That history is secret.
module pqa_hqc_replacements
  import pqa_hqc_pkg::*;
(
    input logic clk_i,
    input logic forget_i,  // empties the history
    input set_t set_i,

    input position_t  position_i,
    input logic [7:0] index_i,

    // Five cycles after the position and its index.
    input  logic judges_i,
    input  logic drawn_before_i,
    output logic replaced_o,

    // After the walk, the verdicts can be read again in the same order.
    input  logic replays_i,
    output logic oldest_o
);

  localparam int unsigned Longest = NoiseWeight[Sets-1];
  localparam int unsigned Groups = (Longest + 15) / 16;

  logic [Longest-1:0] history_q;  // the newest verdict is bit 0
  position_t distance_q;
  logic [7:0] near_q;  // the distance, or 0 if it is beyond the history
  logic [3:0] group_q;
  logic [15:0] groups_q;
  logic [16*Groups-1:0] by_distance;
  logic [1:0] one_back_q;
  logic two_back_q, found_q, shifts;

  // The lookup takes three cycles, in which the two items before this one are judged.
  assign by_distance = (16 * Groups)'({history_q, 3'b000});
  assign replaced_o = drawn_before_i || found_q || (one_back_q[1] && history_q[0]);
  assign shifts = judges_i || replays_i;

  position_t position_q;
  logic [7:0] index_q;

  always_ff @(posedge clk_i) begin
    position_q <= position_i;
    index_q <= index_i;

    distance_q <= position_q - position_t'(index_q);

    near_q <= distance_q[15:8] == '0 ? distance_q[7:0] : '0;

    groups_q <= '0;
    for (int g = 0; g < Groups; g++) groups_q[g] <= by_distance[16*g+int'(near_q[3:0])];
    group_q <= near_q[7:4];
    two_back_q <= near_q == 8'd2;
    one_back_q <= {one_back_q[0], near_q == 8'd1};

    found_q <= groups_q[group_q] || (two_back_q && history_q[0]);

    if (forget_i) history_q <= '0;
    else if (shifts) history_q <= {history_q[Longest-2:0], judges_i && replaced_o};
  end

  always_comb begin
    oldest_o = history_q[NoiseWeight[0]-1];
    for (int s = 1; s < Sets; s++) if (set_i == set_t'(s)) oldest_o = history_q[NoiseWeight[s]-1];
  end

endmodule
