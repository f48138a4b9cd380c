"""The register slice."""

import random

import cocotb
from cocotb.triggers import ClockCycles, ReadOnly

from cocotb_tests.support.helpers import Sink, Source, cycle, pulse, start
from cocotb_tests.support.runner import run_bench


async def pass_through(dut, count, gaps=0.0, stalls=0.0):
    words = [{"data": random.getrandbits(64)} for _ in range(count)]
    source = Source(dut.clk_i, dut.in_valid_i, dut.in_ready_o, gaps=gaps, data=dut.in_data_i)
    sink = Sink(dut.clk_i, dut.out_valid_o, dut.out_ready_i, stalls=stalls, data=dut.out_data_o)
    cocotb.start_soon(source.send(words))
    assert [await sink.receive() for _ in words] == words


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize(gaps=[0, 0.5], stalls=[0, 0.5])
async def keeps_order(dut, gaps, stalls):
    await start(dut)
    began = cycle()
    await pass_through(dut, 300, gaps, stalls)
    assert gaps or stalls or cycle() - began == 300 + 1


@cocotb.test(timeout_time=10, timeout_unit="us")
@cocotb.parametrize(how=["clear_i", "rst_i"])
async def drops_and_zeroes_both_words(dut, how):
    await start(dut)
    dut.in_data_i.value = 2**64 - 1
    await pulse(dut, dut.in_valid_i, 3)
    assert not dut.in_ready_o.value
    await pulse(dut, dut[how])
    await ReadOnly()
    assert (dut.out_valid_o.value, dut.out_data_o.value, dut.skid_q.value) == (0, 0, 0)
    await ClockCycles(dut.clk_i, 1)
    await pass_through(dut, 10)


def test_slice():
    run_bench(__file__, unit="slice")
