// Looks an instruction up: what the shell must know of it a cycle later, and the units' mode.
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

  logic loads, encrypts, decrypts, is_kem;
  set_t set;

  assign loads = command_i.opcode inside {OpcodeLoadPublic, OpcodeLoadPrivate};
  assign encrypts = command_i.opcode inside {OpcodeEncrypt, OpcodeEncaps};
  assign decrypts = command_i.opcode inside {OpcodeDecrypt, OpcodeDecaps};
  assign is_kem = command_i.opcode inside {OpcodeEncaps, OpcodeDecaps};
  assign set = command_i.set_id[0] ^ set_t'(FirstSet);

  always_ff @(posedge clk_i) begin
    mode_o <= '{set, loads, decrypts, is_kem, decrypts || command_i.opcode == OpcodeLoadPrivate};

    profile_o <= '0;
    profile_o.has_set <= command_i.set_id inside {8'(FirstSet), 8'(FirstSet + 1)};
    profile_o.has_opcode <= loads || encrypts || decrypts;
    profile_o.has_batch <= command_i.batch == 1;
    for (int unsigned i = 0; i < Sets; i++) begin
      automatic int unsigned public_bytes = HeaderBytes + packed_bytes(Degree[i]);

      if (set == set_t'(i)) begin
        profile_o.public_key_bytes <= size_t'(public_bytes);
        profile_o.private_key_bytes <= size_t'(public_bytes + packed_bytes(2 * Weight[i]));
        profile_o.ciphertext_bytes <= size_t'(packed_bytes(Degree[i]));
        profile_o.secret_bytes <= size_t'(is_kem ? SecretBytes : Longest[i] + 1);
      end
    end
  end

endmodule
