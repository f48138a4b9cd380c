"""Runs the C programs in src/."""

import os
import subprocess
from pathlib import Path

import pytest

from api.protocol import Cause
from api.schemes.hppk import HIDDEN_RING_SETS, HPPK_DS, HPPK_KEM
from api.schemes.smes import SMES_SETS
from api.sets import SETS

PROGRAMS = Path(__file__).resolve().parents[3] / os.environ.get("PQA_BUILD", "build") / "cpu-tests"
OUT_OF_COINS = -1
KEY_FAULTS = {Cause.KEY_ELEMENT, Cause.KEY_MODULUS, Cause.KEY_UNIT, Cause.KEY_PROPORTIONAL}


def run(program, *arguments):
    command = [str(part) for part in (PROGRAMS / program, *arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, f"{' '.join(command)}\n{done.stderr}"
    return done.stdout


def possible_results(entry):
    failures = {"keygen": {OUT_OF_COINS, Cause.DRAW_LIMIT}, "load_private": KEY_FAULTS}
    failures["load_public"] = set() if entry.scheme is HPPK_KEM else {Cause.KEY_ELEMENT}
    if entry.scheme is HPPK_DS:
        failures |= {"sign": set(), "verify": {Cause.REFUSED}, "fitted": {Cause.REFUSED}}
    else:
        failures |= {"encaps": {OUT_OF_COINS}, "decaps": {Cause.REFUSED}}
    return {(op, result) for op, results in failures.items() for result in {Cause.NONE, *results}}


@pytest.mark.parametrize("entry", HIDDEN_RING_SETS, ids=lambda entry: entry.name)
@pytest.mark.parametrize(("build", "rounds"), [("plain", 2000), ("sanitized", 700)])
def test_cpu_agrees_with_golden(entry, build, rounds):
    report = run(f"{build}/differential", entry.name, rounds, os.environ.get("SEED") or entry.id)
    reached = {(op, int(result)) for op, result, _ in map(str.split, report.splitlines())}
    assert reached == possible_results(entry)


@pytest.mark.parametrize(
    ("entry", "build"),
    [*((entry, "plain") for entry in SMES_SETS), (SMES_SETS[0], "sanitized")],
    ids=lambda value: getattr(value, "name", value),
)
def test_smes_agrees_with_golden(entry, build):
    report = run(f"{build}/smes_differential", entry.name, 36, os.environ.get("SEED") or entry.id)
    failures = {
        "keygen": {OUT_OF_COINS, Cause.DRAW_LIMIT},
        "load_public": {Cause.KEY_ELEMENT},
        "load_private": {Cause.KEY_ELEMENT},
        "map": {Cause.REFUSED},
        "invert": {Cause.REFUSED},
        "decaps": {Cause.REFUSED},
        "nullity": {1, 2},
    }
    reached = {(op, int(result)) for op, result in map(str.split, report.splitlines())}
    assert reached == {(op, result) for op, results in failures.items() for result in {0, *results}}


@pytest.mark.parametrize("build", ["plain", "sanitized"])
def test_every_keccak_that_this_processor_can_run_agrees_with_openssl(build):
    flags = set(Path("/proc/cpuinfo").read_text().split())
    assert int(run(f"{build}/keccak")) == 1 + len(flags & {"avx2", "avx512vl"})


@pytest.mark.parametrize("entry", SETS, ids=lambda entry: entry.name)
def test_no_secret_stays_on_the_stack(entry):
    run("plain/secrets", entry.name)
