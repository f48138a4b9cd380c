// Stops every unit, and overwrites the memories with zeros, an address a cycle in all of them.
//
// The halt outlasts the longest chain of pipelines, so no unit needs to reset more than its
// counters and the registers that hold a value. The tail flushes the memories' read registers.
// A wipe that starts during another still erases the keys that the first was to.
module pqa_ntru_wiper
  import pqa_ntru_pkg::*;
(
    input logic clk_i,

    input logic rst_i,
    input logic zeroise_i,
    input logic cancel_i,
    input logic loading_i,     // a key is on its way in, and a cancel erases it
    input logic is_private_i,  // its slot

    output logic    wiping_o,
    output logic    halt_o,
    output sweeps_t sweeps_o
);

  localparam int unsigned HaltCycles = 64, TailCycles = 16, RegionWords = 2 ** $bits(index_t);

  typedef enum logic [1:0] {
    StIdle,
    StHalt,
    StSweep,
    StTail
  } state_e;

  state_e state_d, state_q;
  logic [10:0] count_q;
  logic [1:0] slots_q;  // those to erase: the private, then the public
  logic stops, ends_q, sweeping, in_store, in_text, in_lists;
  region_t region;
  text_address_t text_group;

  assign stops = rst_i || zeroise_i || cancel_i;
  assign sweeping = state_q == StSweep;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle:  ;
      StHalt:  if (ends_q) state_d = StSweep;
      StSweep: if (ends_q) state_d = StTail;
      StTail:  if (ends_q) state_d = StIdle;
    endcase
    if (stops) state_d = StHalt;
  end

  assign region = count_q[10:9];
  assign text_group = {count_q[5:2], 2'b0};
  assign in_store = region == RegionWork || slots_q[region==RegionPrivate];
  assign in_text = (text_group != text_key(1'b0) || slots_q[0]) &&
      (text_group != text_key(1'b1) || slots_q[1]);
  assign in_lists = !count_q[$bits(list_address_t)-1] || slots_q[1];  // the top bit is of_key

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    wiping_o <= state_d != StIdle;
    halt_o <= state_q == StHalt;

    count_q <= stops || ends_q || state_q == StIdle ? '0 : count_q + 1'b1;
    unique case (state_q)
      StIdle:  ends_q <= 1'b0;
      StHalt:  ends_q <= 32'(count_q) == HaltCycles - 2;
      StSweep: ends_q <= 32'(count_q) == (slots_q != '0 ? 3 * RegionWords - 2 : RegionWords - 2);
      StTail:  ends_q <= 32'(count_q) == TailCycles - 2;
    endcase
    if (stops) ends_q <= 1'b0;

    if (rst_i || zeroise_i) slots_q <= '1;
    else if (cancel_i && loading_i) slots_q <= slots_q | 2'b01 << is_private_i;
    else if (state_q == StTail) slots_q <= '0;

    sweeps_o.work <= '{wiping_o, sweeping, count_q};
    sweeps_o.store <= '{wiping_o, sweeping && in_store, count_q};
    sweeps_o.text <= '{wiping_o, sweeping && in_text, count_q};
    sweeps_o.lists <= '{wiping_o, sweeping && in_lists, count_q};
  end

endmodule
