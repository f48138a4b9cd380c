// The plan of a Rainbow core: how the keys lie in memory, and the passes that are made over them.
//
// A vector is o elements, one for each equation of a layer. Every array of either key is a grid of
// vectors, whose rows belong to the variables that scale them. `lanes` rows make a group, and one
// word of the key memory holds one column of a group. Words follow each other by column and then
// by group. A triangle's group starts at its own first variable's column. Lanes that no vector
// fills stay zero from the wipe after reset, so they add nothing to a sum.
//
// The variables stand in numbered slots. A signature to verify fills them from 0. In signing, u, a
// and b each start a group, and z2 borrows b's slots.
package pqa_rainbow_pkg;

  typedef struct packed {
    int bits;   // of an element
    int v;
    int o;      // o1 and o2, which are equal
    int lanes;
  } shape_t;

  localparam int AddressWidth = 11;
  localparam int SlotWidth = 7;

  typedef logic [AddressWidth-1:0] address_t;
  typedef logic [SlotWidth-1:0] slot_t;
  typedef logic [3:0] group_t;
  typedef logic [3:0] lane_t;

  // verilator lint_off UNUSEDSIGNAL
  function automatic int groups_of(shape_t shape, int rows);
    return (rows + shape.lanes - 1) / shape.lanes;
  endfunction

  function automatic int slot_of_a(shape_t shape);
    return groups_of(shape, shape.v) * shape.lanes;
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  function automatic int slot_of_b(shape_t shape);
    return slot_of_a(shape) + groups_of(shape, shape.o) * shape.lanes;
  endfunction

  function automatic int all_groups(shape_t shape);
    return groups_of(shape, slot_of_b(shape) + shape.o);
  endfunction

  // Named after the arrays of docs/schemes/rainbow/formats.md, and in the order of signing.
  typedef enum logic [3:0] {
    PassA2, PassB3, PassB2, PassA1, PassS1, PassB1, PassB6, PassB5, PassT1, PassT4, PassT3,
    PassPublic
  } pass_e;

  localparam int Passes = 12;

  // What becomes of a word's combination, the sum of its vectors each times its row's variable.
  typedef enum logic [1:0] {
    SinkStash,     // added up by column, and kept
    SinkSolver,    // added up by column, and pushed as the matrix of a system
    SinkSum,       // weighted by the column's variable, and added to one half of the sum
    SinkVariables  // added to u's first o elements (column 0), to its rest (1) or to a (2)
  } sink_e;

  localparam int ColumnOfHead = 0, ColumnOfTail = 1, ColumnOfA = 2;

  // What an operation does when a pass has ended.
  typedef enum logic [2:0] {ThenNext, ThenAwaitTarget, ThenAwaitA, ThenAwaitB, ThenFinish} then_e;

  typedef struct packed {
    address_t base;
    group_t   first_group;
    group_t   last_group;
    lane_t    last_lane;     // of the last group
    slot_t    first_column;
    slot_t    last_column;
    logic     triangle;
    logic     both_halves;   // a column is two words, one for each layer's equations
    logic     half;          // or else all are for this half
    logic     resumes;       // its first group adds what an earlier pass left in the stash
    logic     unweighted;    // a matrix times a vector, and not a quadratic form
    logic     solves;        // it completes a right-hand side
    sink_e    sink;
    then_e    then;
    pass_e    next_stored;   // in the key's bytes; itself at the key's end
  } pass_t;

  // One word's work, which travels down the pipeline. It is all zero in an empty cycle.
  typedef struct packed {
    group_t group;
    slot_t  column;
    logic   half;
    logic   unweighted;
    logic   reads_stash;
    logic   writes_stash;
    logic   to_stash;      // or else zero is written, so nothing stays once it has been used
    logic   to_solver;
    logic   to_sum;
    logic   to_variables;
    logic   solves;
    logic   finishes;
  } step_t;

  // What the controller asks of the variables.
  typedef struct packed {
    logic salt_takes_coin;
    logic u_takes_salt;    // the byte that the coin pushes out of the salt
    logic takes_word;      // of a signature
    logic b_takes_target;
    logic a_takes_solution;
    logic b_takes_solution;
  } moves_t;

  function automatic pass_t grid(shape_t shape, int first_row, int rows, int first_column,
                                 int columns, sink_e sink, pass_e next_stored);
    pass_t pass;
    pass = '0;
    pass.first_group = group_t'(first_row / shape.lanes);
    pass.last_group = group_t'(groups_of(shape, first_row + rows) - 1);
    pass.last_lane = lane_t'((rows - 1) % shape.lanes);
    pass.first_column = slot_t'(first_column);
    pass.last_column = slot_t'(first_column + columns - 1);
    pass.sink = sink;
    pass.next_stored = next_stored;
    return pass;
  endfunction

  function automatic pass_t form(shape_t shape, int first, int count, bit half, pass_e next_stored);
    pass_t pass;
    pass = grid(shape, first, count, first, count, SinkSum, next_stored);
    pass.triangle = 1'b1;
    pass.half = half;
    return pass;
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic int words_of(shape_t shape, pass_t pass);
    int groups, words;
    groups = int'(pass.last_group) - int'(pass.first_group) + 1;
    words  = groups * (int'(pass.last_column) - int'(pass.first_column) + 1);
    if (pass.triangle) words -= shape.lanes * groups * (groups - 1) / 2;
    return pass.both_halves ? 2 * words : words;
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  // All that needs only u comes first, while the hashes run. B1 waits, to fill the first solve.
  // B2's columns are numbered as a's slots, so B5 finds B2(u, .) under its own column numbers.
  function automatic pass_t unplaced(shape_t shape, pass_e which);
    pass_t pass;
    int v, o, a, b;
    v = shape.v;
    o = shape.o;
    a = slot_of_a(shape);
    b = slot_of_b(shape);
    case (which)
      PassA2:  pass = grid(shape, 0, v, 0, o, SinkSolver, PassB1);
      PassB3:  pass = grid(shape, 0, v, 0, o, SinkStash, PassB5);
      PassB2:  pass = grid(shape, 0, v, a, o, SinkStash, PassB3);
      PassA1:  pass = form(shape, 0, v, 1'b0, PassA2);
      PassS1:  pass = grid(shape, b, o, 0, 1, SinkSum, PassT1);
      PassB1:  pass = form(shape, 0, v, 1'b1, PassB2);
      PassB6:  pass = grid(shape, a, o, 0, o, SinkSolver, PassB6);
      PassB5:  pass = form(shape, a, o, 1'b1, PassB6);
      PassT1:  pass = grid(shape, a, o, ColumnOfHead, 2, SinkVariables, PassT4);
      PassT4:  pass = grid(shape, b, o, ColumnOfHead, 2, SinkVariables, PassT3);
      PassT3:  pass = grid(shape, b, o, ColumnOfA, 1, SinkVariables, PassA1);
      default: pass = form(shape, 0, v + 2 * o, 1'b0, PassPublic);
    endcase
    case (which)
      PassA1:             pass.then = ThenAwaitTarget;
      PassB1:             pass.then = ThenAwaitA;
      PassB5:             pass.then = ThenAwaitB;
      PassT3, PassPublic: pass.then = ThenFinish;
      default:            pass.then = ThenNext;
    endcase
    pass.both_halves = which == PassPublic;
    pass.resumes = which == PassB6 || which == PassB5;
    pass.unweighted = which == PassS1;
    pass.solves = which == PassS1 || which == PassB5;
    return pass;
  endfunction

  // The passes lie in memory in their own order.
  function automatic int words_before(shape_t shape, int index);
    int words;
    words = 0;
    for (int i = 0; i < index; i++) words += words_of(shape, unplaced(shape, pass_e'(i)));
    return words;
  endfunction

  function automatic int key_words(shape_t shape);
    return words_before(shape, Passes);
  endfunction

  function automatic pass_t describe(shape_t shape, int index);
    pass_t pass;
    pass = unplaced(shape, pass_e'(index));
    pass.base = address_t'(words_before(shape, index));
    return pass;
  endfunction

endpackage
