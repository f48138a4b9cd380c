// Takes the shell's coins and fields, which never come together, to the youngest request's engine.
// A message goes to that request's hash instead.
//
// The queues that it feeds lie all over the chip, so they ask for room some words ahead.
module pqa_hppk_feeder
  import pqa_shell_pkg::*;
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
(
    input logic   clk_i,
    input logic   starts_i,
    input slots_t youngest_i,     // from the next cycle
    input logic   hashes_long_i,

    input  logic [63:0] coin_data_i,
    input  logic        coin_valid_i,
    output logic        coin_ready_o,
    input  field_word_t secret_field_i,
    input  logic        secret_field_valid_i,
    output logic        secret_field_ready_o,
    output logic        field_ends_o,          // the last word of any but a message has been taken
    input  field_word_t field_i,
    input  logic        field_valid_i,
    output logic        field_ready_o,

    output word_t               word_o,
    output logic  [Engines-1:0] input_push_o,
    input  logic  [Engines-1:0] input_room_i,
    output logic  [Engines-1:0] short_push_o,
    output logic                short_unit_o,
    input  logic  [Engines-1:0] short_room_i,
    output logic                long_push_o,
    input  logic                long_room_i
);

  logic [Engines-1:0] engines, engines_q;
  logic odd_thread, room_q, hash_room_q, has_data, feeds, hashes, unused_flag;

  always_comb begin
    engines = '0;
    odd_thread = 1'b0;
    for (int t = 0; t < Threads; t++) begin
      engines |= youngest_i[t];
      if (t % 2 == 1) odd_thread |= youngest_i[t] != '0;
    end
  end

  // A field may end with an empty word, by when the engine may have closed its input.
  assign coin_ready_o = room_q;
  assign secret_field_ready_o = room_q || secret_field_i.count == 0;
  assign field_ready_o = field_i.is_message ? hash_room_q : room_q || field_i.count == 0;
  assign has_data = field_valid_i && !field_i.is_message;
  assign hashes = field_valid_i && field_i.is_message && hash_room_q;
  assign feeds = room_q && (coin_valid_i || secret_field_valid_i || has_data);
  assign unused_flag = secret_field_i.is_message;

  always_ff @(posedge clk_i) begin
    engines_q    <= engines;
    short_unit_o <= odd_thread;
    room_q       <= (engines & ~input_room_i) == '0 && !starts_i;
    hash_room_q  <= &short_room_i && long_room_i;
    input_push_o <= feeds ? engines_q : '0;
    short_push_o <= hashes && !hashes_long_i ? engines_q : '0;
    long_push_o  <= hashes && hashes_long_i;
    field_ends_o <= (has_data && field_ready_o && field_i.last) ||
        (secret_field_valid_i && secret_field_ready_o && secret_field_i.last);

    if (coin_valid_i) begin
      word_o <= '{data: coin_data_i, count: 4'd8, last: 1'b0};
    end else if (secret_field_valid_i) begin
      word_o <= '{data: secret_field_i.data, count: secret_field_i.count, last: 1'b0};
    end else if (field_valid_i) begin
      word_o <= '{data: field_i.data, count: field_i.count, last: field_i.last};
    end else begin
      word_o <= '0;
    end
  end

endmodule
