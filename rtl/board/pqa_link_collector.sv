// Moves words from one output of the core, whichever offers first, into the reply's buffer.
//
// It stops at the end of a packet, when the buffer is full, or when that output has no word and
// give_up_i is high. An offer holds until it is taken, so it can be seen through a register and
// answered from one.
module pqa_link_collector
  import pqa_link_pkg::*;
  import pqa_board_pkg::*;
(
    input  logic clk_i,
    input  logic forget_i,   // empties the reply; comes before each run, and with a reset
    input  logic run_i,
    input  logic give_up_i,
    output logic done_o,

    input  logic [Outputs-1:0]       offered_i,  // the core's `valid` of a cycle ago
    input  logic [Outputs-1:0][63:0] data_i,
    input  logic [Outputs-1:0]       last_i,
    output logic [Outputs-1:0]       ready_o,

    output logic       push_o,
    output logic [7:0] byte_o,
    output count_t     words_o,
    output logic       secret_o,
    output logic       last_o
);

  typedef enum logic [2:0] {
    StChoose,
    StWait,
    StTake,
    StPush,
    StDone
  } state_e;

  state_e state_d, state_q;
  logic [63:0] word_q;  // zeros follow the word through it
  logic [2:0] byte_q;
  logic taking;

  assign taking = state_q == StTake;
  assign push_o = state_q == StPush;
  assign done_o = state_q == StDone;
  assign byte_o = word_q[7:0];

  always_comb begin
    state_d = state_q;
    case (state_q)
      StChoose: begin
        if (offered_i != '0) state_d = StWait;
        else if (give_up_i) state_d = StDone;
      end
      StWait: begin
        if (last_o || words_o == count_t'(LinkMostWords)) state_d = StDone;
        else if (offered_i[secret_o]) state_d = StTake;
        else if (give_up_i) state_d = StDone;
      end
      StTake:  state_d = StPush;
      StPush:  if (byte_q == '1) state_d = StWait;
      default: state_d = StDone;
    endcase
    if (!run_i) state_d = StChoose;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    ready_o <= state_d == StTake ? Outputs'(1) << secret_o : '0;
    word_q  <= taking ? data_i[secret_o] : word_q >> 8;
    if (forget_i) begin
      {words_o, byte_q, secret_o, last_o} <= '0;
    end else begin
      if (run_i && state_q == StChoose) secret_o <= offered_i[1];
      if (taking) last_o <= last_i[secret_o];
      if (push_o) {words_o, byte_q} <= {words_o, byte_q} + 1'b1;
    end
  end

endmodule
