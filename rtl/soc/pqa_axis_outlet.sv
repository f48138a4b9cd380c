// One output of the AXI4-Stream bridge. It passes the core's words on, and ends a packet that a
// stop cuts short.
//
// At a stop the core withdraws the word that it offers, but in AXI4-Stream a stalled beat must not
// change. So after an abort a copy of that beat is offered until it is taken. A zeroise erases the
// copy or takes none, because erasure cannot wait for the receiver.
module pqa_axis_outlet (
    input  logic clk_i,
    input  logic rst_i,
    input  logic abort_i,
    input  logic zeroise_i,
    input  logic closing_i,  // from the cycle after a stop, for as long as open_o or longer
    output logic open_o,     // a packet has been offered, and has not ended

    // From the core, which offers nothing while closing_i, and whose idle data is zero.
    input  logic [63:0] data_i,
    input  logic        last_i,
    input  logic        valid_i,

    output logic [63:0] tdata_o,
    output logic        tlast_o,
    output logic        tuser_o,
    output logic        tvalid_o,
    input  logic        tready_i
);

  typedef struct packed {
    logic valid, last;
    logic [63:0] data;
  } beat_t;

  beat_t stalled_q;

  assign tuser_o = closing_i && open_o && !stalled_q.valid;
  assign tdata_o = data_i | stalled_q.data;
  assign tlast_o = last_i || stalled_q.last || tuser_o;
  assign tvalid_o = valid_i || stalled_q.valid || tuser_o;

  always_ff @(posedge clk_i) begin
    if (rst_i || zeroise_i || tready_i) stalled_q <= '0;
    else if (abort_i && valid_i) stalled_q <= '{valid: 1'b1, last: last_i, data: data_i};

    if (rst_i || (tvalid_o && tready_i && tlast_o)) open_o <= 1'b0;
    else if (valid_i) open_o <= 1'b1;
  end

endmodule
