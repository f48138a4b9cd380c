"""`--device sim:CORE`, and the hppk-hls core through it."""

import json

import pytest

from flow import results
from golden import known_answers, model
from hls.catalogue import BY_NAME
from hls.comparisons import COMPARISONS
from host.tests.support import KEM

HLS = "--device sim:hppk-hls"
SETS = [f"hppk-kem-32-m{m}{rings}" for m in (2, 3) for rings in ("", "-thr")]
SET = SETS[0]


def report(cli, line):
    return json.loads(cli.run(f"{line} --json").stdout)


def test_the_list_shows_what_the_core_has(cli):
    found = {row["name"]: row["rtl_operations"] for row in report(cli, f"list {HLS}")}
    assert {name: ops for name, ops in found.items() if ops} == {name: ["encaps"] for name in SETS}


@pytest.mark.parametrize("name", SETS)
def test_known_answers(cli, name):
    found = report(cli, f"kat {name} {known_answers.path(name)} {HLS}")
    assert (found["cases"], found["failed"]) == (len(known_answers.cases(name)), 0)
    assert found["ran_on"] == "mixed" and found["cycles"] > 0


def test_encapsulation_takes_the_cycles_that_the_table_gives(cli):
    cli["key"] = pk = model.keygen(SET, cli["coins"]).pk
    expected, row = model.encaps(SET, pk, cli["coins"]), COMPARISONS["hppk-hls"]
    for side, depth in ((row.hls, BY_NAME[row.kernel].depth), (row.rtl, 0)):
        options = f"--coins coins --force --device sim:{side.design} --require-rtl"
        found = report(cli, f"encaps {SET} --pk key --ct c --ss s {options}")
        assert (found["ran_on"], found["cycles"]) == ("rtl", side.cycles(depth).latency)
        assert "cycles_include_waits" not in found
        assert (cli["c"], cli["s"]) == (expected.ct, expected.ss)


def test_what_the_core_lacks_runs_on_the_cpu_or_is_refused(cli):
    cli["c"] = bytes(range(224))
    for line in (
        f"keygen {SET} --pk p --sk k",
        f"decaps {SET} --sk k --ct c --ss s",
        f"encaps {KEM} --pk pk --ct c2 --ss s2",
    ):
        cli.fail(f"{line} {HLS} --require-rtl", "would run on the CPU")
        found = report(cli, f"{line} {HLS}")
        assert found["ran_on"] == "cpu" and "lacks" in found["cpu_reason"]


def test_the_benchmark_takes_this_cores_clock(cli):
    found = report(cli, f"bench {SET} --runs 1 {HLS}")
    assert list(found["routed"]) == ["hppk-hls"]
    assert [row["ran_on"] for row in found["rows"]] == ["cpu", "rtl", "cpu"]
    row, routed = found["rows"][1], results.load().get("hppk-hls")
    time = pytest.approx(row["cycles"] / routed["fmax_mhz"], rel=1e-3) if routed else None
    assert row["rtl_us"] == time


def test_the_benchmark_does_not_take_a_mistyped_device_for_a_board(cli):
    cli.fail(f"bench {SET} --device sin:hppk-hls", "unknown device")


@pytest.mark.parametrize("core", ["", "hls", "x" * 300])
def test_an_unknown_core_is_answered_with_the_known_ones(cli, core):
    cli.fail(f"list --device sim:{core}", f"unknown core '{core[:50]}'", "hppk-hls")
