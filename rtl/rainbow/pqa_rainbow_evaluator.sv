// The key memory, and the pipeline that does one word's step in every cycle and never stalls.
//
//   cycle -1  next_address_i
//         0   step_i, and the address travels to the banks
//         1   the key memory is addressed; rows_i and monomials_i
//         2   the stashes are addressed, and the scalars travel to the banks; gives_residue_o
//         3   the banks multiply
//         4   each half of the banks is added up; residue_i
//         5   the halves are added to the stashes' entries or the residue; effects_o, to_solver_o
//         6   combination_o and opens_system_o; the weighting by its column's variable
//         7   addends_o
//
// The two stashes keep the columns that signing forms from u until a is known. A step that reads an
// entry also zeroes it. The pipeline empties by itself once its inputs are zero.
module pqa_rainbow_evaluator
  import pqa_rainbow_pkg::*;
#(
    parameter  shape_t Shape      = '0,
    localparam int     VectorBits = Shape.o * Shape.bits,
    localparam int     Monomials  = monomials_of(Shape)
) (
    input logic clk_i,

    // A sweep also zeroes the stashes' entries at key_write_i's address.
    input key_write_t            key_write_i,
    input logic [VectorBits-1:0] key_vector_i,
    input logic                  sweeps_i,

    input address_t                        next_address_i,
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
  localparam int StashWidth = $bits(context_t) + EntryWidth;

  if (Banks / 2 + 2 > WriteLatency || Shape.o % Slices != 0) begin : g_bad_sizes
    $error("a write must reach every bank in time, and a slice must be whole elements");
  end
  if (Shape.ahead && Monomials < Shape.o) begin : g_bad_halves
    $error("to work ahead, each half of the lanes must hold a whole array of the second layer");
  end
  if (Lanes < Shape.v || Monomials % BankLanes != 0 || StashWidth > AddressWidth) begin : g_bad
    $error("u needs a lane for each element, and each half of the lanes must be whole banks");
  end

  typedef logic [Shape.bits-1:0] element_t;
  typedef logic [Slices-1:0][VectorBits/Slices-1:0] vector_t;

  // verilator lint_off UNUSEDSIGNAL
  step_t [6:1] steps_q;  // each cycle uses some of a step's fields
  // verilator lint_on UNUSEDSIGNAL
  element_t [Lanes-1:0] rows, scalars_q;

  // B5's rows are scaled by a too. Above u's lanes all other jobs' words are empty, so any scalar
  // will do there.
  always_comb begin
    rows = $bits(rows)'(rows_i);
    for (int i = 0; i < (Shape.ahead ? Shape.o : 0); i++) begin
      if (Monomials + i >= Shape.v || steps_q[1].parts_halves) begin
        rows[Monomials+i] |= rows_i[i*Shape.bits+:Shape.bits];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    steps_q   <= {steps_q[5:1], step_i};
    scalars_q <= rows | {2{monomials_i}};
    for (int i = 0; i < Shape.contexts; i++) begin
      gives_residue_o[i] <= steps_q[1].owner == context_t'(i) ? steps_q[1].adds_residue : '0;
      effects_o[i] <= steps_q[4].owner == context_t'(i) ? steps_q[4].effect : '0;
    end
  end

  assign to_solver_o = steps_q[5].to_solver;
  assign opens_system_o = steps_q[6].opens_system;

  // The fields of the steps that steer whole vectors, each in the cycle that uses it.
  typedef struct packed {
    logic [1:0] adds_stash;
    logic       parts_halves;
    logic       to_stash;
    logic       verifies;
  } steering_t;

  steering_t steering;
  steering_t [Slices-1:0] steerings;

  assign steering = '{
      adds_stash: steps_q[2].adds_stash,
      parts_halves: steps_q[4].parts_halves,
      to_stash: steps_q[5].to_stash != '0,
      verifies: steps_q[5].verifies
  };

  pqa_rainbow_copies #(.Width($bits(steering))) u_steerings (
      .clk_i,
      .value_i (steering),
      .copies_o(steerings)
  );

  // ---- The lanes ----

  address_t [1:0] addresses;
  key_write_t key_write_q, writes[Banks];
  vector_t key_vector_q, vectors[Banks];
  vector_t [Banks-1:0] bank_sums;
  vector_t [1:0] halves, halves_q;

  pqa_rainbow_copies #(
      .Width (AddressWidth),
      .Copies(2)
  ) u_addresses (
      .clk_i,
      .value_i (next_address_i),
      .copies_o(addresses)
  );

  always_ff @(posedge clk_i) begin
    key_write_q  <= key_write_i;
    key_vector_q <= key_write_i.one_lane ? key_vector_i : '0;
  end

  // A write enters at the two banks in the middle, and moves outwards through each half.
  for (genvar i = 0; i < Banks; i++) begin : g_bank
    localparam int Half = i / (Banks / 2), Inner = Half == 0 ? i + 1 : i - 1;
    localparam bit IsMiddle = Inner / (Banks / 2) != Half;

    pqa_rainbow_bank #(
        .Bits     (Shape.bits),
        .Length   (Shape.o),
        .Lanes    (BankLanes),
        .FirstLane(i * BankLanes)
    ) u_bank (
        .clk_i,
        .write_i  (IsMiddle ? key_write_q : writes[Inner]),
        .vector_i (IsMiddle ? key_vector_q : vectors[Inner]),
        .write_o  (writes[i]),
        .vector_o (vectors[i]),
        .address_i(addresses[Half]),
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

  // ---- The stashes ----

  // verilator lint_off UNUSEDSIGNAL
  function automatic logic [StashWidth-1:0] entry_of(step_t step);
    return {step.owner, step.column[EntryWidth-1:0]};
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  vector_t [1:0] stashed, stashed_q;
  vector_t to_stash_q, combination_q;
  logic [StashWidth-1:0] write_entry_q;
  logic [1:0] writes_stash_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Slices; i++) begin
      for (int j = 0; j < 2; j++) begin
        stashed_q[j][i] <= steerings[i].adds_stash[j] ? stashed[j][i] : '0;
      end
      to_stash_q[i] <= steerings[i].to_stash ? combination_q[i] : '0;
    end
    writes_stash_q <= {2{sweeps_i}} | steps_q[6].to_stash | steps_q[6].adds_stash;
    write_entry_q  <= sweeps_i ? StashWidth'(key_write_i.address) : entry_of(steps_q[6]);
  end

  // An entry is read at least v cycles after the step that wrote it.
  for (genvar i = 0; i < 2; i++) begin : g_stash
    pqa_ram #(
        .Width       (VectorBits),
        .AddressWidth(StashWidth)
    ) u_columns (
        .clk_i,
        .write_i        (writes_stash_q[i]),
        .write_address_i(write_entry_q),
        .write_data_i   (to_stash_q),
        .read_address_i (entry_of(steps_q[2])),
        .read_data_o    (stashed[i])
    );
  end

  // ---- The combination, and its weight ----

  // A quadratic form's columns belong to the same variables as its rows. The scalars are padded,
  // so that every column has one, and the choice takes two cycles.
  element_t [7:0][7:0] variables;
  element_t [7:0] eight_q;
  element_t [5:4] weights_q;
  element_t [Slices-1:0] weights;
  vector_t unweighted_q, weighted;
  vector_t [1:0] extras_q, addends_q;

  assign variables = $bits(variables)'(scalars_q[Shape.v-1:0]);
  assign combination_o = combination_q;
  assign addends_o = addends_q;

  pqa_rainbow_copies #(.Width(Shape.bits)) u_weights (
      .clk_i,
      .value_i (weights_q[5]),
      .copies_o(weights)
  );

  for (genvar i = 0; i < Slices; i++) begin : g_weight
    pqa_gf_scaler #(
        .Bits  (Shape.bits),
        .Length(Shape.o / Slices)
    ) u_scaler (
        .scalar_i (weights[i]),
        .vector_i (unweighted_q[i]),
        .product_o(weighted[i])
    );
  end

  always_ff @(posedge clk_i) begin
    eight_q <= variables[steps_q[2].column[5:3]];
    weights_q[4] <= eight_q[steps_q[3].column[2:0]];
    weights_q[5] <= steps_q[4].verifies ? element_t'(1) : weights_q[4];

    halves_q <= halves;
    extras_q <= {stashed_q[1], stashed_q[0] | residue_i};
    addends_q[1] <= weighted;
    for (int i = 0; i < Slices; i++) begin
      combination_q[i] <=
          halves_q[0][i] ^ extras_q[0][i] ^ (steerings[i].parts_halves ? '0 : halves_q[1][i]);
      unweighted_q[i] <=
          halves_q[1][i] ^ extras_q[1][i] ^ (steerings[i].parts_halves ? '0 : halves_q[0][i]);
      addends_q[0][i] <= steerings[i].verifies ? combination_q[i] : weighted[i];
    end
  end

endmodule
