// Shares one port of the code ROM, and one of the table of steps, among an engine's threads.
//
// The thread that is issuing comes first. So the others fill their queues while it pauses, or while
// it runs out its last instructions, and the port is seldom idle.
module pqa_engine_fetch
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
#(
    parameter int unsigned QueueDepth = 16
) (
    input logic clk_i,
    input logic flush_i,

    input threads_t      start_i,
    input step_address_t entry_i,
    input step_t         first_step_i,

    output step_address_t step_address_o,
    input  step_t         step_i,          // one cycle later
    output code_address_t code_address_o,

    input  threads_t owner_i,
    input  threads_t issue_i,
    output threads_t running_o,  // more of its code is about to come
    output threads_t push_o,     // with the code, four cycles after its address
    output logic     last_o,

    // Only a request that runs alone redraws, so these need name no thread.
    input logic decided_i,
    input logic rejected_i,
    input logic exhausted_i
);

  localparam int unsigned CodeLatency = 5, StepLatency = 3;

  threads_t seeks, seek, running_next, ends_program, decides, can_fetch_q, fetch, issued_q;
  threads_t [CodeLatency:1] fetched_q;
  threads_t [StepLatency:1] sought_q;
  logic [CodeLatency:1] last_q;
  step_address_t [Threads-1:0] step_addresses;
  code_address_t [Threads-1:0] code_addresses;
  step_address_t step_address;
  code_address_t code_address;
  step_t step_q;
  logic decided_q, rejected_q;

  function automatic threads_t lowest(threads_t threads);
    logic seen = 1'b0;
    for (int t = 0; t < Threads; t++) begin
      lowest[t] = threads[t] && !seen;
      seen |= threads[t];
    end
  endfunction

  assign seek = lowest(seeks);
  assign fetch = (can_fetch_q & owner_i) != '0 ? owner_i : lowest(can_fetch_q);
  assign push_o = fetched_q[CodeLatency];
  assign last_o = last_q[CodeLatency];

  always_comb begin
    step_address = '0;
    code_address = '0;
    for (int t = 0; t < Threads; t++) begin
      if (seek[t]) step_address |= step_addresses[t];
      if (fetch[t]) code_address |= code_addresses[t];
    end
  end

  always_ff @(posedge clk_i) begin
    step_address_o <= step_address;
    code_address_o <= code_address;
    step_q         <= step_i;
    issued_q       <= issue_i;
    sought_q       <= {sought_q[StepLatency-1:1], seek};
    fetched_q      <= {fetched_q[CodeLatency-1:1], fetch};
    last_q         <= {last_q[CodeLatency-1:1], (fetch & ends_program) != '0};

    decided_q <= !flush_i && (decided_i || (decided_q && decides == '0));
    if (flush_i) rejected_q <= 1'b0;
    else if (decided_i) rejected_q <= rejected_i;
  end

  for (genvar t = 0; t < Threads; t++) begin : gen_thread
    // Its words in the queue or on their way there, a cycle late: so two more may be fetched.
    logic [$clog2(QueueDepth):0] owed_q;

    always_ff @(posedge clk_i) begin
      can_fetch_q[t] <= running_next[t] && 32'(owed_q) < QueueDepth - 2;
      if (flush_i) owed_q <= '0;
      else if (fetched_q[1][t] && !issued_q[t]) owed_q <= owed_q + 1'b1;
      else if (issued_q[t] && !fetched_q[1][t]) owed_q <= owed_q - 1'b1;
    end

    pqa_engine_sequencer u_sequencer (
        .clk_i,
        .flush_i,
        .start_i       (start_i[t]),
        .entry_i,
        .first_step_i,
        .seeks_o       (seeks[t]),
        .step_address_o(step_addresses[t]),
        .seek_taken_i  (seek[t]),
        .found_i       (sought_q[StepLatency][t]),
        .step_i        (step_q),
        .running_o     (running_o[t]),
        .running_next_o(running_next[t]),
        .code_address_o(code_addresses[t]),
        .ends_program_o(ends_program[t]),
        .fetch_i       (fetch[t]),
        .decided_i     (decided_q),
        .rejected_i    (rejected_q),
        .exhausted_i,
        .decides_o     (decides[t])
    );
  end

endmodule
