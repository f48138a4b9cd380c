// Stops every unit, and overwrites the memories with zeros, an address a cycle in all of them. It
// spares only the keys that the shell calls loaded, and the shell fills no slot during a wipe.
//
// clear_o outlasts the longest chain of pipelines, so no unit needs to reset more than its counters
// and the registers that hold a value. The tail flushes the memories' read registers.
module pqa_ntru_wiper
  import pqa_ntru_pkg::*;
(
    input logic clk_i,

    input logic stop_i,  // reset, zeroise or cancel
    input logic public_loaded_i,
    input logic private_loaded_i,

    output logic    wiping_o,
    output logic    clear_o,
    output sweeps_t sweeps_o
);

  localparam int unsigned ClearCycles = 64, SweepCycles = 1024, TailCycles = 16;

  typedef enum logic [1:0] {
    StIdle,
    StClear,
    StSweep,
    StTail
  } state_e;

  state_e state_d, state_q;
  logic [9:0] count_q;
  logic [1:0] kept_q;  // the private key, then the public one
  logic ends_q, sweeping, keeps_h, keeps_text, keeps_list;
  // Only the fields that tell a key apart matter here.
  // verilator lint_off UNUSEDSIGNAL
  text_address_t text;
  list_address_t list;
  // verilator lint_on UNUSEDSIGNAL

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle:  ;
      StClear: if (ends_q) state_d = StSweep;
      StSweep: if (ends_q) state_d = StTail;
      StTail:  if (ends_q) state_d = StIdle;
    endcase
    if (stop_i) state_d = StClear;
  end

  assign sweeping = state_q == StSweep;
  assign text = text_address_t'(count_q);
  assign list = list_address_t'(count_q);
  assign keeps_h = kept_q[count_q[$bits(index_t)]];
  assign keeps_text = text.of_key && kept_q[text.item[0]];
  assign keeps_list = list.of_key && kept_q[1];

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    wiping_o <= state_d != StIdle;
    clear_o <= state_q == StClear;
    kept_q <= {private_loaded_i, public_loaded_i};

    count_q <= stop_i || ends_q || state_q == StIdle ? '0 : count_q + 1'b1;
    unique case (state_q)
      StIdle:  ends_q <= 1'b0;
      StClear: ends_q <= 32'(count_q) == ClearCycles - 2;
      StSweep: ends_q <= 32'(count_q) == SweepCycles - 2;
      StTail:  ends_q <= 32'(count_q) == TailCycles - 2;
    endcase
    if (stop_i) ends_q <= 1'b0;

    sweeps_o.work <= '{wiping_o, sweeping, count_q};
    sweeps_o.keys <= '{wiping_o, sweeping && !keeps_h, count_q};
    sweeps_o.text <= '{wiping_o, sweeping && !keeps_text, count_q};
    sweeps_o.lists <= '{wiping_o, sweeping && !keeps_list, count_q};
  end

endmodule
