// Decides when a reply goes, and which words it has.
//
// A status, a full reply's worth of words and a rewind go at once. Other news waits until
// PatienceCycles after the last reply began, so in a stream it rides with the results.
module pqa_ethernet_scheduler
  import pqa_datagram_pkg::*;
  import pqa_ethernet_pkg::*;
(
    input logic clk_i,
    input logic wipe_i,
    input logic has_host_i,

    // The session's state changes at the edge at which heard_i rises.
    input logic             heard_i,
    input logic             current_i,
    input logic             rewind_i,    // with current_i
    input position_t        received_i,  // likewise
    input logic      [31:0] stamp_i,
    input position_t        number_i,

    input  logic      busy_i,
    input  logic      moved_i,
    input  position_t written_i,
    input  logic      status_i,
    output position_t received_o,

    // The reply stands from start_o until done_i. A host finds a loss by comparing its stamp with
    // its number and its offset, so all three are of one moment.
    output logic             start_o,
    output position_t        offset_o,
    output logic      [ 7:0] words_o,
    output logic      [31:0] stamp_o,
    output position_t        number_o,
    output logic             busy_o,
    input  logic             done_i
);

  typedef enum logic [1:0] {
    StCount,  // unsent_q catches up with offset_o
    StIdle,
    StSend
  } state_e;

  state_e state_q;
  position_t unsent_q;
  logic [$clog2(PatienceCycles):0] waited_q;
  logic busy_q, status_q, rewind_q, is_urgent_q, has_news_q, is_due_q, is_full, impatient, starts;

  assign is_full = unsent_q >= position_t'(MostReplyWords);
  assign impatient = waited_q[$clog2(PatienceCycles)];
  assign starts = state_q == StIdle && is_due_q && !heard_i && !rewind_q;

  always_ff @(posedge clk_i) begin
    unsent_q <= written_i - offset_o;
    {busy_q, status_q} <= {busy_i, status_i};
    is_due_q <= has_host_i && state_q == StIdle &&
        (is_urgent_q || is_full || (impatient && (has_news_q || unsent_q != 0)));
    if (!impatient) waited_q <= waited_q + 1'b1;
    start_o <= starts;

    unique case (state_q)
      StCount: state_q <= StIdle;
      StIdle:  if (rewind_q) {state_q, offset_o, rewind_q} <= {StCount, received_o, 1'b0};
      default: if (done_i) {state_q, offset_o} <= {StCount, offset_o + position_t'(words_o)};
    endcase
    if (starts) begin
      state_q <= StSend;
      words_o <= is_full ? 8'(MostReplyWords) : 8'(unsent_q);
      {stamp_o, number_o, busy_o} <= {stamp_i, number_i, busy_q};
      // A status may be among the words that do not fit.
      is_urgent_q <= is_urgent_q && unsent_q > position_t'(MostReplyWords);
      {has_news_q, waited_q} <= '0;
    end

    if (current_i) received_o <= received_i;
    if (current_i && rewind_i) {rewind_q, is_urgent_q} <= '1;
    if (status_q) is_urgent_q <= 1'b1;
    if (heard_i || moved_i || busy_q != busy_i) has_news_q <= 1'b1;

    // The end of a wipe is itself urgent news.
    if (wipe_i) begin
      {state_q, is_urgent_q} <= {StCount, 1'b1};
      {offset_o, received_o, rewind_q, has_news_q, is_due_q, start_o, waited_q} <= '0;
    end
  end

endmodule
