// Arithmetic in GF(q), q = 2^31 - 1, and the operations of pqa_m31_array.
//
// An element is any 31-bit word, so zero has two forms, 0 and q. In exchange a sum needs only an
// end-around carry, and ~x is -x. A value is called canonical where q cannot occur.
package pqa_m31_pkg;

  typedef logic [30:0] element_t;

  localparam int unsigned Lanes = 32;
  localparam int unsigned SharedWords = 2;
  localparam int unsigned MaxChunks = 3;

  // verilator lint_off UNUSEDPARAM
  localparam element_t Modulus = '1;
  localparam element_t One = 31'd1;

  localparam int unsigned MultiplierLatency = 4;
  localparam int unsigned InverterLatency = 39;
  // Cycles from an operation to the array's look at candidates_i, and to its selection.
  localparam int unsigned CandidateDelay = MultiplierLatency + 5;
  localparam int unsigned SelectionDelay = CandidateDelay + 5;
  // The lanes can form rings of SmallestRing, SmallestRing + 1, ... neighbours.
  localparam int unsigned SmallestRing = 7;
  localparam int unsigned RingSizes = 3;
  // verilator lint_on UNUSEDPARAM

  typedef logic [Lanes-1:0] lanes_t;
  typedef logic [$clog2(Lanes)-1:0] lane_t;
  typedef logic [9:0] key_address_t;
  typedef logic [3:0] held_address_t;

  // A column of a matrix lies across the lanes, in chunks of up to 32 rows.
  typedef logic [6:0] column_t;
  typedef logic [1:0] chunk_t;
  typedef struct packed {
    column_t column;
    chunk_t  chunk;
  } work_address_t;

  // In one operation every lane l computes x * y + z. The all-zero operation changes nothing, and
  // users that set different fields may be joined by OR.
  typedef struct packed {
    // x is shared[l % 2], or with `shared` zero one of these.
    element_t [SharedWords-1:0] shared;
    logic from_key;  // half key_half of the word at key_address, 3 cycles after its write_key
    logic rotate;  // the last x of the next lane in the ring
    key_address_t key_address;
    logic key_half;

    // y is the held word at held_address[l % 2], after this operation's store_side.
    held_address_t [SharedWords-1:0] held_address;

    // Terms that are added to x and y before they are multiplied.
    logic crosses;  // to x, the held word that lane l ^ 1 reads
    element_t [SharedWords-1:0] addend;  // to y, addend[l % 2]

    // z is zero, or one of these.
    logic add_work;  // the work word, as operations at least 5 cycles older left it
    logic add_previous;  // the result of the cycle before
    work_address_t work_address;

    // Where the result goes.
    logic write_all;  // to work_address
    logic write_lanes;  // likewise, in `lanes` only
    logic capture;  // to store_address, for operations at least CandidateDelay cycles younger
    logic report;  // the first of `lanes` is selected
    logic nonzero_only;  // no lane whose result is zero is selected

    // Stores into `lanes` that bypass the multiplier. store_side must not come in the cycle after
    // a write_key of anything but zeros, nor CandidateDelay cycles after a capture.
    logic store_side;  // `side` to store_address
    logic write_key;  // {side, shared[l % 2]} to key_address
    held_address_t store_address;
    element_t side;
    lanes_t lanes;
  } array_op_t;

  // The first lane that qualified. Its value is canonical, and zero if there was none.
  typedef struct packed {
    logic     found;
    lane_t    lane;
    element_t value;
  } selection_t;

  // A task for pqa_m31_gauss_jordan, on columns 0 to last_column of the work memory.
  typedef struct packed {
    lanes_t [MaxChunks-1:0] rows;  // the lanes of each chunk that hold a row
    chunk_t last_chunk;
    column_t last_column;
    column_t last_unknown;  // pivots are sought up to here. Later columns are right-hand sides
    logic kernel;  // give a kernel vector rather than solutions
  } system_t;

  // One cycle's work in pqa_m31_gauss_jordan. It is all zero for none.
  typedef struct packed {
    logic update;   // apply the last pivot to this chunk, and then
    logic search;   // look in it for the next pivot,
    logic pick;     // or take from it the next pivot row's element
    logic rescale;  // this is the first use of the last pivot
    logic bank;     // the parity of the pass
    logic read;     // fetch one element of the answer from this column
    column_t column;
    chunk_t chunk;
  } pass_token_t;

  // What a lane does in the next cycle. The fields belong to operations of different ages.
  typedef struct packed {
    logic from_key, key_half, write_key, rotate, crosses;
    logic store, store_result;
    held_address_t store_address, held_address;
    logic add_work, add_previous, candidate, nonzero_only, write_work;
  } lane_control_t;

  // Brings a sum of two elements back to 31 bits. It is at most 2q, so this cannot overflow.
  function automatic element_t fold(logic [31:0] sum);
    return sum[30:0] + element_t'(sum[31]);
  endfunction

  function automatic element_t canonical(element_t x);
    return x == Modulus ? '0 : x;
  endfunction

  function automatic logic is_out_of_range(logic [31:0] stored);
    return stored[31] || stored[30:0] == Modulus;
  endfunction

endpackage
