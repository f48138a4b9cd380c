// The one controller of the matrix's three sponges and samplers, which work in step.
//
// A pass makes the next three entries, row by row, and no two of them may share a bank. Column 4
// and the next row's column 0 would, so a row of five gets a sixth entry, which nothing reads.
//
// A pass takes 24 cycles for each block and 2 more. Five blocks hold 280 candidates, and fall short
// of 256 coefficients for one entry in 2^132. That pass is then run again, with a block more.
module pqa_mldsa_matrix_control
  import pqa_sponge_pkg::*;
  import pqa_mldsa_microcode_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
#(
    // Of a pass, at first. With fewer, a test sees passes fall short.
    parameter int unsigned Blocks = 5
) (
    input logic clk_i,
    input logic halt_i,
    input set_t set_i,
    input logic start_i,

    output sponge_order_t order_o,
    output pass_t         loading_o,  // whose seeds the sponges load

    output logic  second_o,
    output logic  third_o,
    output logic  ends_o,
    input  logic  filled_i,
    output pass_t writing_o,   // whose quads leave the samplers; not valid if they are of no use
    output logic  completes_o  // a row
);

  localparam int unsigned RateWords = 21;
  localparam int unsigned VerdictLatency = 6;

  logic [2:0] last_column_q;
  logic [2:0] wrap_q;  // from this column on, a sponge's next entry is in the next row
  row_t last_row_q;

  always_ff @(posedge clk_i) begin
    {last_column_q, wrap_q, last_row_q} <= '0;
    for (int unsigned n = 0; n < Sets; n++) begin
      if (set_i[n]) begin
        last_column_q <= 3'(SetColumns[n] - 1);
        wrap_q <= 3'(SetColumns[n] + int'(SetColumns[n] % Banks == 1) - MatrixSponges);
        last_row_q <= row_t'(SetRows[n] - 1);
      end
    end
  end

  function automatic entry_t after(entry_t entry);
    if (entry.column < wrap_q) return '{entry.valid, entry.row, entry.column + 3'(MatrixSponges)};
    return '{entry.row != last_row_q && entry.valid, entry.row + 1'b1, entry.column - wrap_q};
  endfunction

  // ---- The sponges: load, and then rounds and a copy for each block ----

  pass_t next_q;
  logic [4:0] round_q;
  logic [2:0] blocks_q, blocks_left_q;
  logic idle_q, rounds_q, copies_q, is_last_q, loads, ends_rounds, falls_short, judges;

  assign loads = idle_q && next_q[0].valid;
  assign ends_rounds = round_q == LastRound;

  always_ff @(posedge clk_i) begin
    idle_q <= (idle_q && !loads) || (copies_q && is_last_q);
    rounds_q <= loads || (rounds_q && !(ends_rounds && is_last_q));
    round_q <= rounds_q && !ends_rounds ? round_q + 1'b1 : '0;
    copies_q <= ends_rounds;
    is_last_q <= blocks_left_q == 1;
    if (copies_q) blocks_left_q <= blocks_left_q - 1'b1;
    if (loads) begin
      blocks_left_q <= blocks_q;
      loading_o <= next_q;
      for (int unsigned n = 0; n < MatrixSponges; n++) next_q[n] <= after(next_q[n]);
    end

    order_o.zero <= (copies_q && is_last_q) || halt_i;
    order_o.step <= loads || rounds_q;
    order_o.index <= idle_q ? LoadIndex : round_q;
    order_o.add <= loads;
    order_o.copy <= copies_q;
    order_o.shift <= 1'b1;

    if (falls_short) begin
      next_q   <= writing_o;
      blocks_q <= blocks_q + 1'b1;
    end
    if (start_i) begin
      for (int unsigned n = 0; n < MatrixSponges; n++) next_q[n] <= '{1'b1, '0, 3'(n)};
      blocks_q <= 3'(Blocks);
    end
    if (halt_i) begin
      idle_q <= 1'b1;
      {next_q, loading_o, rounds_q, round_q, copies_q, blocks_q, blocks_left_q} <= '0;
    end
  end

  // ---- The samplers. A pass's verdict comes early in the first block of the next ----

  // A block by its age. Its word n is at the samplers' inputs at age FirstWord + n.
  localparam int unsigned FirstWord = OrderLatency + 1;
  localparam int unsigned End = FirstWord + RateWords;

  logic [End-2:1] copied_q;
  logic [VerdictLatency:1] ended_q;
  logic copied_last_q, ending_q, is_void_q, second, third, turns;

  always_comb begin
    {second, third} = '0;
    for (int unsigned word = 0; word < RateWords; word += 3) begin
      second |= copied_q[FirstWord+word-1];
      third |= copied_q[FirstWord+word];
    end
  end

  assign judges = ended_q[VerdictLatency] && writing_o[0].valid;
  assign falls_short = judges && !filled_i;
  // After the verdict on the pass before, and ahead of this block's first quad.
  assign turns = copied_q[FirstWord+5];

  always_ff @(posedge clk_i) begin
    copied_q <= {copied_q[End-3:1], copies_q};
    if (copies_q) copied_last_q <= is_last_q;
    second_o <= second;
    third_o <= third;
    ending_q <= copied_q[End-2] && copied_last_q;
    ends_o <= ending_q || halt_i;
    ended_q <= {ended_q[VerdictLatency-1:1], ends_o && !halt_i};

    // A pass that began before the verdict on one that fell short will be run again too.
    if (loads) is_void_q <= 1'b0;
    if (falls_short) is_void_q <= 1'b1;
    if (ended_q[VerdictLatency]) writing_o <= '0;
    if (turns && !writing_o[0].valid && !is_void_q && !copied_last_q) writing_o <= loading_o;
    completes_o <= 1'b0;
    for (int unsigned n = 0; n < MatrixSponges; n++) begin
      if (writing_o[n].valid && writing_o[n].column == last_column_q) begin
        completes_o <= judges && filled_i;
      end
    end
    if (halt_i) {writing_o, is_void_q, copied_last_q} <= '0;
  end

endmodule
