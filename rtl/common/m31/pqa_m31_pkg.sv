// Arithmetic in GF(q), q = 2^31 - 1, and the operations of pqa_m31_array.
//
// An element is any 31-bit word, so zero has two forms, 0 and q. In exchange a sum needs only an
// end-around carry, and ~x is -x. A value is called canonical where q cannot occur.
package pqa_m31_pkg;

  typedef logic [30:0] element_t;

  localparam int unsigned Lanes = 32;
  localparam int unsigned SharedWords = 2;

  // verilator lint_off UNUSEDPARAM
  localparam int unsigned MaxChunks = 6;
  localparam element_t Modulus = '1;
  localparam element_t One = 31'd1;

  localparam int unsigned MultiplierLatency = 4;
  localparam int unsigned InverterLatency = 39;
  // Cycles from an operation to the array's look at candidates_i, and to its selection.
  localparam int unsigned CandidateDelay = MultiplierLatency + 5;
  localparam int unsigned SelectionDelay = CandidateDelay + 5;
  // The least cycles from an operation that writes a word to one that reads it as x or y, or as z.
  localparam int unsigned FactorDistance = CandidateDelay + 2;
  localparam int unsigned TermDistance = 6;
  // Cycles from a user's turn at the array to its operation. Users that share it all take this
  // long.
  localparam int unsigned IssueDelay = MultiplierLatency + 3;
  // The lanes can form rings of SmallestRing, SmallestRing + 1, ... neighbours.
  localparam int unsigned SmallestRing = 7;
  localparam int unsigned RingSizes = 3;
  // verilator lint_on UNUSEDPARAM

  typedef logic [Lanes-1:0] lanes_t;
  typedef logic [$clog2(Lanes)-1:0] lane_t;
  typedef logic [3:0] held_address_t;

  // A column of a matrix lies across the lanes, in chunks of up to 32 rows. The same chunk of every
  // column lies on one shelf. The work memory has 6 shelves of 85 columns, and the key memory 12 of
  // 170, in pairs.
  localparam int unsigned ShelfWords = 85;
  typedef logic [7:0] column_t;
  typedef logic [2:0] chunk_t;
  typedef logic [3:0] shelf_t;

  // Where a lane keeps one element. The work memory has 512 words, and no halves.
  typedef struct packed {
    logic       half;
    logic [9:0] word;
  } cell_t;

  function automatic cell_t cell_at(logic in_key, shelf_t shelf, column_t column);
    logic [9:0] first = '0;
    for (int i = 0; i < 12; i++) if (shelf == shelf_t'(i)) first = 10'(i * ShelfWords);
    return '{half: in_key && column[0], word: first + {2'b0, in_key ? column >> 1 : column}};
  endfunction

  // In one operation every lane l computes (x + shared[l % 2]) * (y + addend[l % 2]) + z. The
  // all-zero operation changes nothing, and users that set different fields may be joined by OR.
  typedef struct packed {
    element_t [SharedWords-1:0] shared, addend;

    // x is zero, or one of these.
    logic  from_key;  // the element at x_cell
    logic  rotate;    // the last x of the next lane in the ring
    logic  crosses;   // the held word that lane l ^ 1 reads
    cell_t x_cell;

    // y is zero, or one of these.
    logic from_pair;  // the odd half of x_cell's word
    logic from_held;  // the held word at held_address[l % 2]
    held_address_t [SharedWords-1:0] held_address;

    // z is zero, or one of these.
    logic add_work;
    logic add_key;  // no operation with from_key may come 5 cycles later
    logic add_previous;  // the sum of the cycle before
    cell_t z_cell;

    // The result is the sum, or one of these. The next operation must then have add_previous. So a
    // long sum can read or erase the work memory at no cost, while nobody needs its partial sums.
    logic peek;  // the work word at z_cell
    logic blank;  // zero

    // Where the result goes.
    logic write_work, write_key;  // to `target`, in `lanes`
    logic write_pair;  // likewise to the even half of a key word, and `side` to the odd half
    logic everywhere;  // those three write in every lane
    cell_t target;
    logic capture;  // to store_address, in every lane
    logic report;  // the first of `lanes` is selected
    logic nonzero_only;  // no lane whose sum is zero is selected

    logic store_side;  // `side` to store_address, in `lanes`. Not with capture or write_key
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

  // What pqa_m31_gauss_jordan answers. Every goal also gives the rank.
  typedef enum logic [1:0] {
    GoalSolutions,
    GoalKernel,
    GoalInverse,    // of [M | k]
    GoalTransposed  // the same, where each row of [M | k] is stored as a column
  } goal_e;

  // A task for pqa_m31_gauss_jordan, on columns 0 to last_column of some neighbouring shelves.
  typedef struct packed {
    logic in_key;
    shelf_t shelf;
    chunk_t last_chunk;
    lanes_t rows, last_rows;  // the lanes that may hold a pivot: in other chunks, and in the last
    column_t last_column;
    column_t last_unknown;  // pivots are sought up to here. Later columns are right-hand sides
    goal_e goal;
  } system_t;

  // One cycle's work in pqa_m31_gauss_jordan. It is all zero for none.
  typedef struct packed {
    logic update;   // apply the last pivot to this chunk, and then
    logic search;   // look in it for the next pivot,
    logic pick;     // or take from it the next pivot row's element
    logic rescale;  // this is the first use of the last pivot
    logic patch;    // take 1 from the next pivot, in the held copy of its column
    logic bank;     // the parity of the pass
    logic read;     // fetch one element of the answer from this column
    logic negates;  // and change its sign
    column_t column;
    chunk_t chunk;
  } pass_token_t;

  // What a lane does in the next cycle. The fields belong to operations of different ages.
  typedef struct packed {
    logic key_half, has_x, rotate, crosses, has_y, from_pair;
    logic has_z, add_key, add_previous, bypass, candidate, nonzero_only;
    logic store, store_result, write_work;
    logic [1:0] write_key;
    held_address_t store_address, held_address;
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
