// Looks an instruction up: what the shell must know of it a cycle later, and what the units must.
module pqa_mldsa_profile
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_mldsa_ids_pkg::*;
  import pqa_mldsa_microcode_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,

    input  command_t command_i,
    output profile_t profile_o,
    output request_t request_o,
    output set_t     set_o
);

  localparam coin_count_t CoinWords = 4;

  always_ff @(posedge clk_i) begin
    profile_o <= '0;
    profile_o.has_opcode <= 1'b1;
    profile_o.has_batch <= command_i.batch == 1;
    profile_o.has_with_key <= command_i.opcode == OpcodeVerify;
    profile_o.has_keep_key <= 1'b1;
    profile_o.coin_words <= CoinWords;

    request_o.generates <= command_i.opcode == OpcodeKeygen;
    request_o.keeps_key <= command_i.keep_key;
    request_o.loads_public <= command_i.opcode == OpcodeLoadPublic;
    request_o.loads_private <= command_i.opcode == OpcodeLoadPrivate;
    request_o.signs <= command_i.opcode == OpcodeSign;
    request_o.verifies <= command_i.opcode == OpcodeVerify;
    request_o.brings_key <= command_i.with_key;

    set_o <= set_t'(1);
    for (int unsigned n = 0; n < Sets; n++) begin
      if (command_i.set_id == 8'(MldsaFirstSet + n)) begin
        profile_o.has_set <= 1'b1;
        profile_o.public_key_bytes <= size_t'(PublicKeyBytes[n]);
        profile_o.private_key_bytes <= size_t'(PrivateKeyBytes[n]);
        profile_o.signature_bytes <= size_t'(SignatureBytes[n]);
        set_o <= set_t'(1 << n);
      end
    end
  end

endmodule
