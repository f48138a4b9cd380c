// The shell's input ports. Each is open only while its instruction has something to read from it.
//
// pdi closes at `last` and opens when the shell is idle again. So the next instruction waits
// outside, where no clear can lose it, and its word goes straight from the port to instruction_o.
module pqa_shell_intake
  import pqa_protocol_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic stop_i,        // abort or zeroise: close every port at this edge
    input logic idle_i,
    input logic idle_next_i,
    input logic discard_i,     // read on to `last`, and keep nothing
    input logic coins_next_i,  // the core may draw coins in the next cycle

    input  logic [63:0] pdi_data_i,
    input  logic        pdi_last_i,
    input  logic        pdi_valid_i,
    output logic        pdi_ready_o,
    input  logic [63:0] sdi_data_i,
    input  logic        sdi_last_i,
    input  logic        sdi_valid_i,
    output logic        sdi_ready_o,
    input  logic [63:0] rdi_data_i,
    input  logic        rdi_valid_i,
    output logic        rdi_ready_o,

    output instruction_t instruction_o,
    output logic         instruction_last_o,
    output logic         arrived_o,           // instruction_o is new in this cycle
    output logic         drained_o,           // every packet of the instruction has ended

    // The words after the instruction word: sdi's if it has an sdi packet, or else pdi's.
    output logic [63:0] word_data_o,
    output logic        word_last_o,
    output logic        word_valid_o,
    input  logic        word_ready_i,

    output logic [63:0] coin_data_o,
    output logic        coin_valid_o,
    input  logic        coin_ready_i
);

  logic pdi_open_d, pdi_open_q, sdi_open_d, sdi_open_q, coins_q;
  logic pdi_fire, sdi_fire, word_room_next, coin_room_next, unused_word_room, unused_coin_room;

  assign pdi_fire = pdi_valid_i && pdi_ready_o;
  assign sdi_fire = sdi_valid_i && sdi_ready_o;
  assign drained_o = !pdi_open_q && !sdi_open_q;

  always_comb begin
    pdi_open_d = idle_next_i || (pdi_open_q && !(pdi_fire && pdi_last_i));
    sdi_open_d = arrived_o ? instruction_o.has_sdi : sdi_open_q && !(sdi_fire && sdi_last_i);
    // An instruction word that was taken at the edge of a stop opens nothing.
    if (arrived_o && discard_i) sdi_open_d = 1'b0;
    if (rst_i || stop_i) {pdi_open_d, sdi_open_d} = '0;
  end

  always_ff @(posedge clk_i) begin
    pdi_open_q <= pdi_open_d;
    sdi_open_q <= sdi_open_d;
    coins_q <= !rst_i && coins_next_i;
    pdi_ready_o <= pdi_open_d && word_room_next;
    sdi_ready_o <= sdi_open_d && word_room_next;
    rdi_ready_o <= !rst_i && coins_next_i && coin_room_next;

    arrived_o <= !rst_i && idle_i && pdi_valid_i;
    if (rst_i) {instruction_last_o, instruction_o} <= '0;
    else if (idle_i && pdi_valid_i) {instruction_last_o, instruction_o} <= {pdi_last_i, pdi_data_i};
  end

  pqa_slice #(
      .Width(65)
  ) u_words (
      .clk_i,
      .rst_i,
      .clear_i(discard_i),
      .in_data_i(instruction_o.has_sdi ? {sdi_last_i, sdi_data_i} : {pdi_last_i, pdi_data_i}),
      .in_valid_i(instruction_o.has_sdi ? sdi_fire : pdi_fire),
      .in_ready_o(unused_word_room),
      .in_ready_next_o(word_room_next),
      .out_data_o({word_last_o, word_data_o}),
      .out_valid_o(word_valid_o),
      .out_ready_i(word_ready_i)
  );

  pqa_slice #(
      .Width(64)
  ) u_coins (
      .clk_i,
      .rst_i,
      .clear_i(!coins_q),
      .in_data_i(rdi_data_i),
      .in_valid_i(rdi_valid_i && rdi_ready_o),
      .in_ready_o(unused_coin_room),
      .in_ready_next_o(coin_room_next),
      .out_data_o(coin_data_o),
      .out_valid_o(coin_valid_o),
      .out_ready_i(coin_ready_i)
  );

endmodule
