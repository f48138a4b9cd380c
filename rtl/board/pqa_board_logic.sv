// All that stands between a board's pins and a core, whatever the board and the core: the reset
// synchroniser, the link, its watchdog and the LEDs. Every output to the core comes straight from a
// register.
module pqa_board_logic
  import pqa_board_pkg::*;
#(
    parameter int unsigned ClockHz = 75_000_000,
    parameter int unsigned Baud = 3_000_000
) (
    input  logic  clk_i,
    input  logic  reset_i,     // asynchronous; wipes the link's buffers and the core
    input  logic  second_i,    // a pulse each second
    input  logic  rx_i,
    output logic  tx_o,
    output leds_t leds_o,
    output logic  listening_o, // the link has nothing to do until the host sends more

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

  to_core_t to_core;
  from_core_t from_core;
  logic pressed, rst, was_wiped, received, heard, attached, damaged, unused_rdi_last;

  // The core's reset fans out widely, so it has a register to itself.
  always_ff @(posedge clk_i) rst_o <= rst;

  assign {abort_o, zeroise_o} = {to_core.do_abort, to_core.do_zeroise};
  assign {kdi_data_o, rdi_data_o, sdi_data_o, pdi_data_o} = {to_core.kdi_data, to_core.data};
  assign {kdi_last_o, unused_rdi_last, sdi_last_o, pdi_last_o} = to_core.last;
  assign {kdi_valid_o, rdi_valid_o, sdi_valid_o, pdi_valid_o} = to_core.valid;
  assign {sdo_ready_o, pdo_ready_o} = to_core.ready;
  assign from_core = '{
          busy: busy_i,
          ready: {kdi_ready_i, rdi_ready_i, sdi_ready_i, pdi_ready_i},
          data: {sdo_data_i, pdo_data_i},
          last: {sdo_last_i, pdo_last_i},
          valid: {sdo_valid_i, pdo_valid_i}
      };

  pqa_reset_synchroniser u_reset (
      .clk_i,
      .request_i(reset_i),
      .rst_o(pressed)
  );

  pqa_link_watchdog u_watchdog (
      .clk_i,
      .rst_i(pressed),
      .second_i,
      .received_i(received),
      .heard_i(heard),
      .attached_i(attached),
      .rst_o(rst),
      .was_wiped_o(was_wiped)
  );

  pqa_link #(
      .ClockHz(ClockHz),
      .Baud   (Baud)
  ) u_link (
      .clk_i,
      .rst_i(rst),
      .was_wiped_i(was_wiped),
      .rx_i,
      .tx_o,
      .core_o(to_core),
      .core_i(from_core),
      .listening_o,
      .attached_o(attached),
      .received_o(received),
      .heard_o(heard),
      .damaged_o(damaged)
  );

  pqa_board_leds #(
      .ClockHz(ClockHz)
  ) u_leds (
      .clk_i,
      .rst_i(rst),
      .attached_i(attached),
      .busy_i,
      .traffic_i(!listening_o),
      .damaged_i(damaged),
      .signal_i(abort_o || zeroise_o),
      .leds_o
  );

endmodule
