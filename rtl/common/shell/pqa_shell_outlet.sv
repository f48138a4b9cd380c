// The shell's output ports: the core's results or the identity, framed, and then the status.
//
// A failing operation's words go through the framers like any others and are dropped at the slices,
// so a refusal takes as many cycles as a result.
module pqa_shell_outlet
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter core_e        CoreId  = CoreHppk,
    parameter logic [255:0] SetMask = '0
) (
    input logic clk_i,
    input logic rst_i,

    input logic   stop_i,      // abort or zeroise: withdraw every word at this edge
    input logic   run_i,
    input logic   verified_i,  // the input was well formed, so results may pass
    input logic   failing_i,
    input logic   identify_i,
    input field_t public_i,
    input field_t secret_i,

    input  logic [63:0] result_data_i,
    input  logic        result_secret_i,
    input  logic        result_valid_i,
    output logic        result_ready_o,
    output logic        identified_o,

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
  localparam identity_t Identity = '{
      magic: 16'(IdentityMagic),
      version: 8'(ProtocolVersion),
      core: CoreId,
      default: '0
  };
  localparam logic [IdentityWords-1:0][63:0] IdentityField = {SetMask, Identity};

  logic [63:0] public_data, secret_data;
  logic public_valid, public_room, public_taken;
  logic secret_last, secret_valid, secret_room, secret_taken;
  logic result_offered, unused_public_last, unused_public_room_next, unused_secret_room_next;

  // One-hot: the identity's next word. It is zero in every other instruction, and after the last.
  logic [IdentityWords-1:0] identity_word_q;
  logic [63:0] identity_data;
  // The framers need a cycle of run_i to measure their fields.
  logic measured_q;

  always_ff @(posedge clk_i) begin
    measured_q <= run_i;
    if (!run_i) identity_word_q <= IdentityWords'(identify_i);
    else if (public_taken) identity_word_q <= identity_word_q << 1;
  end

  always_comb begin
    identity_data = '0;
    for (int i = 0; i < IdentityWords; i++) begin
      if (identity_word_q[i]) identity_data |= IdentityField[i];
    end
  end

  assign identified_o = identity_word_q == '0;
  assign result_offered = result_valid_i && verified_i;
  // The core sends one whole field at a time, so at most one framer is in its payload.
  assign result_ready_o = run_i && !identify_i && (public_taken || secret_taken);
  assign empty_o = !pdo_valid_o && !sdo_valid_o;

  pqa_shell_framer u_public_framer (
      .clk_i,
      .run_i,
      .field_i(public_i),
      .word_data_i(identify_i ? identity_data : result_data_i),
      .word_valid_i(run_i && measured_q && (identify_i || (result_offered && !result_secret_i))),
      .word_ready_o(public_taken),
      .out_data_o(public_data),
      .out_last_o(unused_public_last),
      .out_valid_o(public_valid),
      .out_ready_i(public_room)
  );

  pqa_shell_framer u_secret_framer (
      .clk_i,
      .run_i,
      .field_i(secret_i),
      .word_data_i(result_data_i),
      .word_valid_i(run_i && measured_q && result_offered && result_secret_i),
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
      .in_data_i(run_i ? {1'b0, public_data} : {1'b1, status_i}),
      .in_valid_i(status_push_i || (public_valid && !failing_i)),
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
      .in_valid_i(secret_valid && !failing_i),
      .in_ready_o(secret_room),
      .in_ready_next_o(unused_secret_room_next),
      .out_data_o({sdo_last_o, sdo_data_o}),
      .out_valid_o(sdo_valid_o),
      .out_ready_i(sdo_ready_i)
  );

endmodule
