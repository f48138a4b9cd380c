// A table of constants that is read in order as a frame passes. valid_i leads the frame by two
// cycles. Between frames it shows its first entry.
module pqa_mldsa_twiddles
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
#(
    parameter coefficient_t [1:0][63:0] Table = '0,   // by direction and cycle
    parameter bit                       Large = 1'b0  // so that it is worth a block RAM
) (
    input  logic         clk_i,
    input  logic         inverse_i,
    input  logic         valid_i,
    output coefficient_t twiddle_o
);

  typedef coefficient_t words_t[128];

  function automatic words_t as_words();
    words_t words;
    for (int unsigned n = 0; n < 128; n++) words[n] = Table[n/64][n%64];
    return words;
  endfunction

  position_t cycle_q;
  coefficient_t word_q;

  if (Large) begin : g_block
    (* rom_style = "block" *) words_t words = as_words();

    always_ff @(posedge clk_i) word_q <= words[{inverse_i, cycle_q}];
  end else begin : g_luts
    (* rom_style = "logic" *) words_t words = as_words();

    always_ff @(posedge clk_i) word_q <= words[{inverse_i, cycle_q}];
  end

  always_ff @(posedge clk_i) begin
    cycle_q   <= valid_i ? cycle_q + 1'b1 : '0;
    twiddle_o <= word_q;
  end

endmodule
