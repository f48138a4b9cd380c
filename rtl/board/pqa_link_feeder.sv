// Moves the words of a request from its buffer into one port, as fast as the core empties that.
//
// This is the link's flow control. When the port is full and give_up_i is high it stops, the reply
// says how many words were taken, and the host sends the rest again. So a stream that the core is
// not reading never blocks another.
module pqa_link_feeder
  import pqa_link_pkg::*;
  import pqa_board_pkg::*;
(
    input  logic   clk_i,
    input  logic   forget_i,   // zeroes taken_o; comes before each run, and with a reset
    input  logic   run_i,
    input  logic   give_up_i,
    output logic   done_o,
    output count_t taken_o,

    // These hold during a run.
    input logic [$clog2(Inputs)-1:0] stream_i,
    input count_t                    words_i,
    input logic                      last_i,

    // The ports get the buffer's byte two cycles after its address.
    output address_t          address_o,
    input  logic [Inputs-1:0] free_i,
    output logic [Inputs-1:0] shift_o,
    output logic [Inputs-1:0] offer_o,
    output logic              last_o
);

  typedef enum logic [1:0] {
    StWait,
    StRead,
    StSettle,  // until the port shows that it is full
    StDone
  } state_e;

  state_e state_d, state_q;
  logic [Inputs-1:0] chosen;
  logic [2:0] byte_q;
  logic reading, word_ends, all_taken, read_q, filled_q;

  assign chosen = Inputs'(1) << stream_i;
  assign reading = state_q == StRead;
  assign word_ends = reading && byte_q == '1;
  assign all_taken = taken_o == words_i;
  assign address_o = address_t'({taken_o, byte_q});
  assign done_o = state_q == StDone;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StWait: begin
        if (all_taken) state_d = StDone;
        else if (free_i[stream_i]) state_d = StRead;
        else if (give_up_i) state_d = StDone;
      end
      StRead:   if (word_ends) state_d = StSettle;
      StSettle: if (!read_q) state_d = StWait;
      StDone:   state_d = StDone;
    endcase
    if (!run_i) state_d = StWait;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    if (forget_i) {taken_o, byte_q} <= '0;
    else if (reading) {taken_o, byte_q} <= {taken_o, byte_q} + 1'b1;

    read_q   <= run_i && reading;
    // It takes two words to fill kdi.
    filled_q <= run_i && word_ends && (!chosen[2'(RequestKdi)] || taken_o[0]);
    shift_o  <= run_i && read_q ? chosen : '0;
    offer_o  <= run_i && filled_q ? chosen : '0;
    last_o   <= last_i && all_taken;
  end

endmodule
