// The parameters of NTRUEncrypt SVES, and what the core's units exchange.
package pqa_ntru_pkg;

  // ees1087ep1, then ees1499ep1.
  localparam int unsigned FirstSet = pqa_ntru_ids_pkg::NtruFirstSet, Sets = 2;
  localparam int unsigned Degree[Sets] = '{1087, 1499};  // N
  localparam int unsigned Weight[Sets] = '{63, 79};  // dF = dr = dm0
  localparam int unsigned CoinBytes[Sets] = '{24, 32};  // of b, and of h in sData
  localparam int unsigned Longest[Sets] = '{178, 247};  // L
  localparam logic [23:0] Oid[Sets] = '{24'h05_05_00, 24'h05_06_00};  // first byte lowest
  localparam int unsigned HeaderBytes = 5, SecretBytes = 32, CandidateBits = 13;

  // The counter blocks that are always read: for the positions of +1, for all positions, and for
  // the mask. Each count falls short with a chance below 2^-40.
  localparam int unsigned PlusBlocks[Sets] = '{6, 7};
  localparam int unsigned PositionBlocks[Sets] = '{10, 12};
  localparam int unsigned MaskBlocks[Sets] = '{9, 12};

  typedef logic set_t;

  // Outside the multiplier a polynomial moves as quads: four coefficients, the first lowest. Both
  // degrees are 3 modulo 4, so the last quad has one place to spare.
  typedef logic [10:0] coefficient_t;
  typedef logic [10:0] position_t;
  typedef coefficient_t [3:0] quad_t;
  typedef logic [8:0] index_t;  // of a quad
  typedef logic [1:0] digit_t;  // 0, 1, or 2 for -1
  typedef digit_t [3:0] digits_t;
  localparam digit_t NoDigit = 2'd3;  // in the spare place

  typedef struct packed {
    logic   valid;
    logic   last;
    index_t index;
  } tag_t;

  function automatic position_t degree(set_t set);
    return position_t'(set ? Degree[1] : Degree[0]);
  endfunction

  function automatic index_t last_quad(set_t set);
    return index_t'(set ? Degree[1] / 4 : Degree[0] / 4);
  endfunction

  function automatic logic [7:0] longest(set_t set);
    return 8'(set ? Longest[1] : Longest[0]);
  endfunction

  function automatic logic [1:0] last_coin_word(set_t set);
    return 2'(set ? CoinBytes[1] / 8 - 1 : CoinBytes[0] / 8 - 1);
  endfunction

  function automatic coefficient_t lift(digit_t digit);
    return digit == 2'd2 ? '1 : coefficient_t'(digit == 2'd1);
  endfunction

  function automatic digit_t add_digits(digit_t x, digit_t y);
    unique case ({x, y})
      4'b00_01, 4'b01_00, 4'b10_10: return 2'd1;
      4'b00_10, 4'b10_00, 4'b01_01: return 2'd2;
      default: return 2'd0;
    endcase
  endfunction

  function automatic digit_t negate(digit_t x);
    return {x[0], x[1]};
  endfunction

  // The multiplier adds Lanes windows of 4 * Columns coefficients in a cycle. Both weights are one
  // short of a multiple of Lanes.
  localparam int unsigned Lanes = 8, Columns = 8, Window = 4 * Columns;
  typedef position_t [Lanes-1:0] positions_t;

  typedef struct packed {
    logic       of_key;  // F, or else r
    logic       minus;
    logic [3:0] group;
  } list_address_t;

  // A lane's word: a window and the three coefficients after it, in RAM blocks side by side.
  localparam int unsigned BlockWidth = Window + 3, Blocks = $bits(coefficient_t);

  typedef struct packed {
    logic   valid;
    index_t address;
  } operand_write_t;

  // From a request to pqa_ntru_memory until its word.
  localparam int unsigned ReadLatency = 3;

  // The store has a region for e and R, and one for each slot's h.
  typedef logic [1:0] region_t;
  localparam region_t RegionWork = 2'd0, RegionPublic = 2'd1, RegionPrivate = 2'd2;

  // The text memory has words of 8 bytes: b, the start of each slot's h, and the message.
  typedef logic [5:0] text_address_t;
  localparam text_address_t TextCoins = 6'd0, TextMessage = 6'd32;

  function automatic text_address_t text_key(logic is_private);
    return is_private ? 6'd12 : 6'd8;
  endfunction

  typedef struct packed {
    logic          valid;
    text_address_t address;
    logic [63:0]   data;
  } text_write_t;

  // A byte of M = b, length, message, by its address in the text memory. The length is kept in a
  // register, and stands for the byte before the message.
  typedef struct packed {
    logic       in_message;
    logic [7:0] offset;
  } place_t;

  localparam place_t LengthPlace = '{in_message: 1'b0, offset: '1};

  function automatic place_t next_place(place_t place, set_t set);
    return place == place_t'({last_coin_word(set), 3'd7}) ? LengthPlace : place + 1'b1;
  endfunction

  // Up to 8 bytes for the hasher or the host, the first lowest. Unless valid, all of it is zero.
  typedef struct packed {
    logic        valid;
    logic        last;
    logic [3:0]  count;
    logic [63:0] data;
  } piece_t;

  // A word of a message to hash.
  typedef struct packed {
    logic        last;
    logic [3:0]  count;
    logic [63:0] data;
  } hash_word_t;

  // What stays the same for a whole instruction.
  typedef struct packed {
    set_t set;
    logic loads;
    logic decrypts;    // DECRYPT or DECAPS
    logic is_kem;      // ENCAPS or DECAPS
    logic is_private;  // the slot
  } mode_t;

  // The sequencer's steps, as one bit each.
  typedef struct packed {
    logic key;         // read a key
    logic message;     // read a message
    logic coins;       // read b
    logic recover;     // read e, and find m' and R from F e
    logic blind;       // find r from sData, and R = r h
    logic mask;        // find the mask, and with it m' from M, or M from m'
    logic ciphertext;  // send R + m'
    logic text;        // send the plaintext or the secret
  } steps_t;

  // Pulses from the units, none later than the `finished` of its step.
  typedef struct packed {
    logic finished;
    logic light;  // a digit occurs fewer than dm0 times in m'
    logic flaw;   // any other check of a ciphertext failed
    logic too_long;
    logic key_header;
    logic key_position;
    logic key_repeat;
  } report_t;

  // While `active` a memory ignores its user's writes, and zeroes the words that `erase` names.
  typedef struct packed {
    logic        active;
    logic        erase;
    logic [10:0] address;
  } sweep_t;

  typedef struct packed {
    sweep_t work;  // for memories that hold no part of a key
    sweep_t store;
    sweep_t text;
    sweep_t lists;
  } sweeps_t;

endpackage
