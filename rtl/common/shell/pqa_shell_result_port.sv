// Takes the core's results and verdict, and gives the framers a public and a secret stream.
//
// Without Duplex it only steers the core's one stream. With Duplex every signal from the core meets
// a register, and every signal to it leaves one. The verdict then stays level with the first word,
// and done_o waits for the last. Nothing is held while run_i is low, so no word of one request can
// leave with another's.
module pqa_shell_result_port
  import pqa_protocol_pkg::*;
#(
    parameter bit Duplex = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input logic run_i,
    input logic run_next_i,

    input  logic   [63:0] result_data_i,
    input  logic          result_secret_i,
    input  logic          result_valid_i,
    output logic          result_ready_o,
    input  logic   [63:0] secret_result_data_i,
    input  logic          secret_result_valid_i,
    output logic          secret_result_ready_o,
    input  cause_e        cause_i,
    input  logic          done_i,

    // Public, then secret.
    output logic   [1:0][63:0] data_o,
    output logic   [1:0]       valid_o,
    input  logic   [1:0]       ready_i,
    output cause_e             cause_o,
    output logic               failing_o,
    output logic               done_o
);

  if (Duplex) begin : g_duplex
    logic [1:0][63:0] data;
    logic [1:0] valid, ready_q, room_next, unused_room;
    logic done_q, unused_secret;

    assign data = {secret_result_data_i, result_data_i};
    assign valid = {secret_result_valid_i, result_valid_i};
    assign {secret_result_ready_o, result_ready_o} = ready_q;
    assign done_o = done_q && valid_o == '0;
    assign unused_secret = result_secret_i;

    always_ff @(posedge clk_i) begin
      ready_q <= run_next_i ? room_next : '0;
      cause_o <= cause_i;
      failing_o <= cause_i != CauseNone;
      done_q <= done_i;
    end

    // While run_i is high a slice's own ready equals ready_q, and while it is low a slice drops all.
    for (genvar i = 0; i < 2; i++) begin : g_stream
      pqa_slice #(
          .Width(64)
      ) u_words (
          .clk_i,
          .rst_i,
          .clear_i(!run_i),
          .in_data_i(data[i]),
          .in_valid_i(valid[i]),
          .in_ready_o(unused_room[i]),
          .in_ready_next_o(room_next[i]),
          .out_data_o(data_o[i]),
          .out_valid_o(valid_o[i]),
          .out_ready_i(ready_i[i])
      );
    end
  end else begin : g_simplex
    logic unused;

    assign data_o = {2{result_data_i}};
    assign valid_o = {result_valid_i && result_secret_i, result_valid_i && !result_secret_i};
    // The core sends one whole field at a time, so at most one framer is in its payload.
    assign result_ready_o = run_i && ready_i != '0;
    assign secret_result_ready_o = 1'b0;
    assign cause_o = cause_i;
    assign failing_o = cause_i != CauseNone;
    assign done_o = done_i;
    assign unused = ^{clk_i, rst_i, run_next_i, secret_result_data_i, secret_result_valid_i};
  end

endmodule
