// Gives each request a slot, and keeps its verdict until it retires.
//
// Requests overlap only while they run the same program: the same set, opcode and batch count. Any
// other waits until the core is empty. A load takes a slot in each engine, since each holds the
// keys.
module pqa_hppk_dispatcher
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input  command_t command_i,
    input  program_t program_i,  // a cycle after command_i
    output logic     room_o,
    input  logic     start_i,
    input  logic     retire_i,
    output cause_e   cause_o,
    output logic     done_o,

    // The requests in flight. A change comes with start_o and changes_o.
    output program_t program_o,
    output logic     has_input_o,
    output logic     has_results_o,
    output logic     changes_o,
    output slots_t   start_o,
    output slots_t   youngest_o,
    output slots_t   retire_o,

    input logic    [Engines-1:0] input_open_i,
    input logic                  field_ends_i,
    input report_t [Engines-1:0] reports_i,
    input logic                  sent_i         // the oldest's last word is leaving, or has left
);

  localparam slots_t FirstSlot = slots_t'(1);

  command_t running_q;
  program_t program_q;
  slots_t next_q, oldest_q, busy_q, finished_q, unfed_q;
  slots_t starting, retiring, finishes, fails, reading;
  cause_e [Threads-1:0][Engines-1:0] causes_q;
  cause_e cause;
  logic loads_q, loading_q, same_q, empty_q, free_q, has_field_q;

  assign starting = loads_q ? next_q | later_slots(next_q, 1) : next_q;
  assign retiring = loading_q ? oldest_q | later_slots(oldest_q, 1) : oldest_q;
  assign reading = {Threads{input_open_i}};

  always_comb begin
    cause = CauseNone;
    for (int t = 0; t < Threads; t++) begin
      for (int e = 0; e < Engines; e++) begin
        finishes[t][e] = reports_i[e].finished[t];
        fails[t][e] = reports_i[e].failed[t];
        if (oldest_q[t][e]) cause = cause_e'(cause | causes_q[t][e]);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    program_q <= program_i;
    loads_q   <= command_i.opcode inside {OpcodeLoadPublic, OpcodeLoadPrivate};
    same_q    <= command_i == running_q;
    empty_q   <= busy_q == '0;
    free_q    <= (next_q & (busy_q | reading)) == '0;
    room_o    <= free_q && (empty_q || same_q);

    // While the core is empty these follow the command, so that start_i drives no wide enable.
    if (empty_q && start_o == '0) begin
      running_q     <= command_i;
      program_o     <= program_q;
      loading_q     <= loads_q;
      has_field_q   <= !(command_i.opcode inside {OpcodeKeygen, OpcodeEncaps, OpcodeSign});
      has_input_o   <= command_i.opcode != OpcodeSign;
      has_results_o <= command_i.opcode inside
          {OpcodeKeygen, OpcodeEncaps, OpcodeDecaps, OpcodeSign};
    end

    changes_o <= start_i && empty_q;
    start_o   <= start_i ? starting : '0;
    retire_o  <= retire_i ? retiring : '0;

    if (flush_i) begin
      next_q     <= FirstSlot;
      oldest_q   <= FirstSlot;
      youngest_o <= '0;
      busy_q     <= '0;
      finished_q <= '0;
    end else begin
      if (start_i) begin
        next_q     <= loads_q ? later_slots(next_q, Engines) : later_slots(next_q, 1);
        youngest_o <= starting;
      end
      if (retire_i) begin
        oldest_q <= loading_q ? later_slots(oldest_q, Engines) : later_slots(oldest_q, 1);
      end
      busy_q     <= (start_i ? starting : '0) | busy_q & ~retire_o;
      finished_q <= finishes | finished_q & ~retire_o;
    end

    // A program can finish before its field has ended, if that ends with an empty segment.
    if (flush_i || field_ends_i) unfed_q <= '0;
    else if (has_field_q) unfed_q <= unfed_q | start_o;

    // The first failure is the one reported.
    for (int t = 0; t < Threads; t++) begin
      for (int e = 0; e < Engines; e++) begin
        if (flush_i || retire_o[t][e]) causes_q[t][e] <= CauseNone;
        else if (fails[t][e] && causes_q[t][e] == CauseNone) causes_q[t][e] <= reports_i[e].cause;
      end
    end
    cause_o <= retire_i ? CauseNone : cause;
    done_o  <= !retire_i && (retiring & (unfed_q | ~finished_q)) == '0 &&
        (sent_i || !has_results_o);
  end

  pqa_assert u_starts_in_free_slots (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(!start_i || (starting & (busy_q | reading)) == '0)
  );
  pqa_assert u_retires_finished_requests (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(!retire_i || (retiring & ~(busy_q & finished_q)) == '0)
  );

endmodule
