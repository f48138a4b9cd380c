// pqa_link_server, whatever the line brings and however the core stalls: it keeps the rules of the
// core's streams, lets only an intact request with the next number reach the core, takes no word
// that it does not store, and replies only after the request is wiped.
//
// The frames' bytes, the checksum and the buffers are outside, and free. Patience is cut to 16.
module pqa_link_proof
  import pqa_link_pkg::*;
  import pqa_board_pkg::*;
(
    input logic clk_i, rst_i, was_wiped_i, ended_i, intact_i, request_empty_i, sent_i, reply_empty_i,
    input request_t request_i,
    input logic [7:0] request_byte_i,
    input from_core_t core_i
);

  to_core_t core_o;
  reply_t reply_o;
  request_t request_q;
  address_t request_address_o;
  logic [7:0] reply_byte_o;
  logic listen_o, request_wipe_o, send_o, reply_push_o, reply_wipe_o;

  pqa_link_server #(.Patience(16)) u_dut (.*);

  // The reset synchroniser gives at least four cycles at power-up. A later reset is the same state.
  logic [3:0] age_q = '0;
  logic booted, signalling;
  assign booted = age_q[3];
  assign signalling = core_o.do_abort || core_o.do_zeroise;
  always_ff @(posedge clk_i) age_q <= {age_q[2:0], 1'b1};
  always_comb resets_once : assume (rst_i == !booted);

  // What the request under way may do, worked out afresh from the ports.
  logic [15:0] number_q;
  logic [Outputs-1:0] owed_q;
  logic [Inputs-1:0] valid_q;
  logic [3:0] to_push_q;
  logic attached_q, intact_q, may_signal_q, may_feed_q, may_take_q, wiped_q, held_q, status_q;
  logic is_signal, is_next;

  assign is_signal = request_i.kind == RequestAbort || request_i.kind == RequestZeroise;
  assign is_next = attached_q && request_i.number == 16'(number_q + 1);

  always_ff @(posedge clk_i) begin
    request_q <= request_i;
    held_q <= !listen_o || ended_i;
    valid_q <= core_o.valid;
    owed_q <= signalling ? '0 : core_i.valid & ~core_o.ready;
    status_q <= core_o.ready[0] && core_i.last[0] && u_dut.coins_are_spare;
    to_push_q <= core_o.ready != '0 ? 4'd8 : to_push_q - 4'(reply_push_o);
    if (request_wipe_o && request_empty_i) wiped_q <= 1'b1;
    if (listen_o && ended_i) begin
      intact_q <= intact_i;
      wiped_q <= 1'b0;
      may_signal_q <= intact_i && is_signal;
      may_feed_q <= intact_i && is_next && !is_signal;
      may_take_q <= intact_i && (is_next || is_signal || !attached_q);
      if (intact_i && (is_next || is_signal)) {attached_q, number_q} <= {1'b1, request_i.number};
    end
    if (rst_i) {attached_q, intact_q, may_signal_q, may_feed_q, may_take_q, wiped_q} <= '0;
    if (rst_i) {owed_q, to_push_q, valid_q} <= '0;
  end

  for (genvar i = 0; i < Inputs; i++) begin : g_input
    // Every byte of a port is steered alike, so the first and the last stand for all.
    logic [16:0] word, word_q;
    logic stalled_q, dropped;

    if (i == 32'(RequestKdi)) assign word[15:0] = {core_o.kdi_data[127:120], core_o.kdi_data[7:0]};
    else assign word[15:0] = {core_o.data[i][63:56], core_o.data[i][7:0]};
    assign word[16] = core_o.last[i];
    assign dropped = signalling || (i == 32'(RequestRdi) && status_q);

    always_ff @(posedge clk_i) begin
      word_q <= word;
      stalled_q <= booted && core_o.valid[i] && !core_i.ready[i] && !dropped;
    end

    always_comb begin
      if (booted && stalled_q) offer_holds : assert (core_o.valid[i] && word == word_q);
      if (booted && core_o.valid[i] && !valid_q[i])
        offer_was_asked_for : assert (may_feed_q && request_i.kind == i);
    end
  end

  always_comb begin
    if (held_q) request_holds : assume (request_i == request_q);
    if (booted) begin
      core_keeps_its_offers : assume ((owed_q & ~core_i.valid) == '0);

      signal_was_asked_for : assert (!signalling || may_signal_q);
      takes_only_offers : assert ((core_o.ready & ~core_i.valid) == '0 && core_o.ready != '1);
      takes_only_for_a_new_reply : assert (core_o.ready == '0 || may_take_q);
      keeps_a_reply_for_a_retry : assert (!reply_wipe_o || may_take_q || !attached_q);
      stores_every_word : assert (reply_push_o == (to_push_q != 0));
      reply_fits : assert (!reply_push_o || reply_o.words < count_t'(LinkMostWords));
      answers_only_intact : assert (!send_o || intact_q);
      wipes_before_going_on : assert (!(send_o || listen_o) || wiped_q);
      says_wiped_until_attached : assert (!send_o || reply_o.was_wiped == (was_wiped_i && !attached_q));

      feeds_the_core : cover (core_o.valid[0] && core_i.ready[0]);
      replies_with_a_word : cover (send_o && reply_o.words == 1);
      repeats_a_reply : cover (send_o && !may_take_q);
    end
  end

  // For the induction: how the server's state follows from the above.
  logic feeding, collecting, pending;
  assign feeding = u_dut.u_feeder.run_i;
  assign collecting = u_dut.u_collector.run_i;
  assign pending = (may_signal_q || may_feed_q) &&
                   !(listen_o || feeding || request_wipe_o || collecting || send_o);

  always_comb begin
    age_only_grows : assert ((age_q & (age_q + 1'b1)) == '0);
    if (booted) begin
      if (!listen_o) begin
        same_verdict : assert (u_dut.answer_q == intact_q);
        new_verdict : assert (may_take_q == (intact_q && u_dut.new_q));
        signal_verdict : assert (may_signal_q == (intact_q && is_signal));
        signal_is_new : assert (may_take_q || !may_signal_q);
        feed_verdict : assert (may_feed_q == (may_take_q && u_dut.attached_q && !is_signal));
      end
      if (pending) number_is_due : assert (attached_q && number_q == request_i.number);
      else same_number : assert (u_dut.attached_q == attached_q &&
                                 (!attached_q || u_dut.number_q == number_q));
      forgets_for_a_reason : assert (!reply_wipe_o || may_take_q || !intact_q);
      feeds_a_stream : assert (!feeding || (may_feed_q && request_i.kind <= RequestKdi));
      collects_after_the_wipe : assert (!collecting || (may_take_q && wiped_q));
      reads_into_a_free_port :
      assert (!u_dut.u_feeder.reading || (feeding && !core_o.valid[request_i.kind[1:0]]));
      pushes_whole_words :
      assert (reply_push_o ? collecting && to_push_q == 4'd8 - u_dut.u_collector.byte_q :
                             u_dut.u_collector.byte_q == 0);
      count_fits : assert (reply_o.words <= count_t'(LinkMostWords));
    end
  end

endmodule
