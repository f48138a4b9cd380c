// The control of the ML-KEM core's sender, at full size, for any request, progress and stalls.
//
// No verdict is among its inputs, so none can change a cycle. This shows what it waits for.
module pqa_mlkem_sender_proof
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i, halt_i, retire_i, room_i, holding_i,
    input request_t request_i,
    input progress_t stored_i,
    input cursor_t cursor_i
);

  scoreboard_t board;
  job_t job;
  part_e part;
  word_count_t address;
  logic [6:1] reads_q;
  logic read, done, finishes;

  pqa_halt_checker u_halt (.*);

  // One request, which is chosen during the halt and is admitted again after each finish.
  request_t request;
  progress_t progress_q;
  logic admits_q;

  always_ff @(posedge clk_i) begin
    if (halt_i) request <= request_i;
    progress_q <= halt_i || admits_q ? '0 : progress_q | stored_i;
    admits_q <= halt_i || finishes;
  end

  assign board = '{
          admits: admits_q,
          newest: '0,
          newest_request: request,
          requests: {MaxDepth{request}},
          progress: {MaxDepth{progress_q}}
      };

  pqa_mlkem_sender_control u_dut (
      .*, .board_i(board), .reading_i(read || reads_q != '0), .job_o(job), .read_o(read), .part_o(part),
      .address_o(address), .done_o(done), .finish_o(finishes)
  );

  // The part in hand, and how far it has been read.
  part_e current;
  word_count_t next_q, length;
  cursor_t [3:1] cursor_q;
  logic follows_cursor, may_come, in_order, is_checked;

  assign current = u_dut.part_q;
  assign is_checked = request.brings_private && !request.keeps;
  assign follows_cursor = cursor_q[3].owner == job.owner && address < cursor_q[3].words;

  always_comb begin
    unique case (part)
      PartS, PartT: length = VectorWords[request.last_column];
      PartCiphertext, PartCompare: length = CiphertextWords[request.last_column];
      PartCheck: length = word_count_t'(2 * SeedWords);
      default: length = word_count_t'(SeedWords);
    endcase
    unique case (current)
      PartNone, PartEnd: may_come = 1'b1;
      PartS, PartT, PartRho, PartHash, PartZ: may_come = request.generates;
      PartSecret, PartCiphertext: may_come = request.encapsulates;
      PartCheck: may_come = is_checked;
      PartCompare, PartChosen, PartOther: may_come = request.decapsulates;
      default: may_come = 1'b0;
    endcase
    unique case (current)
      PartNone: in_order = part == PartEnd;
      PartCompare: in_order = part == (is_checked ? PartCheck : PartNone);
      PartChosen: in_order = part == PartCompare;
      PartOther: in_order = part == PartChosen;
      PartEnd: in_order = request.decapsulates ? part == PartOther : !is_checked || part == PartCheck;
      default: in_order = 1'b1;
    endcase
  end

  always_ff @(posedge clk_i) begin
    reads_q <= halt_i ? '0 : {reads_q[5:1], read};
    cursor_q <= {cursor_q[2:1], cursor_i};
    if (read) next_q <= address + 1'b1;
    if (halt_i || current != part) next_q <= '0;
  end

  always_comb begin
    if (!halt_i) begin
      is_one_operation : assume (request.last_column != '0 &&
          2'(request.generates) + 2'(request.encapsulates) + 2'(request.decapsulates) <= 1 &&
          !(request.brings_private && (request.generates || request.encapsulates)) &&
          !(request.decapsulates && request.keeps));
      retires_when_done : assume (!retire_i || done);

      // part_o is a cycle behind. Together these say that a decapsulation checks its key, compares all
      // of the ciphertext, sends one secret and erases the other, in that order.
      only_its_own_parts : assert (may_come);
      parts_come_in_order : assert (current == part || in_order);
      words_come_in_order : assert (!read || address == next_q);
      a_part_is_read_whole : assert (current == part || part inside {PartNone, PartEnd} ||
          (read && address == length - 1'b1));
      the_choice_waits_for_the_comparison : assert (!(read && part == PartChosen && address == '0) ||
          (reads_q == '0 && job.progress.rejection));
      no_word_is_read_before_it_is_made : assert (job.progress.encoded || follows_cursor ||
          !(read && part inside {PartT, PartCiphertext, PartCompare}));
      done_only_when_all_has_landed : assert (!done || (!read && reads_q == '0 && &job.progress.entries));

      // For induction.
      one_job : assert (u_dut.u_jobs.owed_q <= 1 && u_dut.u_jobs.owner_q == '0 &&
          admits_q == !u_dut.u_jobs.owed_q[0] && (u_dut.u_jobs.owed_q[0] || !u_dut.u_jobs.chosen_q) &&
          (u_dut.u_jobs.chosen_q || !job.valid) && (job.valid || current == PartNone) &&
          (!job.valid || (job.request == request && (job.progress & ~progress_q) == '0)));
      ends_last : assert (!(done || u_dut.hands_on_q) || current == PartEnd);
      counts_agree : assert (!u_dut.active_q ? current != part || next_q == '0 :
          current == part && !(part inside {PartNone, PartEnd}) && u_dut.left_q != '0 &&
          9'(u_dut.address_q) + 9'(u_dut.left_q) == 9'(length) && u_dut.final_q == (u_dut.left_q == 1) &&
          u_dut.address_q == next_q + word_count_t'(read));
      the_choice_has_waited : assert (!(u_dut.active_q && current == PartChosen && u_dut.address_q == '0) ||
          (!read && reads_q == '0 && job.progress.rejection));

      finishes_a_private_load : cover (done && is_checked);
    end
  end

endmodule
