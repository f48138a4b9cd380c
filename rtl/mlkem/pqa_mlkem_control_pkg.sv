// What the ML-KEM core's units know of the requests in flight, and what they tell each other.
//
// Each request has a context: its own region of every working memory, and a line of the scoreboard.
// No unit commands another. Each serves the requests in order, starts a step once the scoreboard
// shows that step's inputs, and reports what it has stored.
package pqa_mlkem_control_pkg;
  import pqa_mlkem_pkg::*;

  localparam int unsigned MaxDepth = 4;
  typedef logic [$clog2(MaxDepth)-1:0] context_t;

  // The memories that hold keys have a region, or slot, for each loaded key and for each context.
  typedef logic [2:0] slot_t;
  localparam slot_t PublicSlot = 3'd0;
  localparam slot_t PrivateSlot = 3'd1;
  localparam int unsigned LoadedSlots = 2;

  function automatic slot_t slot_of(context_t owner);
    return {owner == 2 || owner == 3, !owner[1], owner[0]};  // owner + LoadedSlots, with no adder
  endfunction

  // A load is a request that brings a key and runs no operation.
  typedef struct packed {
    logic    generates;
    logic    encapsulates;
    logic    decapsulates;
    logic    operates;     // any of those three
    logic    brings_public;
    logic    brings_private;
    logic    expands;      // its key is new: it brings or generates one
    logic    keeps;        // one of a pair: a key generation, and the load that takes its private key
    logic    own_key;      // the key is in the context's slot, and is erased as it is used
    slot_t   slot;
    column_t last_column;  // k - 1
  } request_t;

  // What has been stored for a request. A bit that is set stays set until the context is used
  // again.
  typedef struct packed {
    logic                            message;      // m, or key generation's d
    logic                            rho;          // and the key's bytes before it
    logic                            hash;         // H(ek), as G or the host needs it
    logic                            z;            // and the private key's own copy of H(ek)
    logic                            checkable;    // H(ek) of a private key, as we computed it
    logic                            secret;       // K
    logic                            rejection;    // J(z, c)
    logic                            secret_row;   // a private key's s
    logic                            bad_element;  // a public key has a coefficient of q or more
    logic [Columns:0]                ciphertext;   // u by column, and v in the top bit
    logic [2*Columns-1:0]            noise;        // the coins of y or s, and of e above them
    logic [Columns-1:0][Columns-1:0] entries;      // of the matrix, and all that k lacks
    logic                            u;            // the NTT of u: its last frame has begun
    logic                            v;            // likewise
    logic [2*Columns-1:0]            transformed;  // likewise: the NTT of that noise has begun
    logic                            encoded_s;
    logic                            encoded;      // all of t, or of the ciphertext
  } progress_t;

  // New bits for one request's progress, or all zero.
  typedef struct packed {
    context_t  owner;
    progress_t stored;
  } report_t;

  typedef struct packed {
    logic                     admits;  // a pulse, a cycle before the new request's line shows
    context_t                 newest;
    request_t                 newest_request;
    request_t [MaxDepth-1:0]  requests;
    progress_t [MaxDepth-1:0] progress;
  } scoreboard_t;

  // The oldest request that a unit has not finished.
  typedef struct packed {
    logic      valid;
    context_t  owner;
    request_t  request;
    progress_t progress;
  } job_t;

  // A request's frames come in laps: the first has one for each column. The second has as many, or
  // one.
  typedef struct packed {
    logic    second_lap;
    column_t column;
  } step_t;

  // How many words of a string are stored, for a reader that follows its writer.
  typedef struct packed {
    context_t    owner;
    word_count_t words;
  } cursor_t;

  // A word for a memory of byte strings, or all zero.
  typedef struct packed {
    logic        valid;
    context_t    owner;
    word_count_t address;
    word_t       data;
  } word_write_t;

  // Seeds are the strings of 32 bytes. A key's lie in its slot, and a request's in its context's
  // slot.
  typedef enum logic [2:0] {
    SeedMessage,
    SeedRho,
    SeedHash,
    SeedCheck,  // H(ek) as we computed it, where SeedHash came with the key
    SeedZ,
    SeedSecret,
    SeedRejection
  } seed_e;

  // Each of these has its own copy of the seed memory, which holds only what it will read.
  typedef struct packed {
    logic noise;
    logic matrix;
    logic absorber;
    logic addends;
    logic sender;
  } seed_readers_t;

  // A word on the seed bus, or all zero.
  typedef struct packed {
    seed_readers_t readers;
    slot_t         slot;
    seed_e         seed;
    logic [1:0]    index;
    word_t         data;
  } seed_write_t;

  // Where one of the absorber's digests goes.
  typedef struct packed {
    context_t owner;
    slot_t    slot;
    seed_e    seed;
    logic     is_sent;  // a SeedHash that is for the host, and not for G
  } digest_t;

  // A quad for the memory of the keys' rows, t and s, or all zero.
  typedef struct packed {
    logic [Columns-1:0] columns;
    slot_t              slot;
    logic               secret;
    position_t          position;
    quad_t              quad;
  } key_write_t;

  // The samplers work in step. In a pass, each makes one entry of the matrix, or rests.
  localparam int unsigned MaxSamplers = 3;

  typedef struct packed {
    logic    valid;
    column_t row;
    column_t column;
  } entry_t;

  typedef entry_t [MaxSamplers-1:0] entries_t;

  typedef struct packed {
    logic       valid;
    context_t   owner;
    slot_t      slot;
    logic       transposed;
    entries_t   entries;
    logic [1:0] extra_blocks;  // beyond three
  } pass_t;

  function automatic int unsigned pass_width(int unsigned samplers, int unsigned k);
    return samplers < k ? samplers : k;
  endfunction

  function automatic int unsigned passes_of(int unsigned samplers, int unsigned k);
    return (k * k + pass_width(samplers, k) - 1) / pass_width(samplers, k);
  endfunction

  // An entry goes to its column's own sampler. Those whose column has none take the first that is
  // free.
  function automatic entries_t entries_of(int unsigned samplers, int unsigned k, int unsigned pass);
    entries_t entries = '0;
    int unsigned width = pass_width(samplers, k);
    for (int unsigned strays = 0; strays < 2; strays++) begin
      for (int unsigned n = pass * width; n < (pass + 1) * width && n < k * k; n++) begin
        automatic int unsigned sampler = n % k;
        if ((sampler >= samplers) == (strays == 1)) begin
          for (int free = int'(samplers) - 1; free >= 0; free--) begin
            if (strays == 1 && !entries[free].valid) sampler = free;
          end
          entries[sampler] = '{valid: 1'b1, row: column_t'(n / k), column: column_t'(n % k)};
        end
      end
    end
    return entries;
  endfunction

  // A quad for one column of the matrix memory.
  typedef struct packed {
    logic      valid;
    slot_t     slot;
    column_t   row;
    position_t position;
    quad_t     quad;
  } entry_write_t;

  // A frame on its way to the NTT, or v, which passes it by.
  typedef enum logic [1:0] {
    FrameU,
    FrameV,
    FrameVector,  // y or s
    FrameError    // key generation's e
  } input_frame_e;

  typedef struct packed {
    context_t     owner;
    input_frame_e kind;
    column_t      column;
    logic         is_last;  // of its lap
  } input_frame_t;

  // A quad of an input frame, for the memory that its kind names.
  typedef struct packed {
    logic         valid;
    input_frame_t frame;
    position_t    cycle;
    operand_t     operand;
  } frame_write_t;

  // Where an input frame's bytes lie.
  typedef struct packed {
    input_frame_t frame;
    format_e      format;
    word_count_t  address;
  } unpack_order_t;

  // A frame that the product makes: one row times the vector, plus an addend.
  typedef enum logic [2:0] {
    RowMessage,  // NTT^-1(s^T u) - v
    RowU,        // NTT^-1(a row of A^T times y) + e1
    RowV,        // NTT^-1(t^T y) + e2 + mu
    RowS,        // a row of the identity matrix times s
    RowT         // a row of A times s, + e
  } row_e;

  typedef struct packed {
    context_t owner;
    row_e     kind;
    column_t  index;
    column_t  last_column;
    logic     is_last;      // of its lap
    logic     keeps;
  } row_t;

  typedef struct packed {
    row_t  row;
    slot_t slot;
    logic  own_key;
  } row_order_t;

  // Key generation's rows stay in the NTT's domain.
  function automatic logic stays_transformed(row_e kind);
    return kind inside {RowS, RowT};
  endfunction

  // The strings that finish a request: see pqa_mlkem_sender_control.
  typedef enum logic [3:0] {
    PartNone,
    PartS,
    PartT,
    PartRho,
    PartHash,
    PartZ,
    PartSecret,
    PartCiphertext,
    PartCheck,
    PartCompare,
    PartChosen,
    PartOther,
    PartEnd
  } part_e;

  // How long before a row arrives its addend must be asked for.
  localparam int unsigned AddendLead = 7;

  // One step of a wipe. The memories are at most this deep.
  localparam int unsigned SweepWidth = 11;

  typedef struct packed {
    logic                  active;
    logic                  spares_public;
    logic                  spares_private;
    logic [SweepWidth-1:0] address;
  } sweep_t;

  // From the cycle that asks a pqa_mlkem_memory for a word to the one that shows it.
  localparam int unsigned ReadLatency = 3;

endpackage
