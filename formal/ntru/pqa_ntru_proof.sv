// The NTRU core's controller, at full size, with units that may take any time.
//
// Two controllers run side by side. They share the instruction and the units' timing, and in a
// decryption each has its own failed checks. The shell is assumed to keep its contract.
module pqa_ntru_proof
  import pqa_protocol_pkg::*;
  import pqa_ntru_pkg::*;
(
    input logic clk_i, rst_i, start_i, clear_i, loads_i, decrypts_i, is_kem_i,
    input report_t report_i,
    input logic other_light_i, other_flaw_i
);

  cause_e cause[2];
  steps_t [1:0] launch, during;
  report_t [1:0] report;
  logic [1:0] done;
  logic booted;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  always_comb begin
    report = {2{report_i}};
    if (decrypts_i) {report[1].light, report[1].flaw} = {other_light_i, other_flaw_i};
  end

  for (genvar i = 0; i < 2; i++) begin : g_copy
    pqa_ntru_sequencer u_sequencer (
        .*, .started_o(), .done_o(done[i]), .cause_o(cause[i]), .launch_o(launch[i]),
        .during_o(during[i]), .report_i(report[i])
    );
  end

  // What has happened, as the ports show it.
  steps_t ran_q;
  cause_e cause_q;
  logic [2:0] mode_q;
  logic [1:0] waited_q;
  logic [7:0] retries_q;
  logic started_q, working_q, flawed_q, light_q, bad_key_q, too_long_q, sends, retries, bad_key;

  assign sends = launch[0].ciphertext || launch[0].text;
  assign retries = launch[0].coins && ran_q.coins;
  assign bad_key = report_i.key_header || report_i.key_position || report_i.key_repeat;

  always_ff @(posedge clk_i) begin
    {mode_q, cause_q} <= {loads_i, decrypts_i, is_kem_i, cause[0]};
    ran_q <= ran_q | launch[0];
    working_q <= launch[0] != '0 || (working_q && !report_i.finished);
    waited_q <= started_q && !done[0] && !working_q && launch[0] == '0 ? waited_q + 1'b1 : '0;
    if (start_i) started_q <= 1'b1;
    if (retries) retries_q <= retries_q + 1'b1;
    if (started_q) begin
      flawed_q <= flawed_q || report_i.flaw;
      light_q <= (light_q && !retries) || report_i.light;
      bad_key_q <= bad_key_q || bad_key;
      too_long_q <= too_long_q || report_i.too_long;
    end
    if (rst_i || clear_i) begin
      {ran_q, waited_q, retries_q, started_q, working_q} <= '0;
      {flawed_q, light_q, bad_key_q, too_long_q} <= '0;
    end
  end

  always_comb begin
    if (booted) begin
      starts_once : assume (!start_i || !started_q);
      has_one_kind : assume (!(loads_i && decrypts_i));
      holds_the_mode : assume (!started_q || mode_q == {loads_i, decrypts_i, is_kem_i});
      // Before a start the units may report anything, as they do early in a wipe.
      if (started_q) begin
        reports_come_from_work : assume (working_q || report == '0);
        senders_check_nothing : assume (!(during[0].ciphertext || during[0].text) ||
            !(report_i.light || report_i.flaw));
        only_messages_are_too_long : assume (during[0].message || !report_i.too_long);
      end

      secrets_do_not_steer : assert (launch[0] == launch[1] && during[0] == during[1] &&
          done[0] == done[1]);
      one_step_at_a_time : assert ((during[0] & (during[0] - 1'b1)) == '0 &&
          (launch[0] == '0 || (launch[0] == during[0] && !working_q)));
      works_only_when_started : assert (started_q || (during[0] == '0 && !done[0]));
      never_dawdles : assert (waited_q < 2);
      cause_is_final_once_sent : assert (!(ran_q.ciphertext || ran_q.text) || cause[0] == cause_q);
      loads_send_nothing : assert (!(sends && loads_i));
      if (sends && decrypts_i) begin
        checks_everything_first : assert (launch[0].text && ran_q.recover && ran_q.mask &&
            ran_q.blind);
        one_refusal : assert (cause[0] == (flawed_q || light_q ? CauseRefused : CauseNone));
      end
      if (sends && !decrypts_i) begin
        sends_only_a_good_attempt : assert (ran_q.mask && !light_q && !too_long_q &&
            cause[0] == CauseNone && (launch[0].ciphertext || (is_kem_i && ran_q.ciphertext)));
      end
      draws_at_most_the_limit : assert (!retries || 32'(retries_q) < DrawLimit - 1);
      gives_up_only_at_the_limit : assert (cause[0] != CauseDrawLimit ||
          32'(retries_q) == DrawLimit - 1);
      if (done[0]) begin
        done_means_idle : assert (!working_q && during[0] == '0);
        a_bad_key_is_refused : assert (!loads_i || bad_key_q == (cause[0] != CauseNone));
        a_long_message_draws_nothing : assert (!too_long_q ||
            (cause[0] == CauseTooLong && !ran_q.coins));

        loads_a_key : cover (loads_i && cause[0] == CauseNone);
        encapsulates_after_a_retry : cover (ran_q.ciphertext && ran_q.text && retries_q == 1);
        accepts_one_and_refuses_one : cover (cause[0] == CauseNone && cause[1] == CauseRefused);
      end
    end
  end

  // How the registers relate to the above, for induction. Yosys cannot follow a hierarchical name
  // to an enum's value, and a wrong copy would fail the proof.
  `define FIRST g_copy[0].u_sequencer
  `define SECOND g_copy[1].u_sequencer
  localparam int Idle = 0, Done = 9;
  localparam report_t Private = '{light: 1'b1, flaw: 1'b1, default: 1'b0};

  steps_t ran;
  report_t noted;

  assign ran = ran_q | launch[0];
  assign noted = `FIRST.noted_q;

  always_comb begin
    if (booted) begin
      copies_agree : assert (`FIRST.state_q == `SECOND.state_q &&
          `FIRST.retries_q == `SECOND.retries_q && `FIRST.last_try_q == `SECOND.last_try_q &&
          `FIRST.started_o == started_q && `SECOND.started_o == started_q &&
          ((noted ^ `SECOND.noted_q) & (decrypts_i ? ~Private : '1)) == '0);
      same_state : assert (`FIRST.state_q <= Done && started_q == (`FIRST.state_q != Idle) &&
          done[0] == (`FIRST.state_q == Done) && during[0] == 8'(9'h100 >> `FIRST.state_q));
      one_phase : assert (2'(launch[0] != '0) + 2'(working_q) + 2'(noted.finished) ==
          2'(during[0] != '0));
      same_notes : assert (noted.flaw == flawed_q && noted.too_long == too_long_q &&
          (noted.key_header || noted.key_position || noted.key_repeat) == bad_key_q);
      if (!started_q) at_rest : assert ({ran_q, noted, light_q, retries_q, cause[0]} == '0);
      if (!done[0]) begin
        same_light : assert (noted.light == (light_q && !retries));
        counts_retries : assert (`FIRST.retries_q == 8'(retries_q + retries) &&
            (launch[0] != '0 || `FIRST.last_try_q == (retries_q == '1)));
        no_cause_yet : assert (cause[0] == (during[0].text && decrypts_i && (flawed_q || light_q) ?
            CauseRefused : CauseNone) && (!too_long_q || during[0].message));
      end
      if (during[0] != '0) begin
        follows_its_path : assert (during[0].key == loads_i && (ran & during[0]) != '0 &&
            ran.recover == decrypts_i && ran.message == (!loads_i && !decrypts_i) &&
            ran.coins == (ran.message && !during[0].message) && ran.text == during[0].text &&
            ran.ciphertext == (!decrypts_i && (during[0].ciphertext || during[0].text)) &&
            (ran.mask || !(ran.ciphertext || (decrypts_i && ran.blind))) &&
            (!ran.text || (decrypts_i ? ran.blind : is_kem_i)) &&
            !(ran.ciphertext && light_q));
      end
    end
  end

endmodule
