// The schedule of pqa_m31_gauss_jordan. It sees no data, which is why elimination is constant-time.
//
// The distances are the least cycles from a search's last token to the next column, and to the next
// pass; and from the last pass's last token to the first read, and from the last read to the end.
module pqa_m31_pass_counter
  import pqa_m31_pkg::*;
#(
    parameter int unsigned PickDistance = 7,
    parameter int unsigned PassDistance = 58,
    parameter int unsigned ReadDistance = 21
) (
    input logic clk_i,
    input logic clear_i,

    input  logic    start_i,
    input  chunk_t  last_chunk_i,
    input  column_t last_column_i,
    input  column_t last_unknown_i,
    input  logic    kernel_i,
    output logic    busy_o,

    output pass_token_t token_o,
    output column_t     entry_o   // the table entry that the token needs
);

  typedef enum logic [2:0] {
    StIdle,
    StFirstColumn,
    StAwaitPlace,
    StOtherColumns,
    StAwaitInverse,
    StAwaitLastPass,
    StRead,
    StAwaitReads
  } state_e;

  state_e state_d, state_q, after_pass;
  column_t pass_q, column_q, unknown_q;
  chunk_t chunk_q;
  // Cycles since the token that is being waited on, up to PassDistance.
  logic [$clog2(PassDistance+1)-1:0] waited_q;
  logic updates, searches, ends_column, is_last_column, ends_unknowns, drained, has_answer;

  assign updates = state_q inside {StFirstColumn, StOtherColumns};
  assign searches = pass_q <= last_unknown_i;
  assign ends_column = chunk_q == last_chunk_i;
  assign is_last_column = column_q == last_column_i;
  assign ends_unknowns = unknown_q == last_unknown_i;
  assign drained = 32'(waited_q) == ReadDistance - 1;
  assign has_answer = kernel_i || last_column_i != last_unknown_i;
  assign after_pass = searches && pass_q != last_column_i ? StAwaitInverse : StAwaitLastPass;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle: if (start_i) state_d = StFirstColumn;
      StFirstColumn: if (ends_column) state_d = is_last_column ? after_pass : StAwaitPlace;
      StAwaitPlace: if (32'(waited_q) == PickDistance - 1) state_d = StOtherColumns;
      StOtherColumns: if (ends_column && is_last_column) state_d = after_pass;
      StAwaitInverse: if (32'(waited_q) >= PassDistance - 1) state_d = StFirstColumn;
      StAwaitLastPass: if (drained) state_d = has_answer ? StRead : StIdle;
      StRead: if (ends_unknowns && (kernel_i || is_last_column)) state_d = StAwaitReads;
      StAwaitReads: if (drained) state_d = StIdle;
      default: state_d = StIdle;
    endcase
  end

  always_ff @(posedge clk_i) begin
    state_q <= clear_i ? StIdle : state_d;

    if (32'(waited_q) != PassDistance) waited_q <= waited_q + 1'b1;
    if (state_q inside {StFirstColumn, StRead} || (updates && after_pass == StAwaitLastPass)) begin
      waited_q <= 1;
    end

    if (updates) chunk_q <= ends_column ? '0 : chunk_q + 1'b1;
    if (updates && ends_column) begin
      column_q <= is_last_column ? pass_q + 1'b1 : column_q + 1'b1;
      if (is_last_column) pass_q <= pass_q + 1'b1;
    end
    if (state_q == StAwaitLastPass) column_q <= last_unknown_i + 1'b1;
    if (state_q == StRead) begin
      unknown_q <= ends_unknowns ? '0 : unknown_q + 1'b1;
      if (ends_unknowns) column_q <= column_q + 1'b1;
    end

    if (state_q == StIdle) {pass_q, column_q, unknown_q, chunk_q, waited_q} <= '0;
  end

  always_comb begin
    token_o = '0;
    if (updates) begin
      token_o.update = 1'b1;
      token_o.search = searches && state_q == StFirstColumn;
      token_o.pick = searches && state_q == StOtherColumns;
      token_o.rescale = state_q == StFirstColumn && chunk_q == 0 && pass_q != 0;
      token_o.bank = pass_q[0];
      token_o.chunk = chunk_q;
    end
    token_o.read = state_q == StRead;
    if (updates || token_o.read) token_o.column = column_q;
  end

  assign entry_o = state_q == StRead ? unknown_q : column_q;
  assign busy_o = state_q != StIdle;

endmodule
