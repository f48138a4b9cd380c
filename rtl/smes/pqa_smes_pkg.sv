// The sets, memory maps and tasks of the SMES core. docs/schemes/smes/core.md explains them.
package pqa_smes_pkg;
  import pqa_m31_pkg::*;

  // Set FirstSet + i has s = SmallestRing + i, n = s^2 and m = 2n.
  localparam int unsigned FirstSet = pqa_smes_ids_pkg::SmesFirstSet;
  localparam int unsigned Sets = RingSizes;
  localparam int unsigned MaxBatch = Lanes / SharedWords;
  localparam int unsigned DigestWords = 8;
  // Decapsulations in flight: one that ends, one in the solver, and one that begins.
  localparam int unsigned Depth = 3;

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
    lanes_t ring_starts;
  } shape_t;

  // The shelves of a private key. S^-1 has a row in every lane, and the others only in the rings.
  // C lies beside B, and the scratch column, one working vector, beside T^-1.
  localparam int unsigned ShelfS = 0, ShelfBC = 6, ShelfT = 9;
  localparam int unsigned ColumnC = 84, ColumnScratch = 168;
  localparam int unsigned VectorShelves = 3;  // the most that n rows take

  // The held words below this one are the sequencer's, and the rest are the solver's.
  localparam int unsigned SolverHeld = 2 ** $bits(held_address_t) - 2 * VectorShelves;

  // Two decapsulations are under way at once. Each has a bank: half of the work memory's shelves,
  // and one of two blocks at the start of the scalar memory.
  localparam int unsigned BankWords = 512;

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
    FactorRoot,
    FactorSame,
    FactorKept,  // the operand of the item's last monomial with FactorSame
    FactorOdd,   // the word after the operand, which has an even address in a bank
    FactorInput  // the operand and the factor are the unpacker's pair
  } factor_e;

  // The product is operand * factor. With no operand it is zero.
  typedef struct packed {
    logic from_memory, from_one, from_product;
    address_t address;
    factor_e factor;
    // Where the product goes. FactorOdd and FactorInput send the array the operand, as `addend`,
    // and the factor: as `shared` and as `side`, in that order.
    logic to_addend, to_side, to_sum;
    logic sum_to_shared, sum_to_side;  // and the sum starts again
    logic is_radicand, is_root, is_check;  // keep the operand; keep the product; compare the two
    logic store_input;  // write the unpacker's element to `address`
    item_t item;
    logic is_monomial, completes_pair;  // the product is one of the item's; the second of a round
    logic corrects;  // ask for the correction to row `address` of the item's image
  } scalar_command_t;

  // The loop nests of pqa_smes_loop_unit. c is the outer index and a the inner. b counts rows, or
  // whole chunks where last_lane is 0.
  typedef enum logic [3:0] {
    LoopLoadPairs,  // target, row b, columns 2a and 2a + 1 <- input
    LoopLoad,       // target, row b, column a or c <- input
    LoopCoins,      // item b, element a: from rdi to the scalar memory
    LoopMultiply,   // target, chunk b <- key matrix * scalars, by column a
    LoopAffine,     // target column b <- chunk b of S * scalars, by pair a, and two more terms
    LoopGet,        // scalars <- row b, column a
    LoopCopy,       // target, chunk b, column a <- the same of the source, or zero without one
    LoopPut,        // target, row b, column a of the c-th s x s matrix <- scalars
    LoopSpread,     // held words <- element (b, a) of an s x s matrix, skewed for LoopProduct
    LoopProduct,    // target column c, chunk b <- (key column c as s x s) * held matrix, by term a
    LoopRoot,       // squaring b, in cycle a of the multiplier's loop
    LoopEraseHeld,  // held word a <- 0
    LoopCentral,    // target column c * s + b <- that equation of F for 32 monomials, by term a
    LoopMonomials,  // held words <- z_c * z_b for item a
    LoopGather      // scalars <- element b of an item's image
  } loop_e;

  // Where a matrix begins.
  typedef struct packed {
    logic    used;
    shelf_t  shelf;
    column_t column;
  } corner_t;

  typedef struct packed {
    chunk_t chunk;
    lane_t  lane;
  } row_t;

  typedef struct packed {
    loop_e kind;
    logic [7:0] last_a, last_b;
    column_t last_c;
    row_t first_row;
    lane_t last_lane;
    corner_t key, work;  // the sources
    corner_t target;  // in the key memory if `used`, and otherwise in the work memory
    address_t address;  // of the first scalar
    logic draws;  // the input is coins, and not a key that must be checked
    logic odd_rows;  // LoopLoadPairs: a row's last pair is one element
    logic sums;  // LoopLoadPairs: beside that goes the sum of the products of the row's pairs
    logic scaled;  // LoopMultiply: by the root
    logic erases;  // LoopMultiply: it also zeroes the columns after its target
    logic constant;  // LoopAffine: with the constant term
    logic fetches;  // LoopAffine: it also fetches the last coefficients, and the next central image
    lane_t image_lane;  // which lies here
    logic flat;  // LoopGet: the chunks are LoopAffine's columns
    logic negative;  // LoopGet: the key's element is subtracted from the work word
    logic exchanged;  // LoopPut: the two matrices change places. LoopSpread: transposed
    logic subtracts;  // LoopProduct: a last term takes away the column of the other of B and C
    item_t item;
  } loop_t;

  // Key generation has no key beside it, so it has every shelf. S lies where S^-1 would. U holds
  // each row of T as a column, and V each row of B * T and then of C * T. A copy of S or of U,
  // whose rank is sought, comes before them. B and C lie in the work memory, like one matrix of m
  // rows. Their upper shelves move beside U while the central images and the coefficients need the
  // room.
  localparam int unsigned ShelfV = 6, ShelfU = 9, ShelfCentral = 3, ShelfCoefficients = 5;
  // A monomial's coefficients are fetched during the next, so they lie here and at 0 in turn.
  localparam int unsigned OddCoefficients = 8;
  // Column i of T is in the scalar memory at TermsBase, and of B * T and C * T at RightTerms more.
  localparam int unsigned TermsBase = 2 * BankWords, RightTerms = 256;

  // Where the elements that come out of the array go, one after another, and how they change.
  typedef struct packed {
    address_t address;
    logic negated, halved;
  } landing_t;

  // A job for pqa_smes_output_unit: hash or send `words` words of the scalar memory.
  typedef struct packed {
    address_t address;
    logic [7:0] words;
    logic trails;  // the words are fetched from the array in the same step
    logic hashes;
    logic secret;  // the hash is H_1 rather than H_0, or the words go to sdo rather than pdo
    logic compares;  // the digest is compared with the words at digest_address, not written there
    address_t digest_address;
  } job_t;

  // A wipe of addresses 0 to `last` of the scalar memory, or of its second bank, and of what is
  // set.
  typedef struct packed {
    address_t last;
    logic bank;
    logic solver;
    logic lanes;  // their working memory, and all that encapsulation uses
    logic key;
  } wipe_t;

  // The two Gauss-Jordan units are the solver, which works on its own, and the eliminator.
  typedef struct packed {logic loops, eliminator, solver, outputs, streamer, wiper;} units_t;

  // Each step is followed by the next in this list, unless pqa_smes_sequencer says otherwise.
  typedef enum logic [6:0] {
    StepIdle,
    StepDone,
    // LOAD_PRIVATE
    StepWipeKey,
    StepLoadS,
    StepLoadB,
    StepLoadC,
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
    // The first part of a DECAPS
    StepApplyS,
    StepGetY,
    StepPutFirst,
    StepTestFirst,
    StepPutBoth,
    StepDivide,
    StepGetQuotient,
    StepSpreadQuotient,
    StepBuildSystem,
    // The solver changes hands
    StepAwaitSolver,
    StepGetKernel,
    StepStartSolver,
    // The last part of a DECAPS
    StepPutKernel,
    StepApplyFactor,
    StepGetFactor,
    StepSpreadFactor,
    StepCentralMap,
    StepPutY,
    StepFindScale,
    StepGetScale,
    StepRoot,
    StepApplyT,
    StepGetPlus,
    StepHashPlus,
    StepGetMinus,
    StepEraseScratch,
    StepEraseWork,
    StepEraseHeld,
    StepHashMinus,
    StepHashChosen,
    StepSendSecret,
    StepWipeItem,
    // KEYGEN
    StepDrawBC,
    StepDrawS,
    StepCopyS,
    StepTestS,
    StepDrawT,
    StepCopyT,
    StepTestT,
    StepGetRowOfBC,
    StepMultiplyByT,
    StepMoveBC,
    StepGetColumnOfU,
    StepGetColumnOfV,
    StepExpandCentral,
    StepGetCentral,
    StepCompose,
    StepSendLast,
    StepRestoreBC,
    StepInvertS,
    StepSendS,
    StepSendBC,
    StepInvertT,
    StepSendT,
    StepWipeAll
  } step_e;

  // Where the sequencer is in an operation. Only `exchanged` and `plus` are secret.
  typedef struct packed {
    step_e step;
    item_t item;
    logic bank;  // of the decapsulation in hand; in key generation, the monomials' turn
    logic young;  // the bank of the next ciphertext, until the solver takes it
    logic solving;  // the solver has a decapsulation
    logic exchanged;  // E_1 is singular, so (E_2, C) and (E_1, B) change roles
    logic plus;  // the first preimage has the tag
    column_t row;  // a row of a matrix, or the i of the monomial z_i * z_j
    column_t j;
    logic squares, is_constant;  // j is i; i is n
  } progress_t;

  // What a step gives each unit to do.
  typedef struct packed {
    loop_t    loop;
    system_t  system;
    column_t  rank;     // the rank that the system must have
    landing_t landing;
    job_t     job;
    wipe_t    wipe;
  } tasks_t;

endpackage
