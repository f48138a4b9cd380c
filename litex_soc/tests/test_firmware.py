"""Firmware on the simulated SoC. `make litex` adds the software's times and the signed boot."""

import re

import pytest

from golden import known_answers
from host.tests.support import BUILD, run

FIRMWARE = BUILD / "litex/firmware"
LINKS = ("mmio", "dma")


def simulate(soc, firmware, *options, status=0):
    return run(BUILD / "litex" / soc / "simulator", firmware, *options, status=status)


def encaps_cycles(link, program):
    """Cold and warm. The simulation is exact, so they do not depend on the machine."""
    text = simulate(f"mlkem-{link}", FIRMWARE / f"{program}.bin").stdout.decode()
    assert text.endswith("ml-kem-768 gives the known answers\n")
    return [int(word.replace(",", "")) for word in text.split()[2:4]]


def test_an_exchange_through_the_registers():
    assert max(encaps_cycles("mmio", "exchange-direct")) <= 8000


@pytest.mark.parametrize("program", ["exchange-direct", "exchange-uncached-direct"])
def test_an_exchange_by_dma(program):
    cold, warm = encaps_cycles("dma", program)
    assert warm <= 2500 and cold <= 3100


def test_an_exchange_through_the_queue():
    assert max(encaps_cycles("mmio", "exchange-queue")) <= 30_000


@pytest.mark.parametrize("link", LINKS)
def test_fields_that_end_inside_a_word(link):
    case = known_answers.cases("hqc-1")[0]
    assert len(case.pk) % 4 and len(case.ct) % 4
    text = simulate(f"hqc-{link}", FIRMWARE / "exchange-hqc-direct.bin").stdout
    assert text.endswith(b"hqc-1 gives the known answers\n")


@pytest.mark.parametrize("link", LINKS)
def test_refusals_and_misuse(link):
    text = simulate(f"mlkem-{link}", FIRMWARE / "faults-direct.bin").stdout
    assert text.endswith(b"loaded_key\ncheck_it_works\n")


def test_a_wrong_answer_fails_the_run(tmp_path):
    pk = known_answers.cases("ml-kem-768")[0].pk
    program = (FIRMWARE / "exchange-direct.bin").read_bytes()
    (tmp_path / "wrong.bin").write_bytes(program.replace(pk, known_answers.flipped(pk, 0)))
    text = simulate("mlkem-dma", tmp_path / "wrong.bin", status=1).stdout
    assert b"FAILED: pk is the known answer" in text


def test_a_silent_core_is_reported():
    text = simulate("mlkem-dma", FIRMWARE / "faults-direct.bin", "--stop-core", status=1).stdout
    assert re.search(rb"bad_key\s+FAILED: core_run", text)


@pytest.mark.parametrize(("size", "cause"), [(0, b"is empty"), (65537, b"larger than the ROM")])
def test_firmware_that_cannot_be_loaded(tmp_path, size, cause):
    (tmp_path / "bad.bin").write_bytes(bytes(size))
    assert cause in simulate("mlkem-dma", tmp_path / "bad.bin", status=2).stderr
