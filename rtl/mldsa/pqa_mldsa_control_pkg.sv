// The instructions of the ML-DSA core's four threads, and how its parts reach its memories.
// microcode/machine.py says what each operation does.
package pqa_mldsa_control_pkg;
  import pqa_mldsa_pkg::*;

  // A module that is built alone uses only some of these.
  // verilator lint_off UNUSEDPARAM
  localparam int unsigned Threads = 4;
  localparam int unsigned Counters = 7;
  localparam int unsigned MatrixSponges = 3;
  // From a read's request to its data, in every memory.
  localparam int unsigned ReadLatency = 3;
  // From a beat of an inverse frame's result to its quad: time to fetch its addends.
  localparam int unsigned ResultLead = ReadLatency + 2;
  // SHAKE's domain bits, and the first bit of its padding.
  localparam logic [7:0] ShakePadding = 8'h1f;
  // verilator lint_on UNUSEDPARAM

  typedef logic [9:0] address_t;  // of a word in the store, the inbox or the outbox
  typedef logic [3:0] slot_t;  // of a polynomial in X
  typedef logic [Banks-1:0] banks_t;

  // ---- Requests, and the blocks of code that serve them ----

  typedef struct packed {
    logic generates, keeps_key, loads_public, loads_private, signs, verifies, brings_key;
  } request_t;

  typedef enum logic [3:0] {
    BlockGenerate,
    BlockSendPrivateKey,
    BlockKeepPrivateKey,
    BlockTakePrivateKey,
    BlockExpandPrivateKey,
    BlockTakePublicKey,
    BlockExpandPublicKey,
    BlockVerify,
    BlockVerifyWithKey,
    BlockBeginSigning,
    BlockEvenAttempt,
    BlockOddAttempt,
    BlockEvenHints,
    BlockOddHints,
    BlockSendSignature,
    BlockNone
  } block_e;

  // ---- Instructions ----

  typedef logic [9:0] code_address_t;
  typedef logic [6:0] count_t;

  // The first four are the threads, and count their complete operations.
  typedef enum logic [2:0] {
    CountMover,
    CountDrainer,
    CountCodec,
    CountFrames,
    CountOperands,  // frames whose operands have been read
    CountMatrix,    // rows that have been expanded
    CountHints      // hints that have been decoded
  } counter_e;

  // Wait until `counter` has reached `count`. Then issue the operation, end the block, or neither.
  typedef struct packed {
    counter_e counter;
    count_t   count;
    logic     issues;
    logic     ends;
  } step_t;

  // A word is the XOR of its sources, and so zero if it has none.
  typedef struct packed {
    logic from_store, from_outbox, from_port, from_coins, from_hints;
    logic from_padding, from_nonce, from_shape;  // each of these ends a message
    logic to_store, to_inbox, to_hash, to_public, to_secret, to_matrix, to_hints, to_check;
    logic is_message;  // the port says where it ends, and `length` means nothing
    logic is_private;  // which key's matrix
    logic erases;      // the outbox, as it is read
    address_t source, target, length;
  } move_t;

  typedef struct packed {
    logic to_store, to_inbox, to_outbox, to_eta, to_ball, is_mu;
    address_t target;
    logic [6:0] length;
    slot_t slot;
  } drain_t;

  typedef struct packed {
    logic unpacks, packs, seeks, scrubs, scrubs_keys;
    format_e format;
    address_t address;
    slot_t slot;  // for a scrub, the last in each half
  } coding_t;

  // Forward: from X's slot to some banks of the vector or key memory.
  // Inverse: the product of the vector with a row of some banks of the matrix or key memory.
  typedef struct packed {
    logic inverse;
    logic wide;  // a frame of the first four columns comes first
    logic is_private;
    logic takes_challenge;  // in place of X's slot
    logic uses_x;  // the rounding reads and writes X's slot
    rounding_e rounding;
    banks_t matrix_banks, key_banks, vector_banks;
    logic [1:0] vector_slot;
    row_t row;
    slot_t slot;
  } frame_t;

  typedef struct packed {
    step_t step;
    move_t operation;
  } mover_instruction_t;

  typedef struct packed {
    step_t  step;
    drain_t operation;
  } drainer_instruction_t;

  typedef struct packed {
    step_t   step;
    coding_t operation;
  } codec_instruction_t;

  typedef struct packed {
    step_t  step;
    frame_t operation;
  } frames_instruction_t;

  // ---- Words on their way ----

  typedef struct packed {
    logic  last;      // of a message, whose padding it holds
    logic  is_spare;  // a message's word that cannot be part of an external mu
    word_t data;
  } input_t;

  // The mover's word of this cycle, and who takes it.
  typedef struct packed {
    logic to_store, to_inbox, to_hash, to_public, to_secret, to_matrix, to_hints, to_check;
    logic last, is_private;
    address_t address;
    word_t data;
  } bus_t;

  typedef struct packed {
    logic to_store, to_inbox, to_outbox;
    address_t address;
    word_t data;
  } digest_write_t;

  typedef struct packed {
    logic     valid;
    address_t address;
    word_t    data;
  } word_write_t;

  typedef struct packed {
    logic     valid;
    address_t address;
  } word_read_t;

  // X has three readers and three writers. Each is all zero when it is idle, so OR joins them.
  typedef struct packed {
    logic      valid;
    slot_t     slot;
    position_t position;
  } x_read_t;

  typedef struct packed {
    logic      valid;
    slot_t     slot;
    position_t position;
    quad_t     quad;
  } x_write_t;

  // c has a memory of its own, so that SampleInBall can run beside the unpacker.
  typedef struct packed {logic is_minus_one, is_one;} trit_t;

  typedef struct packed {
    logic              valid;
    position_t         position;
    trit_t [Lanes-1:0] trits;
  } challenge_write_t;

  typedef struct packed {
    banks_t    banks;
    logic      is_private;
    row_t      row;
    logic      upper;       // columns 4 to 7
    position_t position;
  } matrix_read_t;

  typedef struct packed {
    logic       valid;
    row_t       row;
    logic [2:0] column;
  } entry_t;

  // The entries of the matrix that are made together. If any is valid, the first is.
  typedef entry_t [MatrixSponges-1:0] pass_t;

  // A quad of t1 or w1, on its way to the packer. Its bits are zero unless it is valid.
  typedef struct packed {
    logic                  valid;
    logic                  is_t1;
    logic [Lanes-1:0][9:0] bits;
  } high_bits_t;

  // A quad of s1 or s2, likewise.
  typedef struct packed {
    logic                      valid;
    secret_field_t [Lanes-1:0] fields;
  } secret_bits_t;

  // A beat of a frame, and the operation that it belongs to.
  typedef struct packed {
    logic      valid;
    logic      is_first_half;  // of a wide row
    position_t beat;
    frame_t    frame;
  } beat_t;

  // ---- Erasure ----

  typedef struct packed {
    logic       starts;
    logic       takes_key;
    logic [2:0] last_slot;
  } scrub_t;

  // The memories that take a zero at `address` in this cycle.
  typedef struct packed {
    logic scratch;       // X, Y, c, the vector and the inbox
    logic private_key;   // the transforms of s1, s2 and t0
    logic others;        // the outbox, the matrix and the transform of t1
    logic store;
    logic [10:0] address;
  } sweep_t;

endpackage
