// The shell's output ports: the oldest request's results or the identity, framed, and then a status.
//
// A failing operation's words go through the framers like any others and are dropped at the slices,
// so a refusal takes as many cycles as a result.
module pqa_shell_outlet
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter logic [8*IdentityBytes-1:0] IdentityField = '0,
    parameter bit Duplex = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    // The fields and identify_i must be right with the first run_next_i, and hold during the run.
    input  logic   stop_i,      // abort or zeroise: withdraw every word at this edge
    input  logic   run_next_i,
    input  logic   verified_i,  // the input was well formed, so results may pass
    input  logic   identify_i,
    input  field_t public_i,
    input  field_t secret_i,
    output logic   identified_o,

    input  logic   [63:0] result_data_i,
    input  logic          result_secret_i,
    input  logic          result_valid_i,
    output logic          result_ready_o,
    input  logic   [63:0] secret_result_data_i,
    input  logic          secret_result_valid_i,
    output logic          secret_result_ready_o,
    input  cause_e        cause_i,
    input  logic          done_i,
    output cause_e        cause_o,  // the same two, in step with the words that reach the framers
    output logic          done_o,

    // A status is pushed only while empty_o, so it is on the port in the next cycle.
    input  status_t status_i,
    input  logic    status_push_i,
    output logic    empty_o,

    output logic [63:0] pdo_data_o,
    output logic        pdo_last_o,
    output logic        pdo_valid_o,
    input  logic        pdo_ready_i,
    output logic [63:0] sdo_data_o,
    output logic        sdo_last_o,
    output logic        sdo_valid_o,
    input  logic        sdo_ready_i
);

  localparam int unsigned IdentityWords = IdentityBytes / WordBytes;
  localparam int unsigned Public = 0, Secret = 1;

  logic [1:0][63:0] words;
  logic [1:0] offered;
  logic [63:0] public_data, secret_data;
  logic public_valid, public_room, public_taken;
  logic secret_last, secret_valid, secret_room, secret_taken;
  logic failing, unused_public_last, unused_public_room_next, unused_secret_room_next;

  // One-hot: the identity's next word. It is zero in every other instruction, and after the last.
  logic [IdentityWords-1:0] identity_word_q;
  logic [63:0] identity_data;
  // The framers need a cycle of run_q to measure their fields.
  logic run_d, run_q, measured_q, identify_q;

  assign run_d = !rst_i && run_next_i;

  always_ff @(posedge clk_i) begin
    run_q <= run_d;
    measured_q <= run_d && run_q;
    if (!run_q) identify_q <= identify_i;
    if (!run_q) identity_word_q <= IdentityWords'(identify_i);
    else if (public_taken) identity_word_q <= identity_word_q << 1;
  end

  always_comb begin
    identity_data = '0;
    for (int i = 0; i < IdentityWords; i++) begin
      if (identity_word_q[i]) identity_data |= IdentityField[64*i+:64];
    end
  end

  assign identified_o = identity_word_q == '0;
  assign empty_o = !pdo_valid_o && !sdo_valid_o;

  pqa_shell_result_port #(
      .Duplex(Duplex)
  ) u_results (
      .run_i(run_q),
      .run_next_i(run_d),
      .data_o(words),
      .valid_o(offered),
      .ready_i({secret_taken, public_taken && !identify_q}),
      .failing_o(failing),
      .*
  );

  pqa_shell_framer u_public_framer (
      .clk_i,
      .run_i(run_q),
      .field_i(public_i),
      .word_data_i(identify_q ? identity_data : words[Public]),
      .word_valid_i(measured_q && (identify_q || (offered[Public] && verified_i))),
      .word_ready_o(public_taken),
      .out_data_o(public_data),
      .out_last_o(unused_public_last),
      .out_valid_o(public_valid),
      .out_ready_i(public_room)
  );

  pqa_shell_framer u_secret_framer (
      .clk_i,
      .run_i(run_q),
      .field_i(secret_i),
      .word_data_i(words[Secret]),
      .word_valid_i(measured_q && offered[Secret] && verified_i),
      .word_ready_o(secret_taken),
      .out_data_o(secret_data),
      .out_last_o(secret_last),
      .out_valid_o(secret_valid),
      .out_ready_i(secret_room)
  );

  pqa_slice #(
      .Width(65)
  ) u_pdo (
      .clk_i,
      .rst_i,
      .clear_i(stop_i),
      .in_data_i(run_q ? {1'b0, public_data} : {1'b1, status_i}),
      .in_valid_i(status_push_i || (public_valid && !failing)),
      .in_ready_o(public_room),
      .in_ready_next_o(unused_public_room_next),
      .out_data_o({pdo_last_o, pdo_data_o}),
      .out_valid_o(pdo_valid_o),
      .out_ready_i(pdo_ready_i)
  );

  pqa_slice #(
      .Width(65)
  ) u_sdo (
      .clk_i,
      .rst_i,
      .clear_i(stop_i),
      .in_data_i({secret_last, secret_data}),
      .in_valid_i(secret_valid && !failing),
      .in_ready_o(secret_room),
      .in_ready_next_o(unused_secret_room_next),
      .out_data_o({sdo_last_o, sdo_data_o}),
      .out_valid_o(sdo_valid_o),
      .out_ready_i(sdo_ready_i)
  );

endmodule
