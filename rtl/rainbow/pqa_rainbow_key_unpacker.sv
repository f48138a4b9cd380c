// Cuts the words of a key into vectors, taking a word in every cycle but those that end a tail.
//
// A vector is taken in the cycle that valid_o announces it, and is on vector_o in the next. A tail
// is a shorter vector, whose upper bytes mean nothing. All data state is secret.
module pqa_rainbow_key_unpacker #(
    parameter int VectorBytes = 12,  // at least 8
    parameter int TailBytes   = 5
) (
    input logic clk_i,
    input logic clear_i,

    input  logic [63:0] word_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    input  logic                     is_tail_i,
    output logic                     valid_o,
    output logic [8*VectorBytes-1:0] vector_o
);

  // If both lengths are even then so is every level, and half the shifter is not needed.
  localparam int Grain = VectorBytes % 2 == 0 && TailBytes % 2 == 0 ? 2 : 1;
  localparam int Word = 8 / Grain, Vector = VectorBytes / Grain, Tail = TailBytes / Grain;
  localparam int Capacity = Vector - 1 + Word;

  typedef logic [$clog2(Capacity+1)-1:0] level_t;
  typedef logic [8*Grain-1:0] grain_t;

  grain_t [Capacity-1:0] buffer_q, rest;
  grain_t [Word-1:0] rotated;
  level_t level_q, kept;
  logic takes_vector, takes_tail, word_fire, clear_q;

  assign takes_vector = !is_tail_i && level_q >= level_t'(Vector);
  assign takes_tail = is_tail_i && level_q >= level_t'(Tail);
  assign valid_o = takes_vector || takes_tail;
  assign word_ready_o = !takes_tail;
  assign word_fire = word_valid_i && word_ready_o;

  // The word is written above the level even if it is not valid: that room is free.
  assign kept = takes_vector ? level_q - level_t'(Vector) : level_q;
  assign rotated = 64'({2{word_i}} << 8 * Grain * (int'(kept) % Word) >> 64);
  assign rest = buffer_q >> 8 * (takes_tail ? TailBytes : takes_vector ? VectorBytes : 0);

  (* keep *) always_ff @(posedge clk_i) clear_q <= clear_i;

  always_ff @(posedge clk_i) begin
    if (clear_q) begin
      {buffer_q, level_q} <= '0;
    end else begin
      for (int i = 0; i < Capacity; i++) begin
        buffer_q[i] <= takes_tail || level_t'(i) < kept ? rest[i] : rotated[i%Word];
      end
      if (takes_tail) level_q <= level_q - level_t'(Tail);
      else level_q <= word_fire ? kept + level_t'(Word) : kept;
    end
    vector_o <= buffer_q[Vector-1:0];
  end

endmodule
