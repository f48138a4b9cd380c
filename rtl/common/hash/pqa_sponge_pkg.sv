// The orders that drive pqa_sponge.
package pqa_sponge_pkg;

  // These three are for the sponge's owner.
  // verilator lint_off UNUSEDPARAM

  // A step with this index has no round constant, so it leaves a zero state zero. With `add`, it
  // loads the first block of a message.
  localparam logic [4:0] LoadIndex = 5'd31;
  localparam logic [4:0] LastRound = 5'd23;
  // From the cycle of an order to the first in which its effect shows on word_o.
  localparam int unsigned OrderLatency = 3;
  // verilator lint_on UNUSEDPARAM

  // The orders of one cycle act together.
  typedef struct packed {
    logic       zero;   // zero the state; outranks `step`
    logic       step;   // run the round `index`
    logic [4:0] index;
    logic       add;    // with `step`: add block_i, as it is in the next cycle, to the round's result
    logic       copy;   // copy the state, as it is before these orders, to the output register
    logic       shift;  // move the output register down by a lane; zeros follow
  } sponge_order_t;

endpackage
