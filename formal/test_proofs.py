"""Every SymbiYosys job under this folder must pass, and a broken design must not."""

import os

import pytest

from flow.sources import ROOT, find
from formal.faults import FAULTS
from formal.plant import is_caught, plant
from formal.prove import ProofError, harness_of, harness_sources, jobs, prove

WORK = ROOT / os.environ.get("PQA_BUILD", "build") / "formal"


@pytest.mark.parametrize("name", jobs())
def test_proof(name):
    prove(jobs()[name], WORK / name)


def test_a_slice_that_forgets_its_skid_buffer_fails(tmp_path):
    job = jobs()["slice"]
    good = ROOT / "rtl/common/stream/pqa_slice.sv"
    broken = tmp_path / good.name
    broken.write_text(good.read_text().replace("in_valid_i || !in_ready_o", "in_valid_i"))
    files = [broken if f == good else f for f in harness_sources(harness_of(job))]
    with pytest.raises(ProofError, match=r"DONE \(FAIL"):
        prove(job, tmp_path, files)


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_still_fits_its_unit(name, tmp_path):
    """`make formal-faults` does the searches, which are too slow for here."""
    (broken,) = (path for path in plant(FAULTS[name], tmp_path) if path.parent == tmp_path)
    assert broken.read_text() != find(broken.stem).read_text()


def test_a_fault_is_caught_and_a_harmless_change_is_not(tmp_path):
    fault = FAULTS["a_division_stops_when_nothing_remains"]
    assert is_caught(fault, tmp_path / "fault")
    assert not is_caught(fault._replace(wrong="<= bits_left_q > 0"), tmp_path / "harmless")
