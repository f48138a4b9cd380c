// Stops every unit, and overwrites the memories with zeros, an address a cycle in all of them.
//
// It waits before the sweep until no other operation can reach the array, and after it until its
// own have flushed every register. A wipe that starts during another still erases the key, if the
// first was to.
module pqa_smes_wiper
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,

    input logic  rst_i,
    input logic  zeroise_i,
    input logic  cancel_i,
    input logic  loading_i,  // a key is on its way in, and a cancel erases it
    input logic  start_i,
    input wipe_t wipe_i,

    output logic halt_o,    // the units' clear, at the start of a wipe
    output logic busy_o,
    output logic wiping_o,  // busy for rst_i, zeroise_i or cancel_i

    // Copies of busy_o for the units that it clears: one register could not reach them all in time.
    output logic [2:0] clears_o,

    output address_t  address_o,
    output array_op_t op_o
);

  localparam int unsigned Lead = 2 * ScalarDelay, Tail = SelectionDelay + 4;

  typedef enum logic [1:0] {
    StIdle,
    StLead,
    StSweep,
    StTail
  } state_e;

  state_e state_d, state_q;
  wipe_t wipe_q;
  logic erases, stops;

  assign erases = rst_i || zeroise_i;
  assign stops  = erases || cancel_i;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle:  ;
      StLead:  if (32'(address_o) == Lead - 1) state_d = StSweep;
      StSweep: if (address_o == wipe_q.last) state_d = StTail;
      StTail:  if (32'(address_o) == Tail - 1) state_d = StIdle;
    endcase
    if (stops || start_i) state_d = StLead;
  end

  for (genvar i = 0; i < $bits(clears_o); i++) begin : g_clear
    (* keep *) always_ff @(posedge clk_i) clears_o[i] <= state_d != StIdle;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    halt_o <= state_d == StLead;
    busy_o <= state_d != StIdle;
    wiping_o <= stops || (wiping_o && state_d != StIdle);
    address_o <= stops || state_d != state_q || state_q == StIdle ? '0 : address_o + 1'b1;

    if (stops) wipe_q <= '{last: '1, key: erases || loading_i || (busy_o && wipe_q.key)};
    else if (start_i) wipe_q <= wipe_i;

    op_o <= '0;
    if (state_q == StSweep) begin
      {op_o.write_all, op_o.store_side, op_o.lanes} <= '1;
      op_o.write_key <= wipe_q.key || address_o < address_t'(key_base(MatrixUpperS));
      op_o.key_address <= key_address_t'(address_o);
      op_o.work_address <= work_address_t'(address_o);
      op_o.store_address <= held_address_t'(address_o);
    end
  end

endmodule
