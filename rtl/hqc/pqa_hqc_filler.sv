// Copies a dense operand into the lanes, a word a cycle, from the write bus or from a key.
//
// It drops the last word's spare bits and continues the polynomial with its own first 256 bits, so
// that a lane can read a window at any offset below n without wrapping. All operands are public.
module pqa_hqc_filler
  import pqa_hqc_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input set_t   set_i,
    input sweep_t sweep_i,

    input  logic  launch_i,
    input  fill_e job_i,
    output logic  busy_o,

    // The first words that are marked for the filler are the operand. It ignores any more.
    input logic  bus_valid_i,
    input word_t bus_word_i,

    output address_t key_address_o,
    input  word_t    key_word_i,     // KeyLatency cycles after its address

    output fill_t fill_o
);

  localparam int unsigned KeyLatency = 3;
  localparam int unsigned HeadWords = 4;

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i, .clear_o(clear), .set_o(set));

  // A key is read on past its end, until the polynomial's last word has arrived.
  logic [KeyLatency-1:0] key_valid_q;
  logic [9:0] taken_q;
  logic [HeadWords-1:0] head_left_q, extension_q;  // thermometer codes
  logic open_q, from_key_q, operand_q, at_last_q, takes;

  assign takes = open_q && (from_key_q ? key_valid_q[KeyLatency-1] : bus_valid_i);

  // The word in hand, and what to do with it.
  word_t word_q;
  logic whole_q, last_q, wraps_q, shifts_head_q;

  always_ff @(posedge clk_i) begin
    key_valid_q <= {key_valid_q[KeyLatency-2:0], open_q};
    if (open_q) key_address_o <= key_address_o + 1'b1;

    if (takes) begin
      taken_q <= taken_q + 1'b1;
      at_last_q <= taken_q == 10'(for_set(set, RingWords, -2));
      head_left_q <= head_left_q >> 1;
      if (at_last_q) open_q <= 1'b0;
    end
    extension_q <= takes && at_last_q ? '1 : extension_q >> 1;

    word_q <= from_key_q ? key_word_i : bus_word_i;
    whole_q <= takes && !at_last_q;
    last_q <= takes && at_last_q;
    wraps_q <= (takes && at_last_q) || extension_q[0];
    shifts_head_q <= (takes && (at_last_q || head_left_q[0])) || extension_q[0] || clear;
    busy_o <= open_q || extension_q[0] || wraps_q;

    if (launch_i || clear) begin
      key_valid_q <= '0;
      taken_q <= '0;
      at_last_q <= 1'b0;
      head_left_q <= '1;
      extension_q <= '0;
      open_q <= !clear;
      busy_o <= !clear;
      from_key_q <= job_i != FillFromBus;
      operand_q <= job_i inside {FillHToOther, FillSToOther};
      key_address_o <= job_i inside {FillSToFirst, FillSToOther} ? KeySAt : KeyHAt;
    end
  end

  // The operand's first words wait here, the oldest at index 0.
  word_t [HeadWords-1:0] head_q;
  word_t spent_head_q, kept;

  always_comb begin
    kept = whole_q ? word_q : '0;
    if (last_q) kept = word_q & low_bits(set, TailBits);
  end

  always_ff @(posedge clk_i) begin
    if (shifts_head_q) head_q <= {whole_q ? word_q : 64'b0, head_q[HeadWords-1:1]};
    spent_head_q <= wraps_q ? head_q[0] : '0;

    fill_o.data <= kept | (wraps_q ? moved_up(set, TailBits, head_q[0], spent_head_q) : '0);
    fill_o.valid <= whole_q || wraps_q || sweep_i.active;
    fill_o.operand <= sweep_i.active ? sweep_i.address[10] : operand_q;
    if (sweep_i.active) fill_o.index <= sweep_i.address[9:0];
    else if (!busy_o) fill_o.index <= '0;
    else if (fill_o.valid) fill_o.index <= fill_o.index + 1'b1;
  end

endmodule
