// The ML-KEM core's controller and its program, for every set, with units that may take any time.
//
// Two controllers run side by side. They share the instruction and the units' timing, and each has
// its own verdicts. The shell is assumed to keep its contract.
module pqa_mlkem_proof
  import pqa_protocol_pkg::*;
  import pqa_mlkem_pkg::*;
(
    input logic clk_i, rst_i, start_i, clear_i,
    input logic [3:0] opcode_i,
    input column_t last_column_i,
    input busy_t finish_i,
    input logic [1:0] too_large_i, differs_i
);

  order_t order[2];
  launch_t launch[2];
  cause_e cause[2];
  busy_t busy_q, begun;
  logic [1:0] done, running;
  logic booted;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  for (genvar i = 0; i < 2; i++) begin : g_copy
    pqa_mlkem_sequencer u_sequencer (
        .*, .clear_i(rst_i || clear_i), .running_o(running[i]), .done_o(done[i]),
        .too_large_i(too_large_i[i]), .differs_i(differs_i[i]), .cause_o(cause[i]),
        .order_o(order[i]), .launch_o(launch[i]), .busy_i(busy_q)
    );
  end

  // What has happened, as the ports show it.
  logic [3:0] opcode_q;
  logic [1:0] steady_q, waited_q;
  column_t last_column_q;
  logic started_q, checking_q, checked_q, sent_q, dirty_q, loads, steady;

  assign loads = opcode_i inside {OpcodeLoadPublic, OpcodeLoadPrivate};
  assign steady = opcode_i == opcode_q && last_column_i == last_column_q;

  always_comb begin
    begun = '0;
    begun.intake = launch[0].intake;
    {begun.feeder, begun.hasher} = {2{launch[0].hasher}};
    {begun.queued, begun.decoder} = {2{launch[0].decoder}};
    begun.transform = launch[0].decoder && order[0].target == ToTransform;
    begun.product = launch[0].product;
    {begun.reader, begun.sender} = {2{launch[0].sender}};
    begun.eraser = launch[0].eraser;
    // The log may hold a word for any time after a key's last word, or a product's, has come.
    begun.writer = loads ? busy_q.intake && finish_i.intake : busy_q.product && finish_i.product;
  end

  always_ff @(posedge clk_i) begin
    busy_q <= begun | (busy_q & ~finish_i);
    {opcode_q, last_column_q} <= {opcode_i, last_column_i};
    steady_q <= {steady_q[0] && steady, steady};
    waited_q <= started_q && !done[0] && busy_q == '0 && launch[0] == '0 ? waited_q + 1'b1 : '0;

    if (start_i) started_q <= 1'b1;
    if (launch[0].seek) checking_q <= order[0].seek == SeekCheck;
    if (launch[0].product) checked_q <= checking_q;
    if (launch[0].sender) sent_q <= 1'b1;
    if (launch[0].eraser) dirty_q <= 1'b0;
    if (launch[0].decoder || launch[0].product) dirty_q <= 1'b1;
    // A clear before the end comes with a wipe, which halts every unit before the next start.
    if (rst_i || clear_i) begin
      {busy_q, steady_q, waited_q, started_q, checking_q, checked_q, sent_q, dirty_q} <= '0;
    end
  end

  // For induction: the line in hand, and its order from a copy of the program.
  line_t at_d, at_q, first, last, first_send;
  order_t expected[Sets];

  for (genvar set = 0; set < Sets; set++) begin : g_set
    pqa_mlkem_program #(.K(SmallestRank + set)) u_program (.clk_i, .line_i(at_d), .order_o(expected[set]));
  end

  function automatic logic [3*$bits(line_t)-1:0] span(int from, int up_to, int sends_after);
    return {line_t'(from), line_t'(up_to - 1), line_t'(from + sends_after)};
  endfunction

  always_comb begin
    case (opcode_i)
      OpcodeLoadPublic: {first, last, first_send} = span(LoadPublicLine, LoadPrivateLine, 99);
      OpcodeLoadPrivate: {first, last, first_send} = span(LoadPrivateLine, KeygenLine, 99);
      OpcodeKeygen: {first, last, first_send} = span(KeygenLine, EncapsLine, 10);
      OpcodeEncaps: {first, last, first_send} = span(EncapsLine, DecapsLine, 10);
      default: {first, last, first_send} = span(DecapsLine, Lines, 17);
    endcase
  end

  assign at_d = started_q ? at_q + line_t'(launch[0] != '0) : first;

  always_ff @(posedge clk_i) at_q <= at_d;

  always_comb begin
    if (booted) begin
      starts_once : assume (!start_i || (!started_q && steady_q[1]));
      holds_the_instruction : assume (steady || !(start_i || started_q));
      knows_its_opcodes : assume (loads || opcode_i inside {OpcodeKeygen, OpcodeEncaps, OpcodeDecaps});
      knows_its_sets : assume (last_column_i != 0);

      secrets_do_not_steer : assert (launch[0] == launch[1] && done[0] == done[1] &&
          running[0] == running[1] && (launch[0] == '0 || order[0] == order[1]));
      only_a_load_fails : assert (!started_q || loads || cause[0] == CauseNone);
      works_only_when_started : assert (running[0] == started_q &&
          (started_q || (launch[0] == '0 && !done[0])));
      one_order_at_a_time : assert ($countones(launch[0]) <= 1);
      never_dawdles : assert (waited_q < 2);

      launches_idle_units : assert (!(launch[0].intake && busy_q.intake) &&
          !(launch[0].hasher && busy_q.feeder) && !(launch[0].decoder && busy_q.queued) &&
          !(launch[0].product && busy_q.product) && !(launch[0].sender && busy_q.reader) &&
          !(launch[0].eraser && busy_q.eraser));
      decodes_before_it_sends : assert (!(launch[0].sender && busy_q.decoder) &&
          !(launch[0].decoder && sent_q));
      a_load_seeks_after_its_input : assert (!loads || !launch[0].seek ||
          !(busy_q.intake || busy_q.writer));
      multiplies_a_finished_vector : assert (!launch[0].product || !busy_q.transform);
      erases_what_is_decoded : assert (!launch[0].eraser || !busy_q.decoder);
      a_load_sends_nothing : assert (!loads || !launch[0].sender);
      decapsulation_sends_one_checked_secret : assert (opcode_i != OpcodeDecaps || !launch[0].sender ||
          (order[0].secret && order[0].selects && !sent_q && checked_q && !busy_q.product &&
           !busy_q.writer));
      done_means_idle_and_erased : assert (!done[0] || (busy_q == '0 && (loads || sent_q) &&
          (opcode_i == OpcodeLoadPublic || !dirty_q)));

      // How the registers relate to the above.
      same_state : assert (g_copy[0].u_sequencer.state_q == g_copy[1].u_sequencer.state_q);
      if (started_q) begin
        in_its_operation : assert (at_q >= first && at_q <= last && (!done[0] || at_q == last));
        same_line : assert (g_copy[0].u_sequencer.line_q == at_q + 1 &&
            g_copy[1].u_sequencer.line_q == at_q + 1);
        same_order : assert (order[0] == expected[2'(last_column_i - 1'b1)] && order[1] == order[0]);
        same_history : assert (sent_q == (at_q > first_send) &&
            (at_q != last || opcode_i == OpcodeLoadPublic || !dirty_q) &&
            (at_q <= DecapsLine + 14 || checking_q) && (at_q <= DecapsLine + 15 || checked_q));
      end else begin
        no_history : assert (!sent_q && busy_q == '0);
      end

      if (done[0]) begin
        refuses_one_key : cover (cause[0] == CauseNone && cause[1] == CauseKeyHash);
        generates : cover (opcode_i == OpcodeKeygen);
        encapsulates : cover (opcode_i == OpcodeEncaps);
        accepts_one_and_rejects_one : cover (opcode_i == OpcodeDecaps && differs_i == 2'b01);
      end
    end
  end

endmodule
