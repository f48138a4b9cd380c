// One of the ML-DSA core's threads, for any program: it takes the instructions in order, issues
// each operation once and only when its count is reached, and waits for nothing else.
module pqa_mldsa_thread_proof
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i, halt_i, start_i, ready_i,
    input code_address_t entry_i,
    input step_t step_i,
    input count_t [Counters-1:0] counts_i
);

  code_address_t address, addresses_q[1:3];
  count_t [Counters-1:0] counts_q;
  step_t step_q;
  logic [2:0] waited_q;
  logic [2:1] started_q;
  logic busy, valid, busy_q, valid_q, taken_q, reached_q, reached, moved, fetched;

  pqa_halt_checker u_halt (.*);

  pqa_mldsa_thread u_thread (.*, .busy_o(busy), .address_o(address), .valid_o(valid));

  // Whether step_i has been the instruction at `address` for a cycle or more.
  assign fetched = addresses_q[1] == address && addresses_q[2] == address &&
      addresses_q[3] == address;
  assign reached = fetched && counts_i[step_i.counter] >= step_i.count;
  assign moved = address != addresses_q[1];

  always_ff @(posedge clk_i) begin
    addresses_q <= '{address, addresses_q[1], addresses_q[2]};
    {counts_q, step_q, busy_q, valid_q} <= {counts_i, step_i, busy, valid};
    {started_q, taken_q, reached_q} <= {started_q[1], start_i, valid && ready_i, reached};
    waited_q <= busy && reached && !valid ? waited_q + 1'b1 : '0;
    if (halt_i) {busy_q, valid_q, started_q, taken_q, waited_q} <= '0;
  end

  always_comb begin
    if (!halt_i) begin
      starts_when_idle : assume (!(start_i && busy));
      reads_a_rom : assume (addresses_q[2] != addresses_q[3] || step_i == step_q);
      has_sound_instructions : assume (int'(step_i.counter) < Counters &&
          !(step_i.issues && step_i.ends));
      // The counts go back to zero as a block starts, and then only rise.
      for (int n = 0; n < Counters; n++) begin
        assume (!busy_q || started_q != '0 || counts_i[n] >= counts_q[n]);
      end

      waits_for_its_count : assert (!valid || (busy && reached && step_i.issues));
      holds_its_offer : assert (!valid_q || valid != taken_q);
      issues_each_operation_once : assert (started_q[1] || !moved ||
          (address == addresses_q[1] + 1'b1 && reached_q && !step_q.ends &&
           taken_q == step_q.issues));
      moves_on : assert (!taken_q || moved);
      ends_only_at_the_end : assert (busy || !busy_q || (reached_q && step_q.ends));
      never_dawdles : assert (waited_q < 6);

      // For induction.
      has_one_state : assert ($countones({u_thread.fetching_q, u_thread.waiting_q, valid}) ==
          int'(busy));

      issues_an_operation : cover (taken_q && step_q.count != 0);
      ends : cover (busy_q && !busy);
    end
  end

endmodule
