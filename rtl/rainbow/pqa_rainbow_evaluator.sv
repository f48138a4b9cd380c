// The key memory, and the pipeline that does one word's step in every cycle and never stalls.
//
//   cycle 0   address_i and step_i
//         1   the key memory is addressed; rows_i and monomials_i
//         2   the stash is addressed, and the scalars travel to the banks
//         3   the banks multiply; gives_residue_o
//         4   each half of the banks is added up; residue_i
//         5   the halves are added to the stash's entry or the residue
//         6   combination_o and effects_o; it is weighted by its column's variable
//         7   addends_o
//
// The stash keeps the columns that signing forms from u until a is known. A step that reads an
// entry also zeroes it. The pipeline empties by itself once its inputs are zero.
module pqa_rainbow_evaluator
  import pqa_rainbow_pkg::*;
#(
    parameter  shape_t Shape      = '0,
    localparam int     VectorBits = Shape.o * Shape.bits,
    localparam int     Monomials  = monomials_of(Shape)
) (
    input logic clk_i,

    // Only while no job runs. A sweep also zeroes the stash's entry at key_write_i's address.
    input key_write_t            key_write_i,
    input logic [VectorBits-1:0] key_vector_i,
    input logic                  sweeps_i,

    input address_t                        address_i,
    input step_t                           step_i,
    input logic [Shape.v*Shape.bits-1:0]   rows_i,       // one of these two is zero
    input logic [Monomials*Shape.bits-1:0] monomials_i,

    output logic [Shape.contexts-1:0][1:0] gives_residue_o,
    input  logic [VectorBits-1:0]          residue_i,

    output logic    [VectorBits-1:0]      combination_o,
    output logic    [1:0]                 to_solver_o,
    output logic                          opens_system_o,
    output effect_t [Shape.contexts-1:0]  effects_o,
    output logic    [1:0][VectorBits-1:0] addends_o
);

  localparam int Lanes = lanes_of(Shape);
  // Sixteen gates for each bit of a bank's sum, which is three levels of LUTs.
  localparam int BankLanes = 16 / Shape.bits;
  localparam int Banks = Lanes / BankLanes;
  localparam int EntryWidth = $clog2(Shape.o);
  localparam int StashWidth = $bits(context_t) + 1 + EntryWidth;

  if (Lanes < Shape.v || Monomials % BankLanes != 0 || StashWidth > AddressWidth) begin : g_bad
    $error("u needs a lane for each element, and each half of the lanes must be whole banks");
  end

  typedef logic [Shape.bits-1:0] element_t;
  typedef logic [VectorBits-1:0] vector_t;

  // verilator lint_off UNUSEDSIGNAL
  step_t [6:1] steps_q;  // each cycle uses some of a step's fields
  // verilator lint_on UNUSEDSIGNAL
  element_t [Lanes-1:0] scalars_q;

  always_ff @(posedge clk_i) begin
    steps_q   <= {steps_q[5:1], step_i};
    scalars_q <= $bits(scalars_q)'(rows_i) | {2{monomials_i}};
    for (int i = 0; i < Shape.contexts; i++) begin
      gives_residue_o[i] <= steps_q[2].owner == context_t'(i) ? steps_q[2].adds_residue : '0;
      effects_o[i] <= steps_q[5].owner == context_t'(i) ? steps_q[5].effect : '0;
    end
  end

  assign to_solver_o = steps_q[6].to_solver;
  assign opens_system_o = steps_q[6].opens_system;

  // ---- The lanes ----

  logic [Lanes-1:0] writes;
  vector_t [Banks-1:0] bank_sums;
  vector_t [1:0] halves, halves_q;

  for (genvar i = 0; i < Lanes; i++) begin : g_write
    assign writes[i] =
        key_write_i.all_lanes || (key_write_i.one_lane && key_write_i.lane == lane_t'(i));
  end

  for (genvar i = 0; i < Banks; i++) begin : g_bank
    pqa_rainbow_bank #(
        .Bits  (Shape.bits),
        .Length(Shape.o),
        .Lanes (BankLanes)
    ) u_bank (
        .clk_i,
        .address_i(address_i | key_write_i.address),
        .write_i  (writes[i*BankLanes+:BankLanes]),
        .vector_i (key_vector_i),
        .scalars_i(scalars_q[i*BankLanes+:BankLanes]),
        .sum_o    (bank_sums[i])
    );
  end

  for (genvar i = 0; i < 2; i++) begin : g_half
    pqa_gf_sum #(
        .Width(VectorBits),
        .Terms(Banks / 2)
    ) u_sum (
        .terms_i(bank_sums[i*Banks/2+:Banks/2]),
        .sum_o  (halves[i])
    );
  end

  // ---- The stash ----

  // verilator lint_off UNUSEDSIGNAL
  function automatic logic [StashWidth-1:0] entry_of(step_t step);
    return {step.owner, step.stash_half, step.column[EntryWidth-1:0]};
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  vector_t stashed, stashed_q, to_stash_q;
  logic [StashWidth-1:0] write_entry_q;
  logic writes_stash_q;

  always_ff @(posedge clk_i) begin
    stashed_q <= steps_q[3].adds_stash ? stashed : '0;
    to_stash_q <= steps_q[6].to_stash ? combination_o : '0;
    writes_stash_q <= sweeps_i || steps_q[6].to_stash || steps_q[6].adds_stash;
    write_entry_q <= sweeps_i ? StashWidth'(key_write_i.address) : entry_of(steps_q[6]);
  end

  // An entry is read at least v cycles after the step that wrote it.
  pqa_ram #(
      .Width       (VectorBits),
      .AddressWidth(StashWidth)
  ) u_stash (
      .clk_i,
      .write_i        (writes_stash_q),
      .write_address_i(write_entry_q),
      .write_data_i   (to_stash_q),
      .read_address_i (entry_of(steps_q[2])),
      .read_data_o    (stashed)
  );

  // ---- The combination, and its weight ----

  // A quadratic form's columns belong to the same variables as its rows. The scalars are padded,
  // so that every column has one, and the choice takes two cycles.
  element_t [7:0][7:0] variables;
  element_t [7:0] eight_q;
  element_t [6:4] weights_q;
  vector_t extra_q, second_half_q, weighted;

  assign variables = $bits(variables)'(scalars_q[Shape.v-1:0]);

  pqa_gf_scaler #(
      .Bits  (Shape.bits),
      .Length(Shape.o)
  ) u_weight (
      .scalar_i (weights_q[6]),
      .vector_i (combination_o),
      .product_o(weighted)
  );

  always_ff @(posedge clk_i) begin
    eight_q <= variables[steps_q[2].column[5:3]];
    weights_q[4] <= eight_q[steps_q[3].column[2:0]];
    weights_q[5] <= steps_q[4].verifies ? element_t'(1) : weights_q[4];
    weights_q[6] <= weights_q[5];

    halves_q <= halves;
    extra_q <= stashed_q | residue_i;
    combination_o <= halves_q[0] ^ extra_q ^ (steps_q[5].verifies ? '0 : halves_q[1]);
    second_half_q <= halves_q[1];
    addends_o <= {steps_q[6].verifies ? second_half_q : weighted, weighted};
  end

endmodule
