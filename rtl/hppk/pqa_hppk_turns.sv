// Gives the requests their turns at the units that they share, in the order in which they started.
//
// All requests in flight run one program. So a request need only wait for the last one before it
// that shares the unit: 1, 2 or 4 slots back. No request waits for a younger one, so none can hang.
module pqa_hppk_turns
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input  slots_t                             start_i,
    input  report_t [Engines-1:0]              reports_i,
    output turns_t  [Engines-1:0][Threads-1:0] blocked_o
);

  for (genvar turn = 1; turn <= $bits(turns_t); turn++) begin : gen_turn
    slots_t pending_q, blocked_q, passed;

    for (genvar e = 0; e < Engines; e++) begin : gen_engine
      for (genvar t = 0; t < Threads; t++) begin : gen_thread
        assign passed[t][e] = reports_i[e].passed[t][turn] || reports_i[e].finished[t];
        assign blocked_o[e][t][turn] = blocked_q[t][e];
      end
    end

    always_ff @(posedge clk_i) begin
      pending_q <= flush_i ? '0 : start_i | pending_q & ~passed;
      blocked_q <= (start_i | blocked_q) & later_slots(pending_q, 1 << turn - 1);
    end
  end

endmodule
