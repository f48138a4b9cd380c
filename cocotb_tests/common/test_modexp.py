"""The exponentiator against the golden model."""

import random

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge

from cocotb_tests.support.helpers import dump_state, pulse, start, state_differences
from cocotb_tests.support.runner import run_bench
from golden import model

MODULUS = 2**64 - 59
EXPONENT = (MODULUS - 5) // 8
WIDTH, VALUES, RING = 65, 4, 8
EDGES = (0, 1, 2, MODULUS - 1, MODULUS, MODULUS + 1, 2**64 - 1, 2**64, 2 * MODULUS, 2**WIDTH - 1)


def golden_power(value):
    power = 1
    for bit in f"{EXPONENT:b}":
        power = model.mul_add(model.mul_add(power, power), value if bit == "1" else 1)
        power = model.divmod(power, MODULUS)[1]
    return power


def random_values():
    return [random.getrandbits(WIDTH) for _ in range(VALUES)]


async def begin(dut, values):
    for value in values:
        dut.value_i.value = value
        await pulse(dut, dut.write_i)
    dut.value_i.value = 0
    await pulse(dut, dut.start_i)


async def check(dut, values):
    await begin(dut, values)
    for _ in range(RING * (EXPONENT.bit_length() + 1)):
        await FallingEdge(dut.clk_i)
        assert dut.busy_o.value
    for _ in range(2 * RING):  # the powers stay
        await FallingEdge(dut.clk_i)
        assert not dut.busy_o.value
    for k, value in enumerate(values):
        power = int(dut.powers_o.value) >> k * WIDTH & (1 << WIDTH) - 1
        assert power < 2**64 + 2**14 and power % MODULUS == golden_power(value), value


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def raises_in_a_fixed_time(dut):
    await start(dut)
    for k in range(len(EDGES)):
        await check(dut, (EDGES * 2)[k : k + VALUES])
        await check(dut, random_values())


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def clear_and_reset_wipe_it(dut):
    await start(dut)
    await ClockCycles(dut.clk_i, 2 * RING)
    await FallingEdge(dut.clk_i)
    clean = dump_state(dut)
    for stop in (dut.clear_i, dut.rst_i):
        await begin(dut, random_values())
        await ClockCycles(dut.clk_i, random.randrange(10, 450))
        await pulse(dut, stop)
        await ClockCycles(dut.clk_i, RING)
        await FallingEdge(dut.clk_i)
        assert state_differences(clean, dump_state(dut)) == []
        await check(dut, random_values())


def test_modexp():
    run_bench(__file__, unit="modexp")
