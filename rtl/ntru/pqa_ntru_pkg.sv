// The parameters of NTRUEncrypt SVES, and what the core's units exchange.
package pqa_ntru_pkg;

  // ees1087ep1, then ees1499ep1.
  localparam int unsigned FirstSet = pqa_ntru_ids_pkg::NtruFirstSet, Sets = 2;
  localparam int unsigned Degree[Sets] = '{1087, 1499};  // N
  localparam int unsigned Weight[Sets] = '{63, 79};  // dF = dr = dm0
  localparam int unsigned WeightOfG[Sets] = '{362, 499};  // dg
  localparam int unsigned CoinBytes[Sets] = '{24, 32};  // of b, and of h in sData
  localparam int unsigned Longest[Sets] = '{178, 247};  // L
  localparam logic [23:0] Oid[Sets] = '{24'h05_05_00, 24'h05_06_00};  // first byte lowest
  localparam int unsigned HeaderBytes = 5, SecretBytes = 32, CandidateBits = 13;
  localparam logic [7:0] TagPublic = 8'h01, TagPrivate = 8'h02, TagList = 8'hff, OidBytes = 8'd3;

  // The counter blocks that are always read: for the positions of +1 in r, for all those of r or F,
  // for those of g, and for the mask. Each count falls short with a chance below 2^-40.
  localparam int unsigned PlusBlocks[Sets] = '{6, 7};
  localparam int unsigned PositionBlocks[Sets] = '{10, 12};
  localparam int unsigned BlocksOfG[Sets] = '{83, 114};
  localparam int unsigned MaskBlocks[Sets] = '{9, 12};

  typedef logic set_t;

  // Each request in flight has its own part of the working memories.
  localparam int unsigned Depth = 4;
  typedef logic [$clog2(Depth)-1:0] item_t;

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

  // The index that lies `distance` before that of a polynomial's last quad.
  function automatic index_t last_quad(set_t set, int unsigned distance = 0);
    return index_t'(set ? Degree[1] / 4 - distance : Degree[0] / 4 - distance);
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
    logic       of_key;  // the loaded F, with item 0. Or else the item's r or new F
    item_t      item;
    logic       minus;
    logic [3:0] group;
  } list_address_t;

  // A lane's word: a window and the seven coefficients after it, in RAM blocks side by side.
  localparam int unsigned WordQuads = Columns + 2, BlockWidth = 36, Blocks = 12;

  // A lane has two halves: one for h, and one for e or a bit of a new h.
  typedef struct packed {
    logic       valid;
    logic       of_key;
    logic [7:0] word;
  } operand_write_t;

  // From a request to pqa_ntru_memory until its word.
  localparam int unsigned ReadLatency = 3;

  // A read of the polynomials or of the digits. Unless valid, all of it is zero.
  typedef struct packed {
    logic   valid;
    logic   erases;
    item_t  item;
    index_t index;
  } quad_read_t;

  typedef struct packed {
    logic   valid;
    item_t  item;
    index_t index;
    quad_t  quad;
  } quad_write_t;

  // Key generation is item 0, and borrows the next item's polynomial for the positions of F.
  localparam item_t ItemOfF = 1;

  // An item's text has words of 8 bytes: b, and the message. A key's has the start of its h.
  typedef logic [5:0] text_word_t;
  localparam text_word_t TextCoins = 6'd0, TextMessage = 6'd32;

  typedef struct packed {
    logic       of_key;  // then the item is 1 for the private key, and 0 for the public one
    item_t      item;
    text_word_t word;
  } text_address_t;

  typedef struct packed {
    logic          valid;
    text_address_t address;
    logic [63:0]   data;
  } text_write_t;

  // A byte of M = b, length, message, by its address in the text. The length is kept in a register,
  // and stands for the byte before the message.
  typedef struct packed {
    logic       in_message;
    logic [7:0] offset;
  } place_t;

  localparam place_t LengthPlace = '{in_message: 1'b0, offset: '1};

  function automatic place_t next_place(place_t place, set_t set);
    return place == place_t'({last_coin_word(set), 3'd7}) ? LengthPlace : place + 1'b1;
  endfunction

  // Up to 8 bytes for a hash or the host, the first lowest. Unless valid, all of it is zero.
  typedef struct packed {
    logic        valid;
    logic        last;
    logic [3:0]  count;
    logic [63:0] data;
  } piece_t;

  // What all the requests in flight have in common.
  typedef struct packed {
    set_t set;
    logic loads;
    logic generates;
    logic encrypts;    // ENCRYPT or ENCAPS
    logic decrypts;    // DECRYPT or DECAPS
    logic is_kem;      // ENCAPS or DECAPS
    logic is_private;  // the slot
    logic retries;     // an encryption that draws b again until m' passes the dm0 check
  } mode_t;

  // One bit for each stage of the pipeline.
  typedef struct packed {
    logic receive;   // take the input and the coins; or make a key
    logic load_h;    // copy h into the multiplier
    logic recover;   // find m' and R from F e
    logic blind;     // find r from sData
    logic multiply;  // R = r h
    logic mask;      // find the mask, and with it m' from M, or M from m'
    logic send;
  } stages_t;

  // The item that each stage is at.
  typedef struct packed {item_t receive, product, blind, mask, send;} items_t;

  // Pulses from the units, none later than the end of its stage.
  typedef struct packed {
    logic too_long;
    logic light;      // a digit occurs fewer than dm0 times in m'
    logic malformed;  // M is
    logic differs;    // r h is not R
    logic singular;   // a new f has no inverse
    logic key_header;
    logic key_position;
    logic key_repeat;
  } faults_t;

  // While `active` a memory ignores its users, and zeroes the words that `erases` names.
  typedef struct packed {
    logic       active;
    logic       erases;
    logic [9:0] address;
  } sweep_t;

  typedef struct packed {
    sweep_t work;  // for memories that hold no part of a loaded key
    sweep_t keys;
    sweep_t text;
    sweep_t lists;
  } sweeps_t;

endpackage
