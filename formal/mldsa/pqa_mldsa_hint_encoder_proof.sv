// The ML-DSA core's encoder of hints: whatever the hints, and however many, the same number of
// words is offered from the same cycle on, with no gap.
module pqa_mldsa_hint_encoder_proof
  import pqa_mldsa_pkg::*;
(
    input logic clk_i, halt_i, clear_i, write_i, encode_i, word_ready_i,
    input set_t set_i,
    input position_t position_i,
    input logic [Lanes-1:0] hints_i
);

  localparam int FirstWord = 178;  // counted from the cycle after encode_i
  localparam int LatestStart = 82;  // of the bytes

  set_t set_q;
  logic [7:0] age_q;
  logic [3:0] words, owed_q;
  logic [2:0] settled_q;
  logic valid, encodes;
  int bytes;

  pqa_halt_checker u_halt (.*);

  pqa_mldsa_hint_encoder u_encoder (.*, .too_many_o(), .word_o(), .word_valid_o(valid));

  assign words = set_i.is_65 ? 8 : 11;
  assign bytes = int'(u_encoder.bytes_q);
  assign encodes = owed_q != 0 && age_q < FirstWord - 1;

  always_ff @(posedge clk_i) begin
    set_q <= set_i;
    settled_q <= {settled_q[1:0], !halt_i};
    if (age_q < FirstWord) age_q <= age_q + 1'b1;
    if (valid && word_ready_i) owed_q <= owed_q - 1'b1;
    if (encode_i) {age_q, owed_q} <= {8'd0, words};
    if (halt_i) {age_q, owed_q} <= {8'(FirstWord), 4'd0};
  end

  always_comb begin
    // The halt lifts some cycles before the wipe ends.
    rests_after_a_halt : assume (!encode_i || settled_q == '1);
    if (!halt_i && settled_q[0]) begin
      encodes_alone : assume (owed_q == 0 || !(write_i || clear_i || encode_i));
      begins_no_attempt_as_it_encodes : assume (!(clear_i && encode_i));
      holds_the_set : assume (owed_q == 0 || set_i == set_q);

      hints_do_not_steer : assert (valid == (owed_q != 0 && age_q == FirstWord));

      // For induction.
      keeps_time : assert (age_q <= FirstWord && (age_q == FirstWord || owed_q == words) &&
          owed_q <= words && u_encoder.encoding_q == encodes &&
          (!encodes || (u_encoder.timer_q == age_q && !u_encoder.clear_q)));
      makes_bytes_in_time : assert (encodes ? bytes <= 8 * words &&
          (u_encoder.begun_q || bytes == 0) &&
          (age_q < LatestStart || (u_encoder.begun_q &&
           (bytes == 8 * words || bytes >= int'(age_q) - LatestStart))) :
          age_q == FirstWord - 1 || (bytes == 0 && !u_encoder.begun_q && !u_encoder.pushes_q));
      queues_every_word : assert (int'(u_encoder.unused_level) + int'(u_encoder.pushes_q) +
          int'(valid) == (encodes ? bytes / 8 : int'(owed_q)));
      holds_words_back : assert (u_encoder.has_word == (u_encoder.unused_level != 0) &&
          (encodes ? !u_encoder.released_q : u_encoder.released_q || !u_encoder.has_word));

      encodes_a_hint : cover (encodes && u_encoder.shifts_q && u_encoder.count_q != 0);
    end
  end

endmodule
