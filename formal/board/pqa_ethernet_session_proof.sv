// pqa_ethernet_session, whatever datagrams come: the board has one host, heeds and answers only
// that one, counts no request twice, and wipes when the host changes or falls silent.
module pqa_ethernet_session_proof
  import pqa_datagram_pkg::*;
  import pqa_ethernet_pkg::*;
(
    input logic clk_i, rst_i, second_i, has_body_i, overflow_i, ended_i, intact_i,
    input peer_t peer_i,
    input command_t command_i,
    input session_t session_i
);

  localparam int unsigned WipeCycles = 3;
  localparam logic [23:0] Network = 24'hc0a8d5;

  peer_t host_o, host_q;
  session_t session_o;
  signal_e signal_o;
  position_t number_o, number_q;
  logic settle_o, keep_o, heard_o, current_o, has_host_o, wipe_o, abort_o, zeroise_o, booted;

  pqa_ethernet_session #(.WipeCycles(WipeCycles)) u_dut (.*, .network_i(Network));
  pqa_boot_checker u_boot (.*, .booted_o(booted));

  logic [$bits(peer_t)+$bits(command_t)+$bits(session_t)+1:0] request, request_q;
  logic [31:0] epoch_q;
  logic [7:0] silent_q, silent, wiped_q;
  logic [1:0] ended_q, intact_q;
  logic had_host_q, was_claimed_q, was_due_q, was_reset_q, was_signalled_q, was_wiping_q;
  logic changes, is_signalled;

  assign request = {peer_i, command_i, session_i, has_body_i, overflow_i};
  assign changes = has_host_o && (!had_host_q || host_o != host_q);
  assign is_signalled = abort_o || zeroise_o;
  // The seconds since the host was last heard, or since the last wipe for silence.
  assign silent = heard_o || was_due_q ? '0 : silent_q;

  always_ff @(posedge clk_i) begin
    {request_q, host_q, had_host_q} <= {request, host_o, has_host_o};
    {number_q, epoch_q} <= {number_o, session_o.epoch};
    {ended_q, intact_q} <= {ended_q[0], ended_i, intact_q[0], intact_i};
    was_claimed_q <= signal_o inside {SignalAbort, SignalZeroise};
    was_due_q <= rst_i || (second_i && 32'(silent) >= SilenceSeconds);
    {was_reset_q, was_signalled_q, was_wiping_q} <= {rst_i, is_signalled, wipe_o};
    silent_q <= silent + 8'(second_i);
    wiped_q <= is_signalled ? 1 : wiped_q + 8'(32'(wiped_q) < WipeCycles);
  end

  // The seconds before the cycle that decided on a request.
  logic [7:0] silent_before_q;
  always_ff @(posedge clk_i) silent_before_q <= silent;

  always_comb begin
    // What pqa_ethernet_receiver keeps to.
    if (ended_q != '0) assume (request == request_q && !ended_i);

    if (booted) begin
      hears_only_its_host : assert (!heard_o || (intact_q[1] && ended_q[1] && has_host_o &&
          peer_i == host_o));
      its_host_is_one_neighbour : assert (!has_host_o ||
          (host_o.address[31:8] == Network && host_o.address[7:0] != '1));
      a_new_host_wipes : assert (!changes || (zeroise_o && wipe_o && signal_o == SignalNone));
      a_claim_holds : assert (!(changes && was_claimed_q) || 32'(silent_before_q) > GraceSeconds);
      a_silence_wipes : assert (!was_due_q || (zeroise_o && wipe_o && !has_host_o));
      nothing_else_wipes : assert (!is_signalled || was_due_q || changes ||
          (heard_o && session_i.epoch == epoch_q && command_i.signal != SignalNone));
      a_wipe_is_whole : assert (wipe_o == (is_signalled || 32'(wiped_q) < WipeCycles));
      a_wipe_ends_the_epoch : assert (was_reset_q || !was_signalled_q ||
          session_o.epoch == epoch_q + 1'b1);
      keeps_only_the_next : assert (!keep_o || (heard_o && was_claimed_q && !changes &&
          session_i.epoch == session_o.epoch && command_i.number == number_q && !overflow_i));
      keeps_it_once : assert (wipe_o || number_o == (was_wiping_q ? '0 : number_q + 16'(keep_o)));

      keeps : cover (keep_o);
      changes_its_host : cover (changes && was_claimed_q);

      // For the induction.
      same_state : assert (8'(u_dut.quiet_q) == silent && 32'(silent) <= SilenceSeconds &&
          (has_host_o || signal_o == SignalNone) && (!is_signalled || u_dut.wiped_q == 0) &&
          (is_signalled || (wipe_o ? 8'(u_dut.wiped_q) == wiped_q : 32'(wiped_q) == WipeCycles)));
    end
  end

endmodule
