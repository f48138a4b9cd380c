// A pair of signed integers (a, b) that takes one step of pqa_divstep_pkg a cycle, at any length.
//
// The row is systolic, so that no carry chain or control net is longer than a stage, which is a
// limb or an equal part of one. Stage k takes each step k cycles after stage 0, with the carries
// that stage k - 1 left for it. The halving sends one bit the other way. A stage's top bit is the
// lowest sum bit of the stage above, which is formed in the very cycle that needs it, and at the
// far end of the carry chain.
//
// `a_o` and `b_o` are whole once `busy_o` has fallen. The sum must fit the row, with its sign.
module pqa_divstep_row
  import pqa_divstep_pkg::*;
#(
    parameter int unsigned LimbWidth = 72,
    parameter int unsigned Limbs = 4,
    parameter bit HasModulus = 1'b1,
    // What `clear_i` leaves in b. It leaves 0 in a.
    parameter logic [Limbs-1:0][LimbWidth-1:0] ClearedB = '0,
    parameter int unsigned StagesPerLimb = 1
) (
    input  logic                                clk_i,
    input  logic                                clear_i,
    input  logic     [Limbs-1:0]                write_a_i,
    input  logic     [Limbs-1:0]                write_b_i,
    input  logic     [LimbWidth-1:0]            limb_i,
    input  logic     [Limbs-1:0][LimbWidth-1:0] modulus_i,
    // The step of the next cycle, and the low bits that it will find.
    input  divstep_t                            next_step_i,
    output logic                                next_a_odd_o,
    output logic                                next_b_odd_o,
    output logic                                busy_o,
    output logic     [Limbs-1:0][LimbWidth-1:0] a_o,
    output logic     [Limbs-1:0][LimbWidth-1:0] b_o
);

  localparam int unsigned Stages = Limbs * StagesPerLimb, Width = LimbWidth / StagesPerLimb;
  localparam int unsigned Top = Width - 1;
  typedef logic [Width-1:0] part_t;
  localparam part_t [Stages-1:0] ClearedParts = ClearedB;

  if (Width * StagesPerLimb != LimbWidth || Width < 3) begin : gen_bad_stages
    $error("pqa_divstep_row needs a limb that divides into equal stages of 3 bits or more");
  end

  divstep_t [Stages-1:0] step_q;
  logic [Stages-1:0][1:0] carries_q;  // two bits of weight 1 into each stage
  logic [Stages-1:0] active, sum_odd;
  part_t [Stages-1:0] modulus, twice_modulus, a_parts, b_parts;

  assign modulus = modulus_i;
  assign twice_modulus = modulus_i << 1;
  assign a_o = a_parts;
  assign b_o = b_parts;
  assign busy_o = active != '0;

  for (genvar k = 0; k < Stages; k++) begin : gen_stage
    localparam bit IsTop = k == Stages - 1;
    localparam int Above = IsTop ? k : k + 1;
    localparam int Limb = k / StagesPerLimb;

    divstep_t step;
    part_t written, a_q, b_q, a_d, b_d, b, b_term, a_term, modulus_term, sum;
    logic [1:0] carries;

    assign step = step_q[k];
    assign written = limb_i[k%StagesPerLimb*Width+:Width];
    assign active[k] = step.active;
    assign b = {!IsTop && active[Above] ? sum_odd[Above] : b_q[Top], b_q[Top-1:0]};
    assign b_term = step.drop_b ? '0 : b;
    assign a_term = step.add_a ? a_q ^ {Width{step.negate_a}} : '0;
    assign modulus_term = {Width{step.add_modulus}} & modulus[k] |
        {Width{step.add_twice_modulus}} & twice_modulus[k];
    assign sum_odd[k] = ^{b_q[0] && !step.drop_b, a_term[0], modulus_term[0], carries_q[k]};

    if (HasModulus) begin : gen_three_terms
      part_t parity, majority;
      assign parity = b_term ^ a_term ^ modulus_term;
      assign majority = b_term & a_term | b_term & modulus_term | a_term & modulus_term;
      assign carries[1] = majority[Top];
      assign {carries[0], sum} = {1'b0, parity} + {1'b0, majority[Top-1:0], carries_q[k][1]} +
          (Width + 1)'(carries_q[k][0]);
    end else begin : gen_two_terms
      logic unused_modulus;
      assign unused_modulus = ^modulus_term;
      assign carries[1] = 1'b0;
      assign {carries[0], sum} = {1'b0, b_term} + {1'b0, a_term} +
          (Width + 1)'(carries_q[k][0]);
    end

    // Below the top stage, the sign shifted in is a placeholder for the bit from above.
    assign a_d = write_a_i[Limb] ? written : step.swap ? b : a_q;
    assign b_d = write_b_i[Limb] ? written : step.active ? part_t'($signed(sum) >>> 1) : b;

    always_ff @(posedge clk_i) begin
      a_q <= clear_i ? '0 : a_d;
      b_q <= clear_i ? ClearedParts[k] : b_d;
    end

    assign a_parts[k] = a_q;
    assign b_parts[k] = b_q;

    if (k == 0) begin : gen_first
      assign next_a_odd_o = a_d[0];
      assign next_b_odd_o = b_d[0];
      always_ff @(posedge clk_i) begin
        step_q[0]    <= clear_i ? '0 : next_step_i;
        carries_q[0] <= {1'b0, next_step_i.negate_a};
      end
    end

    if (IsTop) begin : gen_last
      logic unused_top;
      assign unused_top = ^{carries, sum_odd[0]};
    end else begin : gen_pass_up
      always_ff @(posedge clk_i) begin
        step_q[k+1]    <= clear_i ? '0 : step;
        carries_q[k+1] <= carries;
      end
    end
  end

endmodule
