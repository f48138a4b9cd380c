"""The inverter against the golden model: at full size, and exhaustively with narrow limbs."""

import random

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge

from cocotb_tests.support.helpers import cycle, dump_state, pulse, start, state_differences
from cocotb_tests.support.runner import run_bench
from golden import model
from rtl.hppk.assembler.routines import divsteps_for


async def begin(dut, value, modulus, steps):
    width = len(dut.limb_i)
    await pulse(dut, dut.clear_i)
    for strobe, number in ((dut.write_modulus_i, modulus), (dut.write_value_i, value)):
        for k in range(-(-modulus.bit_length() // width)):
            strobe.value, dut.limb_i.value = 1 << k, number >> k * width & (1 << width) - 1
            await RisingEdge(dut.clk_i)
        strobe.value = 0
    dut.steps_i.value = steps
    await pulse(dut, dut.start_i)
    dut.limb_i.value = dut.steps_i.value = 0


async def check(dut, value, modulus):
    steps = divsteps_for(modulus.bit_length())
    await begin(dut, value, modulus, steps)
    began = cycle()
    await FallingEdge(dut.busy_o)
    stages = int(dut.Limbs.value) * int(dut.StagesPerLimb.value)
    assert cycle() - began == steps + int(dut.ShrinkSteps.value) + stages + 2
    await FallingEdge(dut.clk_i)
    expected = model.inverse(value, modulus)
    assert bool(dut.is_unit_o.value) == (expected is not None), (value, modulus)
    if expected is not None:
        multiples, inverse = model.divmod(int(dut.inverse_o.value), modulus)
        assert (inverse, multiples < 3) == (expected, True), (value, modulus)


@cocotb.test(timeout_time=20, timeout_unit="ms")
async def wide_edges_and_random_values(dut):
    await start(dut)
    for bits in (6, 32, 64, 71, 72, 73, 104, 136, 144, 208, 216, 272, 276):
        top = (1 << bits) - 1
        for modulus in (top, top // 2 + 2, random.getrandbits(bits) | top // 2 + 2):
            edges = (0, 1, 2, 3, modulus // 2, top // 2 + 1, modulus - 1, modulus)
            for value in (*edges, *(random.randrange(modulus) for _ in range(6))):
                await check(dut, value, modulus)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def wide_common_factors_that_differ_from_one_only_in_a_high_limb(dut):
    await start(dut)
    for bits in (35, 36, 71, 72, 143, 144, 216, 260):
        for factor in ((1 << bits) + 1, (1 << bits) - 1):
            await check(dut, factor * 4, factor * 7)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def wide_clear_and_reset_wipe_it(dut):
    await start(dut)
    for stop in (dut.clear_i, dut.rst_i):
        dumps, moment = [], random.randrange(10, 600)
        for _ in range(2):
            await begin(dut, random.getrandbits(270), 1 << 271 | random.getrandbits(270) | 1, 627)
            await ClockCycles(dut.clk_i, moment)
            await pulse(dut, stop)
            await ClockCycles(dut.clk_i, 3)
            dumps.append(dump_state(dut))
        assert state_differences(*dumps) == []
        await check(dut, 5, 101)


@cocotb.test(timeout_time=20, timeout_unit="ms")
async def narrow_every_value_of_small_moduli(dut):
    """With 4-bit limbs, nearly every step carries between limbs."""
    await start(dut)
    for modulus in (*range(33, 64, 2), 127, 255):
        for value in range(modulus + 1):
            await check(dut, value, modulus)
    for _ in range(300):
        modulus = random.getrandbits(16) | 1 << 15 | 1
        await check(dut, random.randrange(modulus), modulus)


def test_modinv():
    run_bench(__file__, unit="modinv", parameters={"StagesPerLimb": 2}, tests="wide_")


def test_modinv_with_narrow_limbs():
    narrow = {"LimbWidth": 4, "Limbs": 6, "StepsWidth": 6}
    run_bench(__file__, unit="modinv", parameters=narrow, tests="narrow_")
