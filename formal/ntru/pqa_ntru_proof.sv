// The NTRU core's scheduler, at full size, with units that may take any time.
//
// Two schedulers run side by side. They share the requests and the units' timing, and unless an
// encryption may retry, each has its own failed checks. The shell is assumed to keep its contract.
module pqa_ntru_proof
  import pqa_protocol_pkg::*;
  import pqa_ntru_pkg::*;
(
    input logic clk_i, clear_i, start_i, has_plus_i,
    input mode_t request_i,
    input stages_t finished_i,
    input faults_t faults_i, other_faults_i
);

  cause_e cause;
  mode_t mode, other_mode;
  items_t items, other_items;
  stages_t launch, busy, other_launch, other_busy;
  logic room, decided, other_room, other_decided, booted_q = 1'b0;

  pqa_ntru_scheduler u_dut (
      .*, .room_o(room), .decided_o(decided), .cause_o(cause), .mode_o(mode), .items_o(items),
      .launch_o(launch), .busy_o(busy), .is_retry_o(), .has_list_o()
  );

  pqa_ntru_scheduler u_other (
      .*, .room_o(other_room), .decided_o(other_decided), .cause_o(), .mode_o(other_mode),
      .items_o(other_items), .launch_o(other_launch), .busy_o(other_busy), .is_retry_o(),
      .has_list_o(), .faults_i(mode.retries ? faults_i : other_faults_i)
  );

  // How many of the items in flight each stage has finished.
  logic [2:0] received, recovered, blinded, multiplied, masked, in_flight;
  logic idle, rewinding, is_computing;

  assign received = u_dut.counts.receive - u_dut.counts.send;
  assign recovered = u_dut.counts.recover - u_dut.counts.send;
  assign blinded = u_dut.counts.blind - u_dut.counts.send;
  assign multiplied = u_dut.counts.multiply - u_dut.counts.send;
  assign masked = u_dut.counts.mask - u_dut.counts.send;
  assign in_flight = u_dut.in_flight_q;
  assign idle = u_dut.idle_q;
  assign rewinding = u_dut.retrying_q[1];
  assign is_computing = busy.recover || busy.blind || busy.multiply || busy.mask;

  // The solver picks the item to watch.
  item_t watched_q;
  mode_t request_q, mode_q;
  logic [7:0] retries_q;
  logic [1:0] steady_q;  // cycles since the request changed or one started
  logic flawed_q, room_q, was_at_work_q, flaws, is_oldest;

  assign is_oldest = items.send == watched_q;
  assign flaws = ((faults_i.light || faults_i.differs) && items.product == watched_q) ||
      (faults_i.malformed && items.mask == watched_q);

  always_ff @(posedge clk_i) begin
    booted_q <= 1'b1;
    watched_q <= watched_q;
    request_q <= request_i;
    room_q <= room;
    mode_q <= mode;
    was_at_work_q <= clear_i || !idle;
    steady_q <= clear_i || start_i || request_i != request_q ? '0 : steady_q + (steady_q != 3);
    flawed_q <= !idle && !(finished_i.send && is_oldest) && (flawed_q || flaws);
    retries_q <= idle ? '0 : retries_q + u_dut.retrying_q[0];
  end

  function automatic logic is_legal(mode_t m);
    return $countones({m.loads, m.generates, m.encrypts, m.decrypts}) == 1 &&
        (!m.retries || m.encrypts);
  endfunction

  always_comb begin
    // The wiper holds clear_i for 64 cycles. This is the last of them.
    if (!booted_q) begin
      starts_afresh : assume (clear_i && mode == other_mode && idle && u_other.idle_q &&
          u_dut.counts == 0 && u_other.counts == 0 &&
          u_dut.retrying_q == 0 && u_other.retrying_q == 0 && u_dut.retries_q == u_other.retries_q);
    end else begin
      the_shell_waits_for_room : assume (!start_i || (room_q && steady_q >= 2 &&
          request_i == request_q && is_legal(request_i) && in_flight < Depth && !clear_i));
      the_shell_retires_on_a_verdict : assume (!finished_i.send || decided);
      a_product_needs_its_whole_list : assume (!(finished_i.multiply && busy.multiply) ||
          blinded > multiplied);
      half_a_list_is_being_drawn : assume (!has_plus_i || busy.blind || mode.generates);
      faults_come_from_busy_stages : assume ((!faults_i.too_long || busy.receive) &&
          (!faults_i.light || (mode.decrypts ? busy.recover && !launch.recover : busy.mask)) &&
          (!faults_i.differs || (mode.decrypts && busy.multiply && !launch.multiply)) &&
          (!faults_i.malformed || (mode.decrypts && busy.mask)) &&
          (!faults_i.too_long || mode.encrypts) && (!faults_i.singular || mode.generates) &&
          (mode.loads || !(faults_i.key_header || faults_i.key_position || faults_i.key_repeat)));

      no_check_moves_a_cycle : assert ({launch, busy, items, room, decided, mode} ==
          {other_launch, other_busy, other_items, other_room, other_decided, other_mode});
      a_request_runs_in_its_own_mode : assert (!start_i || mode == request_i);
      // A unit writes to a slot only if the mode is a load, and for the slot that it names.
      no_stop_changes_the_mode : assert (!was_at_work_q || mode == mode_q);
      a_verdict_comes_only_when_decided : assert (decided || cause == CauseNone);
      if (!idle && mode.encrypts) begin
        encrypts_in_order : assert (4'(masked) + busy.mask <= multiplied && multiplied <= blinded &&
            4'(multiplied) + busy.multiply <= 4'(blinded) + busy.blind &&
            4'(blinded) + busy.blind <= received && busy.send <= masked && !busy.recover);
      end
      if (!idle && mode.decrypts) begin
        decrypts_in_order : assert (multiplied <= blinded && 4'(blinded) + busy.blind <= masked &&
            4'(multiplied) + busy.multiply <= 4'(blinded) + busy.blind && busy.send <= masked &&
            4'(masked) + busy.mask <= recovered && 4'(recovered) + busy.recover <= received);
        one_ciphertext_fits_the_multiplier : assert (in_flight <= 4'(recovered) + 1);
        decides_after_the_last_check : assert (!decided || multiplied != 0);
        refuses_exactly_the_flawed : assert (!(decided && is_oldest) ||
            cause == (flawed_q ? CauseRefused : CauseNone));
      end
      if (!idle && mode.retries && decided) begin
        gives_up_only_at_the_limit : assert (cause != CauseDrawLimit || retries_q == DrawLimit - 1);
        never_sends_a_light_one : assert (cause != CauseNone || !u_dut.failed_q[0]);
      end
      if (u_dut.retrying_q[0]) keeps_to_the_limit : assert (retries_q != DrawLimit - 1);

      refuses_one_of_several : cover (cause == CauseRefused && in_flight > 1);
      retries : cover (rewinding);

      // How the registers relate to the above, for induction.
      same_progress : assert (u_dut.counts == u_other.counts && idle == u_other.idle_q &&
          in_flight == u_other.in_flight_q && u_dut.retrying_q == u_other.retrying_q &&
          u_dut.retries_q == u_other.retries_q && u_dut.last_try_q == u_other.last_try_q);
      same_cause_to_retry : assert (!mode.retries || (u_dut.failed_q[0] == u_other.failed_q[0] &&
          u_dut.too_long_q[0] == u_other.too_long_q[0]));
      counts_the_retries : assert (retries_q == u_dut.retries_q);
      counts_the_items : assert (idle == (in_flight == 0) && in_flight <= Depth &&
          4'(received) + busy.receive + rewinding == in_flight);
      one_product : assert (!(busy.recover && busy.multiply));
      sends_when_decided : assert (!decided || busy.send);
      if (!idle) begin
        keeps_a_legal_mode : assert (is_legal(mode));
        only_keys_have_their_faults : assert (mode.loads ||
            !(u_dut.key_header_q || u_dut.key_position_q || u_dut.key_repeat_q));
        if (!u_dut.streams) runs_alone : assert (in_flight == 1 && u_dut.counts.send == 0);
      end
      if (idle) begin
        rests : assert (!busy.send && !is_computing && u_dut.retrying_q == 0 &&
            (!(mode.encrypts || mode.decrypts) || {blinded, multiplied, masked} == 0) &&
            (!mode.decrypts || recovered == 0));
        rests_at_zero : assert (is_legal(mode) || u_dut.counts == 0);
      end else if (mode.loads || mode.generates) begin
        only_receives_and_sends : assert (!is_computing && busy.send <= received &&
            !busy.load_h && u_dut.counts.load_h == 0 &&
            {recovered, blinded, multiplied, masked} == 0);
      end else if (mode.decrypts) begin
        notes_each_flaw : assert (u_dut.failed_q[watched_q] == flawed_q && u_dut.too_long_q == 0);
      end
      if (busy.send) sends_instead_of_retrying : assert (!u_dut.wants_retry);
      if (u_dut.retrying_q[0]) retries_for_a_cause : assert (u_dut.wants_retry && masked != 0);
      if (rewinding) has_rewound : assert (mode.retries && busy == 0 && u_dut.counts == 0);
    end
  end

endmodule
