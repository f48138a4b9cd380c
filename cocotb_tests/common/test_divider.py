"""The divider against the golden model."""

import random

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge

from cocotb_tests.support.helpers import dump_state, pulse, start, state_differences
from cocotb_tests.support.runner import run_bench
from golden import model


async def begin(dut, dividend, divisor):
    dut.dividend_i.value, dut.divisor_i.value = dividend, divisor
    await pulse(dut, dut.start_i)
    dut.dividend_i.value = dut.divisor_i.value = 0


async def check(dut, dividend, divisor):
    width = len(dut.divisor_i)
    await begin(dut, dividend, divisor)
    for _ in range(width):
        await FallingEdge(dut.clk_i)
        assert dut.busy_o.value
    await FallingEdge(dut.clk_i)
    assert not dut.busy_o.value
    assert dut.quotient_o.value == model.divmod(dividend << width, divisor)[0], (dividend, divisor)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def divides_in_a_fixed_time(dut):
    await start(dut)
    top = (1 << len(dut.divisor_i)) - 1
    divisors = [1, 2, 3, top // 2, top // 2 + 1, top - 1, top]
    divisors += [random.randint(1, top >> random.choice((0, 0, 30))) for _ in range(30)]
    for divisor in divisors:
        for dividend in (0, divisor // 2, divisor - 1, random.randrange(divisor)):
            await check(dut, dividend, divisor)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def clear_and_reset_wipe_it(dut):
    await start(dut)
    await FallingEdge(dut.clk_i)
    clean = dump_state(dut)
    for stop in (dut.clear_i, dut.rst_i):
        await begin(dut, random.getrandbits(60), 1 << 70 | random.getrandbits(70))
        await ClockCycles(dut.clk_i, random.randrange(10, 60))
        await pulse(dut, stop)
        await FallingEdge(dut.clk_i)
        assert state_differences(clean, dump_state(dut)) == []
        await check(dut, 5, 7)


def test_divider():
    run_bench(__file__, unit="divider")
