// The key memory, and the pipeline that does one word's step in every cycle and never stalls.
//
//   cycle 0   address_i and step_i
//         1   the key memory is addressed, and the group's variables are chosen
//         2   the stash is addressed
//         3   each lane multiplies
//         4   the lanes and the stash are added, which gives the combination
//         5   the combination goes to its sink
//         6   if the step solves, its half of (sum + target) goes to the solver
//
// That residue is the right-hand side of each system in signing, and is zero for a good signature.
// The sum and the stash are secret. The pipeline empties by itself once the variables are zero.
module pqa_rainbow_engine
  import pqa_rainbow_pkg::*;
#(
    parameter  shape_t Shape      = '0,
    localparam int     VectorBits = Shape.o * Shape.bits,
    localparam int     Slots      = all_groups(Shape) * Shape.lanes
) (
    input logic clk_i,
    input logic restart_i,  // zero the sum

    input address_t                          address_i,
    input logic [Shape.lanes-1:0]            writes_i,
    input logic [VectorBits-1:0]             key_vector_i,  // a cycle after its address
    input step_t                             step_i,
    input logic [Slots-1:0][Shape.bits-1:0]  variables_i,
    input logic [1:0][VectorBits-1:0]        target_i,

    output logic [VectorBits-1:0] combination_o,
    output logic [ColumnOfA:0]    adds_o,         // by column: add combination_o to those variables

    output logic                  push_o,
    output logic                  solve_o,
    output logic [VectorBits-1:0] column_o,

    output logic finished_o,  // the last step is in cycle 5
    output logic matches_o    // in the cycle before, the sum was the target
);

  localparam int KeyAddressWidth = $clog2(key_words(Shape));

  typedef logic [Shape.bits-1:0] element_t;
  typedef logic [VectorBits-1:0] vector_t;

  step_t [5:1] steps_q;
  element_t [Shape.lanes-1:0] scalars_q;
  element_t [7:0] eight_slots_q;  // the weight is chosen in two steps
  element_t [5:4] weights_q;
  vector_t [Shape.lanes-1:0] products;
  vector_t [1:0] sum_q, residue;
  vector_t stashed, stashed_q, combination, weighted;
  logic [1:0] pushes_half_q;
  logic [1:0][3:0] quarter_matches_q;
  logic restart_q, unused_address;

  assign unused_address = ^address_i;

  for (genvar lane = 0; lane < Shape.lanes; lane++) begin : g_lane
    pqa_rainbow_lane #(
        .Bits        (Shape.bits),
        .Length      (Shape.o),
        .AddressWidth(KeyAddressWidth)
    ) u_lane (
        .clk_i,
        .address_i(address_i[KeyAddressWidth-1:0]),
        .write_i  (writes_i[lane]),
        .vector_i (key_vector_i),
        .scalar_i (scalars_q[lane]),
        .product_o(products[lane])
    );
  end

  // A column comes round again no sooner than o cycles later, long after it has been written.
  pqa_ram #(
      .Width       (VectorBits),
      .AddressWidth(SlotWidth)
  ) u_stash (
      .clk_i,
      .write_i        (steps_q[5].writes_stash),
      .write_address_i(steps_q[5].column),
      .write_data_i   (steps_q[5].to_stash ? combination_o : '0),
      .read_address_i (steps_q[2].column),
      .read_data_o    (stashed)
  );

  pqa_gf_scaler #(
      .Bits  (Shape.bits),
      .Length(Shape.o)
  ) u_weigh (
      .scalar_i (weights_q[5]),
      .vector_i (combination_o),
      .product_o(weighted)
  );

  // Padded, so that every number has an entry.
  element_t [2**SlotWidth/8-1:0][7:0] slots;
  element_t [2**$clog2(all_groups(Shape))-1:0][Shape.lanes-1:0] groups;

  assign slots  = $bits(slots)'(variables_i);
  assign groups = $bits(groups)'(variables_i);

  always_comb begin
    combination = stashed_q;
    for (int lane = 0; lane < Shape.lanes; lane++) combination ^= products[lane];
  end

  always_ff @(posedge clk_i) begin
    steps_q <= {steps_q[4:1], step_i};
    scalars_q <= groups[steps_q[1].group[$clog2(all_groups(Shape))-1:0]];
    stashed_q <= steps_q[3].reads_stash ? stashed : '0;
    eight_slots_q <= slots[steps_q[2].column[SlotWidth-1:3]];
    weights_q[4] <= eight_slots_q[steps_q[3].column[2:0]];
    weights_q[5] <= steps_q[4].unweighted ? element_t'(1) : weights_q[4];
    combination_o <= combination;
    for (int i = 0; i <= ColumnOfA; i++) begin
      adds_o[i] <= steps_q[4].to_variables && steps_q[4].column == slot_t'(i);
    end
    restart_q <= restart_i;
  end

  for (genvar half = 0; half < 2; half++) begin : g_half
    logic adds_q;

    assign residue[half] = sum_q[half] ^ target_i[half];

    always_ff @(posedge clk_i) begin
      adds_q <= steps_q[4].to_sum && steps_q[4].half == 1'(half);
      if (restart_q) sum_q[half] <= '0;
      else if (adds_q) sum_q[half] <= sum_q[half] ^ weighted;
      pushes_half_q[half] <= steps_q[5].solves && steps_q[5].half == 1'(half);
      for (int i = 0; i < 4; i++) begin
        quarter_matches_q[half][i] <= residue[half][i*VectorBits/4+:VectorBits/4] == '0;
      end
    end
  end

  assign solve_o = steps_q[5].solves;
  assign push_o = steps_q[4].to_solver || solve_o;
  assign column_o = pushes_half_q[0] ? residue[0] : pushes_half_q[1] ? residue[1] : combination_o;
  assign finished_o = steps_q[5].finishes;
  assign matches_o = &quarter_matches_q;

endmodule
