// All the streams and signals of a core, over one UART. docs/integrate/serial-link.md is the
// manual.
//
// The host sends a request and the board replies; the board never speaks first, and hears nothing
// between the end of a request and the end of its reply. This module only routes.
module pqa_link
  import pqa_link_pkg::*;
  import pqa_board_pkg::*;
#(
    parameter int unsigned ClockHz = 75_000_000,
    parameter int unsigned Baud = 3_000_000
) (
    input logic clk_i,
    input logic rst_i,       // at least 4 cycles
    input logic was_wiped_i, // the last reset was for silence

    input  logic rx_i,
    output logic tx_o,

    output to_core_t   core_o,
    input  from_core_t core_i,

    output logic listening_o,
    output logic attached_o,
    output logic received_o,   // a pulse for each byte
    output logic heard_o,      // a pulse for each intact request
    output logic damaged_o     // a pulse for each frame that is dropped
);

  request_t request;
  reply_t reply;
  address_t request_address, reply_address;
  logic [7:0] rx_data, tx_data, request_byte, reply_byte, collected_byte;
  logic rx_valid, tx_valid, tx_ready, ended, intact, send, sent;
  logic request_push, request_wipe, request_empty, reply_push, reply_wipe, reply_empty;

  assign attached_o = !reply.was_reset;
  assign received_o = rx_valid;
  assign heard_o    = listening_o && ended && intact;
  assign damaged_o  = listening_o && ended && !intact;

  pqa_uart_receiver #(
      .ClockHz(ClockHz),
      .Baud   (Baud)
  ) u_receiver (
      .clk_i,
      .rst_i,
      .line_i (rx_i),
      .data_o (rx_data),
      .valid_o(rx_valid)
  );

  pqa_link_deframer u_deframer (
      .clk_i,
      .listen_i(listening_o),
      .data_i(rx_data),
      .valid_i(rx_valid),
      .request_o(request),
      .push_o(request_push),
      .ended_o(ended),
      .intact_o(intact)
  );

  pqa_link_buffer u_request (
      .clk_i,
      .rst_i,
      .push_i(request_push),
      .data_i(rx_data),
      .wipe_i(request_wipe),
      .empty_o(request_empty),
      .address_i(request_address),
      .data_o(request_byte)
  );

  pqa_link_server u_server (
      .clk_i,
      .rst_i,
      .was_wiped_i,
      .listen_o(listening_o),
      .ended_i(ended),
      .intact_i(intact),
      .request_i(request),
      .request_address_o(request_address),
      .request_byte_i(request_byte),
      .request_wipe_o(request_wipe),
      .request_empty_i(request_empty),
      .send_o(send),
      .sent_i(sent),
      .reply_o(reply),
      .reply_push_o(reply_push),
      .reply_byte_o(collected_byte),
      .reply_wipe_o(reply_wipe),
      .reply_empty_i(reply_empty),
      .core_o,
      .core_i
  );

  pqa_link_buffer u_reply (
      .clk_i,
      .rst_i,
      .push_i(reply_push),
      .data_i(collected_byte),
      .wipe_i(reply_wipe),
      .empty_o(reply_empty),
      .address_i(reply_address),
      .data_o(reply_byte)
  );

  pqa_link_framer u_framer (
      .clk_i,
      .run_i(send),
      .done_o(sent),
      .reply_i(reply),
      .address_o(reply_address),
      .body_i(reply_byte),
      .data_o(tx_data),
      .valid_o(tx_valid),
      .ready_i(tx_ready)
  );

  pqa_uart_transmitter #(
      .ClockHz(ClockHz),
      .Baud   (Baud)
  ) u_transmitter (
      .clk_i,
      .rst_i,
      .data_i (tx_data),
      .valid_i(tx_valid),
      .ready_o(tx_ready),
      .line_o (tx_o)
  );

endmodule
