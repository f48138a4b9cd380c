// Steps through one thread's instructions: each waits for a count, and then offers its operation.
//
// An instruction takes at least five cycles, which pass while the operation before it runs.
module pqa_mldsa_thread
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input  logic          start_i,
    input  code_address_t entry_i,
    output logic          busy_o,   // from the cycle after start_i

    output code_address_t                address_o,
    input  step_t                        step_i,     // two cycles after its address
    input  count_t        [Counters-1:0] counts_i,

    output logic valid_o,
    input  logic ready_i
);

  count_t count_q;
  logic [3:0] fetching_q;  // by the age of the address
  logic waiting_q, reached_q, passes, advances;

  assign passes = waiting_q && reached_q;
  assign advances = (valid_o && ready_i) || (passes && !step_i.issues && !step_i.ends);

  always_ff @(posedge clk_i) begin
    count_q <= counts_i[step_i.counter];
    reached_q <= count_q >= step_i.count;

    if (start_i) address_o <= entry_i;
    else if (advances) address_o <= address_o + 1'b1;
    fetching_q <= {fetching_q[2:0], start_i || advances};
    waiting_q <= fetching_q[3] || (waiting_q && !reached_q);
    valid_o <= valid_o ? !ready_i : passes && step_i.issues;
    busy_o <= start_i || (busy_o && !(passes && step_i.ends));

    if (halt_i) {address_o, fetching_q, waiting_q, valid_o, busy_o} <= '0;
  end

endmodule
