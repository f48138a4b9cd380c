"""The multiply-accumulate and its multiplier, an operation a cycle, against the golden model."""

import random
from collections import deque

import cocotb
import pytest
from cocotb.triggers import FallingEdge

from cocotb_tests.support.helpers import start
from cocotb_tests.support.runner import run_bench
from golden import model

ADD, SUBTRACT, LOAD, BIAS, SHIFT = range(5)
LATENCY = 5


async def run_operations(dut, operations):
    """Check the low limb after every operation, and the high one after a load."""
    await start(dut)
    base, bias = 1 << len(dut.a_i), 1 << int(dut.BiasLog2.value)
    expected, total = deque(), 0
    for op, a, b in [(LOAD, 0, 0), *operations, *[(SHIFT, 0, 0)] * (3 + LATENCY)]:
        await FallingEdge(dut.clk_i)
        if len(expected) == LATENCY:
            was_load, (high, low) = expected.popleft()
            assert dut.limb_o.value == low
            assert not was_load or dut.high_o.value == high
        dut.op_i.value, dut.a_i.value, dut.b_i.value = op, a, b
        kept = {LOAD: 0, BIAS: bias * base, SHIFT: model.divmod(total, base)[0]}.get(op, total)
        total = model.mul_add(-a if op == SUBTRACT else a, b, kept)
        expected.append((op == LOAD, model.divmod(total, base)))


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def edges_and_random_operands(dut):
    width = len(dut.a_i)
    top = (1 << width) - 1

    def operand():
        digit = 1 << width // 4 * random.randrange(4)
        return random.choice(
            (
                0,
                1,
                top,
                top - 1,
                digit,
                top - digit,
                random.getrandbits(width),
                random.getrandbits(width),
            )
        )

    operations = []
    for _ in range(600):
        operations.append((random.choice((LOAD, BIAS, SHIFT, SHIFT)), operand(), operand()))
        operations += [
            (random.choice((ADD, SUBTRACT)), operand(), operand())
            for _ in range(random.randrange(5))
        ]
    await run_operations(dut, operations)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def the_longest_columns_of_either_sign(dut):
    top, longest = (1 << len(dut.a_i)) - 1, (1 << int(dut.GuardWidth.value) - 1) - 1
    operations = []
    for op in (ADD, SUBTRACT, SUBTRACT, ADD):
        operations += [(SHIFT, 0, 0), *[(op, top, top)] * longest]
    await run_operations(dut, operations)


@pytest.mark.parametrize("parameters", [{}, {"DigitWidth": 2, "GuardWidth": 4}], ids=["72", "8"])
def test_mac(parameters):
    run_bench(__file__, unit="mac", parameters=parameters)
