// What pqa_engine exchanges with the rest of its core, and among its parts.
package pqa_engine_pkg;
  import pqa_isa_pkg::*;

  typedef logic [Threads-1:0] threads_t;  // a bit for each
  typedef logic [$clog2(Threads)-1:0] thread_t;
  // A request has a slot from its start to its status. Requests go round the slots in this order,
  // so they alternate between the engines.
  typedef logic [Threads-1:0][Engines-1:0] slots_t;
  // Bit n stands for turn_e's value n.
  typedef logic [3:1] turns_t;

  // A word of a lane's file. Each quarter of the file has one thread's working memory, and above
  // that a quarter of the keys. The private key is in the first.
  typedef logic [7:0] offset_t;
  typedef struct packed {
    thread_t quarter;
    offset_t offset;
  } place_t;
  typedef logic [$bits(thread_t)+6:0] outbox_address_t;

  function automatic place_t place_of(address_t address, thread_t thread);
    if (address[8]) return '{quarter: address[7:6], offset: {2'b11, address[5:0]}};
    return '{quarter: thread, offset: address[7:0]};
  endfunction

  function automatic logic multiplies(logic [$bits(op_e)-1:0] op);
    return op >= OpAdd;
  endfunction

  function automatic logic gets(logic [$bits(op_e)-1:0] op);
    return op inside {OpGet, OpGetAndPass};
  endfunction

  function automatic logic checks(logic [$bits(op_e)-1:0] op);
    return op inside {OpCheck, OpCheckDraw};
  endfunction

  function automatic slots_t later_slots(slots_t slots, int unsigned places);
    return slots << places | slots >> $bits(slots_t) - places;
  endfunction

  // An instruction on its way through the pipeline.
  typedef struct packed {
    code_t   code;
    logic    last;  // of its program
    thread_t thread;
  } issued_t;

  // The units whose results a GET may read.
  typedef struct packed {
    logic [Inverters-1:0] inverse;
    logic [HashUnits-1:0] short_digest;
    logic long_digest, quotient, power;
  } ready_t;

  // What the threads have just done.
  typedef struct packed {
    threads_t                 failed, marked, finished;
    pqa_protocol_pkg::cause_e cause;
    turns_t [Threads-1:0]     passed;
  } report_t;

  // A word of input, which is zero unless it is valid.
  typedef struct packed {
    logic [63:0] data;
    logic [3:0]  count;
    logic        last;
  } word_t;

  // The sender's read of a result. No lane is chosen in a cycle without one.
  typedef struct packed {
    logic [Lanes-1:0] lanes;
    outbox_address_t  address;
  } result_read_t;

  // A GET from a unit at the edge of the chip.
  typedef struct packed {
    logic       valid;
    logic       releases;
    logic [2:0] index;  // of a 64-bit word, or a power
  } far_read_t;

  // A PUT to the exponentiator, or zero.
  typedef struct packed {
    logic writes, starts;
    logic [PowerBits-1:0] value;
  } power_write_t;

endpackage
