"""Plant one fault for each claim, and demand a trace from reset that breaks that very claim.

This shows that the claims can fail. The faults go into copies; rtl/ is never changed.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from flow import sources
from formal.prove import ProofError, claim_alone, harness_of, harness_sources, jobs, prove


class Fault(NamedTuple):
    proof: str
    claim: str  # the assertion that must fail,
    depth: int  # within this many cycles of the reset
    unit: str
    right: str
    wrong: str
    task: str = "prove"


FAULTS = {
    "any_port_of_the_host_is_heard": Fault(
        proof="ethernet_session",
        claim="hears_only_its_host",
        depth=16,
        unit="ethernet_session",
        right="peer_i == host_o",
        wrong="peer_i.address == host_o.address",
    ),
    "a_new_host_keeps_the_old_ones_keys": Fault(
        proof="ethernet_session",
        claim="a_new_host_wipes",
        depth=12,
        unit="ethernet_session",
        right="expires || adopts || obeys",
        wrong="expires || obeys",
    ),
    "a_stranger_delays_the_wipe": Fault(
        proof="ethernet_session",
        claim="a_silence_wipes",
        depth=32,
        unit="ethernet_session",
        right="if (expires || adopts || hears) quiet_q",
        wrong="if (expires || is_sound) quiet_q",
    ),
    "a_refused_packet_is_never_drained": Fault(
        proof="shell",
        task="prove_plain",
        claim="never_hangs",
        depth=60,
        unit="shell_intake",
        right=".clear_i(discard_i)",
        wrong=".clear_i(stop_i)",
    ),
    "a_status_comes_twice": Fault(
        proof="shell",
        task="prove_plain",
        claim="at_most_one_status",
        depth=12,
        unit="shell_control",
        right="state_d = cancel_d ? StWipe : StIdle",
        wrong="state_d = StFinish",
    ),
    "a_refusal_has_no_status": Fault(
        proof="shell",
        task="prove_plain",
        claim="busy_until_the_status",
        depth=12,
        unit="shell_control",
        right="(idle_o && !offered_i)",
        wrong="(idle_o && !offered_i) || (state_q == StCheck && !accepted)",
    ),
    "a_private_load_may_send_on_pdo": Fault(
        proof="shell",
        task="prove_plain",
        claim="private_operations_keep_off_pdo",
        depth=16,
        unit="shell_decoder",
        right="(is_q.keygen) ticket_o.public_out",
        wrong="(is_q.keygen || is_q.load_private) ticket_o.public_out",
    ),
    "a_decapsulation_sends_its_secret_on_pdo": Fault(
        proof="shell",
        task="prove_kdi",
        claim="private_operations_keep_off_pdo",
        depth=24,
        unit="shell_decoder",
        right="(is_q.sign) ticket_o.public_out |= signature",
        wrong="(is_q.sign || is_q.decaps) ticket_o.public_out |= secret",
    ),
    "a_decryption_sends_its_plaintext_on_pdo": Fault(
        proof="shell",
        task="prove_encrypts",
        claim="private_operations_keep_off_pdo",
        depth=24,
        unit="shell_decoder",
        right="ticket_o.secret_out |= plaintext",
        wrong="ticket_o.public_out |= plaintext",
    ),
    "a_request_is_queued_before_its_coins": Fault(
        proof="shell_queue",
        claim="overlaps_only_when_asked",
        depth=12,
        unit="shell",
        right=" && !coins_owed &&\n",
        wrong=" &&\n",
    ),
    "a_fixed_count_reads_ahead": Fault(
        proof="shell_queue",
        claim="coins_go_to_their_request",
        depth=10,
        unit="shell_coin_port",
        right=" && !is_fixed));",
        wrong="));",
    ),
    "a_pop_keeps_the_old_ticket": Fault(
        proof="shell_queue",
        claim="sdo_is_the_oldest_requests",
        depth=30,
        unit="shell_queue",
        right="held_q[i] ? tickets_q[i+1] : ticket_i",
        wrong="held_q[i] ? tickets_q[i] : ticket_i",
    ),
    "a_fault_cancels_the_queue": Fault(
        proof="shell_queue",
        claim="a_fault_cancels_no_other",
        depth=22,
        unit="shell_control",
        right="alone_i && fault_i != CauseNone",
        wrong="fault_i != CauseNone",
    ),
    "a_load_does_not_wait": Fault(
        proof="shell_queue",
        claim="a_load_starts_alone",
        depth=18,
        unit="shell_control",
        right="(traits_i.runs_alone && !alone_i) || ",
        wrong="",
    ),
    "a_start_ignores_room": Fault(
        proof="shell_queue",
        claim="starts_with_room",
        depth=10,
        unit="shell_control",
        right=" && !room_i)",
        wrong=" && 1'b0)",
    ),
    "a_failed_load_stays": Fault(
        proof="shell_queue",
        claim="a_failed_load_is_wiped",
        depth=14,
        unit="shell_control",
        right="load_failed = Duplex &&",
        wrong="load_failed = 1'b0 &&",
    ),
    "a_count_runs_on_past_a_status": Fault(
        proof="shell_queue",
        claim="counts_its_cycles",
        depth=24,
        unit="shell_status",
        right="pushed_q || !owed_i",
        wrong="!owed_i",
    ),
    "the_divsteps_skip_a_zero": Fault(
        proof="modinv_time",
        claim="secrets_do_not_steer",
        depth=6,
        unit="modinv",
        right="if (start_i) state_d = StDivide",
        wrong="if (start_i && u_gcd.b_o != '0) state_d = StDivide",
    ),
    "a_division_stops_when_nothing_remains": Fault(
        proof="divider_time",
        claim="secrets_do_not_steer",
        depth=6,
        unit="divider",
        right="<= bits_left_q != 0",
        wrong="<= bits_left_q != 0 && remainder_q != 0",
    ),
    "the_exponentiator_skips_a_zero": Fault(
        proof="modexp_time",
        claim="secrets_do_not_steer",
        depth=6,
        unit="modexp",
        right="if (start_i) {",
        wrong="if (start_i && powers_o[Values-1] != 0) {",
    ),
    "the_m31_inverter_stops_when_g_is_zero": Fault(
        proof="m31_inverter_time",
        claim="secrets_do_not_steer",
        depth=6,
        unit="m31_inverter",
        right="rounds_q != 1",
        wrong="rounds_q != 1 && g_q != 0",
    ),
    "one_inverse_is_not_ready": Fault(
        proof="gf_inverter",
        claim="inverts_at_once",
        depth=1,
        unit="gf_inverter",
        right="= choices[0]",
        wrong="= element_i == '1 ? '0 : choices[0]",
    ),
    "a_zero_factor_is_skipped": Fault(
        proof="m31_gauss_jordan_time",
        claim="secrets_do_not_steer",
        depth=11,
        unit="m31_gauss_jordan",
        right="if (issuing.update) begin",
        wrong="if (issuing.update && entry_q != 0) begin",
    ),
    "a_zero_entry_ends_the_solve": Fault(
        proof="gf_gauss_jordan_time",
        claim="secrets_do_not_steer",
        depth=8,
        unit="gf_gauss_jordan",
        right="adding && turn_q[Size-1]",
        wrong="adding && (turn_q[Size-1] || column_i[0] == '0)",
    ),
    "a_zero_pivot_ends_the_twins_solve": Fault(
        proof="gf_gauss_jordan_time",
        claim="secrets_do_not_steer",
        depth=8,
        unit="hls_gf_gauss_jordan",
        right="planned && !open_q[Size-2]",
        wrong="planned && (!open_q[Size-2] || plan[2*Size*Bits])",
    ),
    "an_hppk_thread_cuts_its_pause_short": Fault(
        proof="engine",
        claim="keeps_every_pause",
        depth=20,
        unit="engine_queue",
        right="pause_q <= 1 && !dirty_i",
        wrong="pause_q <= 2 && !dirty_i",
    ),
    "an_hppk_thread_leaves_in_mid_sum": Fault(
        proof="engine",
        claim="no_thread_enters_anothers_sum",
        depth=24,
        unit="engine_issue",
        right="assign leaves[t] = !holds[t] &&",
        wrong="assign leaves[t] =",
    ),
    "hppk_keeps_a_refused_key": Fault(
        proof="engine_wiper",
        claim="erases_every_word",
        depth=4,
        unit="engine_wiper",
        right="t == 0 ? private_loaded_i :",
        wrong="t == 0 ? public_loaded_i :",
    ),
    "an_hppk_request_jumps_its_turn": Fault(
        proof="hppk_turns",
        claim="waits_for_every_older_request",
        depth=8,
        unit="hppk_turns",
        right="(start_i | blocked_q) &",
        wrong="start_i &",
    ),
    "hqc_multiplies_before_its_operand_is_filled": Fault(
        proof="hqc",
        claim="multiplies_finished_operands",
        depth=24,
        unit="hqc_program",
        right="3: return run(Multiplier, KeyTimesFirst, Filler);",
        wrong="3: return run(Multiplier, KeyTimesFirst);",
    ),
    "hqc_keeps_a_private_key_through_a_reset": Fault(
        proof="hqc_wiper",
        claim="has_come_so_far",
        depth=30,
        unit="hqc_wiper",
        right="write_o.to_private_key <= !spares_private_q",
        wrong="write_o.to_private_key <= !private_loaded_i",
    ),
    "every_rainbow_signature_matches": Fault(
        proof="rainbow",
        task="small",
        claim="accepts_only_a_match",
        depth=12,
        unit="rainbow_context_control",
        right="matches_i ? CauseNone : CauseRefused",
        wrong="CauseNone",
    ),
    "a_rainbow_job_runs_past_its_end": Fault(
        proof="rainbow",
        task="small",
        claim="walks_its_job",
        depth=12,
        unit="rainbow_scheduler",
        right="place_q.left == 1",
        wrong="place_q.left == 0",
    ),
    "an_abort_wipes_a_rainbow_key": Fault(
        proof="rainbow",
        task="small",
        claim="a_wipe_spares_a_loaded_key",
        depth=22,
        unit="rainbow_wiper",
        right="all_lanes <= !keeps",
        wrong="all_lanes <= 1'b1",
    ),
    "a_rainbow_context_reads_another_inverse": Fault(
        proof="rainbow",
        task="small",
        claim="reads_only_its_own_inverse",
        depth=16,
        unit="rainbow_scheduler",
        right="inverse_of(now_q.owner)",
        wrong="inverse_of('0)",
    ),
    "a_fifth_request_finds_room": Fault(
        proof="mlkem",
        claim="no_context_is_given_twice",
        depth=32,
        unit="mlkem_scoreboard",
        right="room_o <= int'(in_flight_q) < Depth",
        wrong="room_o <= int'(in_flight_q) <= Depth",
    ),
    "a_decryption_starts_without_v": Fault(
        proof="mlkem_rows",
        claim="a_row_has_its_inputs",
        depth=14,
        unit="mlkem_row_scheduler",
        right="text.progress.v && ",
        wrong="",
    ),
    "a_short_pass_is_reported": Fault(
        proof="mlkem_matrix",
        claim="reported_exactly_if_filled",
        depth=140,
        unit="mlkem_matrix_control",
        right="judges && !short && entry.valid",
        wrong="judges && entry.valid",
    ),
    "a_travelling_key_is_not_checked": Fault(
        proof="mlkem_sender",
        claim="parts_come_in_order",
        depth=14,
        unit="mlkem_sender_control",
        right="request.brings_private && !request.keeps",
        wrong="request.brings_private && !request.decapsulates",
    ),
    "the_intake_ignores_a_claim": Fault(
        proof="mlkem_seed_bus",
        claim="one_writer",
        depth=12,
        unit="mlkem_seed_bus",
        right="free_o <= claims_i == '0",
        wrong="free_o <= grants_o == '0",
    ),
    "zeroise_spares_the_keys": Fault(
        proof="mlkem_wiper",
        claim="spares_only_usable_keys",
        depth=6,
        unit="mlkem_wiper",
        right="!rst_i && !zeroise_i",
        wrong="!rst_i",
    ),
    "mldsa_sends_an_attempt_with_too_many_hints": Fault(
        proof="mldsa",
        claim="sends_no_rejected_attempt",
        depth=36,
        unit="mldsa_sequencer",
        right="too_many_hints_i && makes_hints",
        wrong="too_many_hints_i && block_o == BlockOddHints",
    ),
    "a_thread_compares_the_last_instructions_count": Fault(
        proof="mldsa_thread",
        claim="waits_for_its_count",
        depth=14,
        unit="mldsa_thread",
        right="waiting_q <= fetching_q[3]",
        wrong="waiting_q <= fetching_q[2]",
    ),
    "the_outlet_has_room_for_too_long": Fault(
        proof="mldsa_mover",
        claim="the_outlet_has_room",
        depth=30,
        unit="mldsa_outlet",
        right="level < 8",
        wrong="level < 10",
    ),
    "mldsa_keeps_its_keys_through_zeroise": Fault(
        proof="mldsa_wiper",
        claim="has_come_so_far",
        depth=6,
        unit="mldsa_wiper",
        right="!rst_i && !zeroise_i",
        wrong="!rst_i",
    ),
    "hints_leave_as_soon_as_they_are_made": Fault(
        proof="mldsa_hint_encoder",
        claim="hints_do_not_steer",
        depth=110,
        unit="mldsa_hint_encoder",
        right="has_word && (released_q || done)",
        wrong="has_word",
    ),
    "a_hint_may_be_given_twice": Fault(
        proof="mldsa_hint_decoder",
        claim="has_judged_the_place",
        depth=92,
        unit="mldsa_hint_decoder",
        right="index_q <= previous_q",
        wrong="index_q < previous_q",
    ),
    "a_stop_turns_ntru_work_into_a_load": Fault(
        proof="ntru",
        claim="no_stop_changes_the_mode",
        depth=4,
        unit="ntru_scheduler",
        right="idle_q && !start_i && !clear_i",
        wrong="idle_q && !start_i",
    ),
    "a_failed_ntru_check_holds_up_the_stream": Fault(
        proof="ntru",
        claim="no_check_moves_a_cycle",
        depth=20,
        unit="ntru_scheduler",
        right="wants_retry = mode_o.retries && ",
        wrong="wants_retry = ",
    ),
    "a_wrong_blinding_is_accepted": Fault(
        proof="ntru",
        claim="refuses_exactly_the_flawed",
        depth=24,
        unit="ntru_scheduler",
        right=" || (faults_i.differs && is_multiplied)",
        wrong="",
    ),
    "a_bad_smes_ciphertext_fails_the_request_before": Fault(
        proof="smes",
        claim="same_verdicts",
        depth=10,
        unit="smes_sequencer",
        right="failed_q[progress_o.young] <= 1'b1",
        wrong="failed_q[!progress_o.young] <= 1'b1",
    ),
    "a_singular_first_matrix_skips_a_step": Fault(
        proof="smes",
        claim="secrets_do_not_steer",
        depth=24,
        unit="smes_sequencer",
        right="step inside {StepTestS, StepTestT}",
        wrong="step inside {StepTestFirst, StepTestS, StepTestT}",
    ),
    "a_request_s_wipe_stops_the_solver": Fault(
        proof="smes_wiper",
        claim="spares_a_working_solver",
        depth=5,
        unit="smes_wiper",
        right=" && wipe_q.solver",
        wrong="",
    ),
}


def plant(fault: Fault, folder: Path) -> list[Path]:
    """The sources of the fault's proof, with a faulty copy in `folder` in place of its unit."""
    good = sources.find(f"pqa_{fault.unit}")
    text = good.read_text()
    if (count := text.count(fault.right)) != 1:
        raise ProofError(f"{good.name} must have '{fault.right}' once, but has it {count} times")
    files = harness_sources(harness_of(jobs()[fault.proof]))
    if good not in files:
        raise ProofError(f"the proof {fault.proof} does not read {good.name}")
    folder.mkdir(parents=True, exist_ok=True)
    broken = folder / good.name
    broken.write_text(text.replace(fault.right, fault.wrong))
    return [broken if path == good else path for path in files]


def is_caught(fault: Fault, folder: Path) -> bool:
    """Whether the fault breaks its claim. A search that gives no verdict raises ProofError."""
    files = plant(fault, folder)
    job = claim_alone(jobs()[fault.proof], fault.task, fault.claim, fault.depth, folder)
    try:
        prove(job, folder, files)
    except ProofError as error:
        if "DONE (FAIL" in str(error):
            return True
        raise
    return False


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder for the faulty copies and the logs")
    parser.add_argument("--proof", choices=sorted({fault.proof for fault in FAULTS.values()}))
    arguments = parser.parse_args(argv)
    missed = 0
    for name, fault in FAULTS.items():
        if arguments.proof not in (None, fault.proof):
            continue
        try:
            caught = is_caught(fault, arguments.work.resolve() / name)
        except ProofError as error:
            print(f"{name}: {error}", file=sys.stderr)
            return 2
        missed += not caught
        verdict = "breaks" if caught else "DOES NOT BREAK"
        print(f"{name} {verdict} {fault.proof}: {fault.claim}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
