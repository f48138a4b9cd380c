// All that follows the inverse transform: sums, Power2Round, Decompose, the hints and the bounds
// (FIPS 204, algorithms 35 to 40). Every result comes after RounderLatency cycles, whatever the
// values, and an output that the rounding does not name is zero.
//
//   rounding     v                  x_o           y_o            high_o        hints_o, too_large_o
//   Key          A s1               t0 of v + x                  t1 of v + x
//   Commitment   w                                w              w1
//   Response     c s1 + 2^11 c s2   x + c s1      y - c s2                     either's bound
//   Hint         c t0                                                          MakeHint; v's bound
//   Verify       w'                                              UseHint
//
// Hints are right only where v is within its bound. This module turns each beat's rounding into
// controls, and pqa_mldsa_rounder_lane does the arithmetic.
module pqa_mldsa_rounder
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_sets_pkg::*;
  import pqa_mldsa_transform_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input set_t set_i,

    input logic                  valid_i,
    input rounding_e             rounding_i,
    input quad_t                 v_i,
    input quad_t                 x_i,
    input quad_t                 y_i,
    input logic      [Lanes-1:0] hints_i,

    output quad_t                  x_o,
    output quad_t                  y_o,
    output logic  [Lanes-1:0][9:0] high_o,
    output logic  [Lanes-1:0]      hints_o,
    output logic                   too_large_o
);

  localparam int unsigned Last = RounderLatency - 1;

  // Bit n of each is for the beat that came n cycles ago.
  logic [Last:1] key_q, commitment_q, response_q, hint_q, verify_q;
  set_t set_q;
  logic [18:0] norm_limit_q;
  logic [19:0] above_q;
  logic [7:0] below_q;
  logic [Lanes-1:0] too_large;
  logic valid;

  assign valid = valid_i && !halt_i;

  (* keep *)
  always_ff @(posedge clk_i) set_q <= set_i;

  always_ff @(posedge clk_i) begin
    key_q <= {key_q[Last-1:1], valid && rounding_i == RoundKey};
    commitment_q <= {commitment_q[Last-1:1], valid && rounding_i == RoundCommitment};
    response_q <= {response_q[Last-1:1], valid && rounding_i == RoundResponse};
    hint_q <= {hint_q[Last-1:1], valid && rounding_i == RoundHint};
    verify_q <= {verify_q[Last-1:1], valid && rounding_i == RoundVerify};

    norm_limit_q <= 19'(hint_q[2] ? by_set(set_q, Gamma2Of44 - 1, Gamma2 - 1, Gamma2 - 1) : by_set(
        set_q, Gamma1Of44 - BetaOf44 - 1, Gamma1 - BetaOf65 - 1, Gamma1 - BetaOf87 - 1
    ));

    // Bounds on r0 + gamma2.
    below_q <= response_q[8] ? 8'(by_set(set_q, BetaOf44 + 1, BetaOf65 + 1, BetaOf87 + 1)) : '0;
    if (response_q[8]) begin
      above_q <= 20'(by_set(
          set_q, 2 * Gamma2Of44 - BetaOf44, 2 * Gamma2 - BetaOf65, 2 * Gamma2 - BetaOf87
      ));
    end else if (hint_q[8]) begin
      above_q <= 20'(set_q.is_44 ? 2 * Gamma2Of44 + 1 : 2 * Gamma2 + 1);
    end else begin
      above_q <= 20'(set_q.is_44 ? Gamma2Of44 + 1 : Gamma2 + 1);
    end

    too_large_o <= too_large != '0;
  end

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    pqa_mldsa_rounder_lane u_lane (
        .clk_i,
        .is_44_i     (set_i.is_44),
        .key_i       (key_q),
        .commitment_i(commitment_q),
        .response_i  (response_q),
        .hint_i      (hint_q),
        .verify_i    (verify_q),
        .norm_limit_i(norm_limit_q),
        .below_i     (below_q),
        .above_i     (above_q),
        .v_i         (v_i[i]),
        .x_i         (x_i[i]),
        .y_i         (y_i[i]),
        .hinted_i    (hints_i[i]),
        .x_o         (x_o[i]),
        .y_o         (y_o[i]),
        .high_o      (high_o[i]),
        .hinted_o    (hints_o[i]),
        .too_large_o (too_large[i])
    );
  end

endmodule
