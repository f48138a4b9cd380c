// Sends a range of the log to the shell, as it is written.
//
// This is where a decapsulation picks its secret. The choice moves only the RAM's address, after the
// range has been checked against what is written, so it cannot change the timing.
module pqa_mlkem_sender
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic       start_i,
    input  address_t   address_i,
    input  logic [8:0] words_i,
    input  logic       secret_i,
    input  logic       selects_i,
    input  logic       rejects_i,  // secret
    output logic       reading_o,
    output logic       busy_o,

    input  address_t filled_i,
    output address_t read_address_o,
    input  word_t    read_data_i,

    output word_t data_o,
    output logic  secret_o,
    output logic  valid_o,
    input  logic  ready_i
);

  address_t address;
  logic [LogLatency:0] valid_q, secrets_q;
  logic [4:0] level;
  logic secret_q, selects_q, room_q, valid;

  pqa_mlkem_range u_range (
      .clk_i,
      .clear_i,
      .start_i,
      .address_i,
      .words_i,
      .busy_o   (reading_o),
      .filled_i,
      .room_i   (room_q),
      .valid_o  (valid),
      .address_o(address)
  );

  always_ff @(posedge clk_i) begin
    if (start_i) {secret_q, selects_q} <= {secret_i, selects_i};
    read_address_o <= address - (valid && selects_q && rejects_i ? address_t'(RejectionDistance) : '0);
    valid_q <= {valid_q[LogLatency-1:0], valid};
    secrets_q <= {secrets_q[LogLatency-1:0], secret_q};
    // Up to LogLatency + 4 words are on their way when this falls.
    room_q <= level < 5'(16 - (LogLatency + 4));
    busy_o <= start_i || reading_o || valid || valid_q != '0 || valid_o;
    if (clear_i) {secret_q, selects_q, valid_q} <= '0;
  end

  pqa_fifo #(
      .Width(65)
  ) u_queue (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i,
      .push_i (valid_q[LogLatency]),
      .data_i ({secrets_q[LogLatency], read_data_i}),
      .level_o(level),
      .data_o ({secret_o, data_o}),
      .valid_o,
      .ready_i
  );

endmodule
