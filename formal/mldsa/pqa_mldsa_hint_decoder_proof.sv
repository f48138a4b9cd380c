// The ML-DSA core's decoder of hints, for every string of bytes: its verdict comes at a fixed time,
// and is that of FIPS 204's algorithm 21.
//
// The solver chooses one place among the indices, so what holds for that place holds for all.
module pqa_mldsa_hint_decoder_proof
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_sets_pkg::*;
#(
    // ml-dsa-44. The other sets differ only in three constants.
    parameter set_t Set = 3'b001
) (
    input logic clk_i, halt_i, word_valid_i,
    input word_t word_i,
    input logic [6:0] place_i
);

  localparam int Omega = by_set(Set, OmegaOf44, OmegaOf65, OmegaOf87);
  localparam int Rows = by_set(Set, RowsOf44, RowsOf65, RowsOf87);
  localparam int Words = (Omega + Rows + 7) / 8;
  // Ages count from the cycle after the last word.
  localparam int FirstStep = 65, LastStep = FirstStep + Omega + Rows - 1, Verdict = LastStep + 4;

  logic decoded, malformed;

  pqa_halt_checker u_halt (.*);

  pqa_mldsa_hint_decoder u_decoder (
      .*, .set_i(Set), .decoded_o(decoded), .malformed_o(malformed), .read_i(1'b0),
      .read_address_i('0), .hints_o()
  );

  // ---- The standard's rules, on the words as they were stored ----

  logic [127:0][7:0] bytes;
  logic [Rows-1:0][7:0] counts;
  logic counts_are_sound;

  for (genvar n = 0; n < 16; n++) begin : g_word
    assign bytes[8*n+:8] = u_decoder.words_q[n];
  end

  assign counts = bytes[Omega+:Rows];

  always_comb begin
    counts_are_sound = counts[Rows-1] <= 8'(Omega);
    for (int row = 1; row < Rows; row++) counts_are_sound &= counts[row-1] <= counts[row];
  end

  function automatic logic breaks_a_rule(logic [6:0] place);
    logic begins_a_row = place == 0;
    for (int row = 0; row < Rows; row++) begins_a_row |= counts[row] == 8'(place);
    if (8'(place) >= counts[Rows-1]) return place < 7'(Omega) && bytes[place] != 0;
    return !begins_a_row && bytes[place] <= bytes[7'(place-1'b1)];
  endfunction

  // ---- What has happened so far ----

  word_t word_q;  // that holds the chosen place
  logic [7:0] age_q;
  logic [6:0] place_q, cursor_q[1:3];
  logic [3:0] words_q;
  logic [1:0] settled_q;
  logic found_q;  // some place does break a rule
  logic walks, is_stored;

  assign walks = age_q >= FirstStep && age_q <= LastStep + 1;
  assign is_stored = age_q <= Verdict ? age_q > 0 : u_decoder.stored_q > place_i[6:3];

  always_ff @(posedge clk_i) begin
    place_q <= place_i;
    settled_q <= {settled_q[0], !halt_i};
    cursor_q <= '{u_decoder.cursor_q, cursor_q[1], cursor_q[2]};
    found_q <= age_q > FirstStep + 1 && (found_q || breaks_a_rule(cursor_q[2]));
    if (age_q <= Verdict) age_q <= age_q + 1'b1;
    if (word_valid_i) begin
      if (words_q == place_i[6:3]) word_q <= word_i;
      words_q <= words_q == Words - 1 ? '0 : words_q + 1'b1;
      if (words_q == Words - 1) age_q <= '0;
    end
    if (halt_i) {age_q, words_q} <= {8'(Verdict + 1), 4'd0};
  end

  logic [7:0] cursor, row;

  assign {cursor, row} = {8'(u_decoder.cursor_q), 8'(u_decoder.row_q)};

  always_comb begin
    // The halt lifts some cycles before the wipe ends.
    rests_after_a_halt : assume (!word_valid_i || settled_q == '1);
    if (!halt_i && settled_q[0]) begin
      holds_the_place : assume (place_i == place_q && place_i < 7'(8 * Words));
      takes_one_signature_at_a_time : assume (!word_valid_i || age_q > Verdict);

      stores_each_word : assert (!is_stored || bytes[8*place_i[6:3]+:8] == word_q);
      never_hangs : assert (decoded == (age_q == Verdict) && (decoded || !malformed));
      if (decoded) begin
        refuses_bad_counts : assert (counts_are_sound || malformed);
        refuses_a_bad_index : assert (!breaks_a_rule(place_i) || malformed);
        refuses_nothing_else : assert (!malformed || !counts_are_sound || found_q);
      end

      // For induction.
      counts_words : assert (age_q <= Verdict + 1 && words_q < Words &&
          (age_q > Verdict || words_q == 0) &&
          (age_q == 0 ? u_decoder.arrived_q && u_decoder.stored_q == Words - 1 :
           5'(u_decoder.stored_q) + 5'(u_decoder.arrived_q) == 5'(words_q)));
      keeps_time : assert (u_decoder.zeroing_q == (age_q > 0 && age_q < FirstStep) &&
          u_decoder.walking_q == (age_q >= FirstStep && age_q <= LastStep) &&
          (!u_decoder.zeroing_q || (8'(u_decoder.timer_q) == age_q - 8'd1 &&
                                    u_decoder.cursor_q == 7'(Omega) + u_decoder.timer_q)) &&
          (!u_decoder.walking_q || 8'(u_decoder.timer_q) == age_q - 8'(FirstStep)));
      if (walks) begin
        takes_a_step_a_cycle : assert (cursor + row == age_q - 8'(FirstStep) && row <= Rows &&
            u_decoder.in_row_q == (row != Rows));
        knows_a_rows_start : assert (u_decoder.first_q ==
            (cursor == (row == 0 ? '0 : counts[row-1])));
      end
      for (int n = 0; n < Rows; n++) begin
        // Count n enters at age n + 3, and has reached its place after age 10.
        for (int age = n + 4; age <= 10; age++) begin
          assert (age_q != 8'(age) || u_decoder.counts_q[n+11-age] == counts[n]);
        end
        assert (age_q <= 10 || age_q >= FirstStep || u_decoder.counts_q[n] == counts[n]);
        if (walks && n >= row) begin
          assert (u_decoder.counts_q[3'(n-row)] == counts[n] &&
              (!counts_are_sound || counts[n] >= cursor));
        end
        if (walks && n < row) assert (counts[n] <= cursor && (n == 0 || counts[n-1] <= counts[n]));
      end
      if (counts_are_sound && age_q >= FirstStep + 3 && age_q < Verdict) begin
        has_judged_the_place : assert (u_decoder.breaks_rule_q || cursor_q[2] <= place_i ||
            !breaks_a_rule(place_i));
        has_found_a_fault : assert (!u_decoder.breaks_rule_q || found_q);
      end

      takes_a_signature : cover (u_decoder.zeroing_q && counts_are_sound && counts[0] != 0);
    end
  end

endmodule
