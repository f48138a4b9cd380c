// Decides who the host is, which requests count, and when everything is wiped.
//
//   an intact request from                               | does
//   outside the board's network                          | nothing
//   a stranger, while a host's claim holds               | nothing
//   a stranger, otherwise                                | wipes the keys, and makes it the host
//   the host with a claim, and a stamp that is not newer | nothing
//   the host, in another epoch                           | gets a reply
//   the host, with a signal                              | wipes the buffers, and signals the core
//   the host with a claim, and the next number           | gives its words to the core
//
// An abort or a zeroise makes a claim. Every wipe begins a new epoch, so no request counts twice.
module pqa_ethernet_session
  import pqa_datagram_pkg::*;
  import pqa_ethernet_pkg::*;
#(
    parameter int unsigned WipeCycles = OutputWords + 16  // enough for the largest buffer
) (
    input logic        clk_i,
    input logic        rst_i,
    input logic        second_i,  // a pulse each second
    input logic [23:0] network_i, // the first three bytes of the board's address

    // These stand for three cycles from ended_i, and so long no other datagram ends.
    input peer_t    peer_i,
    // verilator lint_off UNUSEDSIGNAL
    input command_t command_i,
    // verilator lint_on UNUSEDSIGNAL
    input session_t session_i,
    input logic     has_body_i,
    input logic     overflow_i,
    input logic     ended_i,
    input logic     intact_i,

    output logic settle_o,   // a pulse for each datagram
    output logic keep_o,     // with settle_o: its words go to the core
    output logic heard_o,    // with settle_o: it deserves a reply
    output logic current_o,  // with heard_o: its `received` and `rewind` count

    output logic      has_host_o,
    output peer_t     host_o,
    output session_t  session_o,   // the epoch, and the last stamp that was heard
    output signal_e   signal_o,    // what began the epoch
    output position_t number_o,    // the next that is due

    output logic wipe_o,
    output logic abort_o,
    output logic zeroise_o
);

  logic [$clog2(WipeCycles)-1:0] wiped_q;
  logic [$clog2(SilenceSeconds+1)-1:0] quiet_q;
  logic signed [31:0] lead;
  logic ended_q, is_sound_q, is_host_q, is_newer_q, is_in_epoch_q, is_next_q;
  logic is_claimed, is_sound, adopts, hears, obeys, continues, expires, wipes, aborts;

  assign lead = session_i.stamp - session_o.stamp;
  assign is_claimed = signal_o inside {SignalAbort, SignalZeroise};

  assign expires = rst_i || (second_i && quiet_q == $bits(quiet_q)'(SilenceSeconds));
  assign is_sound = is_sound_q && !wipe_o && !expires;
  assign adopts = is_sound && !is_host_q && (!is_claimed || quiet_q > $bits(quiet_q)'(GraceSeconds));
  assign hears = is_sound && is_host_q && (!is_claimed || is_newer_q);
  assign obeys = hears && is_in_epoch_q && command_i.signal != SignalNone;
  assign continues = hears && is_in_epoch_q && command_i.signal == SignalNone && is_claimed;
  assign wipes = expires || adopts || obeys;
  assign aborts = obeys && command_i.signal == SignalAbort;

  // The wide comparisons have a cycle to themselves.
  always_ff @(posedge clk_i) begin
    ended_q <= ended_i;
    // The stack would broadcast a reply to an address that ends in 255.
    is_sound_q <= ended_i && intact_i && !wipe_o && peer_i.address[31:8] == network_i &&
        peer_i.address[7:0] != '1;
    is_host_q <= has_host_o && peer_i == host_o;
    is_newer_q <= lead >= 0 && session_i.stamp != session_o.stamp;
    is_in_epoch_q <= session_i.epoch == session_o.epoch;
    is_next_q <= has_body_i && !overflow_i && command_i.number == number_o;
  end

  always_ff @(posedge clk_i) begin
    settle_o <= ended_q;
    keep_o <= continues && is_next_q;
    heard_o <= adopts || hears;
    current_o <= continues;
    abort_o <= aborts;
    zeroise_o <= wipes && !aborts;

    if (adopts) {has_host_o, host_o, signal_o} <= {1'b1, peer_i, SignalNone};
    if (adopts || hears) session_o.stamp <= session_i.stamp;
    if (obeys) signal_o <= signal_e'(command_i.signal);
    if (expires) {has_host_o, signal_o} <= {1'b0, SignalNone};

    // It has no reset, and runs while there is no host. So an epoch from before a reset, or even
    // from before the power went, comes back only by chance.
    if (!has_host_o || abort_o || zeroise_o) session_o.epoch <= session_o.epoch + 1'b1;

    if (wipe_o) number_o <= '0;
    else if (continues && is_next_q) number_o <= number_o + 1'b1;

    // It also runs with no host, since even a damaged request may leave a secret in a buffer.
    if (expires || adopts || hears) quiet_q <= '0;
    else if (second_i) quiet_q <= quiet_q + 1'b1;

    wiped_q <= wipes || !wipe_o ? '0 : wiped_q + 1'b1;
    wipe_o  <= wipes || (wipe_o && wiped_q != $bits(wiped_q)'(WipeCycles - 1));
  end

endmodule
