// The hasher's controller: turns an order into messages, each a range of the log and a closing word.
//
// Whether three blocks of SHAKE128 fill an entry of the matrix is known only when the sponge has moved
// on. So every entry is given three, and the few that fall short (under 1 %) are sampled again in a
// later pass. Each pass gives one block more, up to seven; five fall short with a chance
// of 2^-261. Nothing else here depends on data, and the matrix is public.
module pqa_mlkem_feeder
  import pqa_mlkem_pkg::*;
(
    input logic    clk_i,
    input logic    clear_i,
    input column_t last_column_i,

    input  logic       start_i,
    input  hash_e      hash_i,
    input  address_t   address_i,
    input  logic [8:0] words_i,
    input  logic [3:0] times_i,
    input  logic       continues_i,
    output logic       feeding_o,
    output logic       busy_o,

    input address_t filled_i,
    input logic     room_i,

    // A closing word reads the log's zeros.
    output logic       valid_o,
    output logic       closes_o,
    output address_t   address_o,
    output hash_e      hash_o,
    output logic [3:0] index_o,   // the nonce, or the entry's row and column
    output logic [2:0] blocks_o,

    input logic       ended_i,  // a message's output has all been used
    input logic       short_i,  // and it did not fill this entry
    input logic [3:0] entry_i
);

  localparam logic [2:0] UsualBlocks = 3'd3;

  typedef enum logic [2:0] {
    StIdle,
    StPick,   // the next entry that is missing
    StBegin,
    StRead,
    StClose,
    StNext,
    StDrain   // wait for a short entry, or for the last verdict
  } state_e;

  state_e state_d, state_q;
  address_t address_q;
  logic [8:0] words_q;
  logic [3:0] left_q;
  logic [2:0] owed_q;
  logic [15:0] missing_q, entries;
  logic continues_q, matrix_q, reading, read_valid, closes, repeats, advances;

  always_comb begin
    for (int n = 0; n < 16; n++) begin
      entries[n] = 3'(n / 4) <= 3'(last_column_i) && 3'(n % 4) <= 3'(last_column_i);
    end
  end

  assign closes = state_q == StClose && room_i;
  assign repeats = state_q == StDrain && missing_q != '0;
  assign advances = state_q == StPick ? !missing_q[index_o] :
      state_q == StNext && hash_o inside {HashEta2, HashEta3, HashMatrix};

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle:  if (start_i) state_d = StBegin;
      StPick: begin
        if (missing_q[index_o]) state_d = StBegin;
        else if (index_o == '1) state_d = StDrain;
      end
      StBegin: state_d = StRead;
      StRead:  if (!reading) state_d = continues_q ? StIdle : StClose;
      StClose: if (room_i) state_d = StNext;
      StNext: begin
        if (matrix_q) state_d = index_o == '1 ? StDrain : StPick;
        else state_d = left_q == 1 ? StIdle : StBegin;
      end
      StDrain: begin
        if (repeats) state_d = StPick;
        else if (owed_q == '0) state_d = StIdle;
      end
      default: state_d = StIdle;
    endcase
    if (clear_i) state_d = StIdle;
  end

  pqa_mlkem_range u_range (
      .clk_i,
      .clear_i,
      .start_i  (state_q == StBegin),
      .address_i(address_q),
      .words_i  (words_q),
      .busy_o   (reading),
      .filled_i,
      .room_i,
      .valid_o  (read_valid),
      .address_o
  );

  assign valid_o = read_valid || closes_o;

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    feeding_o <= state_d != StIdle;
    busy_o <= start_i || feeding_o || owed_q != '0;
    closes_o <= closes;
    // The queue before the sponge holds under four messages, and three more may be past it.
    if (closes != ended_i) owed_q <= closes ? owed_q + 1'b1 : owed_q - 1'b1;

    if (state_q == StBegin) missing_q[index_o] <= 1'b0;
    if (short_i) missing_q[entry_i] <= 1'b1;
    if (repeats && blocks_o != '1) blocks_o <= blocks_o + 1'b1;
    if (state_q == StNext) left_q <= left_q - 1'b1;
    if (advances) index_o <= index_o + 1'b1;

    if (start_i) begin
      {hash_o, address_q, words_q, left_q} <= {hash_i, address_i, words_i, times_i};
      {continues_q, matrix_q} <= {continues_i, hash_i == HashMatrix};
      if (hash_i == HashMatrix) {index_o, missing_q} <= {4'd0, entries};
    end

    if (clear_i) begin
      {address_q, words_q, left_q, continues_q, matrix_q} <= '0;
      {index_o, missing_q, owed_q, closes_o} <= '0;
      {hash_o, blocks_o} <= {HashH, UsualBlocks};
    end
  end

endmodule
