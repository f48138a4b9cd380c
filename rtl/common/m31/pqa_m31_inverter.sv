// 1 / x in GF(2^31 - 1), or 0 for 0, in InverterLatency cycles whatever x is. It has no multiplier.
//
// It runs Bernstein and Yang's division steps, two a cycle, from delta = 1/2. For operands below
// 2^31, 72 steps bring g to 0 and f to +-1. Throughout, f = d * x and g = e * x (mod q):
//
//   g odd and delta > 0:  (delta, f, g) <- (1 - delta, g, (g - f) / 2)
//   otherwise:            (delta, f, g) <- (1 + delta, f, (g + (g mod 2) * f) / 2)
//
// Each cycle's two decisions are made in the cycle before, so the wide adders start from registers.
// d and e need no carry chain at all: each is kept as two terms. Modulo q, a carry out of the top
// comes in at the bottom, halving is a rotation, and negating inverts every bit.
// All data is secret, and clear_i zeroes it.
module pqa_m31_inverter
  import pqa_m31_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic     start_i,
    input element_t x_i,      // canonical

    // Right from InverterLatency cycles after start_i until the next. It comes from an adder.
    output element_t inverse_o
);

  // 36 pairs of steps, after one that only halves: it makes the first decisions.
  localparam int unsigned Rounds = InverterLatency - 2;

  // Four times a value below 2^31, signed.
  typedef logic signed [33:0] operand_t;
  // The sum of its two terms.
  typedef element_t [1:0] cofactor_t;
  // -(delta + 1/2), which is negative exactly when delta > 0.
  typedef logic signed [7:0] zeta_t;

  typedef struct packed {logic odd, swap;} step_t;

  function automatic operand_t add_operand(operand_t sum, operand_t term, step_t step);
    return operand_t'(({sum, step.swap} + {step.odd ? term ^ {34{step.swap}} : '0, 1'b1}) >> 1);
  endfunction

  // v * 2^places, for 0 < places < 31.
  function automatic element_t rotate(element_t v, int places);
    return v << places | v >> 31 - places;
  endfunction

  function automatic cofactor_t scale(cofactor_t v, int places);
    return {rotate(v[1], places), rotate(v[0], places)};
  endfunction

  function automatic cofactor_t add_element(cofactor_t v, element_t x);
    return {rotate(v[0] & v[1] | x & (v[0] | v[1]), 1), v[0] ^ v[1] ^ x};
  endfunction

  function automatic cofactor_t add_cofactor(cofactor_t sum, cofactor_t term, step_t step);
    cofactor_t chosen;
    chosen = step.odd ? term ^ {62{step.swap}} : '0;
    return add_element(add_element(sum, chosen[0]), chosen[1]);
  endfunction

  function automatic zeta_t next_zeta(zeta_t zeta, logic swap);
    return (swap ? ~zeta : zeta) - 8'sd1;
  endfunction

  operand_t f_q, g_q, f_middle, f_d, g_d, g_once, g_twice;
  cofactor_t d_q, e_q, d_middle, e_once, e_twice;
  zeta_t zeta_q, zeta_d;
  step_t first_q, second_q, first_d, second_d;
  logic [5:0] rounds_q;
  logic running_q;

  always_comb begin
    f_middle = first_q.swap ? g_q : f_q;
    g_once = add_operand(g_q, f_q, first_q);
    g_twice = add_operand(g_once, f_middle <<< 1, second_q);
    f_d = second_q.swap ? g_once >>> 1 : f_middle;
    g_d = g_twice >>> 2;

    d_middle = first_q.swap ? e_q : d_q;
    e_once = add_cofactor(e_q, d_q, first_q);
    e_twice = add_cofactor(e_once, scale(d_middle, 1), second_q);

    zeta_d = next_zeta(next_zeta(zeta_q, first_q.swap), second_q.swap);
    first_d.odd = g_d[0];
    first_d.swap = g_d[0] && zeta_d < 0;
    // Bit 1 of g, g + f or g - f. f is odd, so only the sum has a carry.
    second_d.odd = g_d[0] ? g_d[1] ^ f_d[1] ^ !first_d.swap : g_d[1];
    second_d.swap = second_d.odd && (first_d.swap ? zeta_d == -1 : zeta_d <= 0);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {f_q, g_q, d_q, e_q, zeta_q, first_q, second_q, rounds_q, running_q} <= '0;
    end else if (start_i) begin
      f_q <= operand_t'(Modulus);
      g_q <= operand_t'({x_i, 2'b00});
      d_q <= '0;
      e_q <= cofactor_t'(4);
      zeta_q <= zeta_t'(1);
      {first_q, second_q} <= '0;
      rounds_q <= 6'(Rounds);
      running_q <= 1'b1;
    end else if (running_q) begin
      {f_q, g_q, zeta_q, first_q, second_q} <= {f_d, g_d, zeta_d, first_d, second_d};
      d_q <= second_q.swap ? scale(e_once, 30) : d_middle;
      e_q <= scale(e_twice, 29);
      rounds_q <= rounds_q - 1'b1;
      running_q <= rounds_q != 1;
    end
  end

  logic [31:0] sum_q;

  always_ff @(posedge clk_i) sum_q <= 32'(d_q[0]) + 32'(d_q[1]);

  assign inverse_o = fold(sum_q) ^ {31{f_q < 0}};

endmodule
