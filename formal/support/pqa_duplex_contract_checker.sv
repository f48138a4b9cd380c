// The core's side of the Duplex contract in pqa_shell.sv, as rules on the ports between the two.
//
// It keeps the started requests in order, with the result words that each still owes. The proof of
// the queue makes most of its claims only while kept_o is high. Every core's bench
// asserts kept_o, through cocotb_tests/support/pqa_contract_monitor.sv.
module pqa_duplex_contract_checker
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter int unsigned Depth = 4
) (
    input logic clk_i, rst_i, enable_i,

    // From the shell. Pairs are {secret, public}.
    input command_t command_i,
    input logic start_i, retire_i, wipe_i,
    input logic [1:0] field_valid_i, field_empty_i, result_ready_i,

    // From the core.
    input profile_t profile_i,
    input cause_e cause_i,
    input logic [1:0] field_ready_i, result_valid_i,
    input logic done_i, wiping_i,

    output logic kept_o  // no rule has been broken since enable_i rose, this cycle included
);

  typedef logic [SizeWidth-3:0] words_t;

  struct packed {
    logic keeps_its_profile, fields_are_not_empty, rests_until_started, sends_only_its_fields;
    logic keeps_its_verdict, is_done_only_after_sending, is_done_only_after_its_input, stays_done;
    logic wipes_when_asked, wipes_only_when_asked;
  } rules;

  function automatic words_t words_of(size_t bytes);
    return words_t'(bytes >> 3) + words_t'(bytes[2:0] != 0);
  endfunction

  // Entry 0 is the oldest request's.
  words_t [Depth-1:0][1:0] left_d, left_q;
  words_t [1:0] owed;
  logic [$clog2(Depth+1)-1:0] count_d, count_q;
  logic [1:0] owes;
  logic generates;

  assign generates = command_i.opcode == OpcodeKeygen;
  assign owes[0] = command_i.opcode inside {OpcodeKeygen, OpcodeEncaps, OpcodeSign, OpcodeEncrypt};
  assign owes[1] = (generates && !command_i.keep_key) ||
      command_i.opcode inside {OpcodeEncaps, OpcodeDecaps, OpcodeDecrypt};
  assign owed[0] = !owes[0] ? '0 : words_of(generates ? profile_i.public_key_bytes :
      command_i.opcode == OpcodeSign ? profile_i.signature_bytes : profile_i.ciphertext_bytes);
  assign owed[1] = !owes[1] ? '0 :
      words_of(generates ? profile_i.private_key_bytes : profile_i.secret_bytes);

  always_comb begin
    left_d = left_q;
    count_d = count_q;
    for (int i = 0; i < 2; i++) begin
      if (result_valid_i[i] && result_ready_i[i]) left_d[0][i] = left_q[0][i] - 1'b1;
    end
    if (retire_i) begin
      left_d = left_q >> 2 * $bits(words_t);
      count_d = count_q - 1'b1;
    end
    for (int i = 0; i < Depth; i++) if (start_i && 32'(count_d) == i) left_d[i] = owed;
    if (start_i) count_d = count_d + 1'b1;
    if (rst_i || wipe_i) count_d = '0;
  end

  command_t [1:0] command_q;
  profile_t profile_q;
  cause_e cause_q;
  logic decided_q, done_q, wipe_q, wiping_q, kept_q, works, speaks;

  assign works = count_q != 0 && !wipe_i;
  assign speaks = result_valid_i != '0 || done_i || cause_i != CauseNone;

  always_ff @(posedge clk_i) begin
    kept_q <= !enable_i || kept_o;
    command_q <= {command_q[0], command_i};
    profile_q <= profile_i;
    wipe_q <= rst_i || wipe_i;
    wiping_q <= wiping_i;
    left_q <= left_d;
    count_q <= count_d;

    if (rst_i || !works || retire_i) begin
      {decided_q, done_q} <= '0;
      cause_q <= CauseNone;
    end else begin
      {decided_q, done_q} <= {decided_q || speaks, done_i};
      cause_q <= cause_i;
    end
  end

  // A core may take until the end of a wipe to fall silent. And it may be done before the empty
  // word that ends a field, if it takes that at once.
  assign rules = '{
      keeps_its_profile: wiping_i || command_q[0] != command_q[1] || profile_i == profile_q,
      fields_are_not_empty: !start_i || owes == {owed[1] != 0, owed[0] != 0},
      rests_until_started: count_q != 0 || wipe_i || wiping_i || !speaks,
      sends_only_its_fields:
          !works || (result_valid_i & {left_q[0][1] == 0, left_q[0][0] == 0}) == '0,
      keeps_its_verdict: !(works && decided_q) || cause_i == cause_q,
      is_done_only_after_sending: !(works && done_i) || left_q[0] == '0,
      is_done_only_after_its_input: !(works && done_i && count_q == 1) ||
          (field_valid_i & ~(field_empty_i & field_ready_i)) == '0,
      stays_done: !(works && done_q) || done_i,
      wipes_when_asked: !wipe_q || wiping_i,
      wipes_only_when_asked: !wiping_i || wipe_q || wiping_q
  };
  assign kept_o = kept_q && rules == '1;

endmodule
