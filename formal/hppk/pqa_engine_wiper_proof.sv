// Follows any one word of a lane's file. A thread counts as clean only when the word has been erased,
// if a flush or a retired request left it to erase, and no loaded key is ever touched.
module pqa_engine_wiper_proof
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i, rst_i, private_loaded_i, public_loaded_i, spare_i,
    input threads_t retire_i,
    input offset_t last_word_i
);

  localparam offset_t FirstKeyWord = 192;

  logic booted, wipes, is_key, is_loaded, erases, is_owed_q, is_kept_q, was_spare_q;
  threads_t dirty;
  place_t word_q, place;

  pqa_boot_checker u_boot (
      .*,
      .booted_o(booted)
  );

  pqa_engine_wiper u_dut (
      .flush_i(rst_i),
      .dirty_o(dirty),
      .wipes_o(wipes),
      .place_o(place),
      .*
  );

  assign is_key = word_q.offset >= FirstKeyWord;
  assign is_loaded = is_key && (word_q.quarter == 0 ? private_loaded_i : public_loaded_i);
  assign erases = wipes && place == word_q;

  always_ff @(posedge clk_i) begin
    word_q <= word_q;
    was_spare_q <= spare_i;
    if (rst_i) is_kept_q <= is_loaded;
    if (rst_i) is_owed_q <= !is_loaded;
    else if (retire_i[word_q.quarter] && word_q.offset <= last_word_i) is_owed_q <= 1'b1;
    else if (erases) is_owed_q <= 1'b0;
  end

  always_comb begin
    // A request cannot issue, and so cannot retire, before its thread is clean.
    retires_when_clean : assume ((retire_i & dirty) == '0);
    writes_only_working_memory : assume (last_word_i < FirstKeyWord);
    if (booted) begin
      erases_every_word : assert (!is_owed_q || erases ||
          (dirty[word_q.quarter] && u_dut.next_q[word_q.quarter] >= word_q.offset));
      spares_a_loaded_key : assert (!is_kept_q || (is_key && !erases &&
          (!dirty[word_q.quarter] || u_dut.next_q[word_q.quarter] < FirstKeyWord)));
      writes_only_in_spare_cycles : assert (!wipes || was_spare_q);
      erases_a_key_that_is_not_loaded : cover (erases && is_key && is_owed_q);
    end
  end

endmodule
