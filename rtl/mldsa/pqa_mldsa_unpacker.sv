// SimpleBitUnpack and BitUnpack (FIPS 204, algorithms 18 and 19): a polynomial's words to its
// quads, in order and mod q. It takes 64 cycles, or 72 or 80 for z, whatever the values.
//
// Each word comes ReadLatency cycles after read_o asks for it. The next polynomial may start once
// idle_o is high, but the format may change only after the last quad has left.
module pqa_mldsa_unpacker
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_sets_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input set_t set_i,

    input  logic    start_i,
    input  format_e format_i,
    output logic    idle_o,

    output logic  read_o,
    input  word_t word_i,

    output logic  valid_o,
    output quad_t quad_o,
    output logic  too_large_o  // the quad is of z, and reaches gamma1 - beta
);

  localparam int unsigned ReadLatency = 4;

  // A field's width, and how far up its value is shifted.
  typedef struct packed {int unsigned bits, shift;} layout_t;
  localparam layout_t Layouts[8] = '{
      '{3, 0}, '{4, 0}, '{3, 11}, '{4, 11}, '{13, 0}, '{10, 13}, '{18, 0}, '{20, 0}
  };

  set_t set_q;
  format_e format_q;
  logic [4:0] bits_q;
  logic [$size(Layouts)-1:0] layout_q;
  logic [19:0] offset_q;
  logic [7:0] beta_q;

  (* keep *)
  always_ff @(posedge clk_i) set_q <= set_i;

  always_ff @(posedge clk_i) begin
    format_q <= format_i;
    bits_q <= bits_of(format_i, set_q);
    beta_q <= 8'(by_set(set_q, BetaOf44, BetaOf65, BetaOf87));
    layout_q <= '0;
    unique case (format_q)
      FormatS1: {layout_q[1:0], offset_q} <= set_q.is_65 ? {2'b10, 20'd4} : {2'b01, 20'd2};
      FormatS2: {layout_q[3:2], offset_q} <= set_q.is_65 ? {2'b10, 20'h2000} : {2'b01, 20'h1000};
      FormatT0: {layout_q[4], offset_q} <= {1'b1, 20'(2 ** 12)};
      FormatT1: {layout_q[5], offset_q} <= {1'b1, 20'd0};
      default:
      {layout_q[7:6], offset_q} <= set_q.is_44 ? {2'b01, 20'(Gamma1Of44)} : {2'b10, 20'(Gamma1)};
    endcase
  end

  // The schedule runs ahead of the words. It reads one whenever the next quad needs it, and only
  // the first quad of a group of z needs two.
  typedef struct packed {
    logic       busy;
    logic       reads;
    logic       gives;
    logic [4:0] first;  // the quad's first nibble, in the last two words
  } step_t;

  step_t step_q[ReadLatency+2];
  position_t quads_q;
  logic [4:0] level_q;  // the nibbles that were read and not yet used, at most 16
  logic [5:0] left;
  logic gives;

  assign left   = 6'(level_q) - 6'(bits_q);
  assign gives  = !idle_o && left[5:4] != 2'b10;
  assign read_o = step_q[0].reads;

  always_ff @(posedge clk_i) begin
    step_q[0] <= '{
        busy: !idle_o,
        reads: !idle_o && left[5],
        gives: gives,
        first: (left[5] ? 5'd16 : 5'd0) - level_q
    };
    for (int n = 1; n < $size(step_q); n++) step_q[n] <= step_q[n-1];

    if (!idle_o) level_q <= gives ? 5'(left[3:0]) : 5'd16;
    if (gives) quads_q <= quads_q + 1'b1;
    if (gives && quads_q == '1) idle_o <= 1'b1;
    if (start_i) idle_o <= 1'b0;
    if (halt_i) {idle_o, level_q, quads_q} <= {1'b1, 11'b0};
  end

  // Cycles 1 to 4 after the word: the window, the quad's bits, and its fields.
  logic [127:0] window_q;
  logic [91:0] coarse_q;
  logic [79:0] fine_q;
  logic [Lanes-1:0][22:0] fields, fields_q;
  logic [1:0] nibble_q;
  logic [5:2] valid_q;

  always_comb begin
    fields = '0;
    for (int n = 0; n < $size(Layouts); n++) begin
      for (int i = 0; i < Lanes; i++) begin
        for (int b = 0; b < Layouts[n].bits; b++) begin
          fields[i][Layouts[n].shift+b] |= fine_q[Layouts[n].bits*i+b] && layout_q[n];
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_q[ReadLatency].reads) window_q <= {word_i, window_q[127:64]};
    if (!step_q[ReadLatency].busy) window_q <= '0;
    coarse_q <= 92'(window_q >> {step_q[ReadLatency+1].first[4:2], 4'b0});
    nibble_q <= step_q[ReadLatency+1].first[1:0];
    fine_q <= 80'(coarse_q >> {nibble_q, 2'b0});
    fields_q <= fields;
    {valid_o, valid_q} <= {valid_q, step_q[ReadLatency+1].gives};
  end

  // Cycles 5 and 6. z is too large where its field is within beta of 0 or of 2 gamma1.
  logic [Lanes-1:0][23:0] signed_q;
  logic [Lanes-1:0] near_zero_q, near_top_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Lanes; i++) begin
      signed_q[i] <= 24'(offset_q) - 24'(fields_q[i]);
      quad_o[i] <= valid_q[5] ? signed_q[i][22:0] + (signed_q[i][23] ? 23'(Q) : '0) : '0;
      near_zero_q[i] <= fields_q[i][19:8] == '0 && fields_q[i][7:0] <= beta_q;
      near_top_q[i] <= fields_q[i][17:8] == '1 && (layout_q[6] || fields_q[i][19:18] == '1) &&
          ~fields_q[i][7:0] < beta_q;
    end
    too_large_o <= valid_q[5] && layout_q[7:6] != '0 && {near_zero_q, near_top_q} != '0;
  end

  pqa_assert u_starts_when_idle (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(idle_o || !start_i)
  );

endmodule
