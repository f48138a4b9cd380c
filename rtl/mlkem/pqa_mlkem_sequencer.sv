// The controller: gives the program's orders in turn, each when the units that it awaits are idle.
//
// An order takes two cycles at least. It stays on order_o during its launch, and the next is looked
// up meanwhile. The program has no branch, and no data reaches this module but the two verdicts, which
// go only to cause_o, and only in a key's load.
module pqa_mlkem_sequencer
  import pqa_protocol_pkg::*;
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    // The opcode is steady from two cycles before the start, and the rank from one.
    input  logic [3:0] opcode_i,
    input  column_t    last_column_i,
    input  logic       start_i,
    output logic       running_o,
    output logic       done_o,

    input  logic   too_large_i,
    input  logic   differs_i,
    output cause_e cause_o,

    output order_t  order_o,
    output launch_t launch_o,
    input  busy_t   busy_i
);

  typedef enum logic [1:0] {
    StRest,
    StAwait,
    StLaunch,
    StDone
  } state_e;

  state_e state_d, state_q;
  line_t line_q, first_line;
  order_t orders[Sets], next_order;
  logic free, fetches;

  for (genvar set = 0; set < Sets; set++) begin : g_set
    pqa_mlkem_program #(
        .K(SmallestRank + set)
    ) u_program (
        .clk_i,
        .line_i (line_q),
        .order_o(orders[set])
    );
  end

  always_comb begin
    unique case (opcode_i)
      OpcodeLoadPrivate: first_line = line_t'(LoadPrivateLine);
      OpcodeKeygen: first_line = line_t'(KeygenLine);
      OpcodeEncaps: first_line = line_t'(EncapsLine);
      OpcodeDecaps: first_line = line_t'(DecapsLine);
      default: first_line = line_t'(LoadPublicLine);
    endcase
    next_order = orders[0];
    for (int unsigned set = 1; set < Sets; set++) begin
      if (last_column_i == column_t'(SmallestRank - 1 + set)) next_order = orders[set];
    end
  end

  assign free = (busy_i & order_o.awaited) == '0;
  assign fetches = state_q == StLaunch || (state_q == StRest && start_i);
  assign running_o = state_q != StRest;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StRest:   if (start_i) state_d = StAwait;
      StAwait:  if (free) state_d = order_o.launch.finish ? StDone : StLaunch;
      StLaunch: state_d = StAwait;
      default:  ;
    endcase
    if (clear_i) state_d = StRest;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    done_o <= state_d == StDone;
    launch_o <= state_d == StLaunch ? order_o.launch : '0;

    if (fetches) line_q <= line_q + 1'b1;
    else if (state_q == StRest) line_q <= first_line;
    if (state_q inside {StRest, StLaunch}) order_o <= next_order;

    if (too_large_i && opcode_i == OpcodeLoadPublic) cause_o <= CauseKeyElement;
    else if (differs_i && opcode_i == OpcodeLoadPrivate) cause_o <= CauseKeyHash;
    else cause_o <= CauseNone;
  end

endmodule
