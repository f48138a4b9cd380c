// A copy of the texts, which it reads as pieces and erases as it goes. Each reader has its own,
// since they work on different items at once.
//
// With IsSeed it reads sData = OID, m, b, the start of h. The time for that depends on the
// message's length. Otherwise it reads a plaintext or a secret.
module pqa_ntru_text_reader
  import pqa_ntru_pkg::*;
#(
    parameter bit IsSeed = 1'b1
) (
    input logic   clk_i,
    input logic   clear_i,
    input sweep_t sweep_i,

    input text_write_t write_i,

    input set_t       set_i,
    input logic       is_kem_i,
    input logic       is_private_i,
    input logic       keeps_i,       // erase nothing
    input item_t      item_i,
    input logic [7:0] length_i,
    input logic       start_i,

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
  } shape_t;

  state_e state_d, state_q;
  shape_t shape_d, shape;
  text_address_t address;
  text_word_t word_q;
  logic [63:0] word, data;
  logic [7:0] left_q;  // bytes of the message
  logic message_ends, part_ends, in_key, reads;

  assign message_ends = left_q[7:3] == 0;
  assign part_ends = word_q[1:0] == last_coin_word(set_i);

  always_comb begin
    state_d = state_q;
    shape_d = '{count: 4'd8, default: '0};
    unique case (state_q)
      StHead: begin
        shape_d = '{is_head: 1'b1, last: 1'b0, count: IsSeed ? 4'd3 : 4'd1};
        state_d = StMessage;
      end
      StMessage: begin
        if (message_ends) shape_d.count = left_q[3:0];
        shape_d.last = !IsSeed && (message_ends || left_q == 8);
        if (shape_d.last) state_d = StIdle;
        else if (message_ends) state_d = StCoins;
      end
      StCoins: if (part_ends) state_d = StKey;
      StKey: begin
        shape_d.last = part_ends;
        if (part_ends) state_d = StIdle;
      end
      default: shape_d = '0;
    endcase
    if (!room_i) begin
      state_d = state_q;
      shape_d = '0;
    end
    if (start_i) state_d = !IsSeed && is_kem_i ? StMessage : StHead;
    if (clear_i) state_d = StIdle;
  end

  assign in_key = IsSeed && state_q == StKey;
  assign reads = room_i && !(state_q inside {StIdle, StHead});
  assign address = '{of_key: in_key, item: in_key ? item_t'(is_private_i) : item_i, word: word_q};

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    if (state_q == StIdle) begin
      word_q <= TextMessage;
      left_q <= IsSeed ? length_i : is_kem_i ? 8'(SecretBytes) : longest(set_i);
    end else if (reads) begin
      left_q[7:3] <= left_q[7:3] - 1'b1;
      word_q <= (state_q == StMessage ? message_ends : part_ends) ? TextCoins : word_q + 1'b1;
    end
  end

  pqa_ntru_memory #(
      .Width(64),
      .AddressWidth($bits(text_address_t))
  ) u_text (
      .clk_i,
      .sweep_i,
      .write_i        (write_i.valid),
      .write_address_i(write_i.address),
      .write_data_i   (write_i.data),
      .read_i         (reads),
      .erase_i        (reads && !in_key && !keeps_i),
      .read_address_i (address),
      .read_data_o    (word)
  );

  pqa_ntru_delay #(
      .Width ($bits(shape_t)),
      .Cycles(ReadLatency)
  ) u_shape (.clk_i, .data_i(shape_d), .data_o(shape));

  assign data = !shape.is_head ? word : IsSeed ? 64'(Oid[set_i]) : 64'(length_i);

  always_ff @(posedge clk_i) begin
    piece_o <= '{valid: shape.count != 0, last: shape.last, count: shape.count, data: '0};
    for (int i = 0; i < 8; i++) if (4'(i) < shape.count) piece_o.data[8*i+:8] <= data[8*i+:8];
  end

  pqa_assert starts_only_when_idle (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!start_i || state_q == StIdle)
  );

endmodule
