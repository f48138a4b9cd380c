// The scalar memory, with the multiplier behind its first read port, and all that writes to it.
//
// Vectors pass through here between their layouts in the array. The multiplier scales them on the
// way, makes the monomials of an encapsulation, and takes the square root. All data is secret.
module pqa_smes_scalars
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  scalar_command_t        command_i,
    input  logic            [31:0] input_i,    // a cycle after its command
    output element_t               product_o,  // ScalarDelay cycles after its command
    output logic                   no_root_o,

    // Elements from the array. One is in the memory 3 cycles later.
    input logic     aim_i,
    input address_t target_i,
    input element_t element_i,
    input logic     element_valid_i,

    // The reader's port, with a latency of 1, and its writes. They never meet another write.
    input  address_t        read_address_i,
    output logic     [31:0] read_data_o,
    input  logic            digest_write_i,
    input  address_t        digest_address_i,
    input  logic     [31:0] digest_word_i,

    input address_t sweep_address_i  // zeroed while clear_i is high
);

  logic write_q;
  address_t write_address_q;
  logic [31:0] write_data_q;
  // Bit 31 is only ever set in a digest, or in a ciphertext that is refused.
  // verilator lint_off UNUSEDSIGNAL
  logic [1:0][31:0] words;
  scalar_command_t command_q[1:ScalarDelay];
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

  element_t operand_q, factor_q, root_q, radicand_q, other_operand, other_factor;

  // Monomials z_c * z_b come in order of c, from b = c. So the first of a row brings z_c.
  (* ram_style = "distributed" *) element_t kept_q[MaxBatch];
  item_t keep_item_q;
  logic keep_q, squares;

  assign squares = command_q[1].factor == FactorSame;

  always_ff @(posedge clk_i) begin
    keep_q <= command_q[1].is_monomial && squares || clear_i;
    keep_item_q <= clear_i ? item_t'(sweep_address_i) : command_q[1].item;
    if (keep_q) kept_q[keep_item_q] <= operand_q;  // which is zero in a wipe's sweep
  end

  // The memory is slow, so its word goes through the last level of logic only.
  always_comb begin
    other_operand = command_q[1].from_product ? product_o : element_t'(command_q[1].from_one);
    unique case (command_q[1].factor)
      FactorOne: other_factor = One;
      FactorMinusOne: other_factor = ~One;
      FactorRoot: other_factor = root_q;
      FactorMinusRoot: other_factor = ~root_q;
      FactorSame: other_factor = other_operand;
      default: other_factor = kept_q[command_q[1].item];
    endcase
  end

  always_ff @(posedge clk_i) begin
    command_q[1] <= command_i;
    for (int age = 2; age <= ScalarDelay; age++) command_q[age] <= command_q[age-1];
    operand_q <= command_q[1].from_memory ? words[0][30:0] : other_operand;
    factor_q  <= command_q[1].from_memory && squares ? words[0][30:0] : other_factor;

    if (command_q[2].is_radicand) radicand_q <= operand_q;
    if (command_q[ScalarDelay].is_root) root_q <= product_o;
    // Only zero has two forms, and a radicand of zero comes from a y that is already refused.
    no_root_o <= command_q[ScalarDelay].is_check && product_o != radicand_q;
    if (clear_i) {radicand_q, root_q} <= '0;
  end

  pqa_m31_multiplier u_multiplier (
      .clk_i,
      .a_i(operand_q),
      .b_i(factor_q),
      .product_o
  );

  address_t target_q;
  element_t element_q;
  logic arrived_q;

  always_ff @(posedge clk_i) begin
    {arrived_q, element_q} <= {element_valid_i, element_i};
    if (arrived_q) target_q <= target_q + 1'b1;
    if (aim_i) target_q <= target_i;
    if (clear_i) target_q <= '0;

    write_q <= clear_i || arrived_q || digest_write_i || command_q[1].store_input;
    if (clear_i) {write_address_q, write_data_q} <= {sweep_address_i, 32'b0};
    else if (arrived_q) {write_address_q, write_data_q} <= {target_q, 1'b0, canonical(element_q)};
    else if (digest_write_i) {write_address_q, write_data_q} <= {digest_address_i, digest_word_i};
    else {write_address_q, write_data_q} <= {command_q[1].address, input_i};
  end

endmodule
