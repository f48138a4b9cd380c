// The variables, in the slots of pqa_rainbow_pkg, and the salt.
//
// A move, its coin and its word are registered first, so it shows two cycles later. An addition
// shows in the next cycle. At the end of signing u, a and b have become the three parts of the
// signature. All data state is secret.
module pqa_rainbow_variables
  import pqa_rainbow_sets_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter  shape_t Shape      = '0,
    localparam int     VectorBits = Shape.o * Shape.bits,
    localparam int     SlotBits   = all_groups(Shape) * Shape.lanes * Shape.bits
) (
    input logic clk_i,
    input logic clear_i,

    input moves_t                moves_i,
    input logic [7:0]            coin_i,
    input logic [63:0]           word_i,
    input logic [3:0]            word_index_i,
    input logic [VectorBits-1:0] target_i,       // its second half
    input logic [VectorBits-1:0] solution_i,
    input logic [ColumnOfA:0]    adds_i,
    input logic [VectorBits-1:0] combination_i,

    output logic [SlotBits-1:0]    variables_o,
    output logic [8*SaltBytes-1:0] salt_o,
    output logic [63:0]            word_o        // of the signature, at word_index_i
);

  localparam int UBits = Shape.v * Shape.bits;
  localparam int TailBits = UBits - VectorBits;
  localparam int A = slot_of_a(Shape) * Shape.bits, B = slot_of_b(Shape) * Shape.bits;
  localparam int WBytes = (UBits + 2 * VectorBits) / 8;
  localparam int Words = (WBytes + SaltBytes + 7) / 8;

  // verilator lint_off UNUSEDSIGNAL
  moves_t moves_q;  // takes_word_q stands in for its takes_word
  // verilator lint_on UNUSEDSIGNAL
  logic [Words-1:0] takes_word_q;
  logic [7:0][7:0] word_q;
  logic [7:0] coin_q;
  logic clear_q;

  (* keep *) always_ff @(posedge clk_i) clear_q <= clear_i;

  always_ff @(posedge clk_i) begin
    moves_q <= moves_i;
    takes_word_q <= Words'(moves_i.takes_word) << word_index_i;
    word_q <= word_i;
    coin_q <= coin_i;

    for (int i = 0; i < WBytes; i++) begin
      if (takes_word_q[i/8]) variables_o[8*i+:8] <= word_q[i%8];
    end
    for (int i = 0; i < SaltBytes; i++) begin
      if (takes_word_q[(WBytes+i)/8]) salt_o[8*i+:8] <= word_q[(WBytes+i)%8];
    end

    if (moves_q.salt_takes_coin) salt_o <= {coin_q, salt_o[8*SaltBytes-1:8]};
    if (moves_q.u_takes_salt) variables_o[0+:UBits] <= {salt_o[7:0], variables_o[UBits-1:8]};
    if (moves_q.a_takes_solution) variables_o[A+:VectorBits] <= solution_i;
    if (moves_q.b_takes_solution) variables_o[B+:VectorBits] <= solution_i;
    if (moves_q.b_takes_target) variables_o[B+:VectorBits] <= target_i;

    if (adds_i[ColumnOfHead]) begin
      variables_o[0+:VectorBits] <= variables_o[0+:VectorBits] ^ combination_i;
    end
    if (adds_i[ColumnOfTail]) begin
      variables_o[VectorBits+:TailBits] <= variables_o[VectorBits+:TailBits] ^
          combination_i[0+:TailBits];
    end
    if (adds_i[ColumnOfA]) variables_o[A+:VectorBits] <= variables_o[A+:VectorBits] ^ combination_i;

    if (clear_q) {variables_o, salt_o} <= '0;
  end

  localparam int IndexWidth = $clog2(Words);

  logic [2**IndexWidth-1:0][63:0] signature;

  assign signature = $bits(signature)'({
    salt_o, variables_o[B+:VectorBits], variables_o[A+:VectorBits], variables_o[0+:UBits]
  });
  assign word_o = signature[word_index_i[IndexWidth-1:0]];

endmodule
