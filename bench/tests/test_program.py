"""The program checks what it times, and keeps to its counts. No test here depends on a speed."""

import json
import os
import re
import subprocess
import sys

import pytest

from api.sets import BY_NAME, CORES
from flow import results
from host.tests.support import BUILD, COMMANDS, run

PROGRAM = BUILD / "lib/pqaccel/pqaccel-bench"
FAULTY = f"--peer={BUILD / 'bench/faulty.so'}"
BUSY = "WARNING: the machine was busy"
AMPLE = ("--time-cpu", "--runs=3")


def records(*words):
    lines = [json.loads(line) for line in run(PROGRAM, *words).stdout.splitlines()]
    return {kind: [r for r in lines if r["kind"] == kind] for kind in {r["kind"] for r in lines}}


def test_cycles_are_the_commands():
    name = "hppk-kem-32-m2"
    found = records("--count-cycles", "--device=sim:hppk", name, "ml-kem-512")
    rows = json.loads(run(COMMANDS["release"], "bench", name, "--runs", 1, "--json").stdout)["rows"]
    counted = [
        (h["core"], h["operation"], h["cycles"], h["key_load_cycles"]) for h in found["hardware"]
    ]
    assert counted == [("hppk", r["op"], r["cycles"], r["key_load_cycles"]) for r in rows]
    # Eight requests are in flight, so an item takes at least an eighth of a lone request's cycles.
    decaps = found["hardware"][2]
    assert decaps["batch"] == 128
    assert decaps["cycles"] / 8 < decaps["batch_cycles"] < decaps["cycles"] / 2
    assert decaps["cold_cycles"] == decaps["cycles"] + decaps["key_load_cycles"]
    second = records("--count-cycles", "--device=sim:hppk-hls", name)["hardware"]
    assert [(h["core"], h["operation"]) for h in second] == [("hppk-hls", "encaps")]


def decapsulations(found):
    tasks = [t for t in found["timing"] if t["task"] == "decaps"]
    kinds = {(t["code"], t["is_cold"], t["items"]) for t in tasks}
    assert len(kinds) == len(tasks)
    return kinds


def test_every_variant_is_timed():
    name = "hppk-kem-32-m2"
    found = records(*AMPLE, name)
    expected = {("cpu", False, 1), ("cpu", True, 1), ("cpu", False, 128), ("golden", False, 1)}
    assert decapsulations(found) >= expected and "hardware" not in found
    assert {len(timing["ticks"]) for timing in found["timing"]} == {3}
    assert found["set"][0]["public_key_bytes"] == BY_NAME[name].public_key_bytes


def test_code_that_expands_its_key_in_every_call_never_counts_as_loaded():
    kinds = decapsulations(records(*AMPLE, "ml-kem-512"))
    assert {code for code, is_cold, _ in kinds if not is_cold} == {"golden"}


def test_the_verdict_fits_one_screen_and_ends_with_the_streams_speed():
    names = [entry.name for entry in CORES["mlkem"].sets]
    lines = run(PROGRAM, "--verdict", "--runs=9", *names).stdout.decode().splitlines()
    assert len(lines) <= 23 and max(map(len, lines)) <= 80
    if lines[-2].startswith(BUSY):
        del lines[-2:]
    assert "(standard)" in lines[0] and "matched the golden model" in lines[0]
    assert sum(line.startswith("ml-kem-") for line in lines) == 9
    assert ("OUT OF DATE" in "".join(lines)) != results.is_current("mlkem")

    row = next(line for line in lines if line.startswith("ml-kem-768  encaps"))
    cycles, _, cpu_us = map(float, row.split("|")[1].split()[:3])
    fpga, cpu = map(int, re.match(r"(\d+) on the FPGA, (\d+) on this CPU", lines[-1]).groups())
    assert fpga == pytest.approx(results.load()["mlkem"]["fmax_mhz"] * 1e6 / cycles, rel=0.01)
    assert cpu == pytest.approx(1e6 / cpu_us, rel=0.05)
    assert ("SLOWER" if fpga > cpu else "faster") not in lines[-1]


