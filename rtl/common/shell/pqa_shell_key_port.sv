// The kdi port: a public key that is too large to keep, passed to the core a word a cycle.
//
// The packet has no header, so its length is checked against the profile as it goes by. The word
// that shows it to be wrong is not passed on, and padding is forced to zero. The port opens with an
// instruction that has has_kdi, but takes nothing until that has been accepted or refused.
module pqa_shell_key_port
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic  stop_i,      // abort or zeroise: close the port at this edge
    input logic  opens_i,     // an instruction with has_kdi has just arrived
    input logic  run_i,
    input logic  run_next_i,
    input logic  discard_i,   // read on to `last`, and keep nothing
    input size_t bytes_i,     // right a cycle before run_i rises

    input  logic [8*KeyWordBytes-1:0] kdi_data_i,
    input  logic                      kdi_last_i,
    input  logic                      kdi_valid_i,
    output logic                      kdi_ready_o,

    output key_word_t key_o,
    output logic      key_valid_o,
    input  logic      key_ready_i,

    output logic open_o,       // the packet has not ended
    output logic bad_length_o
);

  localparam int unsigned TailWidth = $clog2(KeyWordBytes);

  size_t left_q;
  key_word_t word;
  logic final_word_q, open_d, in_fire, ends_well, room_next, unused_room;
  logic [KeyWordBytes-1:0] padding_q;

  assign in_fire = kdi_valid_i && kdi_ready_o;
  assign ends_well = kdi_last_i == final_word_q;
  // An instruction word that was taken at the edge of a stop opens nothing.
  assign open_d = !(rst_i || stop_i) && (opens_i ? !discard_i : open_o && !(in_fire && kdi_last_i));

  always_ff @(posedge clk_i) begin
    open_o <= open_d;
    kdi_ready_o <= open_d && (run_next_i || discard_i) && room_next;
    padding_q <= bytes_i[TailWidth-1:0] == 0 ? '0 : '1 << bytes_i[TailWidth-1:0];

    if (!run_i) begin
      left_q <= bytes_i;
      final_word_q <= bytes_i <= size_t'(KeyWordBytes);
      bad_length_o <= 1'b0;
    end else if (in_fire) begin
      left_q <= left_q - size_t'(KeyWordBytes);
      final_word_q <= left_q <= size_t'(2 * KeyWordBytes);
      if (!ends_well) bad_length_o <= 1'b1;
    end
  end

  always_comb begin
    word.last = final_word_q;
    for (int i = 0; i < KeyWordBytes; i++) begin
      word.data[8*i+:8] = final_word_q && padding_q[i] ? '0 : kdi_data_i[8*i+:8];
    end
  end

  pqa_slice #(
      .Width($bits(key_word_t))
  ) u_words (
      .clk_i,
      .rst_i,
      .clear_i(!run_i),
      .in_data_i(word),
      .in_valid_i(in_fire && ends_well && !bad_length_o),
      .in_ready_o(unused_room),
      .in_ready_next_o(room_next),
      .out_data_o(key_o),
      .out_valid_o(key_valid_o),
      .out_ready_i(key_ready_i)
  );

endmodule
