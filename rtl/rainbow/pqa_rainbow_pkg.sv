// The plan of a Rainbow core: how the keys lie in memory, and the jobs that are run over them.
//
// A vector is o elements, one for each equation of a layer. A word of the key memory has a vector
// in each lane. Lanes that no vector fills stay zero from the wipe after reset, and so does word 0,
// which the memory reads while it is idle.
//
// Each array of the private key is a grid of vectors whose rows belong to the variables that scale
// them. Row i lies in lane i, and each column is a word.
//
// The public key lies by cyclic diagonals, which leaves almost no lane empty. Word d of sweep r has
// the coefficients of x[i] x[(i + d) mod n], for i = stride l + r. Those of the first o equations
// are in lane l, and the others in lane l + monomials.
//
// A core that works ahead shortens what follows the hashes in two ways. It inverts the first matrix
// while it hashes, and keeps the inverse in a word of the key memory. And B5 lies in the upper half
// of the lanes, beside B6, so that one job does both.
package pqa_rainbow_pkg;

  typedef struct packed {
    int bits;      // of an element
    int v;
    int o;         // o1 and o2, which are equal
    int stride;    // the sweeps of a verification
    int contexts;  // requests at work together
    bit ahead;     // it works ahead
  } shape_t;

  localparam int AddressWidth = 9;

  typedef logic [AddressWidth-1:0] address_t;
  typedef logic [5:0] lane_t;
  typedef logic [5:0] column_t;
  typedef logic [1:0] context_t;

  // The upper half of the memory is the public key's.
  localparam int PublicBase = 2 ** (AddressWidth - 1);

  // The last words of the lower half are the contexts', for their inverses.
  localparam int InverseBase = PublicBase - 2 ** $bits(context_t);

  function automatic address_t inverse_of(context_t owner);
    return address_t'(InverseBase) | address_t'(owner);
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic int variables_of(shape_t shape);
    return shape.v + 2 * shape.o;
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  function automatic int diagonals_of(shape_t shape);
    return variables_of(shape) / 2 + 1;
  endfunction

  function automatic int monomials_of(shape_t shape);
    return (variables_of(shape) + shape.stride - 1) / shape.stride;
  endfunction

  function automatic int lanes_of(shape_t shape);
    return 2 * monomials_of(shape);
  endfunction

  function automatic int signature_words_of(shape_t shape);
    return (variables_of(shape) * shape.bits / 8 + pqa_rainbow_sets_pkg::SaltBytes + 7) / 8;
  endfunction

  // A job is a run of words that is never interrupted. An attempt to sign is those up to JobMix in
  // turn, and they lie in memory in that order. A core that works ahead has JobInvert and JobApply,
  // and any other has JobFirst and JobB5. The arrays are named as in the formats' page.
  typedef enum logic [3:0] {
    JobInvert,  // the columns A2(u, .), to the first solver
    JobA1,      // A1(u), to the sum
    JobFirst,   // the columns A2(u, .) and the right-hand side, with s1, to the first solver
    JobB3,      // the columns B3(u, .), to the stash
    JobB2,      // the columns B2(u, .), to the stash
    JobB1,      // B1(u), to the sum
    JobApply,   // the right-hand side, with s1, to a; and then the inverse times that, to a
    JobB5,      // B5(a) + B2(u, a), to the sum
    JobSecond,  // the columns B6(a, .) + B3(u, .) and the right-hand side, to the second solver
    JobMix,     // t1 a, t4 b and t3 b, to the variables
    JobPublic
  } job_e;

  localparam int Jobs = 11;

  // Cycles from a step to the first that can be scaled by its result. JobApply has two words that
  // are so far apart, and as many again pass before it ends.
  localparam int StepLatency = 7;

  // verilator lint_off UNUSEDSIGNAL
  // Words by which B5 starts before B6 where they share JobSecond, so that its sum is complete when
  // the right-hand side needs it.
  function automatic int skew_of(shape_t shape);
    return shape.ahead ? 4 : 0;
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  // JobMix's words. A column of t1 or t4 is a head of o elements and a tail of v - o.
  localparam int MixT1Head = 0, MixT1Tail = 1, MixT4Head = 2, MixT4Tail = 3, MixT3 = 4;

  // It is 0 for a job that the core does not have.
  function automatic int words_of(shape_t shape, job_e job);
    case (job)
      JobInvert:    return shape.ahead ? shape.o : 0;
      JobA1, JobB1: return shape.v;
      JobFirst:     return shape.ahead ? 0 : shape.o + 1;
      JobApply:     return shape.ahead ? 2 * StepLatency : 0;
      JobB5:        return shape.ahead ? 0 : shape.o;
      JobSecond:    return skew_of(shape) + shape.o + 1;
      JobMix:       return MixT3 + 1;
      JobPublic:    return shape.stride * diagonals_of(shape);
      default:      return shape.o;
    endcase
  endfunction

  // The first that the core has, from this one on. It never lacks two in a row.
  function automatic job_e job_from(shape_t shape, int job);
    return job_e'(words_of(shape, job_e'(job)) == 0 ? job + 1 : job);
  endfunction

  function automatic int base_of(shape_t shape, job_e job);
    int base;
    base = 1;
    for (int i = 0; i < int'(job); i++) base += words_of(shape, job_e'(i));
    return job == JobPublic ? PublicBase : base;
  endfunction

  // Cycles from the end of a job's wait to its first step, if the evaluator is idle.
  localparam int IssueLatency = 4;

  // Cycles from a write to the key memory until the farthest bank has done it, at most.
  localparam int WriteLatency = 9;

  // A vector is cut into so many slices, each with its own copy of the registers that control it.
  localparam int Slices = 4;

  // The vector of a context whose elements scale the lanes. At most one is set.
  typedef struct packed {logic u, a, b, target;} source_t;

  // What a word's combination, the sum of its scaled vectors, does to the context that owns it.
  typedef struct packed {
    logic       restarts;  // zero both sums first
    logic [1:0] to_sum;
    logic       to_head;   // of u
    logic       to_tail;
    logic       to_a;
    logic       replaces_a;
    logic       finishes;
  } effect_t;

  // One word's work, which travels down the evaluator's pipeline. It is zero in an empty cycle.
  typedef struct packed {
    context_t   owner;
    column_t    column;
    logic       verifies;      // each half of the lanes goes to its own sum, with no weight
    logic       parts_halves;  // the lower is the combination, and the upper is what is weighted
    logic       uses_inverse;  // its owner's
    logic [1:0] to_stash;      // B3's, and B2's
    logic [1:0] adds_stash;    // and zeroes it
    logic [1:0] adds_residue;  // of that layer: its sum plus its half of the target
    logic [1:0] to_solver;
    logic       opens_system;
    effect_t    effect;
  } step_t;

  // Where a verification stands.
  typedef struct packed {logic runs, opens_sweep, opens_last_sweep;} sweep_t;

  // A write to the key memory. It is zero in an empty cycle.
  typedef struct packed {
    logic     one_lane;
    logic     all_lanes;
    lane_t    lane;
    address_t address;
  } key_write_t;

  // Which coins a context needs after an attempt that failed. At most one is set.
  typedef struct packed {
    logic u;
    logic salt;
    logic rest;  // of a u that is the last draw allowed, and whose start was taken for a salt
  } redraw_t;

  // A coin byte on its way to the youngest context.
  typedef struct packed {
    logic [7:0] data;
    logic       valid;    // it enters the salt
    logic       moves_u;  // and the byte that leaves the salt enters u
    logic       last;
  } coin_t;

endpackage
