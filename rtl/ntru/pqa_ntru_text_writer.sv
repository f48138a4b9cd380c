// Writes the texts that come from the ports: a message and then b, or the start of a key's h.
//
// A message that is too long is cut at the word that holds byte L, and counts as the longest, so
// its readers erase all of it. An encryption that may retry keeps its text instead, until erase_i.
module pqa_ntru_text_writer
  import pqa_ntru_pkg::*;
(
    input logic  clk_i,
    input logic  clear_i,
    // Each stage needs only some of these.
    // verilator lint_off UNUSEDSIGNAL
    input mode_t mode_i,
    // verilator lint_on UNUSEDSIGNAL

    input item_t item_i,
    input logic  start_i,
    input logic  is_retry_i,
    input logic  erase_i,     // item 0's text, in 64 cycles

    input  logic [63:0] word_i,
    input  logic [ 3:0] word_count_i,
    input  logic        word_last_i,
    input  logic        word_fire_i,
    input  logic [63:0] coin_i,
    input  logic        coin_valid_i,
    output logic        coin_ready_o,

    output text_write_t       write_o,
    output logic              is_erasure_o,  // with write_o
    output logic        [7:0] length_o,      // with measured_o
    output logic              measured_o,
    output logic              too_long_o,
    output logic              finished_o
);

  localparam int unsigned KeyWords = 5;  // the header, and the longer start of h

  typedef enum logic [2:0] {
    StIdle,
    StKey,
    StMessage,
    StMeasure,
    StJudge,
    StSecret,  // the KEM's message is its first coins
    StCoins,
    StErase
  } state_e;

  state_e state_d, state_q;
  set_t set;
  logic clear, loads, encrypts, is_kem, is_private, retries;

  pqa_ntru_copy #(7) u_mode (
      .clk_i,
      .data_i({
        clear_i,
        mode_i.set,
        mode_i.loads,
        mode_i.encrypts,
        mode_i.is_kem,
        mode_i.is_private,
        mode_i.retries
      }),
      .data_o({clear, set, loads, encrypts, is_kem, is_private, retries})
  );

  text_word_t word_q, taken_word_q;
  logic [63:0] data_q;
  logic [63:8*HeaderBytes] rest_q;
  logic [8:0] length_q;
  logic [3:0] count_q;
  logic is_cut_q, taken_q, erased_q, reads, draws, too_long;

  assign reads = word_fire_i && state_q inside {StKey, StMessage};
  assign draws = coin_valid_i && coin_ready_o;
  // The length passes the limit before it can wrap, and too_long_o remembers that.
  assign too_long = too_long_o || length_q > 9'(longest(set));

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle: begin
        if (start_i && loads) state_d = StKey;
        if (start_i && encrypts) state_d = is_retry_i ? StCoins : is_kem ? StSecret : StMessage;
        if (erase_i) state_d = StErase;
      end
      StKey: if (word_fire_i && word_q[2:0] == 3'(KeyWords - 2)) state_d = StIdle;
      StMessage: if (word_fire_i && word_last_i) state_d = StMeasure;
      StMeasure: state_d = StJudge;
      StJudge: state_d = too_long && retries ? StIdle : StCoins;
      StSecret: if (coin_valid_i && word_q[1:0] == '1) state_d = StCoins;
      StCoins: if (coin_valid_i && word_q[1:0] == last_coin_word(set)) state_d = StIdle;
      StErase: if (word_q == '1) state_d = StIdle;
    endcase
    if (clear) state_d = StIdle;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    coin_ready_o <= state_d inside {StSecret, StCoins};
    finished_o <= state_q inside {StJudge, StCoins} && state_d == StIdle;

    // A key's first word only fills rest_q.
    unique case (state_q)
      StIdle: word_q <= loads ? '1 : is_retry_i || erase_i ? TextCoins : TextMessage;
      StMeasure, StJudge: word_q <= TextCoins;
      StSecret: if (coin_valid_i) word_q <= word_q[1:0] == '1 ? TextCoins : word_q + 1'b1;
      default: if (reads || draws || state_q == StErase) word_q <= word_q + 1'b1;
    endcase
    if (state_q != StMessage) is_cut_q <= 1'b0;
    else if (word_fire_i && word_q[4:0] == 5'(longest(set) >> 3)) is_cut_q <= 1'b1;

    data_q <= draws ? coin_i : reads ? word_i : '0;
    taken_q <= draws || (reads && !is_cut_q && !(loads && word_q[5])) || state_q == StErase;
    taken_word_q <= word_q;
    erased_q <= state_q == StErase;
    if (!loads || clear) rest_q <= '0;
    else if (count_q != 0) rest_q <= data_q[63:8*HeaderBytes];

    write_o.valid <= taken_q;
    write_o.address <= '{loads, loads ? item_t'(is_private) : erased_q ? '0 : item_i, taken_word_q};
    write_o.data <= loads ? {data_q[8*HeaderBytes-1:0], rest_q} : data_q;
    is_erasure_o <= erased_q;

    count_q <= reads ? word_count_i : '0;
    if (state_q inside {StMessage, StMeasure}) length_q <= length_q + 9'(count_q);
    else length_q <= '0;
    too_long_o <= state_q inside {StMessage, StMeasure, StJudge} && too_long;
    measured_o <= state_q inside {StJudge, StSecret};
    length_o <= state_q == StSecret ? 8'(SecretBytes) : too_long ? longest(set) : length_q[7:0];
  end

  pqa_assert starts_only_when_idle (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!(start_i || erase_i) || state_q == StIdle)
  );

endmodule
