// The control of the ML-KEM core's sender, at full size, for any requests, progress and stalls.
//
// No verdict is among its inputs, so none can change a cycle. This shows what it waits for.
module pqa_mlkem_sender_proof
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i, halt_i, start_i, retire_i, room_i, holding_i,
    input request_t request_i,
    input report_t report_i,
    input cursor_t cursor_i
);

  scoreboard_t board;
  job_t job;
  part_e part;
  word_count_t address;
  logic [6:1] reads_q;
  logic [4:1] started_q;
  logic room, read, done, finishes;

  pqa_mlkem_halt_checker u_halt (.*);

  pqa_mlkem_scoreboard u_scoreboard (
      .*, .room_o(room), .leaves_i(finishes), .reports_i(report_i), .board_o(board)
  );

  pqa_mlkem_sender_control u_dut (
      .*, .board_i(board), .reading_i(read || reads_q != '0), .job_o(job), .read_o(read), .part_o(part),
      .address_o(address), .done_o(done), .finish_o(finishes)
  );

  // What has been read of the oldest request.
  cursor_t [3:1] cursor_q;
  logic checked_q, compared_q, chosen_q, other_q, sends, last_of_seed, follows_cursor;

  assign sends = read && !(part inside {PartCheck, PartCompare, PartOther});
  assign last_of_seed = read && address == word_count_t'(SeedWords - 1);
  assign follows_cursor = cursor_q[3].owner == job.owner && address < cursor_q[3].words;

  always_ff @(posedge clk_i) begin
    reads_q <= {reads_q[5:1], read};
    started_q <= {started_q[3:1], start_i};
    cursor_q <= {cursor_q[2:1], cursor_i};
    if (read && part == PartCheck && address == word_count_t'(2 * SeedWords - 1)) checked_q <= 1'b1;
    if (read && part == PartCompare) compared_q <= 1'b1;
    if (last_of_seed && part == PartChosen) chosen_q <= 1'b1;
    if (last_of_seed && part == PartOther) other_q <= 1'b1;
    if (finishes || halt_i) {checked_q, compared_q, chosen_q, other_q} <= '0;
    if (halt_i) {reads_q, started_q} <= '0;
  end

  request_t request;

  assign request = job.request;

  always_comb begin
    if (!halt_i) begin
      starts_only_with_room : assume (!start_i || (room && started_q == '0 && !request_i.keeps));
      is_one_operation : assume (request_i.last_column != '0 &&
          2'(request_i.generates) + 2'(request_i.encapsulates) + 2'(request_i.decapsulates) <= 1 &&
          !(request_i.brings_private && (request_i.generates || request_i.encapsulates)));
      retires_when_done : assume (!retire_i || done);

      nothing_is_sent_before_the_check : assert (!(sends && request.brings_private) || checked_q);
      a_decapsulation_sends_one_secret : assert (!(sends && request.decapsulates) ||
          (part == PartChosen && !chosen_q));
      the_choice_waits_for_the_comparison : assert (!(read && part == PartChosen && address == '0) ||
          (compared_q && reads_q == '0 && job.progress.rejection));
      nothing_is_compared_after_the_choice : assert (!(read && part == PartCompare) || !chosen_q);
      both_secrets_are_erased : assert (!(done && request.decapsulates) || (chosen_q && other_q));
      no_word_is_read_before_it_is_made : assert (
          !(read && part inside {PartT, PartCiphertext, PartCompare}) || job.progress.encoded || follows_cursor);
      done_only_when_all_has_landed : assert (!done || (!read && reads_q == '0 && &job.progress.entries));

      finishes_a_private_load : cover (done && checked_q);
    end
  end

endmodule
