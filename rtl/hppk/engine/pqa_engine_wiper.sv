// Erases a thread's working memory once its request is over, in cycles when no instruction writes.
//
// A flush erases all of it, and each key that the shell does not hold as loaded.
module pqa_engine_wiper
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic clk_i,
    input logic flush_i,
    input logic private_loaded_i,
    input logic public_loaded_i,

    input  threads_t retire_i,
    input  offset_t  last_word_i,  // that the request wrote
    output threads_t dirty_o,

    input  logic   spare_i,
    output logic   wipes_o,  // a cycle later
    output place_t place_o
);

  localparam offset_t LastOfScratch = 191, LastOfKeys = 255;

  offset_t [Threads-1:0] next_q;
  threads_t wipes;
  place_t place;

  always_comb begin
    logic seen;
    seen  = 1'b0;
    place = '0;
    for (int t = 0; t < Threads; t++) begin
      wipes[t] = spare_i && dirty_o[t] && !seen;
      if (dirty_o[t] && !seen) place |= {thread_t'(t), next_q[t]};
      seen |= dirty_o[t];
    end
  end

  always_ff @(posedge clk_i) begin
    wipes_o <= wipes != '0 && !flush_i;
    place_o <= place;
    for (int t = 0; t < Threads; t++) begin
      if (flush_i) begin
        dirty_o[t] <= 1'b1;
        next_q[t]  <= (t == 0 ? private_loaded_i : public_loaded_i) ? LastOfScratch : LastOfKeys;
      end else if (retire_i[t]) begin
        dirty_o[t] <= 1'b1;
        next_q[t]  <= last_word_i;
      end else if (wipes[t]) begin
        dirty_o[t] <= next_q[t] != 0;
        next_q[t]  <= next_q[t] - 1'b1;
      end
    end
  end

  pqa_assert u_retired_only_when_clean (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i((retire_i & dirty_o) == '0)
  );

endmodule
