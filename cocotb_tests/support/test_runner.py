"""The runner and the helpers must notice what goes wrong, or no bench means anything."""

import random

import cocotb
import pytest
from cocotb.triggers import ClockCycles

from cocotb_tests.support.helpers import Sink, Source, dump_state, start, state_differences
from cocotb_tests.support.runner import BenchError, choose_seed, run_bench
from flow.sources import Design


async def pass_through(dut, values):
    source = Source(dut.clk_i, dut.valid_i, dut.ready_o, gaps=0.5, data=dut.data_i)
    sink = Sink(dut.clk_i, dut.valid_o, dut.ready_i, stalls=0.5, data=dut.data_o)
    cocotb.start_soon(source.send({"data": value} for value in values))
    assert [(await sink.receive())["data"] for _ in values] == values
    await ClockCycles(dut.clk_i, 2)


@cocotb.test(timeout_time=100, timeout_unit="us")
async def streams_carry_every_beat(dut):
    await start(dut)
    await pass_through(dut, list(random.randbytes(200)))


@cocotb.test(timeout_time=10, timeout_unit="us")
async def dump_sees_state_of_every_shape(dut):
    await start(dut)
    await pass_through(dut, [1])
    before = dump_state(dut)
    await pass_through(dut, [2])
    changed = {name.split(".", 1)[1] for name in state_differences(before, dump_state(dut))}
    assert changed == {
        "data_o",
        "record_q",
        "grid_q[1][2]",
        "g_bank[0].memory_q[4]",
        "g_bank[1].memory_q[5]",
    }


def run(**options):
    top = "pqa_runner_top"
    run_bench(__file__, top=top, extra_sources=[f"cocotb_tests/support/{top}.sv"], **options)


def test_helpers():
    run()


def test_a_dropped_offer_fails():
    with pytest.raises(BenchError, match=r"failed with SEED=\d+: streams_carry_every_beat"):
        run(parameters={"DropsOffers": "1'b1"}, tests="streams")


def test_running_nothing_fails():
    with pytest.raises(BenchError, match="no cocotb test ran"):
        run(tests="no_such_test")


def test_the_seed_is_fresh_except_in_ci_where_it_follows_the_design(tmp_path, monkeypatch):
    source = tmp_path / "top.sv"
    design = Design("top", "top", (source,))

    def seeds_for(*texts):
        seeds = set()
        for text in texts:
            source.write_text(text)
            seeds.add(choose_seed(design))
        return len(seeds)

    monkeypatch.delenv("SEED", raising=False)
    monkeypatch.delenv("CI", raising=False)
    assert seeds_for("a", "a") == 2
    monkeypatch.setenv("CI", "true")
    assert (seeds_for("a", "a"), seeds_for("a", "b")) == (1, 2)
