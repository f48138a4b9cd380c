// No instruction stream hangs the shell: if its neighbours are fair, busy_i always falls again.
//
// A neighbour is fair if it takes its turn again and again, with pauses of any length. A round ends
// once each has had a turn, in whatever cycles. The claim is that fewer than Rounds rounds pass
// without progress, and progress is an event that one instruction has only finitely often:
//
// - the shell takes a word of an input packet, and packets end, or one of a fixed count of coins;
// - the core hands over a result word, and its contract bounds those;
// - the core takes a coin word, and it gives up after a limit of draws.
//
// Output words are not progress, so a shell that sent for ever would fail too.
module pqa_shell_liveness_checker
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter int unsigned Rounds = 46
) (
    input logic clk_i, enable_i, stop_i, busy_i,

    // The host. One bit for each of pdi, sdi and kdi, and for each of pdo and sdo.
    input logic [2:0] in_open_i, in_valid_i, in_ready_i,
    input logic [1:0] out_valid_i, out_ready_i,
    input logic rdi_valid_i, rdi_ready_i, coins_owed_i, coins_vary_i,

    // The core.
    input logic [3:0] opcode_i,
    input logic draws_coins_i, streams_key_i, start_i, started_i, done_i, wiping_i,
    input field_word_t field_i,
    input logic field_valid_i, field_ready_i, key_last_i, key_valid_i, key_ready_i,
    input logic coin_valid_i, coin_ready_i, result_valid_i, result_ready_i
);

  logic [1:0] fields_due_q;
  logic key_due_q, field_fire, key_fire, starved, input_waits, core_turn, progress;

  assign field_fire = field_valid_i && field_ready_i;
  assign key_fire = key_valid_i && key_ready_i;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      fields_due_q <= opcode_i inside {OpcodeKeygen, OpcodeEncaps} ? 0 :
          opcode_i == OpcodeVerify ? 2 : 1;
      key_due_q <= streams_key_i;
    end else begin
      if (field_fire && field_i.last) fields_due_q <= fields_due_q - 1'b1;
      if (key_fire && key_last_i) key_due_q <= 1'b0;
    end
  end

  // The core may wait as long as it likes for what the shell owes it, and for a result word to be
  // taken once it has left no byte of input waiting. Otherwise it must take input, or end.
  assign starved = (fields_due_q != 0 && !field_valid_i) || (key_due_q && !key_valid_i) ||
      ((coins_vary_i || coins_owed_i) && !coin_valid_i);
  assign input_waits = key_valid_i || (field_valid_i && (field_i.count != 0 || fields_due_q == 2));
  assign core_turn = !started_i || done_i || starved || field_fire || key_fire ||
      (result_valid_i && !input_waits);

  // A sender owes words only until `last`, and a receiver may wait for an offer before it is ready.
  logic [7:0] turns, turns_q;
  logic [$clog2(Rounds+1)-1:0] rounds_q;
  logic round_ends;

  assign turns = turns_q | {~in_open_i | in_valid_i, ~out_valid_i | out_ready_i,
                            !draws_coins_i || rdi_valid_i, core_turn, !wiping_i};
  assign round_ends = turns == '1;
  assign progress = (in_valid_i & in_ready_i) != '0 ||
      (coins_owed_i && rdi_valid_i && rdi_ready_i) ||
      (started_i && ((result_valid_i && result_ready_i) || (coin_valid_i && coin_ready_i)));

  always_ff @(posedge clk_i) begin
    turns_q <= round_ends ? '0 : turns;
    if (round_ends) rounds_q <= rounds_q + 1'b1;
    if (stop_i || !busy_i || progress) {turns_q, rounds_q} <= '0;
  end

  always_comb if (enable_i) never_hangs : assert (rounds_q < Rounds);

endmodule
