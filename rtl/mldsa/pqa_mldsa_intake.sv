// Turns the shell's fields into whole words for the mover.
//
// A message's first word is its form, which stops here. Its last word gets SHAKE's padding, so
// nothing counts its length. Only an external mu has one, of exactly eight words.
module pqa_mldsa_intake
  import pqa_shell_pkg::*;
  import pqa_mldsa_microcode_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input logic retire_i,

    input  field_word_t field_i,
    input  logic        field_valid_i,
    output logic        field_ready_o,
    output logic        open_o,         // a field has begun, and not ended

    output input_t word_o,
    output logic   valid_o,
    input  logic   ready_i,

    // Each holds from the message's end until retire_i.
    output logic is_external_o,
    output logic bad_form_o,
    output logic bad_length_o
);

  localparam int unsigned MuWords = 8;

  input_t word;
  logic [MuWords:0] body_words_q;  // one-hot, and then zero
  logic halt_q, in_body_q, owes_padding_q, room, takes, is_form, is_whole, offers, unused_room;

  assign field_ready_o = room && !owes_padding_q;
  assign takes = field_valid_i && field_ready_o;
  assign is_form = field_i.is_message && !in_body_q;
  assign is_whole = field_i.count[3];
  // Another field may end with an empty word, which is dropped.
  assign offers = owes_padding_q ||
      (field_valid_i && (field_i.is_message ? in_body_q : field_i.count != 0));

  always_comb begin
    word.data = field_i.data;
    for (int unsigned n = 0; n < 8; n++) begin
      if (field_i.is_message && field_i.count == 4'(n)) word.data[8*n+:8] = ShakePadding;
    end
    word.last = field_i.is_message && !is_whole;
    word.is_spare = field_i.is_message && body_words_q[MuWords-1:0] == '0;
    if (owes_padding_q) word = '{last: 1'b1, is_spare: 1'b1, data: word_t'(ShakePadding)};
  end

  pqa_slice #(
      .Width($bits(input_t))
  ) u_slice (
      .clk_i,
      .rst_i          (halt_q),
      .clear_i        (1'b0),
      .in_data_i      (word),
      .in_valid_i     (offers),
      .in_ready_o     (room),
      .in_ready_next_o(unused_room),
      .out_data_o     (word_o),
      .out_valid_o    (valid_o),
      .out_ready_i    (ready_i)
  );

  // The checks follow a cycle behind the words.
  logic [3:0] form_zero_q;
  logic [1:0] form_q;
  logic took_form_q, form_whole_q, ended_q, was_mu_sized_q;

  (* keep *)
  always_ff @(posedge clk_i) halt_q <= halt_i;

  always_ff @(posedge clk_i) begin
    if (room) begin
      owes_padding_q <= takes && field_i.is_message && field_i.last && (is_whole || is_form);
    end
    if (takes) begin
      open_o <= !field_i.last;
      in_body_q <= field_i.is_message && !field_i.last;
      body_words_q <= in_body_q ? body_words_q << 1 : (MuWords + 1)'(1);
    end

    took_form_q <= takes && is_form;
    form_whole_q <= is_whole;
    form_q <= field_i.data[1:0];
    for (int n = 0; n < 4; n++) form_zero_q[n] <= 16'((field_i.data & ~64'h3) >> 16 * n) == '0;
    ended_q <= takes && field_i.is_message && field_i.last;
    was_mu_sized_q <= in_body_q &&
        (is_whole ? body_words_q[MuWords-1] : body_words_q[MuWords] && field_i.count == 0);

    if (took_form_q) begin
      is_external_o <= form_zero_q == '1 && form_q == 2'(FormMu);
      bad_form_o <= form_whole_q &&
          !(form_zero_q == '1 && int'(form_q) inside {FormFormatted, FormMu});
      bad_length_o <= !form_whole_q || (ended_q && form_zero_q == '1 && form_q == 2'(FormMu));
    end else if (ended_q) begin
      bad_length_o <= is_external_o && !was_mu_sized_q;
    end

    if (halt_q || retire_i) {is_external_o, bad_form_o, bad_length_o} <= '0;
    if (halt_q) {open_o, in_body_q, owes_padding_q, body_words_q} <= '0;
  end

endmodule
