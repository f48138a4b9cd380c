// One step of a row (a, b) of the divstep recurrence, as pqa_divstep_row carries it out:
//   b <- (b +- a + k * modulus) / 2, with k in 0..2, and a <- b if `swap`.
package pqa_divstep_pkg;

  typedef struct packed {
    logic active;
    logic swap;
    logic drop_b;  // leave b out of the sum
    logic add_a;
    logic negate_a;  // only with add_a
    logic add_modulus;
    logic add_twice_modulus;
  } divstep_t;

endpackage
