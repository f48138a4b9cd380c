// The words of both outputs, in the order in which they left the core. Each stays until the host
// says that it has it, so that a lost reply is sent again and never computed again.
module pqa_ethernet_outbox
  import pqa_datagram_pkg::*;
  import pqa_ethernet_pkg::*;
(
    input logic clk_i,
    input logic wipe_i,

    input  logic [63:0] pdo_data_i,
    input  logic        pdo_last_i,
    input  logic        pdo_valid_i,
    output logic        pdo_ready_o,
    input  logic [63:0] sdo_data_i,
    input  logic        sdo_last_i,
    input  logic        sdo_valid_i,
    output logic        sdo_ready_o,

    input  logic coins_are_spare_i,  // if a status leaves now
    output logic round_ends_o,       // such a status has just left

    output position_t written_o,
    output logic      status_o,    // written_o has just passed a status
    input  position_t received_i,  // the host has every word before this
    // verilator lint_off UNUSEDSIGNAL
    input  position_t position_i,
    // verilator lint_on UNUSEDSIGNAL
    output tagged_t   word_o       // two cycles after its position
);

  localparam int unsigned AddressWidth = $clog2(OutputWords);
  // More than the words that still come once the buffer is found to be this nearly full.
  localparam int unsigned Margin = 8;

  tagged_t word_q;
  position_t held_q;
  logic push_q, has_room_q;

  assign round_ends_o = word_q.tag[TagEndsRound];

  always_ff @(posedge clk_i) begin
    held_q <= written_o - received_i;
    has_room_q <= held_q < position_t'(OutputWords - Margin);
    sdo_ready_o <= has_room_q && sdo_valid_i;
    pdo_ready_o <= has_room_q && !sdo_valid_i;

    push_q <= (pdo_ready_o && pdo_valid_i) || (sdo_ready_o && sdo_valid_i);
    word_q <= '{tag: '0, data: sdo_ready_o ? sdo_data_i : pdo_data_i};
    word_q.tag[TagSecret] <= sdo_ready_o;
    word_q.tag[TagLast] <= sdo_ready_o ? sdo_last_i : pdo_last_i;
    word_q.tag[TagEndsRound] <= pdo_ready_o && pdo_valid_i && pdo_last_i && coins_are_spare_i;

    if (push_q) written_o <= written_o + 1'b1;
    status_o <= push_q && word_q.tag[TagLast] && !word_q.tag[TagSecret];
    if (wipe_i) {pdo_ready_o, sdo_ready_o, push_q, word_q, written_o, status_o} <= '0;
  end

  pqa_ethernet_ram #(
      .Width($bits(tagged_t)),
      .AddressWidth(AddressWidth)
  ) u_ram (
      .clk_i,
      .wipe_i,
      .write_i(push_q),
      .write_address_i(AddressWidth'(written_o)),
      .write_data_i(word_q),
      .read_address_i(AddressWidth'(position_i)),
      .read_data_o(word_o)
  );

endmodule
