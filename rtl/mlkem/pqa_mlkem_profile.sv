// Looks an instruction up: what the shell must know of it a cycle later, and what the units must.
module pqa_mlkem_profile
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_mlkem_ids_pkg::*;
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,

    // verilator lint_off UNUSEDSIGNAL
    input  command_t command_i,
    // verilator lint_on UNUSEDSIGNAL
    output profile_t profile_o,
    output request_t request_o
);

  logic generates, encapsulates, decapsulates, operates, loads_public, loads_private;

  assign generates = command_i.opcode == OpcodeKeygen;
  assign encapsulates = command_i.opcode == OpcodeEncaps;
  assign decapsulates = command_i.opcode == OpcodeDecaps;
  assign operates = generates || encapsulates || decapsulates;
  assign loads_public = command_i.opcode == OpcodeLoadPublic;
  assign loads_private = command_i.opcode == OpcodeLoadPrivate;

  always_ff @(posedge clk_i) begin
    profile_o <= '0;
    profile_o.has_opcode <= operates || loads_public || loads_private;
    profile_o.has_batch <= command_i.batch == 1;
    profile_o.has_with_key <= encapsulates || decapsulates;
    profile_o.has_keep_key <= generates;
    profile_o.coin_words <= coin_count_t'(generates ? 2 * SeedWords : SeedWords);
    profile_o.secret_bytes <= size_t'(WordBytes * SeedWords);

    request_o.generates <= generates;
    request_o.encapsulates <= encapsulates;
    request_o.decapsulates <= decapsulates;
    request_o.operates <= operates;
    request_o.brings_public <= loads_public || (encapsulates && command_i.with_key);
    request_o.brings_private <= loads_private || (decapsulates && command_i.with_key);
    request_o.expands <= generates || loads_public || loads_private || command_i.with_key;
    request_o.keeps <= command_i.keep_key;
    request_o.own_key <= generates || command_i.with_key;
    request_o.slot <= loads_private || decapsulates ? PrivateSlot : PublicSlot;
    request_o.last_column <= '0;

    for (int unsigned k = SmallestRank; k <= Columns; k++) begin
      automatic int unsigned vector = int'(VectorWords[k-1]);
      if (command_i.set_id == 8'(MlkemFirstSet + k - SmallestRank)) begin
        profile_o.has_set <= 1'b1;
        profile_o.public_key_bytes <= size_t'(WordBytes * (vector + SeedWords));
        profile_o.private_key_bytes <= size_t'(WordBytes * (2 * vector + 3 * SeedWords));
        profile_o.ciphertext_bytes <= size_t'(WordBytes * CiphertextWords[k-1]);
        request_o.last_column <= column_t'(k - 1);
      end
    end
  end

endmodule
