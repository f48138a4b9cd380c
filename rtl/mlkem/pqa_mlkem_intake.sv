// Takes the newest request's key, ciphertext and coins, each at its own pace.
//
// Each has room for all of its input, so a host that pauses holds up no older request.
module pqa_mlkem_intake
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input logic     admits_i,
    input context_t owner_i,
    input request_t request_i,

    input  word_t public_data_i,
    input  logic  public_valid_i,
    output logic  public_ready_o,
    input  word_t secret_data_i,
    input  logic  secret_valid_i,
    output logic  secret_ready_o,
    input  word_t kept_data_i,     // the private key of a key generation that keeps it
    input  logic  kept_valid_i,
    output logic  kept_ready_o,
    input  word_t coin_data_i,
    input  logic  coin_valid_i,
    output logic  coin_ready_o,

    input  logic        bus_free_i,
    output seed_write_t seed_o,

    output key_write_t        key_row_o,
    output word_write_t       key_bytes_o,
    output cursor_t           key_cursor_o,
    output word_write_t       ciphertext_o,
    output report_t     [2:0] reports_o
);

  seed_write_t key_seed, coin_seed;
  logic key_ready, ciphertext_ready, drawing, keyed_q, coins_turn_q, coins_may, key_may;

  // While a request's coins and key may both be on their way, they have the seed bus in alternate
  // cycles.
  always_ff @(posedge clk_i) begin
    if (admits_i) keyed_q <= request_i.brings_public || request_i.brings_private;
    coins_turn_q <= drawing && !coins_turn_q;
    if (halt_i) keyed_q <= 1'b0;
  end

  assign coins_may = bus_free_i && (admits_i ? !drawing : !keyed_q || coins_turn_q);
  assign key_may = bus_free_i && !coins_turn_q;
  assign seed_o = key_seed | coin_seed;
  assign public_ready_o = key_ready || ciphertext_ready;

  pqa_mlkem_key_intake u_key (
      .clk_i,
      .halt_i,
      .admits_i,
      .owner_i,
      .request_i,
      .data_i    ({kept_data_i, secret_data_i, public_data_i}),
      .valid_i   ({kept_valid_i, secret_valid_i, public_valid_i}),
      .ready_o   ({kept_ready_o, secret_ready_o, key_ready}),
      .may_seed_i(key_may),
      .seed_o    (key_seed),
      .row_o     (key_row_o),
      .bytes_o   (key_bytes_o),
      .cursor_o  (key_cursor_o),
      .report_o  (reports_o[0])
  );

  pqa_mlkem_coin_intake u_coins (
      .clk_i,
      .halt_i,
      .admits_i,
      .owner_i,
      .generates_i   (request_i.generates),
      .encapsulates_i(request_i.encapsulates),
      .data_i        (coin_data_i),
      .valid_i       (coin_valid_i),
      .ready_o       (coin_ready_o),
      .may_seed_i    (coins_may),
      .drawing_o     (drawing),
      .seed_o        (coin_seed),
      .report_o      (reports_o[1])
  );

  pqa_mlkem_ciphertext_intake u_ciphertext (
      .clk_i,
      .halt_i,
      .begins_i     (admits_i && request_i.decapsulates),
      .owner_i,
      .last_column_i(request_i.last_column),
      .data_i       (public_data_i),
      .valid_i      (public_valid_i),
      .ready_o      (ciphertext_ready),
      .write_o      (ciphertext_o),
      .report_o     (reports_o[2])
  );

  pqa_assert u_one_seed_word (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(key_seed.readers == '0 || coin_seed.readers == '0)
  );

endmodule
