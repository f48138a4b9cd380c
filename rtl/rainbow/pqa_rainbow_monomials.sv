// Takes a signature, and makes the monomials of its w in the order of the public key's words.
//
// Within a sweep the left factors stand still and the right ones rotate, so no lane needs a
// multiplexer. The signature's register is free from the start of the last sweep, and the next
// verification can follow with no pause. Nothing here is secret.
module pqa_rainbow_monomials
  import pqa_rainbow_pkg::*;
#(
    parameter  shape_t Shape     = '0,
    localparam int     Words     = signature_words_of(Shape),
    localparam int     Monomials = monomials_of(Shape)
) (
    input logic clk_i,
    input logic clear_i,

    input  logic [63:0] word_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    // Each word again, a cycle later, and its place if it is a signature's. That includes the salt.
    output logic [63:0]      word_o,
    output logic [Words-1:0] takes_o,

    input  sweep_t                               sweep_i,
    output logic [Monomials-1:0][Shape.bits-1:0] monomials_o  // in the next cycle; comes from logic
);

  localparam int N = variables_of(Shape), PerWord = 64 / Shape.bits;

  typedef logic [Shape.bits-1:0] element_t;

  element_t [N-1:0] w_q, right_q;
  element_t [Monomials-1:0] left_q;
  logic [Words-1:0] place_q;  // one-hot
  logic fire, clear_q;

  assign fire = word_valid_i && word_ready_o;

  (* keep *) always_ff @(posedge clk_i) clear_q <= clear_i;

  always_ff @(posedge clk_i) begin
    word_o  <= word_i;
    takes_o <= fire ? place_q : '0;

    if (clear_q) place_q <= Words'(1);
    else if (fire) place_q <= {place_q[Words-2:0], place_q[Words-1]};

    if (clear_q || sweep_i.opens_last_sweep) word_ready_o <= 1'b1;
    else if (fire && place_q[Words-1]) word_ready_o <= 1'b0;

    for (int i = 0; i < N; i++) begin
      if (clear_q) w_q[i] <= '0;
      else if (sweep_i.opens_sweep) w_q[i] <= w_q[(i+1)%N];
      else if (takes_o[i/PerWord]) w_q[i] <= word_o[i%PerWord*Shape.bits+:Shape.bits];
    end

    if (!sweep_i.runs) begin
      {left_q, right_q} <= '0;
    end else if (sweep_i.opens_sweep) begin
      for (int i = 0; i < Monomials; i++) left_q[i] <= w_q[i*Shape.stride];
      right_q <= w_q;
    end else begin
      right_q <= {right_q[0], right_q[N-1:1]};
    end
  end

  for (genvar i = 0; i < Monomials; i++) begin : g_monomial
    pqa_gf_multiplier #(.Bits(Shape.bits)) u_multiplier (
        .factors_i({left_q[i], right_q[i*Shape.stride]}),
        .product_o(monomials_o[i])
    );
  end

  pqa_assert u_sweeps_only_a_whole_signature (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!sweep_i.opens_sweep || (!word_ready_o && takes_o == '0))
  );

endmodule
