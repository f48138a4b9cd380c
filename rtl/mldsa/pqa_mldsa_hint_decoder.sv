// HintBitUnpack (FIPS 204, algorithm 21): checks a signature's hints, and spreads them into a
// bitmap. All of this is public.
//
// After the last word it zeroes the bitmap, and then takes exactly omega + k steps, whatever the
// bytes. A step ends the row if the row's count is the number of indices used, and else uses one.
// So all k rows end if and only if the counts never fall and never exceed omega. Indices must rise
// strictly within a row, and those after the last row must be zero.
module pqa_mldsa_hint_decoder
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_sets_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input set_t set_i,

    input  word_t word_i,
    input  logic  word_valid_i,
    output logic  decoded_o,     // omega + k + 69 cycles after the last word
    output logic  malformed_o,

    input  logic             read_i,
    input  logic [      8:0] read_address_i,  // the row and the position
    output logic [Lanes-1:0] hints_o          // 3 cycles later
);

  set_t set_q;
  logic [6:0] omega_q, last_step_q;
  logic [3:0] rows_q;

  (* keep *)
  always_ff @(posedge clk_i) set_q <= set_i;

  always_ff @(posedge clk_i) begin
    omega_q <= 7'(by_set(set_q, OmegaOf44, OmegaOf65, OmegaOf87));
    rows_q <= 4'(by_set(set_q, RowsOf44, RowsOf65, RowsOf87));
    last_step_q <= 7'(by_set(
        set_q, OmegaOf44 + RowsOf44 - 1, OmegaOf65 + RowsOf65 - 1, OmegaOf87 + RowsOf87 - 1
    ));
  end

  // The bytes. A halt overwrites them, and the bitmap, with zeros.
  (* ram_style = "distributed" *) word_t words_q[16];
  word_t arriving_q, word_q;
  logic [6:0] timer_q, cursor_q;
  logic [3:0] stored_q;
  logic [2:0] byte_q;
  logic [7:0] index_q;
  logic halt_q, arrived_q, complete, zeroing_q, walking_q;

  assign complete = arrived_q && stored_q == (set_q.is_65 ? 4'd7 : 4'd10);

  always_ff @(posedge clk_i) begin
    halt_q <= halt_i;
    {arrived_q, arriving_q} <= {word_valid_i, word_i};
    if (arrived_q || halt_q) words_q[stored_q] <= arriving_q;
    if (arrived_q || halt_q) stored_q <= stored_q + 1'b1;
    if (complete || (halt_q && !halt_i)) stored_q <= '0;

    word_q  <= words_q[cursor_q[6:3]];
    byte_q  <= cursor_q[2:0];
    index_q <= word_q[8*byte_q+:8];
  end

  // The first cycles of zeroing fetch the counts. The cursor then walks along the indices.
  typedef struct packed {
    logic uses;
    logic in_row;
    logic first;  // of its row
    row_t row;
  } step_t;

  logic [RowsOf87-1:0][7:0] counts_q;
  logic [3:0] row_q;
  logic [2:1] fetching_q;
  logic [3:1] walked_q;
  step_t step_q[1:2];
  logic zeroed, walked, ends_row, in_row_q, first_q;

  assign zeroed   = zeroing_q && timer_q[5:0] == '1;
  assign walked   = walking_q && timer_q == last_step_q;
  assign ends_row = walking_q && in_row_q && counts_q[0] == 8'(cursor_q);

  always_ff @(posedge clk_i) begin
    zeroing_q <= !halt_i && (complete || (zeroing_q && !zeroed));
    walking_q <= !halt_i && (zeroed || (walking_q && !walked));
    timer_q <= halt_i || (zeroing_q && !zeroed) || walking_q ? timer_q + 1'b1 : '0;
    fetching_q <= {fetching_q[1], zeroing_q && timer_q[5:3] == '0};

    if (zeroed) cursor_q <= '0;
    else if (!zeroing_q && !walking_q) cursor_q <= omega_q;
    else if (!ends_row) cursor_q <= cursor_q + 1'b1;
    if (fetching_q[2] || ends_row || halt_q) counts_q <= {index_q, counts_q[RowsOf87-1:1]};

    if (ends_row) {row_q, in_row_q} <= {row_q + 1'b1, row_q + 1'b1 != rows_q};
    if (zeroing_q || halt_q) {row_q, in_row_q} <= {4'd0, 1'b1};
    first_q <= ends_row || !walking_q;
    step_q <= '{
        '{uses: walking_q && !ends_row, in_row: in_row_q, first: first_q, row: row_q[2:0]},
        step_q[1]
    };
    walked_q <= halt_i ? '0 : {walked_q[2:1], walked};
  end

  // Two cycles on, the index is here. A word of the bitmap holds 32 hints, and is written again
  // with each that joins it.
  logic [31:0] bits_q, found, found_q;
  logic [5:0] address_q;
  logic [7:0] previous_q;
  logic writes_q, joins, breaks_rule_q;

  assign joins = !step_q[2].first && index_q[7:5] == previous_q[7:5];

  always_ff @(posedge clk_i) begin
    previous_q <= index_q;
    writes_q <= halt_q || zeroing_q || (step_q[2].uses && step_q[2].in_row);
    address_q <= halt_q || zeroing_q ? timer_q[5:0] : {step_q[2].row, index_q[7:5]};
    bits_q <= step_q[2].uses ? (joins ? bits_q : '0) | 32'b1 << index_q[4:0] : '0;

    if (step_q[2].uses &&
        (step_q[2].in_row ? !step_q[2].first && index_q <= previous_q : index_q != '0)) begin
      breaks_rule_q <= 1'b1;
    end
    if (zeroing_q || halt_q) breaks_rule_q <= 1'b0;
    decoded_o   <= walked_q[3];
    malformed_o <= walked_q[3] && (breaks_rule_q || in_row_q);
  end

  pqa_ram #(
      .Width       (32),
      .AddressWidth(6)
  ) u_bitmap (
      .clk_i,
      .write_i        (writes_q),
      .write_address_i(address_q),
      .write_data_i   (bits_q),
      .read_address_i (read_address_i[8:3]),
      .read_data_o    (found)
  );

  logic [2:0] quad_q[1:2];
  logic [2:1] reads_q;

  always_ff @(posedge clk_i) begin
    reads_q <= {reads_q[1], read_i};
    quad_q  <= '{read_address_i[2:0], quad_q[1]};
    found_q <= found;
    hints_o <= reads_q[2] ? found_q[Lanes*quad_q[2]+:Lanes] : '0;
  end

  pqa_assert u_takes_one_signature_at_a_time (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!arrived_q || !(zeroing_q || walking_q))
  );

endmodule
