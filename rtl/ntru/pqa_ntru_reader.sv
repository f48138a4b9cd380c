// Reads the text memory as pieces: sData = OID, m, b, the start of h; or a plaintext; or a secret.
//
// The time for sData depends on the message's length, which the hasher's deadline hides.
module pqa_ntru_reader
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input set_t       set_i,
    input logic       is_kem_i,
    input logic       is_private_i,
    input logic       start_seed_i,
    input logic       start_text_i,
    input logic [7:0] length_i,

    output text_address_t        address_o,
    input  logic          [63:0] word_i,

    input  logic   room_i,
    output piece_t piece_o
);

  typedef enum logic [2:0] {
    StIdle,
    StHead,  // the OID, or the plaintext's length
    StMessage,
    StCoins,
    StKey
  } state_e;

  typedef struct packed {
    logic       is_head;
    logic       last;
    logic [3:0] count;    // 0 for no piece
  } order_t;

  state_e state_d, state_q;
  order_t order_d, order;
  logic [7:0] left_q;  // bytes of the message
  logic [23:0] head_q;
  logic is_seed_q, message_ends, part_ends;

  assign message_ends = left_q[7:3] == 0;
  assign part_ends = address_o[1:0] == last_coin_word(set_i);

  always_comb begin
    state_d = state_q;
    order_d = '{count: 4'd8, default: '0};
    unique case (state_q)
      StHead: begin
        order_d = '{is_head: 1'b1, last: 1'b0, count: is_seed_q ? 4'd3 : 4'd1};
        state_d = StMessage;
      end
      StMessage: begin
        if (message_ends) order_d.count = left_q[3:0];
        order_d.last = !is_seed_q && (message_ends || left_q == 8);
        if (order_d.last) state_d = StIdle;
        else if (message_ends) state_d = StCoins;
      end
      StCoins: if (part_ends) state_d = StKey;
      StKey: begin
        order_d.last = part_ends;
        if (part_ends) state_d = StIdle;
      end
      default: order_d = '0;
    endcase
    if (!room_i) {state_d, order_d} = {state_q, order_t'('0)};
    if (start_seed_i || start_text_i) state_d = start_text_i && is_kem_i ? StMessage : StHead;
    if (halt_i) state_d = StIdle;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    if (state_q == StIdle) begin
      is_seed_q <= start_seed_i;
      address_o <= TextMessage;
      left_q <= start_seed_i ? length_i : is_kem_i ? 8'(SecretBytes) : longest(set_i);
      head_q <= start_seed_i ? Oid[set_i] : 24'(length_i);
    end else if (room_i && state_q != StHead) begin
      left_q[7:3] <= left_q[7:3] - 1'b1;
      if (state_q == StMessage && message_ends) address_o <= TextCoins;
      else if (state_q == StCoins && part_ends) address_o <= text_key(is_private_i);
      else address_o <= address_o + 1'b1;
    end
  end

  pqa_ntru_delay #(
      .Width ($bits(order_t)),
      .Cycles(ReadLatency)
  ) u_order (.clk_i, .data_i(order_d), .data_o(order));

  logic [63:0] data;

  assign data = order.is_head ? 64'(head_q) : word_i;

  always_ff @(posedge clk_i) begin
    piece_o <= '{valid: order.count != 0, last: order.last, count: order.count, data: '0};
    for (int i = 0; i < 8; i++) if (4'(i) < order.count) piece_o.data[8*i+:8] <= data[8*i+:8];
  end

endmodule
