// The scalar memory, with the multiplier behind its first read port, and all that writes to it.
//
// Vectors pass through here between their layouts in the array. The multiplier scales them on the
// way, makes the monomials of an encapsulation, takes the square root, and sums the products of
// pairs that Winograd's identity needs. All data is secret.
module pqa_smes_scalar_unit
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic sweep_i,

    input  scalar_command_t       command_i,
    input  element_t        [1:0] input_i,    // a cycle after its command, and otherwise zero
    output element_t              product_o,  // ScalarDelay cycles after its command
    output array_op_t             op_o,       // likewise: the data of the command's operation
    output logic                  no_root_o,

    // Elements from the array. One is in the memory 4 cycles later. Those of one step may still
    // come in the next, so aim_i takes landing_i only once the first of its own step is due.
    input logic     aim_i,
    input landing_t landing_i,
    input element_t element_i,
    input logic     element_valid_i,

    // The output unit's port, with a latency of 1.
    input  address_t        read_address_i,
    output logic     [31:0] read_data_o,

    // Other writes. No two ever meet.
    input logic            digest_write_i,
    input address_t        digest_address_i,
    input logic     [31:0] digest_word_i,
    input logic            ciphertext_write_i,
    input address_t        ciphertext_address_i,
    input logic     [31:0] ciphertext_word_i,     // zero without a write

    input address_t sweep_address_i  // zeroed while sweep_i is high
);

  localparam int unsigned AimDelay = IssueDelay + SelectionDelay;

  logic write_q, write_odd_q;
  address_t write_address_q;
  logic [31:0] write_data_q;
  // Bit 31 is only ever set in a digest, or in a ciphertext that is refused.
  // verilator lint_off UNUSEDSIGNAL
  logic [1:0][31:0] words;
  scalar_command_t command_q[1:ScalarDelay], due;
  // verilator lint_on UNUSEDSIGNAL

  for (genvar port = 0; port < 2; port++) begin : g_port
    pqa_ram #(
        .Width(32),
        .AddressWidth($bits(address_t))
    ) u_memory (
        .clk_i,
        .write_i(write_q),
        .write_address_i(write_address_q),
        .write_data_i(write_data_q),
        .read_address_i(port == 0 ? command_i.address : read_address_i),
        .read_data_o(words[port])
    );
  end

  assign read_data_o = words[1];

  // A copy of the odd words of both banks, so that one command can read a pair.
  localparam int unsigned PairBits = $clog2(BankWords);

  element_t odd_word;

  pqa_ram #(
      .Width($bits(element_t)),
      .AddressWidth(PairBits)
  ) u_odd_words (
      .clk_i,
      .write_i(write_odd_q),
      .write_address_i(write_address_q[PairBits:1]),
      .write_data_i(write_data_q[30:0]),
      .read_address_i(command_i.address[PairBits:1]),
      .read_data_o(odd_word)
  );

  element_t operand_q, factor_q, root_q, radicand_q, other_operand, other_factor;

  // Monomials z_c * z_b come in order of c, from b = c. So the first of a row brings z_c.
  (* ram_style = "distributed" *) element_t kept_q[MaxBatch];
  item_t keep_item_q;
  logic keep_q, squares;

  assign squares = command_q[1].factor == FactorSame;

  always_ff @(posedge clk_i) begin
    keep_q <= command_q[1].is_monomial && squares || sweep_i;
    keep_item_q <= sweep_i ? item_t'(sweep_address_i) : command_q[1].item;
    if (keep_q) kept_q[keep_item_q] <= operand_q;  // which is zero in a wipe's sweep
  end

  // The memory is slow, so its words go through the last level of logic only.
  logic takes_same_q, takes_odd_q;

  always_comb begin
    other_operand = command_q[1].from_product ? product_o : element_t'(command_q[1].from_one);
    unique case (command_q[1].factor)
      FactorOne: other_factor = One;
      FactorRoot: other_factor = root_q;
      FactorSame: other_factor = other_operand;
      FactorKept: other_factor = kept_q[command_q[1].item];
      default: other_factor = input_i[1];
    endcase
  end

  // A pair goes to the array as it is, beside its product.
  element_t [1:0] pair_q[3:ScalarDelay];
  element_t sum_q;

  assign due = command_q[ScalarDelay];

  always_ff @(posedge clk_i) begin
    command_q[1] <= command_i;
    for (int age = 2; age <= ScalarDelay; age++) command_q[age] <= command_q[age-1];
    takes_same_q <= command_i.from_memory && command_i.factor == FactorSame;
    takes_odd_q <= command_i.factor == FactorOdd;
    operand_q <= command_q[1].from_memory ? words[0][30:0] : other_operand | input_i[0];
    factor_q <= takes_same_q ? words[0][30:0] : takes_odd_q ? odd_word : other_factor;

    pair_q[3] <= command_q[2].factor inside {FactorOdd, FactorInput} ? {factor_q, operand_q} : '0;
    for (int age = 4; age <= ScalarDelay; age++) pair_q[age] <= pair_q[age-1];
    if (due.to_sum) sum_q <= fold(32'(sum_q) + 32'(product_o));
    if (due.sum_to_shared || due.sum_to_side || sweep_i) sum_q <= '0;

    if (command_q[2].is_radicand) radicand_q <= operand_q;
    if (due.is_root) root_q <= product_o;
    // Only zero has two forms, and a radicand of zero comes from a y that is already refused.
    no_root_o <= due.is_check && product_o != radicand_q;
    if (sweep_i) {radicand_q, root_q} <= '0;
  end

  pqa_m31_multiplier u_multiplier (
      .clk_i,
      .a_i(operand_q),
      .b_i(factor_q),
      .product_o
  );

  logic factor_to_shared_q, factor_to_side_q;

  always_ff @(posedge clk_i) begin
    factor_to_shared_q <= command_q[ScalarDelay-1].factor == FactorOdd;
    factor_to_side_q   <= command_q[ScalarDelay-1].factor == FactorInput;
  end

  always_comb begin
    op_o = '0;
    op_o.addend = {SharedWords{pair_q[ScalarDelay][0]}};
    if (due.to_addend) op_o.addend |= {SharedWords{product_o}};
    if (due.to_side) op_o.side |= product_o;
    if (factor_to_shared_q) op_o.shared |= {SharedWords{pair_q[ScalarDelay][1]}};
    if (factor_to_side_q) op_o.side |= pair_q[ScalarDelay][1];
    if (due.sum_to_shared) op_o.shared |= {SharedWords{sum_q}};
    if (due.sum_to_side) op_o.side |= sum_q;
  end

  landing_t landing_q;
  element_t element_q, landed_q;
  address_t landed_address_q, write_address;
  logic [31:0] write_data;
  logic [AimDelay:1] aim_q;
  logic arrived_q, lands_q, writes;

  assign writes = sweep_i || lands_q || digest_write_i || ciphertext_write_i ||
      command_q[1].store_input;

  always_comb begin
    write_address = command_q[1].store_input ? command_q[1].address : ciphertext_address_i;
    write_data = 32'(input_i[0]) | ciphertext_word_i;
    if (digest_write_i) begin
      write_address = digest_address_i;
      write_data = digest_word_i;
    end
    if (lands_q) begin
      write_address = landed_address_q;
      write_data = 32'(landed_q);
    end
    if (sweep_i) begin
      write_address = sweep_address_i;
      write_data = '0;
    end
  end

  always_ff @(posedge clk_i) begin
    aim_q <= {aim_q[AimDelay-1:1], aim_i};
    arrived_q <= element_valid_i;
    element_q <= element_i;
    if (arrived_q) landing_q.address <= landing_q.address + 1'b1;
    if (aim_q[AimDelay]) landing_q <= landing_i;
    if (sweep_i) landing_q <= '0;

    // Halving is a rotation. What lands is canonical.
    lands_q <= arrived_q;
    landed_address_q <= landing_q.address;
    landed_q <= landing_q.halved ? {element_q[0], element_q[30:1]} : element_q;
    if (landing_q.negated) landed_q <= ~element_q;
    if (element_q == 0 || element_q == Modulus) landed_q <= '0;

    write_q <= writes;
    write_odd_q <= writes && write_address[0] && !write_address[PairBits+1];
    write_address_q <= write_address;
    write_data_q <= write_data;
  end

  pqa_assert one_writer (
      .clk_i,
      .rst_i  (sweep_i),
      .holds_i($countones({lands_q, digest_write_i, ciphertext_write_i,
                           command_q[1].store_input}) <= 1)
  );

endmodule