@pytest.fixture
def shared_processor():
    """Confines the programs of a test to one processor, on which another one spins."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        yield
        spinner.kill()
    os.sched_setaffinity(0, allowed)


@pytest.mark.usefixtures("shared_processor")
def test_every_form_of_output_says_that_the_machine_was_busy():
    # Runs enough to outlast many of the scheduler's time slices.
    words = ("--device=cpu", "--runs=5000", "hppk-kem-32-m2")
    assert BUSY in run(PROGRAM, "--verdict", *words).stdout.decode()
    for load in (
        json.loads(run(PROGRAM, "--json", *words).stdout)["cpu"],
        records("--time-cpu", *words)["machine"][0],
    ):
        assert not load["was_quiet"] and load["own_share"] < 0.97


def test_a_core_with_a_queue_gains_in_a_stream():
    name = "ml-kem-512"
    counted = records("--count-cycles", "--device=sim:mlkem", name)["hardware"]
    rows = json.loads(run(PROGRAM, "--json", "--runs=1", name).stdout)["rows"]
    for record, row in zip(counted, rows, strict=True):
        assert row["stream_items"] == record["batch"] == 64
        assert row["cold"]["cycles"] == record["cold_cycles"]
        assert row["fresh_stream"]["cycles"] == record["fresh_batch_cycles"]
        assert record["batch_cycles"] <= record["fresh_batch_cycles"] < record["cold_cycles"] / 2
        # The CPU may serve a stream by single calls.
        assert row["fresh_stream"]["cpu_us"] <= row["cold"]["cpu_us"]


def test_mldsa_is_timed_only_from_its_keys_bytes():
    found = records(*AMPLE, "ml-dsa-44")["timing"]
    assert {t["code"] for t in found if t["task"] != "keygen" and not t["is_cold"]} == {"golden"}


@pytest.mark.parametrize(
    ("peer", "name", "tasks"),
    [
        ("libntru", "ntru-ees1087ep1", "keygen encrypt decrypt multiply bpgm mgf"),
        ("pqclean-rainbow", "rainbow-17-12-12", "keygen sign verify"),
        ("rsa", "rsa-1024", "keygen encrypt decrypt sign verify"),
    ],
)
def test_a_peer_passes_its_round_trips(peer, name, tasks):
    found = records(*AMPLE, f"--peer={BUILD / 'peers' / peer}.peer.so", name)
    timed = [timing["task"] for timing in found["timing"] if timing["code"] == peer]
    assert timed == (tasks.split() if found["peer"][0]["can_run"] else [])


def test_a_slow_task_makes_fewer_runs():
    keygen = records("--time-cpu", "--runs=1000", "--seconds=1", FAULTY, "slow")["timing"][0]
    # It sleeps for 50 ms, so no machine fits more into the second.
    assert keygen["task"] == "keygen" and 1 <= len(keygen["ticks"]) <= 21


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("wrong-secret", "decaps of wrong-secret by faulty failed, or gave a wrong result"),
        ("wrong-later", "decaps of wrong-later by faulty failed, or gave a wrong result"),
        ("accepts-all", "verify of accepts-all by faulty accepted a damaged input"),
    ],
)
def test_a_faulty_peer_gives_no_timing(name, words):
    done = run(PROGRAM, "--time-cpu", "--runs=20", FAULTY, "sound", name, status=3)
    assert words in done.stderr.decode() and b'"timing"' not in done.stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--runs=many --seconds=1", "--runs expects a number from 1 to 1000000, not 'many'"),
        ("--runs=1 --seconds=0", "--seconds expects a number"),
        ("--absent", "usage: pqaccel-bench"),
        ("--peer=./absent.so", "--peer needs --time-cpu"),
        ("hqc-128", "nor a loaded peer has the set 'hqc-128'"),
        ("--time-cpu --peer=./absent.so", "cannot load a peer: ./absent.so"),
        ("--device=sim:absent", "unknown core 'absent'"),
    ],
)
def test_bad_arguments(line, words):
    assert words in run(PROGRAM, *line.split(), status=2).stderr.decode()
