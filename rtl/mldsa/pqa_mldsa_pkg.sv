// What the units of the ML-DSA core exchange. Names are those of FIPS 204.
package pqa_mldsa_pkg;
  import pqa_mldsa_field_pkg::*;

  // A unit that is built alone uses only some of these.
  // verilator lint_off UNUSEDPARAM

  // A polynomial moves as a frame: 64 quads in consecutive cycles. Lane i of the quad at position n
  // is coefficient 4 n + i.
  localparam int unsigned Lanes = 4;
  // The columns of the matrix that are multiplied at once.
  localparam int unsigned Banks = 4;

  // verilator lint_on UNUSEDPARAM

  typedef logic [63:0] word_t;
  typedef logic [5:0] position_t;
  typedef logic [2:0] row_t;
  typedef coefficient_t [Lanes-1:0] quad_t;
  typedef logic [3:0] secret_field_t;  // a coefficient s of s1 or s2 as a key holds it: eta - s

  // One-hot, and steady throughout a request.
  typedef struct packed {logic is_87, is_65, is_44;} set_t;

  // How a polynomial is written in bytes.
  typedef enum logic [2:0] {
    FormatS1,  // eta - s, in 3 or 4 bits
    FormatS2,  // the same, but it unpacks to 2^11 s
    FormatT0,  // 2^12 - t0, in 13 bits
    FormatT1,  // t1, in 10 bits; it unpacks to -2^13 t1
    FormatZ,   // gamma1 - z, in 18 or 20 bits; also y
    FormatW1   // w1, in 6 or 4 bits; never unpacked
  } format_e;

  // What becomes of a frame that leaves the inverse transform.
  typedef enum logic [2:0] {
    RoundKey,         // t = A s1 + s2, split into t1 and t0
    RoundCommitment,  // w, and its high bits w1
    RoundResponse,    // z = y + c s1 and r = w - c s2, with their bounds
    RoundHint,        // the bound on c t0, and the hints
    RoundVerify       // w1, from the hints
  } rounding_e;

endpackage
