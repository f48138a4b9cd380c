"""The runner checks what it times, and keeps to its counts. No test here depends on a speed."""

import json

import pytest

from api.sets import BY_NAME
from host.tests.support import BUILD, COMMANDS, run

RUNNER = BUILD / "bench/runner"
FAULTY = f"--peer={BUILD / 'bench/faulty.so'}"
AMPLE = ("--runs=3", "--seconds=10000")


def records(*words):
    lines = [json.loads(line) for line in run(RUNNER, *words).stdout.splitlines()]
    return {kind: [r for r in lines if r["kind"] == kind] for kind in {r["kind"] for r in lines}}


def test_cycles_are_the_commands_and_every_variant_is_timed():
    name = "hppk-kem-32-m2"
    found = records(*AMPLE, "--device=sim", "--device=sim:hppk-hls", name)
    rows = json.loads(run(COMMANDS["release"], "bench", name, "--runs", 1, "--json").stdout)["rows"]
    counted = [
        (h["core"], h["operation"], h["cycles"], h["key_load_cycles"]) for h in found["hardware"]
    ]
    assert counted[:3] == [("hppk", r["op"], r["cycles"], r["key_load_cycles"]) for r in rows]
    assert [entry[:2] for entry in counted[3:]] == [("hppk-hls", "encaps")]

    tasks = {
        (t["code"], t["is_cold"], t["items"]) for t in found["timing"] if t["task"] == "decaps"
    }
    assert tasks >= {("cpu", False, 1), ("cpu", True, 1), ("cpu", False, 16), ("golden", False, 1)}
    assert {len(timing["ticks"]) for timing in found["timing"]} == {3}
    assert found["set"][0]["public_key_bytes"] == BY_NAME[name].public_key_bytes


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
    keygen = records("--runs=1000", "--seconds=1", FAULTY, "slow")["timing"][0]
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
    done = run(RUNNER, "--runs=20", "--seconds=10000", FAULTY, "sound", name, status=3)
    assert words in done.stderr.decode() and b'"timing"' not in done.stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--runs=many --seconds=1", "--runs expects a number from 1 to 100000, not 'many'"),
        ("--runs=1 --seconds=0", "--seconds expects a number"),
        ("--runs=1", "usage: runner"),
        ("--runs=1 --seconds=1 hqc-128", "nor a loaded peer has the set 'hqc-128'"),
        ("--runs=1 --seconds=1 --peer=./absent.so", "cannot load a peer: ./absent.so"),
        ("--runs=1 --seconds=1 --device=sim:absent", "unknown core 'absent'"),
    ],
)
def test_bad_arguments(line, words):
    assert words in run(RUNNER, *line.split(), status=2).stderr.decode()
