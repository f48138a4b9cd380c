// Looks an instruction up: what the shell must know of it a cycle later, and its mode.
//
// The shell queues only requests with a fixed count of coins. So an encryption with a batch of 0
// makes one attempt, and one with a batch of 1 as many as it needs.
module pqa_ntru_profile
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_ntru_pkg::*;
(
    input logic clk_i,

    // verilator lint_off UNUSEDSIGNAL
    input  command_t command_i,
    // verilator lint_on UNUSEDSIGNAL
    output profile_t profile_o,
    output mode_t    mode_o
);

  function automatic int unsigned packed_bytes(int unsigned values);
    return (values * $bits(coefficient_t) + 7) / 8;
  endfunction

  mode_t mode;
  logic one_attempt;

  always_comb begin
    mode.set = command_i.set_id[0] ^ set_t'(FirstSet);
    mode.loads = command_i.opcode inside {OpcodeLoadPublic, OpcodeLoadPrivate};
    mode.generates = command_i.opcode == OpcodeKeygen;
    mode.encrypts = command_i.opcode inside {OpcodeEncrypt, OpcodeEncaps};
    mode.decrypts = command_i.opcode inside {OpcodeDecrypt, OpcodeDecaps};
    mode.is_kem = command_i.opcode inside {OpcodeEncaps, OpcodeDecaps};
    mode.is_private = command_i.opcode inside {OpcodeDecrypt, OpcodeDecaps, OpcodeLoadPrivate};
    mode.retries = mode.encrypts && command_i.batch[0];
    one_attempt = mode.encrypts && !command_i.batch[0];
  end

  always_ff @(posedge clk_i) begin
    mode_o <= mode;

    profile_o <= '0;
    profile_o.has_set <= command_i.set_id inside {8'(FirstSet), 8'(FirstSet + 1)};
    profile_o.has_opcode <= mode.loads || mode.generates || mode.encrypts || mode.decrypts;
    profile_o.has_batch <= command_i.batch[7:1] == 0 && (command_i.batch[0] || mode.encrypts);
    for (int unsigned i = 0; i < Sets; i++) begin
      automatic int unsigned public_bytes = HeaderBytes + packed_bytes(Degree[i]);
      automatic int unsigned coin_bytes = mode.is_kem ? SecretBytes + CoinBytes[i] : CoinBytes[i];

      if (mode.set == set_t'(i)) begin
        profile_o.coin_words <= one_attempt ? coin_count_t'(coin_bytes / 8) : '0;
        profile_o.public_key_bytes <= size_t'(public_bytes);
        profile_o.private_key_bytes <= size_t'(public_bytes + packed_bytes(2 * Weight[i]));
        profile_o.ciphertext_bytes <= size_t'(packed_bytes(Degree[i]));
        profile_o.secret_bytes <= size_t'(mode.is_kem ? SecretBytes : Longest[i] + 1);
      end
    end
  end

endmodule
