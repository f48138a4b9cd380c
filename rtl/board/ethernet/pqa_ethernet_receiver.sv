// Takes a request apart: its header, and each record's words for their port. It never stalls.
//
// The header and the peer stand from before ended_o until the next datagram. The stack needs more
// than ten cycles for that one's own headers.
module pqa_ethernet_receiver
  import pqa_datagram_pkg::*;
  import pqa_ethernet_pkg::*;
(
    input logic clk_i,
    input logic wipe_i,

    input logic [31:0] data_i,
    input logic        last_i,
    input logic        valid_i,
    input peer_t       peer_i,

    output logic [Ports-1:0] push_o,
    output entry_t           entry_o,

    output peer_t    peer_o,
    output command_t command_o,
    output session_t session_o,
    output logic     has_body_o,
    output logic     ended_o,     // a pulse for each datagram
    output logic     intact_o     // with ended_o: it is a whole request with a good checksum
);

  typedef enum logic [1:0] {
    StCommand,
    StSession,
    StRecord,
    StWords
  } state_e;

  // What the remainder is after any bytes and their own checksum.
  localparam logic [31:0] Residue = crc_after('1, '0);

  state_e state_q;
  // verilator lint_off UNUSEDSIGNAL
  record_t record, record_q;  // record_q.words counts those that are still to come
  // verilator lint_on UNUSEDSIGNAL
  logic [63:0] word;
  logic [31:0] beat_q, low_q, crc_q;
  logic begun_q, valid_q, last_q, is_high_q, ending_q, is_whole_q, is_final;

  assign word = {beat_q, low_q};
  assign record = word;
  assign is_final = record_q.words == 1;

  always_ff @(posedge clk_i) begin
    {beat_q, last_q, valid_q} <= {data_i, last_i, valid_i};
    if (valid_i) begun_q <= !last_i;
    if (!begun_q && valid_i) peer_o <= peer_i;

    push_o <= '0;
    entry_o <= '{
        mark: record_q.port == 2'(Rdi) ? record_q.round : 8'(record_q.last && is_final),
        data: word
    };
    if (valid_q) begin
      crc_q <= crc_after(crc_q, beat_q);
      low_q <= beat_q;
      is_high_q <= !is_high_q;
    end
    if (valid_q && is_high_q) begin
      unique case (state_q)
        StCommand: {state_q, command_o, has_body_o} <= {StSession, word, 1'b0};
        StSession: {state_q, session_o} <= {StRecord, word};
        StRecord: begin
          {record_q, has_body_o} <= {record, 1'b1};
          if (record.words != 0) state_q <= StWords;
        end
        StWords: begin
          push_o[record_q.port] <= 1'b1;
          record_q.words <= record_q.words - 1'b1;
          if (is_final) state_q <= StRecord;
        end
      endcase
    end

    // The checksum is half a word, where a record could have begun.
    ending_q <= valid_q && last_q;
    is_whole_q <= state_q == StRecord && !is_high_q && command_o.sync == 8'(CommandSync);
    ended_o <= ending_q;
    intact_o <= ending_q && is_whole_q && crc_q == Residue;
    if (wipe_i || ending_q) {state_q, is_high_q, crc_q} <= {StCommand, 1'b0, 32'('1)};

    if (wipe_i) begin
      {begun_q, valid_q, ending_q, ended_o, intact_o, push_o} <= '0;
      {beat_q, low_q, record_q, command_o, session_o} <= '0;
    end
  end

endmodule
