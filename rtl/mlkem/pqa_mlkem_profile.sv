// Looks an instruction up: what the shell must know of it a cycle later, and what the units must.
module pqa_mlkem_profile
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,

    // verilator lint_off UNUSEDSIGNAL
    input  command_t command_i,
    // verilator lint_on UNUSEDSIGNAL
    output profile_t profile_o,
    output mode_t    mode_o
);

  always_ff @(posedge clk_i) begin
    {profile_o, mode_o} <= '0;
    profile_o.has_opcode <= command_i.opcode inside {
        OpcodeLoadPublic, OpcodeLoadPrivate, OpcodeKeygen, OpcodeEncaps, OpcodeDecaps};
    profile_o.has_batch <= command_i.batch == 1;
    profile_o.secret_bytes <= size_t'(WordBytes * SeedWords);

    for (int unsigned k = SmallestRank; k <= Columns; k++) begin
      if (command_i.set_id == 8'(FirstSet + k - SmallestRank)) begin
        profile_o.has_set <= 1'b1;
        profile_o.public_key_bytes <= size_t'(WordBytes * (words_of(k, Bits12) + SeedWords));
        profile_o.private_key_bytes <= size_t'(WordBytes * (words_of(2 * k, Bits12) + 3 * SeedWords));
        profile_o.ciphertext_bytes <= size_t'(WordBytes * ciphertext_words(k));
        mode_o.last_column <= column_t'(k - 1);
      end
    end

    mode_o.generates <= command_i.opcode == OpcodeKeygen;
    mode_o.draws <= command_i.opcode inside {OpcodeKeygen, OpcodeEncaps};
    if (command_i.opcode == OpcodeKeygen) mode_o.first_row <= KeygenRows;
    else if (command_i.opcode inside {OpcodeLoadPrivate, OpcodeDecaps}) mode_o.first_row <= PrivateRows;
    else mode_o.first_row <= PublicRows;
  end

endmodule
