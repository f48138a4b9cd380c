"""The GF(2^31 - 1) inverter against the golden model."""

import random

import cocotb
from cocotb.triggers import ClockCycles

from cocotb_tests.common.m31 import BITS, EDGES, Q
from cocotb_tests.support.helpers import dump_state, pulse, start, state_differences
from cocotb_tests.support.runner import run_bench
from golden import model

LATENCY = 39
# These take 71 division steps, and no operand takes more.
SLOWEST = (2030932086, 2056305097)


async def begin(dut, x):
    dut.x_i.value = x
    await pulse(dut, dut.start_i)
    dut.x_i.value = 0


@cocotb.test(timeout_time=2, timeout_unit="ms")
async def inverts_in_a_fixed_time(dut):
    await start(dut)
    powers = [x for bit in range(BITS) for x in (1 << bit, Q - (1 << bit), (1 << bit) - 1)]
    for x in [*EDGES, *SLOWEST, *powers, *(random.randrange(Q) for _ in range(1500))]:
        await begin(dut, x % Q)
        for wait in (LATENCY, random.randint(1, 3)):
            await ClockCycles(dut.clk_i, wait)
            assert int(dut.inverse_o.value) % Q == model.gf31_inverse(x % Q), x


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_clear_leaves_no_trace(dut):
    await start(dut)
    dumps = []
    for cycles in (random.randrange(1, LATENCY), LATENCY):
        await begin(dut, random.randrange(Q))
        await ClockCycles(dut.clk_i, cycles)
        await pulse(dut, dut.clear_i)
        await ClockCycles(dut.clk_i, 2)
        dumps.append(dump_state(dut))
    assert state_differences(*dumps) == []


def test_m31_inverter():
    run_bench(__file__, unit="m31_inverter")
