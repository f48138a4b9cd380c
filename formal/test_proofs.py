"""Every SymbiYosys job in this folder must pass, and a broken design must not."""

import os
from typing import NamedTuple

import pytest

from flow.sources import ROOT
from formal.prove import FORMAL, ProofError, claim_alone, harness_sources, prove

WORK = ROOT / os.environ.get("PQA_BUILD", "build") / "formal"


@pytest.mark.parametrize("name", sorted(job.stem for job in FORMAL.glob("*.sby")))
def test_proof(name):
    prove(FORMAL / f"{name}.sby", WORK / name)


def sources_with_a_fault(proof, unit, right, wrong, folder):
    good = ROOT / f"rtl/common/pqa_{unit}.sv"
    text = good.read_text()
    assert text.count(right) == 1
    broken = folder / good.name
    broken.write_text(text.replace(right, wrong))
    return [broken if f == good else f for f in harness_sources(FORMAL / f"pqa_{proof}_proof.sv")]


def test_a_slice_that_forgets_its_skid_buffer_fails(tmp_path):
    files = sources_with_a_fault(
        "slice", "slice", "in_valid_i || !in_ready_o", "in_valid_i", tmp_path
    )
    with pytest.raises(ProofError, match=r"DONE \(FAIL"):
        prove(FORMAL / "slice.sby", tmp_path, files)


class Fault(NamedTuple):
    proof: str
    claim: str  # the assertion that must fail,
    depth: int  # within this many cycles of the reset
    unit: str
    right: str
    wrong: str
    task: str = "prove"


FAULTS = {
    "a_refused_packet_is_never_drained": Fault(
        "shell", "never_hangs", 60,
        "shell_intake", ".clear_i(discard_i)", ".clear_i(stop_i)", "prove_plain",
    ),
    "a_status_comes_twice": Fault(
        "shell", "at_most_one_status", 12, "shell_control",
        "(status_taken_i) state_d = StIdle", "(status_taken_i) state_d = StFinish",
        "prove_plain",
    ),
    "a_private_load_may_send_on_pdo": Fault(
        "shell", "private_operations_keep_off_pdo", 16, "shell_decoder",
        "plan_o.first_in |= private_key",
        "{plan_o.first_in, plan_o.public_out} |= {private_key, public_key}",
        "prove_plain",
    ),
    "the_divsteps_stop_when_g_is_zero": Fault(
        "modinv_time", "secrets_do_not_steer", 24, "modinv",
        "if (left_q == 1) state_d = StSign", "if (left_q == 1 || unused_g == 0) state_d = StSign",
    ),
    "the_m31_inverter_stops_when_g_is_zero": Fault(
        "m31_inverter_time", "secrets_do_not_steer", 6,
        "m31_inverter", "rounds_q != 1", "rounds_q != 1 && g_q != 0",
    ),
    "a_free_column_is_skipped": Fault(
        "m31_gauss_jordan_time", "secrets_do_not_steer", 28, "m31_gauss_jordan",
        "if (searched_q && !clear_i)", "if (searched_q && pivot_place_q.found && !clear_i)",
    ),
    "a_zero_entry_ends_the_solve": Fault(
        "gf_gauss_jordan_time", "secrets_do_not_steer", 8,
        "gf_gauss_jordan", "adding && turn_q[Size-1]", "adding && (turn_q[Size-1] || solution_o[0] == 0)",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_breaks_its_claim(name, tmp_path):
    fault = FAULTS[name]
    files = sources_with_a_fault(fault.proof, fault.unit, fault.right, fault.wrong, tmp_path)
    job = claim_alone(FORMAL / f"{fault.proof}.sby", fault.task, fault.claim, fault.depth, tmp_path)
    with pytest.raises(ProofError, match=r"DONE \(FAIL"):
        prove(job, tmp_path, files)
