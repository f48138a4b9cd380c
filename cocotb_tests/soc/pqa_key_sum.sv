// A stand-in for a core with kdi, for the benches of the AXI wrappers: the real shell around a toy
// ENCAPS. The ciphertext is a checksum of the streamed key, and the secret is the coins.
module pqa_key_sum
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
(
    input  logic clk_i, rst_i, abort_i, zeroise_i,
    output logic busy_o,

    input  logic [ 63:0] pdi_data_i, sdi_data_i, rdi_data_i,
    input  logic [127:0] kdi_data_i,
    input  logic         kdi_valid_i, pdi_valid_i, sdi_valid_i, rdi_valid_i,
    input  logic         kdi_last_i, pdi_last_i, sdi_last_i,
    output logic         kdi_ready_o, pdi_ready_o, sdi_ready_o, rdi_ready_o,
    output logic [ 63:0] pdo_data_o, sdo_data_o,
    output logic         pdo_last_o, pdo_valid_o, sdo_last_o, sdo_valid_o,
    input  logic         pdo_ready_i, sdo_ready_i
);

  localparam int unsigned KeyWords = 21, SumWords = 6, SecretWords = 12;  // of 64 bits

  command_t command;
  profile_t profile_q;
  key_word_t key;
  logic [127:0] sum_q;
  logic [63:0] coin;
  logic [4:0] sent_q;
  logic summed_q, key_valid, coin_valid, result_valid, result_ready, secret, done, clear, draws;

  assign secret = sent_q >= 5'(SumWords);
  assign done = sent_q == 5'(SumWords + SecretWords);
  assign result_valid = summed_q && !done && (!secret || coin_valid);
  assign draws = secret && result_valid && result_ready;

  always_ff @(posedge clk_i) begin
    profile_q <= '{
        has_set: command.set_id == 1,
        has_opcode: command.opcode == OpcodeEncaps,
        has_batch: command.batch == 1,
        public_key_bytes: size_t'(8 * KeyWords),
        ciphertext_bytes: size_t'(8 * SumWords),
        secret_bytes: size_t'(8 * SecretWords),
        default: '0
    };
    if (rst_i || clear) begin
      {sum_q, summed_q, sent_q} <= '0;
    end else if (key_valid) begin
      sum_q <= {sum_q[126:0], sum_q[127]} ^ key.data;
      summed_q <= key.last;
    end else if (result_valid && result_ready) begin
      sum_q  <= {sum_q[63:0], sum_q[127:64]};
      sent_q <= sent_q + 1'b1;
    end
  end

  duplex_outputs_t unused_duplex;

  pqa_shell #(
      .SetMask   (256'b10),
      .Operations(RunsEncaps),
      .HasKdi    (1'b1)
  ) u_shell (
      .key_o(key), .key_valid_o(key_valid), .key_ready_i(1'b1),
      .command_o(command), .profile_i(profile_q), .start_o(),
      .field_o(), .field_valid_o(), .field_ready_i(1'b1),
      .coin_data_o(coin), .coin_valid_o(coin_valid), .coin_ready_i(draws),
      .coins_used_i(draws ? 4'd8 : 4'd0),
      .result_data_i(secret ? coin : sum_q[63:0]), .result_secret_i(secret),
      .result_valid_i(result_valid), .result_ready_o(result_ready),
      .cause_i(CauseNone), .done_i(done),
      .clear_o(clear), .cancel_o(), .zeroise_o(), .wiping_i(1'b0),

      .room_i               (1'b1),
      .secret_field_o       (unused_duplex.field),
      .secret_field_valid_o (unused_duplex.field_valid),
      .secret_field_ready_i (1'b0),
      .secret_result_data_i ('0),
      .secret_result_valid_i(1'b0),
      .secret_result_ready_o(unused_duplex.result_ready),
      .retire_o             (unused_duplex.retire),
      .private_loaded_o     (unused_duplex.private_loaded),
      .public_loaded_o      (unused_duplex.public_loaded),
      .*
  );

endmodule
