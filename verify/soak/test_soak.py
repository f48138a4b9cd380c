"""A short soak of each core, and that the soak notices a wrong output."""

import os
import re

import pytest

from flow.sources import core_names
from host.tests.support import BUILD, run

SEED = os.environ.get("SEED") or 1
MOST_ITEMS = 18  # of the last batch, which may pass the count
# Operations, and the periods of key changes and power-ups. Each core takes a few seconds at most.
USUAL = (200, 3, 50)
SHORT = {
    "hqc": (30, 4, 20),
    "mldsa": (30, 4, 20),
    "ntru": (100, 8, 50),
    "rainbow-17-12-12": (100, 8, 50),
    "rainbow-i": (20, 32, 100),
    "smes": (8, 4, 40),
}
SLOW_KEYS = {"smes"}  # host/tests/smes_cases.c compares one of its key generations


def program(core):
    return BUILD / f"soak/soak-{core}"


def soak(core, operations, key_period, power_period, seed=SEED):
    periods = "--key-period", key_period, "--power-period", power_period
    options = (*periods, "--cpu-keys") if core in SLOW_KEYS else periods
    done = run(program(core), "--seed", seed, "--operations", operations, *options, core)
    return done.stdout.decode()


def calls(report):
    """Each call's row of the table, by the names of its columns."""
    heading, *rows = (line.split() for line in report.splitlines()[1:] if "," not in line)
    return {row[0]: dict(zip(heading[1:], map(int, row[1:]), strict=True)) for row in rows}


def events(report):
    return {name: int(count) for count, name in re.findall(r", (\d+) ([a-z -]+)", report)}


@pytest.mark.parametrize("core", core_names())
def test_the_rtl_agrees_with_the_cpu_and_the_golden_model(core):
    operations, *periods = SHORT.get(core, USUAL)
    report = soak(core, operations, *periods)
    compared = int(re.match(rf"{core}: (\d+) operations on the RTL, no mismatch", report)[1])
    assert operations <= compared < operations + MOST_ITEMS
    rows = [row for name, row in calls(report).items() if not name.startswith("load")]
    outcomes = "done", "refused", "bad-key", "bad-coins"
    assert sum(row[outcome] for row in rows for outcome in outcomes) == compared
    assert 0 < sum(row["cycles"] for row in rows) < events(report)["simulated cycles"]


def test_a_soak_meets_every_set_call_outcome_and_event():
    report = soak("hppk", 2500, 2, 100, seed=1)
    rows = calls(report)
    assert "36 of 36 sets" in report and len(rows) == 7
    assert all(row["done"] and row["cut"] for row in rows.values())
    assert rows["decaps"]["refused"] and rows["verify"]["refused"]
    assert rows["load-private"]["bad-key"] and rows["keygen"]["bad-coins"]
    found = events(report)
    assert all(found[name] > 1 for name in ("power-ups", "aborts", "zeroises", "resets"))
    assert found["keys seen gone"]


def test_the_seed_decides_everything():
    first, again, other = (soak("hppk-hls", *USUAL, seed=seed) for seed in (5, 5, 6))
    assert first == again and calls(first) != calls(other)


@pytest.mark.parametrize(("stream", "part"), [("pdo", "public"), ("sdo", "secret")])
def test_one_wrong_bit_is_a_mismatch(stream, part):
    done = run(program("hppk-hls"), "--seed", 7, "--corrupt", stream, "hppk-hls", status=1)
    assert f"mismatch in the {part} output of encaps".encode() in done.stderr
    assert b"The seed 7 repeats it" in done.stderr and not done.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("kyber", "unknown core 'kyber'"),
        ("--seed x hppk", "the seed must be a whole number from 0, not 'x'"),
        ("--operations 0 hppk", "from 1, not '0'"),
        ("--operations -1 hppk", "from 1, not '-1'"),
        ("", "usage"),
    ],
)
def test_bad_arguments(arguments, words):
    assert words in run(program("hppk"), *arguments.split(), status=2).stderr.decode()
