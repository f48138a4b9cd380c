// ML-KEM's constants (FIPS 203), the core's memory maps, and what its units exchange.
//
// A polynomial moves as a frame: 64 quads of four neighbouring coefficients, in 64 cycles, with no
// stall. In the NTT's domain the quads come in order. Outside it they come from the polynomial's two
// halves in turn, 0, 32, 1, 33 and so on, which is the order in which the NTT has the least to store.
package pqa_mlkem_pkg;

  localparam int unsigned Q = 3329;
  localparam int unsigned FirstSet = 46;
  localparam int unsigned SmallestRank = 2;
  localparam int unsigned Columns = 4;  // the largest rank, k
  localparam int unsigned Sets = Columns - SmallestRank + 1;

  typedef logic [11:0] coefficient_t;
  typedef coefficient_t [3:0] quad_t;
  typedef logic [5:0] position_t;
  typedef logic [1:0] column_t;
  typedef logic [63:0] word_t;

  function automatic position_t alternating(position_t cycle);
    return {cycle[0], cycle[5:1]};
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

  // How a polynomial lies in bytes: compressed to d bits, whole, or as the coins of its noise.
  typedef enum logic [2:0] {
    Bits1,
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
      Bits1: return 4'd1;
      Bits4, Eta2: return 4'd4;
      Bits5: return 4'd5;
      Eta3: return 4'd6;
      Bits10: return 4'd10;
      Bits11: return 4'd11;
      default: return 4'd12;
    endcase
  endfunction

  // Table 2, and the sizes that follow from it, in words of 8 bytes.
  localparam int unsigned SeedWords = 4;

  function automatic format_e secret_format(int unsigned k);
    return k == 2 ? Eta3 : Eta2;
  endfunction

  function automatic format_e u_format(int unsigned k);
    return k == 4 ? Bits11 : Bits10;
  endfunction

  function automatic format_e v_format(int unsigned k);
    return k == 4 ? Bits5 : Bits4;
  endfunction

  function automatic int unsigned words_of(int unsigned polynomials, format_e format);
    return polynomials * 4 * int'(bits_of(format));
  endfunction

  function automatic int unsigned ciphertext_words(int unsigned k);
    return words_of(k, u_format(k)) + words_of(1, v_format(k));
  endfunction

  // The log holds every byte string. Its first words are always zero, and an idle port reads them.
  localparam int unsigned PublicHash = 4;
  localparam int unsigned PrivateHash = 8;
  localparam int unsigned RejectionSeed = 12;
  localparam int unsigned LogStart = 16;
  localparam int unsigned LogLatency = 3;
  // In a decapsulation, the rejection secret lies this far below the true one.
  localparam int unsigned RejectionDistance = 2 * SeedWords;
  typedef logic [8:0] address_t;

  // A word for the log, or all zero. It goes `ahead` of the cursor, and may move the cursor past it.
  typedef struct packed {
    logic       valid;
    logic       advances;
    logic [4:0] ahead;
    word_t      data;
  } log_write_t;

  // The matrix memory has 16 rows of four polynomials. A key takes k rows for its matrix,
  // transposed, and the next for t.
  typedef logic [3:0] row_t;
  localparam row_t PublicRows = 4'd0;
  localparam row_t PrivateRows = 4'd5;
  localparam row_t SecretRow = 4'd10;
  localparam row_t KeygenRows = 4'd11;

  // A quad for the matrix memory, or all zero.
  typedef struct packed {
    logic [Columns-1:0] columns;
    row_t               row;
    position_t          position;
    quad_t              quad;
  } matrix_write_t;

  // A quad of the vector, with each pair's odd coefficient times the pair's gamma (algorithm 12).
  typedef struct packed {
    coefficient_t [1:0] twisted;
    quad_t              quad;
  } operand_t;

  typedef struct packed {
    logic [Columns-1:0] columns;
    position_t          position;
    operand_t           operand;
  } vector_write_t;

  // One step of a wipe. The memories with no key in them are written at every step.
  typedef struct packed {
    logic       active;
    logic       log;
    logic       matrix;
    logic [9:0] address;
  } sweep_t;

  // What holds for a whole instruction.
  typedef struct packed {
    logic    generates;    // KEYGEN
    logic    draws;        // the input is coins
    column_t last_column;  // k - 1
    row_t    first_row;    // of the matrix in use
  } mode_t;

  // The units that an order can start.
  typedef struct packed {
    logic intake;
    logic hasher;
    logic decoder;
    logic product;
    logic sender;
    logic seek;
    logic eraser;
    logic finish;
  } launch_t;

  // What an order can wait for. Each is high from the cycle after the launch.
  typedef struct packed {
    logic intake;
    logic feeder;     // the hasher cannot take an order
    logic hasher;     // it still owes output
    logic queued;     // the decoder has not begun its order's last polynomial
    logic decoder;    // it still owes output
    logic transform;  // the vector cannot be read yet
    logic product;
    logic reader;     // the sender cannot take an order
    logic sender;     // it still holds words
    logic writer;     // the log has a word in hand
    logic eraser;
  } busy_t;

  typedef enum logic [2:0] {
    HashH,
    HashJ,
    HashG,
    HashSeeds,   // G, with k appended
    HashEta2,    // PRF, with the next nonce
    HashEta3,
    HashMatrix   // XOF, for every entry
  } hash_e;

  typedef enum logic [2:0] {
    ToTransform,
    ToAddends,
    ToMessage,           // kept for the next target
    ToAddendsWithMessage,
    ToPublicRow,
    ToSecretRow
  } target_e;

  typedef enum logic [1:0] {
    ProductEncrypt,  // (u, v) = NTT^-1((A^T, t^T) y) + (e1, e2 + mu)
    ProductDecrypt,  // w = v - NTT^-1(s^T u)
    ProductSecret,   // s itself
    ProductPublic    // t = A s + e
  } product_e;

  typedef enum logic [1:0] {
    SeekAppend,
    SeekKeep,   // overwrite, without moving the limit of what may be read
    SeekCheck   // compare with what is there, and write nothing
  } seek_e;

  // One line of the program. Each unit reads only its own fields.
  typedef struct packed {
    launch_t    launch;
    busy_t      awaited;
    address_t   address;
    logic [8:0] words;
    logic [3:0] times;         // messages, polynomials or rows
    hash_e      hash;
    logic       continues;     // the next order has more of the same message
    format_e    format;
    format_e    final_format;  // of a product's last row
    target_e    target;
    product_e   product;
    seek_e      seek;
    logic       secret;        // send on sdo
    logic       selects;       // send the rejection secret instead, if the check failed
  } order_t;

  // Where each operation begins in the program.
  typedef logic [6:0] line_t;
  localparam int unsigned LoadPublicLine = 0;
  localparam int unsigned LoadPrivateLine = LoadPublicLine + 7;
  localparam int unsigned KeygenLine = LoadPrivateLine + 11;
  localparam int unsigned EncapsLine = KeygenLine + 21;
  localparam int unsigned DecapsLine = EncapsLine + 14;
  localparam int unsigned Lines = DecapsLine + 20;

endpackage
