// Stops the units, and overwrites memories with zeros, an address a cycle in all of them.
//
// A stop wipes everything but a loaded key. It waits before the sweep until no other operation can
// reach the array. Every wipe waits after its sweep until zeros have flushed the registers. A stop
// during another wipe still erases the key, if the first was to.
module pqa_smes_wiper
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,

    input logic  rst_i,
    input logic  zeroise_i,
    input logic  cancel_i,
    input logic  key_loaded_i,  // right from the cycle after cancel_i
    input logic  start_i,
    input wipe_t wipe_i,

    output logic clear_o,   // at the start of a wipe
    output logic busy_o,
    output logic wiping_o,  // busy for rst_i, zeroise_i or cancel_i

    // High throughout a wipe that concerns the unit. One register could not reach them all in time.
    output logic     sweeps_scalars_o,
    output logic     sweeps_eliminator_o,
    output logic     sweeps_solver_o,
    output logic     sweeps_streamer_o,
    output address_t address_o,
    output address_t scalar_address_o,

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
  logic erases, stops, starts, is_scratch;

  assign erases = rst_i || zeroise_i;
  assign stops = erases || cancel_i;
  // The sequencer stops a cycle after the wiper starts.
  assign starts = start_i && !wiping_o;
  assign scalar_address_o = address_o | (wipe_q.bank ? address_t'(BankWords) : '0);

  always_comb begin
    is_scratch = 1'b0;
    for (int h = 0; h < VectorShelves; h++) begin
      is_scratch |= address_o == cell_at(1'b1, shelf_t'(ShelfT + h), column_t'(ColumnScratch));
    end
  end

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle:  ;
      StLead:  if (!wiping_o || 32'(address_o) == Lead - 1) state_d = StSweep;
      StSweep: if (address_o == wipe_q.last) state_d = StTail;
      StTail:  if (32'(address_o) == Tail - 1) state_d = StIdle;
    endcase
    if (stops || starts) state_d = StLead;
  end

  (* keep *) always_ff @(posedge clk_i) sweeps_scalars_o <= state_d != StIdle;
  (* keep *) always_ff @(posedge clk_i) sweeps_eliminator_o <= state_d != StIdle;

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    clear_o <= state_d == StLead;
    busy_o <= state_d != StIdle;
    wiping_o <= stops || (wiping_o && state_d != StIdle);
    address_o <= stops || state_d != state_q || state_q == StIdle ? '0 : address_o + 1'b1;
    sweeps_solver_o <= stops || (busy_o && state_d != StIdle && wipe_q.solver);
    sweeps_streamer_o <= stops || (busy_o && state_d != StIdle && wipe_q.lanes);

    if (wiping_o && clear_o && !key_loaded_i) wipe_q.key <= 1'b1;
    if (starts) wipe_q <= wipe_i;
    if (stops) begin
      wipe_q <= '{last: '1, bank: 1'b0, key: erases || (busy_o && wipe_q.key), default: 1'b1};
    end

    op_o <= '0;
    if (state_q == StSweep && wipe_q.lanes) begin
      {op_o.write_work, op_o.everywhere, op_o.store_side, op_o.lanes} <= '1;
      op_o.write_pair <= wipe_q.key || is_scratch;
      op_o.target.word <= 10'(address_o);
      op_o.store_address <= held_address_t'(address_o);
    end
  end

endmodule
