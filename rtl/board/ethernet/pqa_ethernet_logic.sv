// All that stands between a gigabit PHY's bytes and a core, whatever the board and the core:
// LiteEth's UDP stack, the link and the LEDs. docs/integrate/ethernet.md is the manual.
//
// This module only routes. Every output to the core comes straight from a register.
module pqa_ethernet_logic
  import pqa_datagram_pkg::*;
  import pqa_ethernet_pkg::*;
#(
    parameter int unsigned ClockHz = 80_000_000
) (
    input  logic                        clk_i,
    input  logic                        reset_i,    // asynchronous; wipes the link and the core
    input  logic                        second_i,   // a pulse each second
    input  logic                 [31:0] address_i,  // the board's, in IPv4; a constant
    output pqa_board_pkg::leds_t        leds_o,
    output logic                        wiping_o,   // every frame is lost meanwhile

    // As in GMII: a frame is its preamble, its bytes and its check sequence.
    input  logic       phy_clk_i,
    input  logic [7:0] phy_rx_data_i,
    input  logic       phy_rx_valid_i,
    output logic [7:0] phy_tx_data_o,
    output logic       phy_tx_valid_o,

    output logic rst_o,
    output logic abort_o,
    output logic zeroise_o,
    input  logic busy_i,

    output logic [ 63:0] pdi_data_o,
    output logic         pdi_last_o,
    output logic         pdi_valid_o,
    input  logic         pdi_ready_i,
    output logic [ 63:0] sdi_data_o,
    output logic         sdi_last_o,
    output logic         sdi_valid_o,
    input  logic         sdi_ready_i,
    output logic [ 63:0] rdi_data_o,
    output logic         rdi_valid_o,
    input  logic         rdi_ready_i,
    output logic [127:0] kdi_data_o,
    output logic         kdi_last_o,
    output logic         kdi_valid_o,
    input  logic         kdi_ready_i,
    input  logic [ 63:0] pdo_data_i,
    input  logic         pdo_last_i,
    input  logic         pdo_valid_i,
    output logic         pdo_ready_o,
    input  logic [ 63:0] sdo_data_i,
    input  logic         sdo_last_i,
    input  logic         sdo_valid_i,
    output logic         sdo_ready_o
);

  // Locally administered. The rest of the MAC address is that of the IP address.
  localparam logic [15:0] MacPrefix = 16'h0250;

  peer_t rx_peer, peer, host;
  command_t command;
  session_t request_session, session;
  answer_t answer;
  signal_e signal;
  entry_t entry;
  tagged_t output_word;
  position_t [Ports-1:0] taken;
  position_t number, written, received, position, reply_offset, reply_number;
  logic [31:0] rx_data, tx_data, reply_stamp;
  logic [15:0] tx_bytes;
  logic [7:0] rx_ahead_q, rx_byte_q, tx_byte, reply_words;
  logic [Ports-1:0] push;
  logic rst, wipe, phy_reset_q, phy_rst;
  logic rx_ahead_valid_q, rx_byte_valid_q, rx_byte_last_q, tx_byte_valid;
  logic rx_last, rx_valid, tx_last, tx_valid, tx_ready;
  logic has_body, ended, intact, overflow, settle, keep, heard, current, has_host;
  logic moved, coins_are_spare, round_ends, status, start, done, reply_busy;

  pqa_reset_synchroniser u_reset (
      .clk_i,
      .request_i(reset_i),
      .rst_o(rst)
  );

  // The resets of the core and of the stack fan out widely, so each has a register to itself.
  always_ff @(posedge clk_i) {rst_o, wiping_o, phy_reset_q} <= {rst, wipe, wipe};

  // ---- The stack ----

  pqa_reset_synchroniser u_phy_reset (
      .clk_i(phy_clk_i),
      .request_i(phy_reset_q),
      .rst_o(phy_rst)
  );

  // The stack must be told of a frame's end with its final byte.
  always_ff @(posedge phy_clk_i) begin
    {rx_ahead_q, rx_ahead_valid_q} <= {phy_rx_data_i, phy_rx_valid_i};
    {rx_byte_q, rx_byte_valid_q} <= {rx_ahead_q, rx_ahead_valid_q};
    rx_byte_last_q <= rx_ahead_valid_q && !phy_rx_valid_i;
    {phy_tx_data_o, phy_tx_valid_o} <= tx_byte_valid && !phy_rst ? {tx_byte, 1'b1} : '0;
  end

  pqa_udp_stack u_stack (
      .clk_i,
      .rst_i(wiping_o),
      .mac_i({MacPrefix, address_i}),
      .address_i,
      .phy_clk_i,
      .phy_rst_i(phy_rst),
      .phy_rx_data_i(rx_byte_q),
      .phy_rx_last_i(rx_byte_last_q),
      .phy_rx_valid_i(rx_byte_valid_q),
      .phy_tx_data_o(tx_byte),
      .phy_tx_valid_o(tx_byte_valid),
      .rx_address_o(rx_peer.address),
      .rx_port_o(rx_peer.port),
      .rx_data_o(rx_data),
      .rx_last_o(rx_last),
      .rx_valid_o(rx_valid),
      .tx_address_i(host.address),
      .tx_port_i(host.port),
      .tx_bytes_i(tx_bytes),
      .tx_data_i(tx_data),
      .tx_last_i(tx_last),
      .tx_valid_i(tx_valid),
      .tx_ready_o(tx_ready)
  );

  // ---- From the host to the core ----

  pqa_ethernet_receiver u_receiver (
      .clk_i,
      .wipe_i(wipe),
      .data_i(rx_data),
      .last_i(rx_last),
      .valid_i(rx_valid),
      .peer_i(rx_peer),
      .push_o(push),
      .entry_o(entry),
      .peer_o(peer),
      .command_o(command),
      .session_o(request_session),
      .has_body_o(has_body),
      .ended_o(ended),
      .intact_o(intact)
  );

  pqa_ethernet_session u_session (
      .clk_i,
      .rst_i(rst),
      .second_i,
      .network_i(address_i[31:8]),
      .peer_i(peer),
      .command_i(command),
      .session_i(request_session),
      .has_body_i(has_body),
      .overflow_i(overflow),
      .ended_i(ended),
      .intact_i(intact),
      .settle_o(settle),
      .keep_o(keep),
      .heard_o(heard),
      .current_o(current),
      .has_host_o(has_host),
      .host_o(host),
      .session_o(session),
      .signal_o(signal),
      .number_o(number),
      .wipe_o(wipe),
      .abort_o,
      .zeroise_o
  );

  pqa_ethernet_inputs u_inputs (
      .clk_i,
      .wipe_i(wipe),
      .push_i(push),
      .entry_i(entry),
      .overflow_o(overflow),
      .settle_i(settle),
      .keep_i(keep),
      .taken_o(taken),
      .moved_o(moved),
      .round_ends_i(round_ends),
      .pdi_data_o,
      .pdi_last_o,
      .pdi_valid_o,
      .pdi_ready_i,
      .sdi_data_o,
      .sdi_last_o,
      .sdi_valid_o,
      .sdi_ready_i,
      .rdi_data_o,
      .rdi_valid_o,
      .rdi_ready_i,
      .kdi_data_o,
      .kdi_last_o,
      .kdi_valid_o,
      .kdi_ready_i
  );

  pqa_overlap_counter u_overlaps (
      .clk_i,
      .clear_i(wipe),
      .pdi_data_i(pdi_data_o),
      .pdi_last_i(pdi_last_o),
      .pdi_fire_i(pdi_valid_o && pdi_ready_i),
      .status_fire_i(pdo_valid_i && pdo_ready_o && pdo_last_i),
      .coins_are_spare_o(coins_are_spare)
  );

  // ---- From the core to the host ----

  pqa_ethernet_outbox u_outbox (
      .clk_i,
      .wipe_i(wipe),
      .pdo_data_i,
      .pdo_last_i,
      .pdo_valid_i,
      .pdo_ready_o,
      .sdo_data_i,
      .sdo_last_i,
      .sdo_valid_i,
      .sdo_ready_o,
      .coins_are_spare_i(coins_are_spare),
      .round_ends_o(round_ends),
      .written_o(written),
      .status_o(status),
      .received_i(received),
      .position_i(position),
      .word_o(output_word)
  );

  pqa_ethernet_scheduler u_scheduler (
      .clk_i,
      .wipe_i(wipe),
      .has_host_i(has_host),
      .heard_i(heard),
      .current_i(current),
      .rewind_i(command.rewind),
      .received_i(command.received),
      .stamp_i(session.stamp),
      .number_i(number),
      .busy_i,
      .moved_i(moved),
      .written_i(written),
      .status_i(status),
      .received_o(received),
      .start_o(start),
      .offset_o(reply_offset),
      .words_o(reply_words),
      .stamp_o(reply_stamp),
      .number_o(reply_number),
      .busy_o(reply_busy),
      .done_i(done)
  );

  assign answer = '{
          offset: reply_offset,
          number: reply_number,
          words: reply_words,
          version: 8'(Version),
          busy: reply_busy,
          signal: signal,
          sync: 8'(AnswerSync),
          default: '0
      };

  pqa_ethernet_sender u_sender (
      .clk_i,
      .wipe_i(wipe),
      .start_i(start),
      .answer_i(answer),
      .session_i({session.epoch, reply_stamp}),
      .taken_i(taken),
      .done_o(done),
      .position_o(position),
      .word_i(output_word),
      .bytes_o(tx_bytes),
      .data_o(tx_data),
      .last_o(tx_last),
      .valid_o(tx_valid),
      .ready_i(tx_ready)
  );

  pqa_board_leds #(
      .ClockHz(ClockHz)
  ) u_leds (
      .clk_i,
      .rst_i(rst),
      .attached_i(signal inside {SignalAbort, SignalZeroise}),
      .busy_i,
      .traffic_i(heard),
      .damaged_i(ended && !intact),
      .signal_i(abort_o || zeroise_o),
      .leds_o
  );

endmodule
