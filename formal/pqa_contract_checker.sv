// An abstract core: it may do anything that the contract in pqa_shell.sv allows.
//
// The solver chooses new_profile_i, new_cause_i, finish_i, the results' handshake and wiping_i.
module pqa_contract_checker
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
(
    input logic clk_i, rst_i, enable_i,

    input command_t command_i,
    input logic start_i, clear_i, wipe_i, result_ready_i,

    input profile_t new_profile_i,
    input cause_e new_cause_i,
    input logic finish_i, result_secret_i, result_valid_i, wiping_i,

    output profile_t profile_o,
    output cause_e cause_o,
    output logic done_o
);

  command_t command_q;
  size_t [1:0] left_q;  // the bytes still to send: public, then secret
  logic [1:0] sending_q;  // a word of that field has been offered, and it is not finished
  logic started_q, offered_q, wipe_q, wiping_q;

  always_ff @(posedge clk_i) begin
    command_q <= command_i;
    if (command_q != command_i) profile_o <= new_profile_i;
    wipe_q <= rst_i || wipe_i;
    wiping_q <= wiping_i;

    if (rst_i || clear_i) begin
      {started_q, offered_q, sending_q, left_q, done_o} <= '0;
      cause_o <= CauseNone;
    end else if (start_i) begin
      started_q <= 1'b1;
      case (command_i.opcode)
        OpcodeKeygen: left_q <= {profile_o.private_key_bytes, profile_o.public_key_bytes};
        OpcodeEncaps: left_q <= {profile_o.secret_bytes, profile_o.ciphertext_bytes};
        OpcodeDecaps, OpcodeDecrypt: left_q[1] <= profile_o.secret_bytes;
        OpcodeSign: left_q[0] <= profile_o.signature_bytes;
        OpcodeEncrypt: left_q[0] <= profile_o.ciphertext_bytes;
        default: ;
      endcase
    end else if (started_q && !done_o) begin
      if (result_valid_i) begin
        offered_q <= 1'b1;
        sending_q[result_secret_i] <= !result_ready_i || left_q[result_secret_i] > 8;
        if (result_ready_i) begin
          left_q[result_secret_i] <= left_q[result_secret_i] > 8 ? left_q[result_secret_i] - 8 : '0;
        end
      end else if (!offered_q && cause_o == CauseNone) begin
        cause_o <= new_cause_i;
      end
      done_o <= finish_i && (cause_o != CauseNone || left_q == '0);
    end
  end

  always_comb begin
    fields_are_not_empty : assume (profile_o.public_key_bytes != 0 &&
        profile_o.private_key_bytes != 0 && profile_o.ciphertext_bytes != 0 &&
        profile_o.secret_bytes != 0 && profile_o.signature_bytes != 0);
    if (enable_i) begin
      wipes_when_asked : assume (wipe_q ? wiping_i : !wiping_i || wiping_q);
      sends_only_its_fields : assume (!result_valid_i || left_q[result_secret_i] != 0);
      sends_whole_fields : assume (!result_valid_i || !sending_q[!result_secret_i]);
    end
  end

endmodule
