"""Runs the C programs beside this file, and checks that they met every kind of case."""

import os

import pytest

from api.schemes.hqc import HQC_SETS
from host.tests.support import BUILD, run

# In each build. The least counts still reach every case.
ROUNDS = {
    "product": {"plain": 5, "sanitized": 2},
    "key": {"plain": 200, "sanitized": 16},
    "noise": {"plain": 200, "sanitized": 10},
    "inner": {"plain": 90, "sanitized": 18},
    "outer": {"plain": 28, "sanitized": 3},
    "kem": {"plain": 8, "sanitized": 1},
}


def cases_of(entry, part):
    return {
        "product": {("product", 0)},
        "key": {("short", 0), ("short", 1)},
        "noise": {("noise", 0)},
        "inner": {("byte", byte) for byte in range(256)},
        "outer": {("corrected" if n <= entry.t else "beyond", n) for n in range(entry.n1 + 1)},
        "kem": {("accepted", 0), ("accepted", 1)},
    }[part]


@pytest.mark.parametrize("build", ["plain", "sanitized"])
@pytest.mark.parametrize("part", ROUNDS)
@pytest.mark.parametrize("entry", HQC_SETS, ids=lambda entry: entry.name)
def test_cpu_agrees_with_golden(entry, part, build):
    program, seed = BUILD / "cpu-tests" / build / "hqc_differential", os.environ.get("SEED")
    report = run(program, entry.name, part, ROUNDS[part][build], seed or entry.id).stdout.decode()
    reached = {(what, int(value)) for what, value in map(str.split, report.splitlines())}
    assert reached == cases_of(entry, part)


def test_work_memory_is_wiped_and_its_lack_is_reported():
    run(BUILD / "cpu-tests/plain/hqc_memory")
