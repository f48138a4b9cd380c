// Looks an instruction up: what the shell must know of it a cycle later, and what the units must.
module pqa_hqc_profile
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_hqc_ids_pkg::*;
  import pqa_hqc_pkg::*;
(
    input logic clk_i,

    input  command_t command_i,
    output profile_t profile_o,
    output mode_t    mode_o
);

  localparam int unsigned SeedBytes = 8 * SeedWords;

  always_ff @(posedge clk_i) begin
    profile_o <= '0;
    profile_o.has_opcode <= RunsKem[command_i.opcode];
    profile_o.has_batch <= command_i.batch == 1;
    profile_o.private_key_bytes <= size_t'(SeedBytes);
    profile_o.secret_bytes <= size_t'(SeedBytes);

    mode_o.set <= '0;
    for (int unsigned s = 0; s < Sets; s++) begin
      if (command_i.set_id == 8'(HqcFirstSet + s)) begin
        profile_o.has_set <= 1'b1;
        profile_o.public_key_bytes <= size_t'(SeedBytes + RingBytes[s]);
        profile_o.ciphertext_bytes <= size_t'(RingBytes[s] + 8 * (RingWords[s] - 1 + SaltWords));
        mode_o.set <= set_t'(s);
      end
    end

    mode_o.loads_public <= command_i.opcode == OpcodeLoadPublic;
    mode_o.loads_private <= command_i.opcode == OpcodeLoadPrivate;
    mode_o.generates <= command_i.opcode == OpcodeKeygen;
    mode_o.encapsulates <= command_i.opcode == OpcodeEncaps;
    mode_o.decapsulates <= command_i.opcode == OpcodeDecaps;
  end

  logic unused_flags;

  assign unused_flags = command_i.with_key ^ command_i.keep_key;

endmodule
