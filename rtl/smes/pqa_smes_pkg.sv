// The sets, memory maps and commands of the SMES core. docs/schemes/smes/core.md explains them.
package pqa_smes_pkg;
  import pqa_m31_pkg::*;

  // Set FirstSet + i has s = SmallestRing + i, n = s^2 and m = 2n.
  localparam int unsigned FirstSet = pqa_smes_ids_pkg::SmesFirstSet;
  localparam int unsigned Sets = RingSizes;
  localparam int unsigned MaxBatch = Lanes / SharedWords;
  localparam int unsigned DigestWords = 8;

  typedef logic [$clog2(Sets)-1:0] set_t;
  typedef logic [$clog2(MaxBatch)-1:0] item_t;  // one encapsulation of a batch

  // A vector of n elements fills as many whole rings of s lanes as fit, and then the next chunk.
  function automatic int unsigned used_lanes(int unsigned s);
    return Lanes / s * s;
  endfunction

  function automatic int unsigned chunks(int unsigned s);
    return (s * s + used_lanes(s) - 1) / used_lanes(s);
  endfunction

  typedef struct packed {
    logic [3:0] s;
    logic [6:0] n;
    lane_t last_lane;
    lanes_t ring_starts;
  } shape_t;

  // The key memory holds matrices of n rows: the halves of S^-1, then B, C and T^-1. Columns 2j and
  // 2j + 1 of chunk h are at the matrix's base + 3j + h. The scratch matrix is one working vector.
  typedef enum logic [2:0] {
    MatrixUpperS,
    MatrixLowerS,
    MatrixB,
    MatrixC,
    MatrixT,
    MatrixScratch
  } matrix_e;

  function automatic key_address_t key_base(logic [2:0] matrix);
    localparam int unsigned Wide = MaxChunks * 82, Square = MaxChunks * 41;
    case (matrix)
      MatrixUpperS: return key_address_t'(MaxChunks);
      MatrixLowerS: return key_address_t'(MaxChunks + Wide);
      MatrixB: return key_address_t'(MaxChunks + 2 * Wide);
      MatrixC: return key_address_t'(MaxChunks + 2 * Wide + Square);
      MatrixT: return key_address_t'(MaxChunks + 2 * Wide + 2 * Square);
      default: return '0;
    endcase
  endfunction

  // The scalar memory. A batch's digests come first, so a small batch leaves little to wipe. Once
  // every x is hashed, two images at a time take the place of the first four x.
  typedef logic [10:0] address_t;
  localparam int unsigned TagsBase = 0;
  localparam int unsigned SecretsBase = TagsBase + MaxBatch * DigestWords;
  localparam int unsigned PlaintextsBase = SecretsBase + MaxBatch * DigestWords;
  localparam int unsigned PlaintextStride = 96;

  // Word `offset` of an item's x. As a table, it costs one level of logic and no adder.
  function automatic address_t plaintext_address(item_t item, int unsigned offset = 0);
    address_t address = '0;
    for (int unsigned i = 0; i < MaxBatch; i++) begin
      if (item == item_t'(i)) address = address_t'(PlaintextsBase + i * PlaintextStride + offset);
    end
    return address;
  endfunction

  // A held word that no encapsulation writes, so it is zero from the last wipe.
  localparam held_address_t HeldZero = 4'd4;

  // The key streams in rounds of two monomials. A round's turn j takes rows 2j and 2j + 1 of both.
  typedef logic [1:0] round_t;
  typedef struct packed {
    logic valid, is_last_round;
    round_t round;
    logic [6:0] index;
  } turn_t;

  // Cycles from a scalar command to its product, and to the array operation that goes with it.
  localparam int unsigned ScalarDelay = 2 + MultiplierLatency;

  typedef enum logic [2:0] {
    FactorOne,
    FactorMinusOne,
    FactorRoot,
    FactorMinusRoot,
    FactorSame,
    FactorKept  // the operand of the item's last monomial with FactorSame
  } factor_e;

  // The product is operand * factor. With no operand it is zero.
  typedef struct packed {
    logic from_memory, from_one, from_product;
    address_t address;
    factor_e factor;
    logic is_radicand, is_root, is_check;  // keep the operand; keep the product; compare the two
    logic store_input;  // write the intake's element to `address`
    item_t item;
    logic is_monomial, completes_pair;  // the product is one of the item's; the second of a round
    logic corrects;  // ask for the correction to row `address` of the item's image
  } scalar_command_t;

  // The loop nests of pqa_smes_walker. c is the outer index and a the inner.
  typedef enum logic [3:0] {
    WalkLoadKey,     // matrix c, row b, pair of columns a: from sdi to the key memory
    WalkCiphertext,  // word a: from pdi to the scalar memory
    WalkCoins,       // item b, element a: from rdi to the scalar memory
    WalkMultiply,    // work column c <- matrix c * scalars, by chunk b and column a
    WalkGet,         // scalars <- work column c, row b
    WalkPut,         // work column 1, row b <- scalars
    WalkPutScratch,  // scratch matrix, row b <- scalars
    WalkPutSquare,   // row b, column a of the c-th s x s matrix in work memory <- scalars
    WalkSpread,      // held words <- element (b, a) of an s x s matrix, skewed for WalkProduct
    WalkProduct,     // work column c, chunk b <- (key column c as s x s) * held matrix, by term a
    WalkRoot,        // squaring b, in cycle a of the multiplier's loop
    WalkMonomials,   // held words <- z_c * z_b for item a
    WalkGather       // scalars <- element b of an item's image
  } walk_e;

  typedef struct packed {
    walk_e kind;
    logic [7:0] last_a, last_b;
    column_t last_c;
    matrix_e matrix;
    address_t address;  // of the first scalar
    factor_e factor;
    logic odd_rows;  // WalkLoadKey: a row's last pair is one element
    logic affine;  // WalkMultiply: the last column is a constant term
    logic exchanged;  // WalkPutSquare: the two change places. WalkSpread: transposed
    logic subtracts;  // WalkProduct: a last term takes away the column of the other of B and C
    item_t item;
  } walk_t;

  // A job for pqa_smes_reader: hash or send `words` words of the scalar memory.
  typedef struct packed {
    address_t address;
    logic [7:0] words;
    logic hashes;
    logic secret;  // the hash is H_1 rather than H_0, or the words go to sdo rather than pdo
    logic compares;  // the digest is compared with the words at digest_address, not written there
    address_t digest_address;
  } job_t;

  // A wipe of addresses 0 to `last`. It spares the key unless `key` is set.
  typedef struct packed {
    address_t last;
    logic key;
  } wipe_t;

  typedef struct packed {logic walker, eliminator, reader, streamer, wiper;} units_t;

  // Each step is followed by the next in this list, unless pqa_smes_sequencer says otherwise.
  typedef enum logic [5:0] {
    StepIdle,
    StepDone,
    // LOAD_PRIVATE
    StepWipeKey,
    StepLoadS,
    StepLoadBC,
    StepLoadT,
    // ENCAPS
    StepReadCoins,
    StepStreamKey,
    StepHashTag,
    StepHashSecret,
    StepAwaitKey,
    StepGatherFirst,
    StepSendImage,
    StepSendTag,
    StepSendSecrets,
    StepWipeBatch,
    // DECAPS
    StepReadCiphertext,
    StepApplyS,
    StepGetY,
    StepPutFirst,
    StepTestFirst,
    StepPutBoth,
    StepSolve,
    StepSpreadQuotient,
    StepBuildSystem,
    StepFindKernel,
    StepPutKernel,
    StepApplyFactor,
    StepGetFactor,
    StepSpreadFactor,
    StepCentralMap,
    StepPutY,
    StepFindScale,
    StepRoot,
    StepApplyTPlus,
    StepGetPlus,
    StepHashPlus,
    StepApplyTMinus,
    StepGetMinus,
    StepHashMinus,
    StepHashChosen,
    StepSendSecret,
    StepWipeWork
  } step_e;

  // What a step gives each unit to do.
  typedef struct packed {
    walk_t   walk;
    system_t system;
    column_t rank;    // the rank that the system must have
    address_t target;  // where the elements that come out of the array go, one after another
    job_t    job;
    wipe_t   wipe;
  } orders_t;

endpackage
