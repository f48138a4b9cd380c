// ML-KEM's constants (FIPS 203), and the forms in which polynomials and bytes move through the
// core.
//
// A polynomial moves as a frame: 64 quads of four neighbouring coefficients, in 64 cycles, with no
// stall. In the NTT's domain the quads come in order. Outside it they come from the polynomial's
// two halves in turn, 0, 32, 1, 33 and so on, which is the order in which the NTT has the least to
// store.
package pqa_mlkem_pkg;

  localparam int unsigned Q = 3329;
  localparam int unsigned SmallestRank = 2;
  localparam int unsigned Columns = 4;  // the largest rank, k

  typedef logic [11:0] coefficient_t;
  typedef coefficient_t [3:0] quad_t;
  typedef logic [5:0] position_t;  // of a quad in its polynomial, or of a cycle in its frame
  typedef logic [1:0] column_t;  // also a row, and k - 1
  typedef logic [63:0] word_t;
  typedef logic [7:0] word_count_t;  // no string that the core stores is longer than 196 words

  // x < q, where q = 13 * 2^8 + 1. As a comparison it would take a carry chain, and twice the LUTs.
  function automatic logic is_reduced(coefficient_t x);
    return !(x[11] && x[10] && (x[9] || (x[8] && x[7:0] != '0)));
  endfunction

  // Constants for pqa_mlkem_multiplier, which divides by 2^12.
  localparam int unsigned MultiplierLatency = 6;

  function automatic coefficient_t montgomery(int unsigned value);
    return coefficient_t'((value << 12) % Q);
  endfunction

  // 17^BitRev7(index), or its inverse. 17 has order 256.
  function automatic int unsigned zeta(int unsigned index, bit inverse);
    int unsigned exponent = 0, power = 1, square = 17;
    for (int unsigned i = 0; i < 7; i++) exponent |= ((index >> i) & 1) << (6 - i);
    if (inverse) exponent = 256 - exponent;
    for (int unsigned i = 0; i < 8; i++) begin
      if (exponent[i]) power = power * square % Q;
      square = square * square % Q;
    end
    return power;
  endfunction

  function automatic logic [1:0] ones(logic [2:0] bits);
    return {(bits[0] && bits[1]) || (bits[2] && (bits[0] || bits[1])), ^bits};
  endfunction

  // plus - minus + message_bit * round(q / 2), mod q. It is written as a table, so it costs no
  // adder.
  function automatic coefficient_t noise_value(logic [1:0] plus, logic [1:0] minus,
                                               logic message_bit);
    coefficient_t value = '0;
    for (int unsigned n = 0; n < 32; n++) begin
      if ({message_bit, minus, plus} == 5'(n)) begin
        value = coefficient_t'((Q + n % 4 - n / 4 % 4 + n / 16 * (Q + 1) / 2) % Q);
      end
    end
    return value;
  endfunction

  // A quad of a vector, with each pair's odd coefficient times the pair's gamma (algorithm 12).
  typedef struct packed {
    coefficient_t [1:0] twisted;
    quad_t              quad;
  } operand_t;

  // How a polynomial lies in bytes: compressed to d bits, whole, or as the coins of its noise.
  typedef enum logic [2:0] {
    Bits4,
    Bits5,
    Bits10,
    Bits11,
    Bits12,
    Eta2,
    Eta3
  } format_e;

  // The bits of a coefficient, which are also the nibbles of a quad and a quarter of the words.
  function automatic logic [3:0] bits_of(format_e format);
    unique case (format)
      Bits4, Eta2: return 4'd4;
      Bits5: return 4'd5;
      Eta3: return 4'd6;
      Bits10: return 4'd10;
      Bits11: return 4'd11;
      default: return 4'd12;
    endcase
  endfunction

  // Table 2, by the last column, k - 1.
  function automatic format_e secret_format(column_t last_column);
    return last_column == 1 ? Eta3 : Eta2;
  endfunction

  function automatic format_e u_format(column_t last_column);
    return last_column == 3 ? Bits11 : Bits10;
  endfunction

  function automatic format_e v_format(column_t last_column);
    return last_column == 3 ? Bits5 : Bits4;
  endfunction

  // Sizes in words of 8 bytes.
  localparam int unsigned SeedWords = 4;

  function automatic word_count_t words_of(int unsigned polynomials, format_e format);
    return word_count_t'(polynomials * 4 * bits_of(format));
  endfunction

  // A size for each rank, by its last column. As a table it costs no arithmetic.
  typedef word_count_t [Columns-1:0] sizes_t;

  function automatic sizes_t vector_sizes(word_count_t extra);
    sizes_t sizes;
    for (int unsigned k = 1; k <= Columns; k++) sizes[k-1] = words_of(k, Bits12) + extra;
    return sizes;
  endfunction

  function automatic sizes_t ciphertext_sizes(word_count_t extra);
    sizes_t sizes;
    for (int unsigned k = 1; k <= Columns; k++) begin
      automatic column_t last = column_t'(k - 1);
      sizes[last] = words_of(k, u_format(last)) + words_of(1, v_format(last)) + extra;
    end
    return sizes;
  endfunction

  localparam sizes_t VectorWords = vector_sizes('0);  // an encoded s or t
  localparam sizes_t CiphertextWords = ciphertext_sizes('0);

endpackage
