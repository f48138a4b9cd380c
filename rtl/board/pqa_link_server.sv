// Carries out the host's requests on the core, each at most once, and decides on the replies.
//
//   a request that is                    | reaches the core | is answered with
//   damaged                              | no               | nothing
//   an abort or zeroise                  | yes              | a new reply
//   any other, before the first of those | no               | a new reply that says `was_reset`
//   numbered one after the last          | yes              | a new reply
//   numbered otherwise                   | no               | the last reply again
//
// Secrets: a request is wiped before its reply starts, and a reply when the next new request shows
// that it arrived. Every signal to the core comes from a register, and every one from it meets a
// register after one gate.
module pqa_link_server
  import pqa_link_pkg::*;
  import pqa_board_pkg::*;
#(
    parameter int unsigned Patience = LinkPatienceCycles  // a power of two
) (
    input logic clk_i,
    input logic rst_i,
    input logic was_wiped_i,

    output logic       listen_o,
    input  logic       ended_i,
    input  logic       intact_i,
    // verilator lint_off UNUSEDSIGNAL
    input  request_t   request_i,          // holds while listen_o is low
    // verilator lint_on UNUSEDSIGNAL
    output address_t   request_address_o,
    input  logic [7:0] request_byte_i,
    output logic       request_wipe_o,
    input  logic       request_empty_i,

    output logic       send_o,
    input  logic       sent_i,
    output reply_t     reply_o,
    output logic       reply_push_o,
    output logic [7:0] reply_byte_o,
    output logic       reply_wipe_o,
    input  logic       reply_empty_i,

    output to_core_t   core_o,
    input  from_core_t core_i
);

  typedef enum logic [2:0] {
    StListen,
    StJudge,
    StForget,   // the last reply
    StSignal,
    StFeed,
    StScrub,    // the request
    StCollect,
    StReply
  } state_e;

  localparam int unsigned Pdi = 32'(RequestPdi);

  state_e state_d, state_q;
  logic [$clog2(Patience):0] waited_q;
  logic [15:0] number_q;
  logic [Inputs-1:0] free, shift, offer, valid, last;
  logic [Outputs-1:0] offered_q, ready;
  logic [Inputs-2:0][63:0] data;
  logic [127:0] kdi_data;
  count_t taken, words;
  logic answer_q, new_q, attached_q, abort_q, zeroise_q, drop_q, drop_coins_q, hungry_q, busy_q;
  logic is_signal, has_words, impatient, fed, collected, word_is_last, secret, packet_ends;
  logic status_fire, coins_are_spare;

  assign is_signal = request_i.kind inside {RequestAbort, RequestZeroise};
  assign has_words = attached_q && request_i.kind <= RequestKdi;
  assign impatient = waited_q[$clog2(Patience)];

  assign status_fire = ready[0] && core_i.last[0];

  assign listen_o = state_q == StListen;
  assign reply_wipe_o = state_q == StForget;
  assign request_wipe_o = state_q == StScrub;
  assign send_o = state_q == StReply;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StListen:  if (ended_i) state_d = StJudge;
      StJudge:   state_d = answer_q && new_q ? StForget : StScrub;
      StForget:  if (reply_empty_i) state_d = answer_q ? StSignal : StScrub;
      StSignal:  state_d = has_words ? StFeed : StScrub;
      StFeed:    if (fed) state_d = StScrub;
      // The core's offers of before a signal take until drop_q falls to leave offered_q.
      StScrub: begin
        if (request_empty_i && !drop_q) state_d = !answer_q ? StListen : new_q ? StCollect : StReply;
      end
      StCollect: if (collected) state_d = StReply;
      StReply:   if (sent_i) state_d = StListen;
    endcase
    if (rst_i) state_d = StForget;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    if (listen_o) begin
      answer_q <= intact_i;
      new_q <= is_signal || !attached_q || request_i.number == number_q + 1'b1;
    end
    if (state_q == StSignal) number_q <= request_i.number;
    if (state_q == StSignal && is_signal) attached_q <= 1'b1;
    if (rst_i) {answer_q, attached_q, number_q} <= '0;

    if (reply_wipe_o) waited_q <= '0;
    else if (!impatient) waited_q <= waited_q + 1'b1;

    abort_q <= !rst_i && state_q == StSignal && request_i.kind == RequestAbort;
    zeroise_q <= !rst_i && state_q == StSignal && request_i.kind == RequestZeroise;
    drop_q <= rst_i || (state_q == StSignal && is_signal);
    // A spare coin must not open the next instruction's.
    drop_coins_q <= status_fire && coins_are_spare;

    offered_q <= core_i.valid;
    hungry_q <= (core_i.ready & ~valid) != '0;
    busy_q <= core_i.busy;
  end

  pqa_overlap_counter u_overlaps (
      .clk_i,
      .clear_i(drop_q),
      .pdi_data_i(data[Pdi]),
      .pdi_last_i(last[Pdi]),
      .pdi_fire_i(valid[Pdi] && core_i.ready[Pdi]),
      .status_fire_i(status_fire),
      .coins_are_spare_o(coins_are_spare)
  );

  pqa_link_feeder u_feeder (
      .clk_i,
      .forget_i(reply_wipe_o),
      .run_i(state_q == StFeed),
      .give_up_i(impatient || offered_q != '0),
      .done_o(fed),
      .taken_o(taken),
      .stream_i(request_i.kind[1:0]),
      .words_i(request_i.words),
      .last_i(request_i.last),
      .address_o(request_address_o),
      .free_i(free),
      .shift_o(shift),
      .offer_o(offer),
      .last_o(word_is_last)
  );

  for (genvar i = 0; i < Inputs; i++) begin : g_port
    localparam int unsigned Width = i == 32'(RequestKdi) ? 128 : 64;
    logic [Width-1:0] word;

    pqa_link_port #(
        .Width(Width)
    ) u_port (
        .clk_i,
        .drop_i(drop_q || (i == 32'(RequestRdi) && drop_coins_q)),
        .free_o(free[i]),
        .byte_i(request_byte_i),
        .shift_i(shift[i]),
        .offer_i(offer[i]),
        .last_i(word_is_last),
        .data_o(word),
        .last_o(last[i]),
        .valid_o(valid[i]),
        .ready_i(core_i.ready[i])
    );

    if (Width == 128) begin : g_key
      assign kdi_data = word;
    end else begin : g_word
      assign data[i] = word;
    end
  end

  pqa_link_collector u_collector (
      .clk_i,
      .forget_i(reply_wipe_o),
      .run_i(state_q == StCollect),
      .give_up_i(impatient || hungry_q || offered_q != '0),
      .done_o(collected),
      .offered_i(offered_q),
      .data_i(core_i.data),
      .last_i(core_i.last),
      .ready_o(ready),
      .push_o(reply_push_o),
      .byte_o(reply_byte_o),
      .words_o(words),
      .secret_o(secret),
      .last_o(packet_ends)
  );

  assign core_o = '{
          do_abort: abort_q,
          do_zeroise: zeroise_q,
          kdi_data: kdi_data,
          data: data,
          last: last,
          valid: valid,
          ready: ready
      };

  assign reply_o = '{
          reserved: '0,
          was_wiped: was_wiped_i && !attached_q,
          was_reset: !attached_q,
          busy: busy_q,
          last: packet_ends,
          secret: secret,
          free: ~valid,
          taken: taken,
          version: 8'(LinkVersion),
          number: number_q,
          words: words,
          sync: 8'(LinkReplySync)
      };

endmodule
