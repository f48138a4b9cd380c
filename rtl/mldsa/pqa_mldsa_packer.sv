// SimpleBitPack and BitPack (FIPS 204, algorithms 16 and 17): a frame to 64-bit words.
//
// t0 and z come mod q, and the others as fields in their lanes' low bits. Quads may have gaps
// between them. Those of z are longer than a word, so a gap must follow every fourth. A frame ends
// on a word's edge, and so leaves nothing behind.
module pqa_mldsa_packer
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_sets_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input set_t set_i,

    input logic    valid_i,
    input format_e format_i,
    input quad_t   quad_i,

    output logic  valid_o,
    output word_t word_o
);

  localparam int unsigned Widths[7] = '{3, 4, 6, 10, 13, 18, 20};

  // Cycles 1 and 2: each field is an offset less the value. A plain value is -1 less its
  // complement.
  logic [Lanes-1:0][19:0] value_q, field_q;
  logic [Lanes-1:0] negative_q;
  logic [1:0][19:0] offsets, offsets_q;  // for a value below q / 2, and for one above
  logic [4:0] bits_q[1:3];
  logic [$size(Widths)-1:0] width_q;
  logic plain, unused;
  set_t set_q;

  function automatic logic [1:0][19:0] both(int unsigned offset);
    return {20'(offset + Q), 20'(offset)};
  endfunction

  assign plain = !(format_i inside {FormatT0, FormatZ});
  assign unused = ^quad_i;

  always_comb begin
    unique case (format_i)
      FormatT0: offsets = both(2 ** 12);
      FormatZ: offsets = set_q.is_44 ? both(Gamma1Of44) : both(Gamma1);
      default: offsets = '1;
    endcase
  end

  (* keep *)
  always_ff @(posedge clk_i) set_q <= set_i;

  always_ff @(posedge clk_i) begin
    offsets_q <= offsets;
    bits_q[1] <= valid_i ? bits_of(format_i, set_q) : '0;
    for (int n = 2; n <= 3; n++) bits_q[n] <= bits_q[n-1];
    for (int n = 0; n < $size(Widths); n++) width_q[n] <= bits_q[1] == 5'(Widths[n]);
    for (int i = 0; i < Lanes; i++) begin
      value_q[i] <= quad_i[i][19:0] ^ 20'({10{plain}});
      negative_q[i] <= quad_i[i][22];
      field_q[i] <= offsets_q[negative_q[i]] - value_q[i];
    end
  end

  // Cycle 3 joins the fields. Cycles 4 and 5 move them up to the first free nibble.
  logic [79:0] joined, joined_q;
  logic [91:0] fine_q;
  logic [127:0] coarse_q;
  logic [4:0] level_q;  // the nibbles that wait, at most 16
  logic [5:0] reach;
  logic [1:0] quarter_q;
  logic [5:4] full_q;

  always_comb begin
    joined = '0;
    for (int n = 0; n < $size(Widths); n++) begin
      for (int i = 0; i < Lanes; i++) begin
        for (int b = 0; b < Widths[n]; b++) joined[Widths[n]*i+b] |= field_q[i][b] && width_q[n];
      end
    end
  end

  assign reach = 6'(level_q) + 6'(bits_q[3]);

  always_ff @(posedge clk_i) begin
    joined_q <= joined;
    fine_q <= 92'(joined_q) << {level_q[1:0], 2'b0};
    quarter_q <= level_q[3:2];
    coarse_q <= 128'(fine_q) << {quarter_q, 4'b0};
    level_q <= halt_i ? '0 : {reach[5], reach[3:0]};
    full_q <= {full_q[4], reach[5:4] != '0};
  end

  // Cycle 6: what did not fit begins the next word.
  word_t partial_q;

  always_ff @(posedge clk_i) begin
    valid_o <= full_q[5];
    word_o <= full_q[5] ? partial_q | coarse_q[63:0] : '0;
    partial_q <= full_q[5] ? coarse_q[127:64] : partial_q | coarse_q[63:0];
    if (halt_i) partial_q <= '0;
  end

  pqa_assert u_rests_when_full (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!level_q[4] || bits_q[3] == '0)
  );

endmodule
