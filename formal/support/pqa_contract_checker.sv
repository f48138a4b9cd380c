// The core's side of the contract in pqa_shell.sv, as rules on the ports between shell and core.
//
// The shell's proof makes most of its claims only while kept_o is high. Every
// core's bench asserts kept_o, through cocotb_tests/support/pqa_contract_monitor.sv.
module pqa_contract_checker
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
(
    input logic clk_i, rst_i, enable_i,

    // From the shell. run_i is high while it heeds the core: from start_i, and also in IDENTIFY.
    input command_t command_i,
    input logic run_i, start_i, clear_i, wipe_i, result_ready_i,

    // From the core.
    input profile_t profile_i,
    input cause_e cause_i,
    input logic [3:0] coins_used_i,
    input logic result_secret_i, result_valid_i, done_i, wiping_i,

    output logic kept_o  // no rule has been broken since enable_i rose, this cycle included
);

  struct packed {
    logic keeps_its_profile, fields_are_not_empty, rests_until_started;
    logic sends_only_its_fields, sends_whole_fields, keeps_its_verdict;
    logic succeeds_only_after_sending, stays_done, wipes_when_asked, wipes_only_when_asked;
    logic private_operations_use_no_coins;
  } rules;

  profile_t profile_q;
  size_t [1:0] owed, left_q;  // bytes to send: public, then secret
  logic [1:0] owes;
  logic [1:0] sending_q;  // a word of that field has been offered, and it is not finished
  logic started_q, offered_q, failed_q, done_q, wipe_q, wiping_q, kept_q, works, sends, fails;

  assign works = started_q && !clear_i;
  assign sends = works && result_valid_i;
  assign fails = cause_i != CauseNone;

  assign owes[0] = command_i.opcode inside {OpcodeKeygen, OpcodeEncaps, OpcodeSign, OpcodeEncrypt};
  assign owes[1] = command_i.opcode inside {OpcodeKeygen, OpcodeEncaps, OpcodeDecaps, OpcodeDecrypt};
  assign owed[0] = !owes[0] ? '0 :
      command_i.opcode == OpcodeKeygen ? profile_i.public_key_bytes :
      command_i.opcode == OpcodeSign ? profile_i.signature_bytes : profile_i.ciphertext_bytes;
  assign owed[1] = !owes[1] ? '0 :
      command_i.opcode == OpcodeKeygen ? profile_i.private_key_bytes : profile_i.secret_bytes;

  always_ff @(posedge clk_i) begin
    kept_q <= !enable_i || kept_o;
    profile_q <= profile_i;
    wipe_q <= rst_i || wipe_i;
    wiping_q <= wiping_i;

    if (rst_i || clear_i) begin
      {started_q, offered_q, failed_q, done_q, sending_q, left_q} <= '0;
    end else if (start_i) begin
      started_q <= 1'b1;
      left_q <= owed;
    end else if (started_q) begin
      {failed_q, done_q} <= {fails, done_i};
      if (result_valid_i) begin
        offered_q <= 1'b1;
        sending_q[result_secret_i] <= !result_ready_i || left_q[result_secret_i] > 8;
        if (result_ready_i) begin
          left_q[result_secret_i] <= left_q[result_secret_i] > 8 ? left_q[result_secret_i] - 8 : '0;
        end
      end
    end
  end

  assign rules = '{
      keeps_its_profile: !run_i || profile_i == profile_q,
      fields_are_not_empty: !start_i || owes == {owed[1] != 0, owed[0] != 0},
      rests_until_started: !run_i || started_q || !(result_valid_i || done_i || fails),
      sends_only_its_fields: !sends || left_q[result_secret_i] != 0,
      sends_whole_fields: !sends || !sending_q[!result_secret_i],
      keeps_its_verdict: !(works && (offered_q || failed_q || done_q)) || fails == failed_q,
      succeeds_only_after_sending: !(works && done_i) || fails || left_q == '0,
      stays_done: !(works && done_q) || done_i,
      wipes_when_asked: !wipe_q || wiping_i,
      wipes_only_when_asked: !wiping_i || wipe_q || wiping_q,
      private_operations_use_no_coins: !run_i || coins_used_i == 0 ||
          !(command_i.opcode inside {OpcodeLoadPrivate, OpcodeDecaps, OpcodeDecrypt})
  };
  assign kept_o = kept_q && rules == '1;

endmodule
