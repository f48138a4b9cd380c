// Raises four values at once to a fixed power, modulo M = 2^64 - Offset.
//
// Write the values in turn, then start. `busy_o` is high for 8 * (bits of Exponent + 1) cycles,
// whatever the values. Each power is then congruent to the true one, and below 2^64 + 2^14.
//
// One multiplier and its reduction form a ring of eight stages. A turn of the ring handles one bit
// of the exponent, from the lowest: four squarings, then four products with what was squared. So
// the multiplier is never idle, though every squaring depends on the one before.
//
// The values may be secret. `clear_i` wipes them: at once here, and from the ring in eight cycles.
module pqa_modexp #(
    parameter  int unsigned        Offset   = 59,
    parameter  logic        [63:0] Exponent = 64'h1fff_ffff_ffff_fff8,
    localparam int unsigned        Values   = 4,
    localparam int unsigned        Width    = 65
) (
    input  logic                         clk_i,
    input  logic                         rst_i,
    input  logic                         clear_i,
    input  logic                         write_i,
    input  logic [ Width-1:0]            value_i,
    input  logic                         start_i,
    output logic                         busy_o,
    output logic [Values-1:0][Width-1:0] powers_o
);

  localparam int unsigned OffsetBits = 6;

  if (Offset < 1 || Offset >= 1 << OffsetBits || Exponent == 0) begin : gen_bad_parameters
    $error("pqa_modexp needs an Offset from 1 to 63, and an Exponent above 0");
  end

  localparam int unsigned Turns = $clog2(65'(Exponent) + 1);
  localparam int unsigned DigitWidth = 17;

  // The turn after the last only collects the powers.
  logic [6:0] turn_q;
  logic [$clog2(2*Values)-1:0] slot_q;
  logic first_q, collects_q, bit_q, squares;

  assign squares = 32'(slot_q) < Values;

  always_ff @(posedge clk_i) begin
    bit_q <= Exponent[turn_q[5:0]];  // a cycle late, which is in time for the turn's products
    if (busy_o) slot_q <= slot_q + 1'b1;
    if (slot_q == '1) begin
      turn_q     <= turn_q + 1'b1;
      first_q    <= 1'b0;
      collects_q <= 32'(turn_q) == Turns - 1;
      busy_o     <= !collects_q;
    end
    if (start_i) {busy_o, first_q, collects_q, turn_q, slot_q} <= {2'b11, 11'b0};
    if (rst_i || clear_i) {busy_o, first_q, collects_q, turn_q, slot_q} <= '0;
  end

  // While busy, powers_o is a delay of four cycles, from a value's squaring to its product.
  logic [Width-1:0] a_q, b_q, result_q, fed;

  assign fed = first_q ? powers_o[0] : result_q;

  always_ff @(posedge clk_i) begin
    if (busy_o || write_i) powers_o <= {busy_o ? fed : value_i, powers_o[Values-1:1]};
    a_q <= squares ? fed : bit_q ? powers_o[0] : Width'(1);
    b_q <= squares || !first_q ? fed : Width'(1);
    if (!busy_o || collects_q) {a_q, b_q} <= '0;
    if (rst_i || clear_i) powers_o <= '0;
  end

  // The operands have 65 of the multiplier's 68 bits.
  // verilator lint_off UNUSEDSIGNAL
  logic [8*DigitWidth-1:0] product;
  // verilator lint_on UNUSEDSIGNAL

  pqa_multiplier #(.DigitWidth(DigitWidth)) u_multiplier (
      .clk_i,
      .a_i      ((4 * DigitWidth)'(a_q)),
      .b_i      ((4 * DigitWidth)'(b_q)),
      .product_o(product)
  );

  // 2^64 is Offset modulo M, so the bits above 64 fold down: 130 bits to 72, and those to 65.
  typedef logic [71:0] folded_t;

  // By additions, since `*` would take a DSP block and its slow wires.
  function automatic folded_t times(folded_t x, int unsigned factor);
    folded_t sum = '0;
    for (int i = 0; i < OffsetBits; i++) if (factor[i]) sum += x << i;
    return sum;
  endfunction

  folded_t high, ample_q, excess_q, folded_q;

  assign high = folded_t'(product[2*Width-1:64]);

  always_ff @(posedge clk_i) begin
    ample_q  <= folded_t'(product[63:0]) + (high << OffsetBits);
    excess_q <= times(high, (1 << OffsetBits) - Offset);
    folded_q <= ample_q - excess_q;
    result_q <= Width'(folded_q[63:0]) + Width'(times(folded_q >> 64, Offset));
  end

endmodule
